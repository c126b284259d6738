import { parseArgs } from "node:util";
import { World } from "../harness/index.ts";
import { benchIdle } from "./idle.ts";
import { benchInventory } from "./inventory.ts";
import { benchLatency } from "./latency.ts";
import { machine } from "./measuring.ts";
import { benchObjects } from "./objects.ts";
import { benchPasses } from "./passes.ts";
import { benchRebuild } from "./rebuild.ts";
import { benchRecord } from "./record.ts";
import { benchRemoval } from "./removal.ts";
import { benchReport } from "./report.ts";
import { benchRestore } from "./restore.ts";
import { benchSave, benchZip } from "./save.ts";
import { benchScale } from "./scale.ts";
import { benchStart } from "./start.ts";
import { benchZip64 } from "./zip64.ts";

const BENCHMARKS = {
  save: benchSave,
  latency: benchLatency,
  zip: benchZip,
  restore: benchRestore,
  record: benchRecord,
  rebuild: benchRebuild,
  objects: benchObjects,
  inventory: benchInventory,
  passes: benchPasses,
  removal: benchRemoval,
  report: benchReport,
  idle: benchIdle,
  start: benchStart,
  scale: benchScale,
  zip64: benchZip64,
};
/** These two need many gigabytes of disk, so they run only when named. */
const BY_DEFAULT = Object.keys(BENCHMARKS).filter((name) => name !== "scale" && name !== "zip64");

function readArguments() {
  const options = {
    "size-mb": { type: "string", default: "500" },
    runs: { type: "string", default: "5" },
    snapshots: { type: "string", default: "1000" },
    minutes: { type: "string", default: "0" },
    tls: { type: "boolean" },
    release: { type: "boolean" },
  };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const settings = {
      sizeMb: Number(values["size-mb"]),
      runs: Number(values.runs),
      snapshots: Number(values.snapshots),
      minutes: Number(values.minutes),
      tls: values.tls,
      release: values.release,
    };
    const names = positionals.length > 0 ? positionals : BY_DEFAULT;
    if (
      settings.sizeMb > 0 &&
      settings.runs >= 1 &&
      settings.minutes >= 0 &&
      settings.snapshots >= 1 &&
      names.every((name) => name in BENCHMARKS)
    )
      return { names, settings };
  } catch (error) {
    console.error(error.message);
  }
  console.error(
    `usage: scripts/bench [${Object.keys(BENCHMARKS).join("|")}] [--size-mb 500] [--runs 5] [--snapshots 1000] [--minutes N] [--tls] [--release]`,
  );
  return process.exit(2);
}

const { names, settings } = readArguments();
for (const name of names) {
  await using world = new World();
  const abandon = () => void world[Symbol.asyncDispose]().finally(() => process.exit(130));
  process.once("SIGINT", abandon).once("SIGTERM", abandon);
  console.log(`\n# ${name}, on ${machine()}`);
  await BENCHMARKS[name](world, settings);
}
