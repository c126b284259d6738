// The promise Exact, on random histories. docs/continuous.md has the method, and the variables for a longer run.
import { expect, test } from "vitest";
import { FAULTS, History } from "../exact/history.ts";
import { checkMoments, newTally } from "../exact/moments.ts";
import { World } from "../harness/world.ts";

const { EXACT_SEED = "1", EXACT_HISTORIES = "1", EXACT_MOMENTS = "40" } = process.env;
const cases = Array.from({ length: Number(EXACT_HISTORIES) }, (_, index) => Number(EXACT_SEED) + index).flatMap(
  (seed) => ["etcd", "etcd-3.4"].map((binary) => ({ binary, seed })),
);

// A history mostly waits for takeovers, so the two versions run side by side.
test.concurrent.for(cases)(
  "every moment of history $seed on $binary equals etcd's own answer",
  { timeout: 600_000 + 3000 * Number(EXACT_MOMENTS) },
  async ({ binary, seed }) => {
    await using world = new World();
    const history = await History.start(world, binary, seed);
    const [left, tally] = [Object.keys(FAULTS), newTally()];
    for (let round = 1, rounds = left.length; round <= rounds; round++) {
      const [fault] = left.splice(history.below(left.length), 1);
      const [era, after] = [history.era, history.era.settled];
      await history.write();
      await FAULTS[fault](history);
      await history.write();
      await history.settle();
      const total = Math.ceil((Number(EXACT_MOMENTS) * round) / rounds);
      await checkMoments(history, era === history.era ? after : 0, total, tally);
      console.log(`${binary}, seed ${seed}, after "${fault}": ${JSON.stringify(tally)}`);
    }
    // No other fault has begun a timeline, or left a hole in one.
    const windows = (await history.timelines()).flatMap((each) => each.windows);
    expect(windows.length).toBeLessThanOrEqual(1 + history.risks);
    expect(tally.ttls).toBeGreaterThan(0);
  },
);
