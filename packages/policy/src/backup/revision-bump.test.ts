import * as fc from "fast-check";
import { expect, test } from "vitest";
import { bumpAbove, USUAL_BUMP } from "../index.ts";

test.each([
  { when: "nothing higher is known", revision: 500, highest: 0, want: 1e9 },
  { when: "the cluster went on a little", revision: 500, highest: 9000, want: 1e9 },
  { when: "it went on for most of a bump", revision: 2, highest: 900_000_000, want: 2e9 },
  { when: "this snapshot was restored before", revision: 2, highest: 1_000_000_007, want: 2e9 },
  { when: "an older one was restored before", revision: 500, highest: 1_000_000_007, want: 2e9 },
  { when: "it is itself from after a restore", revision: 1_000_000_005, highest: 1_000_000_007, want: 1e9 },
])("the bump, when $when", ({ revision, highest, want }) => {
  expect(bumpAbove(revision, highest)).toBe(want);
});

test("a restored revision is at least half the usual bump above the highest known", async () => {
  const revisions = fc.integer({ min: 0, max: 1e12 });
  await fc.assert(
    fc.property(revisions, revisions, (revision, highest) => {
      expect(revision + bumpAbove(revision, highest) - highest).toBeGreaterThanOrEqual(USUAL_BUMP / 2);
    }),
    { seed: 1 },
  );
});
