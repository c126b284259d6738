import { expect, test } from "vitest";
import { outranks, reasonForBase, reasonToRecord, recordingFactsOf } from "./recording.ts";

const [HOUR, NOW] = [3_600_000, Date.parse("2026-12-26T12:00:00Z")];
const ago = (ms) => new Date(NOW - ms).toISOString();

test.each([
  [[2, "b"], [1, "a"], true],
  [[1, "a"], [2, "b"], false],
  [[1, "a"], [1, "b"], true],
  [[1, "b"], [1, "a"], false],
  [[1, "a"], [1, "a"], false],
])("%j outranks %j: %s", (a, b, expected) => {
  expect(outranks({ term: a[0], holder: a[1] }, { term: b[0], holder: b[1] })).toBe(expected);
});

const STANDBY = {
  isOwn: false,
  flushIntervalMs: 1000,
  isBesideLeader: true,
  state: { released: false },
  unchangedForMs: 0,
  behindForMs: 0,
  blindForMs: 0,
  isOtherRecording: false,
};
const [FOLLOWER, RELEASED] = [{ isBesideLeader: false }, { state: { released: true } }];
const stuckFor = (ms) => ({ unchangedForMs: ms, behindForMs: ms });

test.each([
  [{}, undefined],
  [{ state: undefined }, "First"],
  [{ state: undefined, ...FOLLOWER, unchangedForMs: 2999 }, undefined],
  [{ state: undefined, ...FOLLOWER, unchangedForMs: 3000 }, "First"],
  [RELEASED, "Released"],
  [{ ...RELEASED, ...FOLLOWER }, undefined],
  [{ isOwn: true, ...FOLLOWER }, "Restarted"],
  [{ isOwn: true, blindForMs: 1 }, "Restarted"],
  [{ isOwn: true, ...RELEASED, ...FOLLOWER }, undefined],
  [stuckFor(6999), undefined],
  [stuckFor(7000), "Behind"],
  [{ ...stuckFor(9999), ...FOLLOWER }, undefined],
  [{ ...stuckFor(10_000), ...FOLLOWER }, "Behind"],
  [{ ...stuckFor(60_000), flushIntervalMs: 60_000 }, undefined],
  [{ behindForMs: HOUR, unchangedForMs: 3000 }, undefined],
  [{ unchangedForMs: 126_999 }, undefined],
  [{ unchangedForMs: 127_000 }, "Silent"],
  [{ ...stuckFor(HOUR), blindForMs: 29_999 }, undefined],
  [{ blindForMs: 30_000 }, "Blind"],
  [{ blindForMs: HOUR, isOtherRecording: true }, undefined],
  [{ blindForMs: HOUR, state: undefined }, undefined],
])("a standby that sees %j takes over as %s", (view, reason) => {
  expect(reasonToRecord({ ...STANDBY, ...view })).toBe(reason);
});

const BASE = { name: "base-1", revision: 100, at: ago(HOUR), authRevision: "true 5" };
const RECORDER = {
  base: BASE,
  revision: 200,
  bytes: 1000,
  authRevision: "true 5",
  isStranded: false,
  windowMs: 168 * HOUR,
  nowMs: NOW,
};

test.each([
  [{}, undefined],
  [{ base: undefined }, "NoBase"],
  [{ isStranded: true }, "Stranded"],
  [{ authRevision: "true 6" }, "UsersChanged"],
  [{ authRevision: undefined }, undefined],
  [{ revision: 1_000_099 }, undefined],
  [{ revision: 1_000_100 }, "ManyChanges"],
  [{ bytes: 4 * 1024 ** 3 }, "ManyChanges"],
  [{ nowMs: NOW + 23 * HOUR }, "Old"],
  [{ nowMs: NOW + 23 * HOUR, revision: 100 }, undefined],
  [{ nowMs: NOW - 25 * HOUR }, "Old"],
  [{ windowMs: 2 * HOUR }, "Old"],
  [{ windowMs: 3 * HOUR }, undefined],
])("a recorder that sees %j takes a base as %s", (view, reason) => {
  expect(reasonForBase({ ...RECORDER, ...view })).toBe(reason);
});

const gapOf = (hours) => ({ gap: { until: ago(hours * HOUR) } });

test.each([
  [undefined, 168, { recordedUntil: null, gap: undefined }],
  [{ isRestorable: false, until: ago(0) }, 168, { recordedUntil: null }],
  [{ isRestorable: true, until: ago(0) }, 168, { recordedUntil: ago(0), patienceMs: 31_000 }],
  [gapOf(23), 168, gapOf(23)],
  [gapOf(24), 168, { gap: undefined }],
  [gapOf(2), 2, { gap: undefined }],
])("the state %j with a window of %i hours shows as %j", (state, hours, facts) => {
  expect(recordingFactsOf(state, { flushInterval: 1000, window: hours * HOUR }, NOW)).toMatchObject(facts);
});
