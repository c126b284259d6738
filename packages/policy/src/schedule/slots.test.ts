import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  afterFailedUpload,
  afterSlot,
  dueSlot,
  isOverdue,
  latestSlot,
  missedSlots,
  nextSlots,
  parseSchedule,
  retryDelayMs,
  startingState,
} from "../index.ts";

const at = (text) => Date.parse(`2026-${text}Z`);
const HOUR = 3_600_000;

test.each([
  { schedule: "0 */12 * * *", from: "12-25T12:00", want: ["12-26T00:00", "12-26T12:00"] },
  { schedule: "*/20 * * * * *", from: "12-25T12:00:01", want: ["12-25T12:00:20", "12-25T12:00:40"] },
  { schedule: "@every 6h", from: "12-25T07:13", want: ["12-25T12:00", "12-25T18:00"] },
  { schedule: "@hourly", from: "12-25T07:13", want: ["12-25T08:00", "12-25T09:00"] },
  { schedule: "0/30 9 ? * MON", from: "12-25T00:00", want: ["12-28T09:00", "12-28T09:30"] },
  { schedule: "0 9 * * *", zone: "Asia/Kolkata", from: "12-25T00:00", want: ["12-25T03:30", "12-26T03:30"] },
  { schedule: "30 2 * * *", zone: "Europe/Berlin", from: "03-28T12:00", want: ["03-29T01:00", "03-30T00:30"] },
  { schedule: "30 2 * * *", zone: "Europe/Berlin", from: "10-24T12:00", want: ["10-25T00:30", "10-26T01:30"] },
])("the slots of $schedule after $from", ({ schedule, zone = "UTC", from, want }) => {
  expect(nextSlots(parseSchedule(schedule, zone), at(from), 2)).toEqual(want.map(at));
});

test.each([
  {
    when: "it is Saturday, and Wednesday's slot was stored",
    now: "12-26T15:00",
    last: "12-23T09:00:05",
    overdue: false,
  },
  {
    when: "it is Saturday, and Wednesday's slot was missed",
    now: "12-26T15:00",
    last: "12-22T09:00:05",
    overdue: true,
  },
  { when: "Monday's slot is under an hour old", now: "12-28T09:59", last: "12-23T09:00:05", overdue: false },
  { when: "Monday's slot is over an hour old", now: "12-28T10:01", last: "12-23T09:00:05", overdue: true },
  { when: "it was installed on Friday", now: "12-26T15:00", since: "12-25T00:00", overdue: false },
  { when: "it has never stored anything", now: "12-28T10:01", since: "12-25T00:00", overdue: true },
])("with 0 9 * * 1-3, overdue is $overdue when $when", ({ now, last, since = "01-01T00:00", overdue }) => {
  const facts = { lastStoredAtMs: last && at(last), sinceMs: at(since), overdueAfterMs: HOUR };
  expect(isOverdue(parseSchedule("0 9 * * 1-3", "UTC"), facts, at(now))).toBe(overdue);
});

const SCHEDULES = [
  ["0 */12 * * *", "UTC"],
  ["@every 90m", "UTC"],
  ["0 9 * * 1-3", "UTC"],
  ["30 2 * * *", "Europe/Berlin"],
  ["0 * * * *", "Europe/Berlin"],
];

test("Once: however the clock jumps and the agent pauses, no slot runs twice, and a pause costs one catch-up", () => {
  const steps = fc.array(fc.oneof(fc.integer({ min: 0, max: 30 * HOUR }), fc.integer({ min: -3 * HOUR, max: HOUR })), {
    maxLength: 20,
    size: "max",
  });
  const property = fc.property(fc.constantFrom(...SCHEDULES), steps, ([text, zone], jumps) => {
    const schedule = parseSchedule(text, zone);
    let nowMs = at("10-23T00:00");
    let state = startingState(nowMs);
    const ran = [];
    for (const jumpMs of jumps) {
      const slotMs = dueSlot(schedule, state, (nowMs += jumpMs));
      if (slotMs === undefined) continue;
      expect([ran.includes(slotMs), slotMs <= nowMs, schedule.next(slotMs) > nowMs]).toEqual([false, true, true]);
      ran.push(slotMs);
      state = JSON.parse(JSON.stringify(afterSlot(state, slotMs)));
      expect(dueSlot(schedule, state, nowMs)).toBeUndefined();
    }
    // And it never falls silent.
    nowMs += 200 * HOUR;
    expect(dueSlot(schedule, state, nowMs)).toBe(latestSlot(schedule, nowMs));
  });
  return fc.assert(property, { seed: 6, numRuns: 40 });
});

test("a clock that is corrected from a year ahead resumes at once", () => {
  const schedule = parseSchedule("@hourly", "UTC");
  const state = afterSlot(startingState(at("12-25T00:00")), at("12-25T00:00") + 8760 * HOUR);
  expect(dueSlot(schedule, state, at("12-25T07:13"))).toBe(at("12-25T07:00"));
});

test("only failures that need a person lead to giving up; the others back off from a second to the interval", () => {
  const policy = { retryIntervalMs: 300_000, attempts: 3 };
  const after = (...failures) =>
    failures.reduce((counts, retryable) => afterFailedUpload(counts, retryable, policy), { failures: 0, refusals: 0 })
      .upload;
  expect([after(false, false), after(false, true, false, false), after(...Array(99).fill(true))]).toEqual([
    "waiting",
    "abandoned",
    "waiting",
  ]);
  expect([1, 2, 3, 2000].map((streak) => retryDelayMs(streak, true, policy, 0))).toEqual([1000, 2000, 4000, 200_000]);
  expect([retryDelayMs(2000, true, policy, 1), retryDelayMs(1, false, policy, 0)]).toEqual([300_000, 300_000]);
});

test.each([
  { when: "each slot runs in turn", due: 1, started: -5, want: undefined },
  { when: "a restart straddles a slot", due: 1, started: 1.001, want: undefined },
  { when: "the agent is back long after its one slot", due: 1, started: 1.5, want: { slots: 1 } },
  {
    when: "twelve pass while it is down",
    due: 12,
    started: 12.5,
    want: { slots: 12, lastSlot: "1970-01-01T12:00:00.000Z" },
  },
  { when: "a long save holds it up", due: 3, started: -5, want: { slots: 2, firstSlot: "1970-01-01T01:00:00.000Z" } },
  { when: "the slots before were tried and failed", due: 3, accounted: 2, started: -5, want: undefined },
  { when: "the clock has stepped back", due: 1, accounted: 9, started: -5, want: undefined },
  { when: "it was down for a year", due: 9000, started: 9000.5, want: { slots: 2000, atLeast: true } },
])("missed slots, when $when", ({ due, started, accounted = 0, want }) => {
  const hourMs = 3_600_000;
  const state = { ...startingState(0), accountedMs: accounted * hourMs };
  const found = missedSlots(parseSchedule("@every 1h", "UTC"), state, {
    dueMs: due * hourMs,
    startedAtMs: started * hourMs,
  });
  expect(found).toEqual(want && expect.objectContaining(want));
});
