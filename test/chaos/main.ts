// One seed of the fault campaign, for scripts/chaos.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT, until, World } from "../harness/index.ts";
import { conclude } from "./ending.ts";
import { faultPlayer } from "./faults.ts";
import { isUpheaval, planFaults, startsAsRelease } from "./plan.ts";
import { checkPromises } from "./promises.ts";
import { setStage } from "./stage.ts";
import { acknowledgeLoss } from "./upheavals.ts";
import { emptyHistory, Witness } from "./witness.ts";
import { operate, runCommand, writeToEtcd } from "./workload.ts";

const RECOVERY_MS = 120_000;
const MEND_BUS_AFTER_MS = 25_000;

function readArguments() {
  try {
    const { values } = parseArgs({ options: { seed: { type: "string" }, faults: { type: "string", default: "60" } } });
    if (/^\d{1,9}$/.test(values.seed ?? "") && /^[1-9]\d{0,3}$/.test(values.faults))
      return { seed: Number(values.seed), count: Number(values.faults) };
  } catch (error) {
    console.error(error.message);
  }
  console.error("usage: scripts/chaos --seed N [--faults 60]   at most 9,999 faults");
  return process.exit(2);
}

/** What a supervisor would do. A service should never need it. */
function restartTheDead({ parts }, history) {
  for (const [name, part] of Object.entries(parts)) {
    if (part.process.running) continue;
    if (part.process !== part.killed) history.crashes.push({ name, log: part.process.stderr.slice(-600) });
    part.logs.push(part.process.stderr);
    part.start();
  }
}

/** Three new NATS servers sometimes settle on a cluster of two. The runbook says to restart them, and so does this. */
async function mendTheBus({ parts }, history) {
  const readiness = await (await fetch(`${parts.health.url}/readyz`, { signal: AbortSignal.timeout(3000) })).text();
  if (!readiness.includes("TooFewBusServers")) return;
  history.crashes.push({ name: "too few NATS servers" });
  await Promise.all([1, 2, 3].map((n) => parts[`nats ${n}`].kill()));
}

async function recovered(stage, history) {
  let mendAt = Date.now() + MEND_BUS_AFTER_MS;
  const isWell = async () => {
    if (Date.now() > mendAt) await mendTheBus(stage, history).finally(() => (mendAt = Date.now() + MEND_BUS_AFTER_MS));
    restartTheDead(stage, history);
    const [{ members, writable }, { warnings = [] }] = await Promise.all([
      stage.ask("/api/v1/status"),
      stage.ask("/api/v1/snapshots"),
    ]);
    if (writable && members.length === 3 && members.every(({ ready }) => ready) && warnings.length === 0) return true;
    throw new Error(JSON.stringify({ members: members.map(({ node, reason }) => `${node} ${reason}`), warnings }));
  };
  await until("the system to recover", isWell, RECOVERY_MS);
}

async function campaign(stage, history, seed, count) {
  const witness = new Witness(stage, history);
  const play = faultPlayer(stage, history, seed);
  stage.s3Proxy.beforeForward = (call) => witness.beforeS3Call(call);
  const [working, watching] = [new AbortController(), new AbortController()];
  const watch = witness.run(watching.signal);
  try {
    await recovered(stage, history);
    const work = [writeToEtcd(stage, history, working.signal), operate(stage, history, seed, working.signal)];
    await until("a first snapshot", () => history.copies.some(({ holder }) => holder === null));
    for (const [index, round] of planFaults(seed, count).entries()) {
      const sent = () =>
        history.calls.flatMap(({ calls }) => calls).filter(({ method }) => method === "Defragment").length;
      const before = sent();
      work.push(runCommand(stage, history, ["defrag", "--force"]));
      // So that the faults meet a rota under way.
      await until("a defragmentation", () => sent() > before, 5000).catch(() => {});
      await play(round);
      const healedAt = Date.now();
      await recovered(stage, history);
      console.log(
        `seed ${seed}: round ${index + 1}, ${history.faults.length} faults; well again after ${((Date.now() - healedAt) / 1000).toFixed(1)} s`,
      );
      if (round.some(isUpheaval)) history.faults.findLast(isUpheaval).wasReported = await acknowledgeLoss(stage);
    }
    working.abort();
    await Promise.all(work);
    history.ending = await conclude(stage, history, witness, seed);
  } finally {
    working.abort();
    watching.abort();
    await watch;
  }
}

function summarise({
  faults,
  commands,
  copies,
  deletions,
  calls,
  verdicts,
  listings,
  writes,
  proven,
  ending,
  crashes,
}) {
  const tally = (keys) =>
    Object.fromEntries([...Map.groupBy(keys.toSorted(), (key) => key)].map(([key, all]) => [key, all.length]));
  return {
    faults: tally(faults.map(({ kind }) => kind)),
    commands: tally(commands.map(({ args }) => args[0])),
    seen: {
      aimedFaults: faults.filter(({ aimed }) => aimed).length,
      writes,
      snapshots: new Set(copies.map(({ name }) => name)).size,
      deletions: deletions.length,
      defragmentations: calls.flatMap((each) => each.calls).filter(({ method }) => method === "Defragment").length,
      verdicts: verdicts.length,
      listings: listings.length,
      drills: Object.keys(proven).length,
      notifications: ending.told.length,
      moments: ending.moments.length,
      restores: ending.restores.length,
    },
    crashes: tally(crashes.map(({ name }) => name)),
  };
}

const { seed, count } = readArguments();
const [world, history] = [new World(), emptyHistory()];
for (const signal of ["SIGINT", "SIGTERM"])
  process.once(signal, () => void world[Symbol.asyncDispose]().finally(() => process.exit(130)));
let stage;
let failed = true;
try {
  // Every fifth seed has snapshots that upload in parts.
  const load = seed % 5 === 0 ? { megabytes: 9, everySeconds: 12 } : { megabytes: 0.25, everySeconds: 6 };
  stage = await setStage(world, { ...load, asRelease: startsAsRelease(seed) });
  await campaign(stage, history, seed, count);
  console.log(`seed ${seed}: ${JSON.stringify(summarise(history))}`);
  const verdicts = Object.entries(checkPromises(history));
  for (const [promise, violations] of verdicts)
    console.log(
      `${violations.length > 0 ? "BROKEN" : "held  "} ${promise}${violations.map((each) => `\n         ${each}`).join("")}`,
    );
  const crashed = history.crashes.filter(({ name }) => /^(agent|reconciler|health)/.test(name));
  for (const { name, log } of crashed) console.log(`CRASHED ${name}: ${log}`);
  failed = crashed.length > 0 || verdicts.some(([, violations]) => violations.length > 0);
} catch (error) {
  console.error(`seed ${seed} did not finish: ${error.message}${error.cause ? `: ${error.cause.message}` : ""}`);
}
if (failed) {
  const folder = join(ROOT, ".tools/chaos", `seed-${seed}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "history.json"), JSON.stringify(history));
  for (const [name, { logs, process, killed }] of Object.entries(stage?.parts ?? {}))
    writeFileSync(
      join(folder, `${name.replace(" ", "-")}.log`),
      logs.join("") + (process === killed ? "" : process.stderr),
    );
  console.log(`The history and the logs are in ${folder}`);
}
await world[Symbol.asyncDispose]();
process.exit(failed ? 1 : 0);
