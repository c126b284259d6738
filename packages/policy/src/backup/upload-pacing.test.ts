import { expect, test } from "vitest";
import { afterStoreCheck, nextLastResortAtMs, planUploadWaits, untilNextUploadMs } from "./upload-pacing.ts";

const context = { policy: { retryIntervalMs: 60_000, attempts: 3 }, nowMs: 1000, jitter: () => 1 };
const failed = (failures, retryable) => ({ failures, lastFailure: { retryable } });

test.each([
  { when: "it was never tried", state: { failures: 0 }, want: undefined },
  { when: "nothing has happened since", state: failed(1, true), want: 7 },
  { when: "it failed again, for a reason that may pass", state: failed(2, true), want: 4000 },
  { when: "it failed again, and needs a person", state: failed(2, false), want: 61_000 },
])("when a file is due, if $when", ({ state, want }) => {
  const before = new Map(["a", "gone"].map((name) => [name, { failures: 1, dueAtMs: 7 }]));
  const waits = planUploadWaits([{ manifest: { name: "a" }, state }], before, context);
  expect(waits.get("a")?.dueAtMs).toBe(want);
  expect(waits.has("gone")).toBe(false);
});

test.each([
  { dueAt: [], want: Infinity },
  { dueAt: [0, 1000], want: Infinity },
  { dueAt: [0, 5000, 1200], want: 200 },
])("with waits that end at $dueAt, the next ends in $want ms", ({ dueAt, want }) => {
  const waits = dueAt.map((dueAtMs) => ({ failures: 1, dueAtMs }));
  expect(untilNextUploadMs(waits, 1000)).toBe(want);
});

test.each([
  { when: "the check fails", passed: false, failedBefore: true, intervals: 99, want: [false, false] },
  { when: "the store works again", passed: true, failedBefore: true, intervals: 0, want: [true, true] },
  { when: "only the uploads fail", passed: true, failedBefore: false, intervals: 11, want: [false, false] },
  { when: "that was long ago", passed: true, failedBefore: false, intervals: 12, want: [false, true] },
])("abandoned files, when $when", ({ intervals, want: [recovered, tryAbandoned], ...check }) => {
  const nowMs = context.nowMs + intervals * context.policy.retryIntervalMs;
  expect(afterStoreCheck(check, nextLastResortAtMs(context), nowMs)).toEqual({ recovered, tryAbandoned });
});
