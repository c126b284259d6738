import { parseArgs } from "node:util";
import { World } from "../harness/index.ts";
import { benchInventory } from "./inventory.ts";
import { machine } from "./measuring.ts";
import { benchPasses } from "./passes.ts";
import { benchRemoval } from "./removal.ts";
import { benchRestore } from "./restore.ts";
import { benchSave, benchZip } from "./save.ts";
import { benchZip64 } from "./zip64.ts";

const BENCHMARKS = {
  save: benchSave,
  zip: benchZip,
  restore: benchRestore,
  inventory: benchInventory,
  passes: benchPasses,
  removal: benchRemoval,
  zip64: benchZip64,
};
/** zip64 needs tens of gigabytes of disk, so it runs only when named. */
const BY_DEFAULT = Object.keys(BENCHMARKS).filter((name) => name !== "zip64");

function readArguments() {
  const options = {
    "size-mb": { type: "string", default: "500" },
    runs: { type: "string", default: "5" },
    tls: { type: "boolean" },
  };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const settings = { sizeMb: Number(values["size-mb"]), runs: Number(values.runs), tls: values.tls };
    const names = positionals.length > 0 ? positionals : BY_DEFAULT;
    if (settings.sizeMb > 0 && settings.runs >= 1 && names.every((name) => name in BENCHMARKS))
      return { names, settings };
  } catch (error) {
    console.error(error.message);
  }
  console.error(`usage: scripts/bench [${Object.keys(BENCHMARKS).join("|")}] [--size-mb 500] [--runs 5] [--tls]`);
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
