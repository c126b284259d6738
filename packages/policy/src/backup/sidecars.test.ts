import { expect, test } from "vitest";
import { DAY } from "../../../../test/harness/history.ts";
import { planSidecarExpiry } from "./sidecars.ts";

const NOW_MS = 1000 * DAY;

/** `ages` has the age of each sidecar, in days. */
function plan({ ages, copy, historyDays = 30 }) {
  const listed = Object.entries(ages).map(([kind, days]) => [kind, { storedAtMs: NOW_MS - days * DAY }]);
  const copies = new Map(copy ? [["a", { name: "a", ...copy }]] : []);
  const sidecars = new Map([["a", Object.fromEntries(listed)]]);
  return planSidecarExpiry({ copies, sidecars, nowMs: NOW_MS }, "test", historyDays * DAY);
}

test.each([
  { when: "a tombstone is as old as the history", ages: { tombstone: 30 }, want: [] },
  { when: "a tombstone is older", ages: { tombstone: 31 }, want: [{ expired: true, orphaned: false }] },
  {
    when: "a deletion left a manifest",
    ages: { tombstone: 1, manifest: 1 },
    want: [{ expired: false, orphaned: true }],
  },
  { when: "a deletion left the snapshot too", ages: { tombstone: 1, manifest: 1 }, copy: {}, want: [] },
  { when: "an upload may still be running", ages: { manifest: 6 }, historyDays: 1, want: [] },
  { when: "a snapshot never came", ages: { manifest: 8 }, historyDays: 1, want: [{ expired: false, orphaned: true }] },
  { when: "a lone manifest is within the history", ages: { manifest: 8 }, want: [] },
  { when: "nothing says whose a pin is", ages: { pin: 99 }, want: [] },
])("what is stale, when $when", ({ want, ...situation }) => {
  expect(plan(situation).stale).toMatchObject(want);
});

test.each([
  { when: "it is older than the history", days: 31, cluster: "test", result: "passed", want: ["a"] },
  { when: "it is recent", days: 29, cluster: "test", result: "passed", want: [] },
  { when: "it found damage", days: 31, cluster: "test", result: "damaged", want: [] },
  { when: "it is another cluster's", days: 31, cluster: "other", result: "passed", want: [] },
])("whether a proof goes, when $when", ({ days, cluster, result, want }) => {
  expect(plan({ ages: { proof: days }, copy: { manifest: { cluster }, proof: { result } } }).oldProofs).toEqual(want);
});
