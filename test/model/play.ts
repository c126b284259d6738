// Plays one sequence against the product, and checks the promises after each step.
import { clock } from "./clock.ts";
import { caughtUp, goneIn, honest, kept, listed } from "./promises.ts";
import { Stage } from "./stage.ts";
import { MINUTE } from "./steps.ts";
import { copiesOn, isUp, learn, newSnapshot } from "./truth.ts";

/** After a step: longer than the grace, unless the step is `hurried`. */
const [PAUSE_MS, SHORT_PAUSE_MS] = [10 * MINUTE + 7, 1009];

function count(tally, event) {
  const { step, output, error } = event;
  const add = (what) => (tally[what] = (tally[what] ?? 0) + 1);
  add(step.do);
  if (error) add(`${step.do}: ${error.reason}`);
  for (const _ of goneIn(event)) add(`${step.do}: a copy went`);
  for (const { outcome, reason } of output?.results ?? (step.do === "save" ? [output] : (output?.copies ?? [])))
    add(`${step.do}: ${outcome}${reason ? ` ${reason}` : ""}`);
}

/** Gives the first broken promise as `{ promise, message }`, if any. `tally` counts what the steps met. */
export async function play(steps, { tally = {}, onStep = () => {} } = {}) {
  const stage = new Stage();
  const snapshots = [];
  let after = [];
  for (const step of steps) {
    const snapshot = "snapshot" in step ? snapshots.at(step.snapshot % snapshots.length) : undefined;
    if ("snapshot" in step && !snapshot) continue;
    const [host, before] = [step.host ?? "node", after];
    const reached = stage.placesOf(host).filter(isUp);
    const fingerprints = stage.all.map((place) => place.fingerprint());
    const startedAtMs = clock.trueMs;
    const ending = await stage.perform(step, snapshot?.name);
    if (step.do === "save" && ending.output?.copies)
      snapshots.push(newSnapshot(ending.output.snapshot, ending.bytes, startedAtMs, stage));
    after = copiesOn(stage, snapshots);
    const event = {
      step,
      stage,
      snapshots,
      snapshot,
      isCommand: ending !== undefined,
      output: ending?.output,
      error: ending?.error,
      before,
      after,
      reached,
      seen: reached.filter(isUp),
      changed: stage.all.filter((place, at) => place.fingerprint() !== fingerprints[at]),
    };
    count(tally, event);
    onStep(event);

    const first = (promise, [message]) => message && { promise, message };
    const broken = first("Kept", kept(event)) ?? first("Honest", honest(event));
    if (broken) return broken;
    learn(event);
    const unlisted = first("Listed", caughtUp(event)) ?? first("Listed", listed(event, host, await stage.list(host)));
    if (unlisted) return unlisted;
    clock.trueMs += step.hurried ? SHORT_PAUSE_MS : PAUSE_MS;
  }
  return undefined;
}
