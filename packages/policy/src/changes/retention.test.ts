import { expect, test } from "vitest";
import { baseOf, FIRST, msAt, SECOND, segmentOf as seg } from "../../../../test/harness/change-log.ts";
import { seeded } from "../../../../test/harness/seeded.ts";
import { planWindow, windowLostWithout } from "./retention.ts";
import { chainOf, findRuns, windowOf } from "./timelines.ts";

const RULES = { windowMs: 100_000, formerLineagesMs: 2_000_000, graceMs: 10_000 };
const JOINED = [seg(10, 20, 20), seg(20, 30, 30), seg(30, 40, 40)];
const BASES = [baseOf(10, 10), baseOf(25, 25)];
const merged = (after, last, seconds, more = {}) => seg(after, last, seconds, { level: 1, ...more });
const NEXT = [[seg(1, 5, 1100, { timeline: SECOND })], [baseOf(1, 1000, { timeline: SECOND })]];

test.each([
  ["all is within the window", JOINED, BASES, 105, [], []],
  ["only the first base is before it", JOINED, BASES, 120, [], []],
  ["a second base is before it", JOINED, BASES, 130, [10], ["10-20"]],
  ["that one is damaged", JOINED, [BASES[0], { ...BASES[1], proof: { result: "damaged" } }], 130, [], []],
  ["that one was stored late", JOINED, [BASES[0], { ...BASES[1], storedAt: baseOf(0, 90).storedAt }], 130, [], []],
  ["recording stopped long ago", JOINED, BASES, 1e6, [10], ["10-20"]],
  ["nothing followed the base", [seg(10, 20, 20)], [baseOf(20, 25)], 1e6, [], []],
  ["only a damaged segment did", [seg(10, 20, 20), seg(20, 20, 30, { damaged: true })], [baseOf(20, 25)], 1e6, [], []],
  ["etcd has been idle", [30, 60, 400].map((at) => merged(10, 10, at)), [BASES[0]], 410, [], ["10-10", "10-10"]],
  ["the base is still to come", JOINED, [], 1000, [], []],
  ["it never came", JOINED, [], 1e6, [], ["10-20", "20-30", "30-40"]],
  ["a merged one has settled", [...JOINED, merged(10, 30, 30)], BASES, 45, [], ["10-20", "20-30"]],
  ["it has only just arrived", [...JOINED, merged(10, 40, 40)], BASES, 45, [], []],
  ["it is damaged", [...JOINED, merged(10, 30, 30, { damaged: true })], BASES, 45, [], []],
  ["a later mark follows it", [merged(10, 30, 30), seg(30, 30, 31)], BASES, 45, [], []],
  ["a timeline ended lately", [...JOINED, ...NEXT[0]], [...BASES, ...NEXT[1]], 2000, [10], ["10-20"]],
  ["it ended long ago", [...JOINED, ...NEXT[0]], [...BASES, ...NEXT[1]], 2100, [10, 25], ["10-20", "20-30", "30-40"]],
  ["its successor has no base", [...JOINED, ...NEXT[0]], BASES, 2100, [10], ["10-20"]],
])("what expires, when %s", (_, segments, bases, seconds, ...expected) => {
  const { expiredBases, expiredSegments } = planWindow(segments, bases, RULES, msAt(seconds));
  expect([
    expiredBases.map(({ manifest }) => manifest.etcd.revision),
    expiredSegments.map(({ after, last }) => `${after}-${last}`),
  ]).toEqual(expected);
});

test.each([
  ["the only base", [BASES[0]], 0, { fromRevision: 10, toRevision: 40 }],
  ["the older of two", BASES, 0, { fromRevision: 10, toRevision: 24 }],
  ["the newer of two", BASES, 1, undefined],
  ["one that no segment follows", [baseOf(5, 5), ...BASES], 0, undefined],
])("what is lost without %s", (_, bases, index, expected) => {
  const lost = windowLostWithout(bases[index].name, JOINED, bases, msAt(50));
  expect(lost && { fromRevision: lost.fromRevision, toRevision: lost.toRevision }).toEqual(expected);
});

/**
 * A recorder that writes, idles, merges, takes bases and changes timelines, into a store where files arrive late and
 * retention may stop at any deletion. Gives the first moment of the window that was restorable and then was not.
 */
function play(seed, plan) {
  const { below } = seeded(seed);
  let [timeline, revision, now, mergedAfter] = [FIRST, 1, 0, 1];
  let [segments, bases, deleted] = [[], [baseOf(1, 0)], 0];
  const moments = [];
  const restorable = () => {
    const arrived = bases.filter(({ storedAt }) => Date.parse(storedAt) <= msAt(now));
    const runs = findRuns(segments, arrived, msAt(now)).filter(windowOf);
    const works = (moment) => (run) => {
      const base = run.bases.findLast(({ manifest }) => manifest.base.untilRevision <= moment.revision);
      if (run.timeline !== moment.timeline || !base) return false;
      const from = base.manifest.etcd.revision;
      const reached = chainOf(run.segments, from, moment.revision).at(-1)?.last ?? from;
      return reached >= moment.revision && Date.parse(windowOf(run).from) <= moment.atMs && moment.atMs <= run.untilMs;
    };
    return {
      arrived,
      moments: moments.filter((each) => each.atMs >= msAt(now) - RULES.windowMs && runs.some(works(each))),
    };
  };
  for (let step = 0; step < 150; step++) {
    now += 1 + below(below(20) === 0 ? 150 : 8);
    const after = revision;
    revision += Math.floor(step / 25) % 2 === seed % 2 ? below(4) : 0;
    segments.push(seg(after, revision, now, { timeline }));
    moments.push({ timeline, revision, atMs: msAt(now) });
    if (below(5) === 0) {
      segments.push(merged(mergedAfter, revision, now, { timeline, damaged: below(6) === 0 }));
      mergedAfter = revision;
    }
    if (below(12) === 0) {
      const flaw = below(5) === 0 && { proof: { result: "damaged" } };
      const storedAt = baseOf(0, now + below(40)).storedAt;
      bases.push(baseOf(after, now, { timeline, untilRevision: revision, storedAt, ...flaw }));
    }
    if (timeline === FIRST && below(100) === 0) {
      [timeline, revision, mergedAfter] = [SECOND, 1, 1];
      bases.push(baseOf(1, now, { timeline }));
    }
    if (below(3) > 0) continue;
    const before = restorable();
    const { expiredBases, expiredSegments } = plan(segments, before.arrived, RULES, msAt(now));
    const all = [...expiredBases, ...expiredSegments];
    const gone = new Set(below(3) === 0 ? all.filter(() => below(2) === 0) : all);
    [segments, bases] = [segments, bases].map((files) => files.filter((each) => !gone.has(each)));
    deleted += gone.size;
    const left = new Set(restorable().moments);
    const lost = before.moments.find((each) => !left.has(each));
    if (lost) return { lost, deleted };
  }
  return { lost: undefined, deleted };
}

const SEEDS = Array.from({ length: 30 }, (_, seed) => seed);

test("after any sequence of retention runs, every moment of the window can still be restored", () => {
  for (const seed of SEEDS) {
    const { lost, deleted } = play(seed, planWindow);
    expect({ seed, lost, prunes: deleted > 50 }).toEqual({ seed, lost: undefined, prunes: true });
  }
});

test("that check notices a window that is kept too short", () => {
  const hasty = (segments, bases, rules, nowMs) => planWindow(segments, bases, { ...rules, windowMs: 80_000 }, nowMs);
  expect(SEEDS.some((seed) => play(seed, hasty).lost)).toBe(true);
});
