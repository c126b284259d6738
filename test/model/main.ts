// The model test, for scripts/model. It needs a process of its own, since it replaces the product's disk and clock.
import { parseArgs } from "node:util";
import { useModelClock } from "./clock.ts";
import { useMemoryDisks } from "./memory-disk.ts";
import { sabotage, SABOTAGES } from "./sabotages.ts";
import { planSequence, shrink } from "./steps.ts";

function readArguments() {
  try {
    const text = { type: "string" };
    const options = { seed: text, sequences: text, replay: text, sabotage: text, "keep-going": { type: "boolean" } };
    const { values } = parseArgs({ options });
    const { seed = "1", sequences = "1000" } = values;
    const replay = values.replay === undefined ? undefined : JSON.parse(values.replay);
    if (values.sabotage !== undefined && !Object.hasOwn(SABOTAGES, values.sabotage))
      throw new Error(`the sabotages are: ${Object.keys(SABOTAGES).join(", ")}`);
    if (replay !== undefined && !replay?.every?.((step) => typeof step?.do === "string"))
      throw new Error("--replay takes the list of steps that a failure printed");
    if (/^\d{1,9}$/.test(seed) && /^[1-9]\d{0,8}$/.test(sequences))
      return { ...values, seed, sequences: Number(sequences), replay };
  } catch (error) {
    console.error(error.message);
  }
  console.error("usage: scripts/model [--seed 1] [--sequences 1000] [--keep-going] [--replay STEPS] [--sabotage NAME]");
  return process.exit(2);
}

const given = readArguments();
useMemoryDisks();
if (given.sabotage) sabotage(given.sabotage);
const { play } = await import("./play.ts");
useModelClock();

function show({ step, output, error, after }) {
  console.log(JSON.stringify(step));
  const lines = output?.results ?? output?.copies ?? (output?.outcome ? [output] : []);
  for (const { snapshot = output.snapshot ?? output.name, destination, outcome, reason } of lines)
    console.log(`    ${[snapshot, destination, outcome, reason].filter(Boolean).join(" ")}`);
  if (error) console.log(`    ${error.message}`);
  for (const [{ bucket = "local" }, copies] of output ? Map.groupBy(after, ({ place }) => place) : [])
    console.log(`    = ${bucket}: ${copies.map((each) => each.snapshot.name + (each.isWhole ? "" : "!")).join(" ")}`);
}

async function replay(steps) {
  const broken = await play(steps, { onStep: show });
  console.log(broken ? `BROKEN ${broken.promise}: ${broken.message}` : "held");
  return broken ? 1 : 0;
}

async function search({ seed, sequences, sabotage: sabotaged, "keep-going": keepGoing }) {
  // Stacks take a fifth of the time, and a replay has them.
  Error.stackTraceLimit = 0;
  const tally = {};
  let [played, failures] = [0, 0];
  // A long run that is interrupted still says what it has shown.
  let isInterrupted = false;
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => (isInterrupted = true));
  for (; played < sequences && !isInterrupted && (failures === 0 || keepGoing); played++) {
    if (played > 0 && played % 5000 === 0) console.error(`${played} of ${sequences}`);
    const steps = planSequence(seed, played);
    const broken = await play(steps, { tally });
    if (!broken) continue;
    failures++;
    const shortest = await shrink(steps, async (fewer) => (await play(fewer))?.promise === broken.promise);
    const { promise, message } = await play(shortest);
    console.log(`BROKEN ${promise}, in sequence ${played} of seed ${seed}: ${message}`);
    console.log(`  scripts/model ${sabotaged ? `--sabotage ${sabotaged} ` : ""}--replay '${JSON.stringify(shortest)}'`);
  }
  for (const what of failures === 0 || keepGoing ? Object.keys(tally).sort() : [])
    console.log(`${String(tally[what]).padStart(9)}  ${what}`);
  const { user, system } = process.cpuUsage();
  const time = `${process.uptime().toFixed(0)} s, ${((user + system) / 1e6).toFixed(0)} s of CPU`;
  console.log(`${failures === 0 ? "held" : `${failures} broke`}: ${played} sequences of seed ${seed}, in ${time}`);
  return failures === 0 && played === sequences ? 0 : 1;
}

process.exitCode = await (given.replay ? replay(given.replay) : search(given));
