import { describe, expect, test } from "vitest";
import { baseOf, FIRST, isoAt, msAt, SECOND, segmentOf as seg } from "../../../../test/harness/change-log.ts";
import { chooseRun, isMoving, parseMomentRef } from "./moments.ts";
import { findRuns } from "./timelines.ts";

const NOW = Date.parse("2026-12-26T15:00:00Z");
const parse = (ref) => parseMomentRef(ref, "Europe/Berlin", NOW);
const time = (text, more = {}) => ({
  kind: "time",
  atMs: Date.parse(`2026-12-26T${text}Z`),
  isRelative: false,
  ...more,
});

test.each([
  ["@end", "", { kind: "end" }, true],
  ["@4711", "", { kind: "revision", revision: 4711 }, false],
  ["@10m", "", time("14:50", { isRelative: true }), true],
  ["@2026-12-26T14:06:59Z", "", time("14:06:59"), false],
  ["@2026-12-26T14:06:59.250+02:00", "", time("12:06:59.250"), false],
  ["@2026-12-26 14:06", "", time("13:06", { timezone: "Europe/Berlin" }), false],
  ["s3://b/a@b/@END", "s3://b/a@b", { kind: "end" }, true],
  ["./my backups/@7", "./my backups", { kind: "revision", revision: 7 }, false],
])("%s is a recorded moment", (ref, folder, target, moves) => {
  expect([parse(ref), isMoving(parse(ref))]).toEqual([{ kind: "recorded", folder, target }, moves]);
});

test.each([
  ["s3://b/x.zst@12", { kind: "within", snapshot: "s3://b/x.zst", revision: 12 }],
  ["latest", undefined],
  ["me@home-1700000000.zst", undefined],
  ["s3://b/@old/x.zst", undefined],
])("%s is not", (ref, expected) => expect(parse(ref)).toEqual(expected));

test.each(["@", "@yesterday", "@-5", "@2026-02-30", "@1e3", "@9999999999999999", "s3://b/prod@end"])(
  "%s is bad usage",
  (ref) => expect(() => parse(ref)).toThrow(expect.objectContaining({ reason: "InvalidUsage" })),
);

describe("choosing a run", () => {
  const joined = [seg(10, 20, 20), seg(20, 30, 30), seg(30, 40, 40)];
  const holed = joined.toSpliced(1, 1);
  const whole = { segments: joined, bases: [baseOf(10, 10)] };
  const then = (before, after, last, hasBase = true) => ({
    ...before,
    segments: [...before.segments, seg(after, last, 1100, { timeline: SECOND })],
    bases: [...before.bases, ...(hasBase ? [baseOf(after, 1001, { timeline: SECOND })] : [])],
  });
  const damaged = [{ ...joined[1], location: "the-file" }];
  const WORLDS = {
    whole,
    empty: { segments: [], bases: [] },
    baseless: { segments: joined, bases: [] },
    "damaged base": { segments: joined, bases: [], damaged: [{ ...seg(9, 10, 10), location: "the-base" }] },
    missing: { ...whole, segments: holed },
    damaged: { ...whole, segments: holed, damaged },
    "damaged at the end": { ...whole, segments: [joined[0]], damaged },
    rebased: { segments: holed, bases: [baseOf(10, 10), baseOf(35, 35)], damaged },
    wiped: then(whole, 1, 15),
    "wiped and missing": then({ ...whole, segments: holed }, 1, 25),
    bumped: then(whole, 1000, 1010),
    "bumped without a base": then(whole, 1000, 1010, false),
  };

  function choose(name, moment, timeline = undefined) {
    const { segments, bases, damaged: known = [] } = WORLDS[name];
    const recorded = { runs: findRuns(segments, bases, msAt(9000)), damaged: known, prefix: "" };
    return chooseRun(recorded, parse(`@${moment}`).target, timeline);
  }

  test.each([
    ["whole", "end", undefined, FIRST, 40],
    ["whole", 10, undefined, FIRST, 40],
    ["whole", isoAt(40), undefined, FIRST, 40],
    ["damaged", 20, undefined, FIRST, 20],
    ["rebased", "end", undefined, FIRST, 40],
    ["wiped", 30, undefined, FIRST, 40],
    ["wiped", isoAt(1050), undefined, SECOND, 15],
    ["wiped", "end", FIRST, FIRST, 40],
    ["wiped", 12, SECOND, SECOND, 15],
    ["bumped", "end", undefined, SECOND, 1010],
    ["bumped without a base", "end", FIRST, FIRST, 40],
  ])("%s: @%s with the timeline %s", (name, moment, given, timeline, last) => {
    expect(choose(name, moment, given)).toMatchObject({ timeline, last });
  });

  test.each([
    ["empty", "end", undefined, "NotFound", "no changes", []],
    ["baseless", "end", undefined, "NotFound", "no whole base", []],
    ["damaged base", "end", undefined, "Damaged", "the-base", []],
    ["whole", 9, undefined, "OutsideWindow", "before the oldest", [10]],
    ["whole", 41, undefined, "OutsideWindow", "after the last", [40]],
    ["whole", isoAt(41), undefined, "OutsideWindow", "after the last", [40]],
    ["whole", "end", SECOND, "InvalidUsage", "no timeline", []],
    ["missing", "end", undefined, "Gap", "after revision 20 are missing", [20]],
    ["missing", 35, undefined, "Gap", "after revision 20 are missing", [20]],
    ["damaged", 25, undefined, "Damaged", "the-file", [20]],
    ["damaged", isoAt(35), undefined, "Damaged", "the-file", [20]],
    ["damaged", 41, undefined, "OutsideWindow", "after the last", [20]],
    ["damaged at the end", "end", undefined, "Damaged", "the-file", [20]],
    ["rebased", 32, undefined, "Damaged", "the-file", [20, 35]],
    ["wiped", "end", undefined, "InvalidUsage", `${FIRST}.*${SECOND}`, []],
    ["wiped", 12, undefined, "InvalidUsage", `${FIRST}.*${SECOND}`, []],
    ["wiped", 30, SECOND, "OutsideWindow", "after the last", [15]],
    ["wiped", isoAt(500), undefined, "Gap", "in a gap", [40, 1]],
    ["wiped and missing", "end", FIRST, "Gap", "missing", [20]],
    ["bumped", 500, undefined, "Gap", "in a gap", [40, 1000]],
    ["bumped without a base", "end", undefined, "Gap", "no whole base", [40]],
  ])(
    "%s: @%s with the timeline %s is refused, and each moment named works",
    (name, moment, given, reason, says, named) => {
      let error;
      try {
        choose(name, moment, given);
      } catch (thrown) {
        error = thrown;
      }
      expect(error).toMatchObject({ reason, message: expect.stringMatching(says) });
      const refs = [...error.remedy.matchAll(/`@(\d+)(?: --timeline (\S+))?`/g)];
      expect(refs.map(([, revision]) => Number(revision))).toEqual(named);
      for (const [, revision, timeline] of refs) expect(() => choose(name, revision, timeline)).not.toThrow();
    },
  );
});
