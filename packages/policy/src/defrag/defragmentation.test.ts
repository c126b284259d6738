import { expect, test } from "vitest";
import { belowThresholds, isWorthDefragmenting, wantsCure, whatFills } from "./defragmentation.ts";

const limits = { minSize: 1000, minFreeRatio: 0.45 };
const figures = (dbSize, dbSizeInUse, quota, alarms = []) => ({
  memberId: "1",
  revision: 1,
  dbSize,
  dbSizeInUse,
  quota,
  alarms,
});

test.each([
  { when: "it is small", sizes: figures(79, 1, 100), skip: "maintenance.minSize", byItself: false },
  { when: "little is free", sizes: figures(2000, 1500, null), skip: "only 25%", byItself: false },
  { when: "much is free", sizes: figures(2000, 1000, null), skip: undefined, byItself: true },
  { when: "it is near its quota", sizes: figures(80, 70, 100), skip: undefined, byItself: true },
  { when: "data fills its quota", sizes: figures(99, 98, 100), skip: undefined, byItself: false },
])("a database, when $when", ({ sizes, skip, byItself }) => {
  expect(belowThresholds(sizes, limits)?.message).toEqual(skip && expect.stringContaining(skip));
  expect(isWorthDefragmenting(sizes, limits)).toBe(byItself);
});

test.each([
  [79, undefined, "FreeSpace"],
  [95, 79, "History"],
  [95, 80, "LiveData"],
  [95, undefined, undefined],
])("with %s of 100 in use and %s live, it is %s", (dbSizeInUse, liveBytes, want) =>
  expect(whatFills({ dbSizeInUse, liveBytes, quota: 100 })).toBe(want),
);

const anothers = [{ memberId: "2", alarm: "NOSPACE" }];
test.each([
  {
    when: "it is nearly full under another's alarm",
    sizes: figures(80, 1, 100, anothers),
    isWaiting: false,
    want: true,
  },
  { when: "it has room under another's alarm", sizes: figures(79, 1, 100, anothers), isWaiting: true, want: false },
  { when: "the alarm went before its turn", sizes: figures(80, 1, 100), isWaiting: true, want: true },
  { when: "there never was an alarm", sizes: figures(99, 1, 100), isWaiting: false, want: false },
])("the cure, when $when", ({ sizes, isWaiting, want }) =>
  expect(wantsCure(sizes, "defrag", null, 0, isWaiting)).toBe(want),
);
