// For scripts/fuzz. Each reader runs in a process of its own, so that one that hangs can be ended.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { World } from "../harness/world.ts";
import { READERS } from "./readers.ts";

const [LONGEST_ROUND_MS, HEAP_MIB, PEAK_MIB] = [20_000, 96, 300];

function readArguments() {
  try {
    const options = { seed: { type: "string", default: "1" }, rounds: { type: "string", default: "1000" } };
    const { values } = parseArgs({ options });
    if (/^\d{1,9}$/.test(values.seed) && /^[1-9]\d{0,6}$/.test(values.rounds)) return values;
  } catch (error) {
    console.error(error.message);
  }
  console.error("usage: scripts/fuzz [--seed 1] [--rounds 1000]   at most 9,999,999 rounds");
  return process.exit(2);
}

const { seed, rounds } = readArguments();
await using world = new World();
for (const name of Object.keys(READERS)) {
  const script = join(import.meta.dirname, "rounds.ts");
  const run = world.start("node", [
    `--max-old-space-size=${HEAP_MIB}`,
    script,
    name,
    seed,
    rounds,
    world.folder("fuzz"),
  ]);
  using watchdog = setTimeout(() => run.signal("SIGKILL"), LONGEST_ROUND_MS);
  run.child.stdout.on("data", () => watchdog.refresh());
  const code = await run.exited;
  const outcomes = run.stdout.split("\n").slice(0, -1);
  const peakMiB = code === 0 ? Number(outcomes.pop()) : NaN;
  const faults = outcomes.flatMap((outcome, round) =>
    outcome.startsWith("FAULT") ? `round ${round}: ${outcome}` : [],
  );
  if (code !== 0) faults.push(`round ${outcomes.length} hung or crashed (${code}): ${run.stderr.slice(-800)}`);
  if (peakMiB > PEAK_MIB) faults.push(`it needed more than ${PEAK_MIB} MiB`);
  const count = (outcome) => outcomes.filter((each) => each === outcome).length;
  console.log(
    `${name}: ${count("refused")} refused, ${count("read")} read, ${faults.length} faults; peak ${peakMiB} MiB`,
  );
  for (const fault of faults.slice(0, 5)) console.log(`  ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}
