import { expect, test } from "vitest";
import { baseOf, FIRST, isoAt, msAt, SECOND, segmentOf as seg } from "../../../../test/harness/change-log.ts";
import { chainOf, findRuns, summariseChanges, toTimelines } from "./timelines.ts";

const NOW = msAt(9000);
const JOINED = [seg(10, 20, 20), seg(20, 30, 30), seg(30, 40, 40)];
const without = (index) => JOINED.toSpliced(index, 1);

test.each([
  ["segments join up", JOINED, [baseOf(10, 10)], ["10-40"]],
  ["they overlap and repeat", [...JOINED, seg(15, 35, 35), JOINED[0]], [baseOf(10, 10)], ["10-40"]],
  ["the base is within them", JOINED, [baseOf(22, 22, { untilRevision: 25 })], ["25-40"]],
  ["there is no base", JOINED, [], []],
  ["the base may be older than the first", JOINED, [baseOf(9, 10, { untilRevision: 12 })], []],
  ["the base may be newer than the last", JOINED, [baseOf(39, 40, { untilRevision: 41 })], []],
  ["the base is another timeline's", JOINED, [baseOf(10, 10, { timeline: SECOND })], []],
  ["the base is damaged", JOINED, [baseOf(10, 10, { proof: { result: "damaged" } })], []],
  ["the base is archived", JOINED, [baseOf(10, 10, { archived: true })], []],
  ["the base's clock was far ahead", JOINED, [baseOf(10, 1e6)], ["10-40"]],
  ["one is missing", without(1), [baseOf(10, 10)], ["10-20"]],
  ["one is damaged", [...without(1), seg(20, 30, 30, { damaged: true })], [baseOf(10, 10)], ["10-20"]],
  ["a merged one spans the hole", [...without(1), seg(10, 30, 30, { level: 1 })], [baseOf(10, 10)], ["10-40"]],
  ["a base follows the hole", without(1), [baseOf(10, 10), baseOf(33, 33)], ["10-20", "33-40"]],
  ["nothing has changed since the base", [seg(10, 10, 60)], [baseOf(10, 10)], ["10-10"]],
])("the windows, when %s", (_, segments, bases, expected) => {
  const windows = toTimelines(findRuns(segments, bases, NOW)).flatMap((each) => each.windows);
  expect(windows.map(({ fromRevision, toRevision }) => `${fromRevision}-${toRevision}`)).toEqual(expected);
});

test("timelines come in the order in which they began, whatever their revisions", () => {
  const segments = [seg(1, 5, 1100, { timeline: SECOND }), ...JOINED];
  const bases = [baseOf(1, 1000, { timeline: SECOND }), baseOf(10, 10)];
  expect(toTimelines(findRuns(segments, bases, NOW))).toMatchObject([
    { id: FIRST, cluster: "test", windows: [{ from: isoAt(10), to: isoAt(40) }] },
    { id: SECOND },
  ]);
});

const MERGED = seg(10, 40, 40, { level: 1 });
test.each([
  ["small ones", JOINED, 12, 35, ["10-20", "20-30", "30-40"]],
  ["the one that reaches furthest", [...JOINED, MERGED], 12, 35, ["10-40"]],
  ["the shorter of two that reach the target", [...JOINED, MERGED], 12, 18, ["10-20"]],
  ["none that is damaged", [...JOINED, { ...MERGED, damaged: true }], 20, 40, ["20-30", "30-40"]],
  ["none that is empty", [...JOINED, seg(20, 20, 25)], 20, 30, ["20-30"]],
  ["what there is before a hole", without(1), 10, 40, ["10-20"]],
  ["nothing for the base's own revision", JOINED, 20, 20, []],
])("a chain takes %s", (_, segments, after, until, expected) => {
  expect(chainOf(segments, after, until).map((each) => `${each.after}-${each.last}`)).toEqual(expected);
});

test("the summary of a long recording is small, and counts each revision once", () => {
  const small = Array.from({ length: 5000 }, (_, index) => seg(3 * index, 3 * index + 3, index + 1));
  const { activity } = summariseChanges(findRuns([...small, seg(0, 900, 300, { level: 1 })], [baseOf(0, 0)], NOW));
  expect(activity.length).toBeLessThanOrEqual(241);
  expect(activity.reduce((sum, { revisions }) => sum + revisions, 0)).toBe(15_000);
  expect(summariseChanges([])).toEqual({ timelines: [], activity: [] });
});
