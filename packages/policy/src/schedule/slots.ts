import { iso, type MissedSlots, type ScheduleState } from "@etcdward/contracts";
import { latestSlot, type Schedule } from "./schedule.ts";
import { CLOCK_TOLERANCE_MS } from "../backup/soundness.ts";

/** Enough to recognise the slots that a clock, stepping back, passes a second time. */
const REMEMBERED_SLOTS = 200;

/** Counting stops here, since each slot of a cron pattern takes a search. */
const MOST_COUNTED_SLOTS = 2000;
/** A restart that makes up for its one slot this soon has missed nothing. */
const SOON_ENOUGH_MS = 60_000;

export const startingState = (nowMs: number): ScheduleState => ({
  version: 1,
  sinceMs: nowMs,
  afterMs: nowMs,
  recentMs: [],
});

/** The slot to run now, if any. However many were missed, only the latest is due. */
export function dueSlot(schedule: Schedule, { afterMs, recentMs }: ScheduleState, nowMs: number): number | undefined {
  // A clock that ran a year ahead and was then corrected must not silence the schedule for a year.
  const wasAhead = afterMs > nowMs + CLOCK_TOLERANCE_MS;
  if (!wasAhead && schedule.next(afterMs) > nowMs) return undefined;
  const slotMs = latestSlot(schedule, nowMs);
  return slotMs === undefined || recentMs.includes(slotMs) ? undefined : slotMs;
}

/**
 * The slots that have passed without a try, now that `dueMs` is about to run. That one is among them if the agent was
 * down at its time, although it is now made up for.
 */
export function missedSlots(
  schedule: Schedule,
  { afterMs, accountedMs = 0 }: ScheduleState,
  { dueMs, startedAtMs }: { dueMs: number; startedAtMs: number },
): Omit<MissedSlots, "series"> | undefined {
  const firstMs = schedule.next(Math.max(afterMs, accountedMs));
  if (firstMs > dueMs || (firstMs === dueMs && startedAtMs - dueMs < SOON_ENOUGH_MS)) return undefined;
  const lastMs = dueMs < startedAtMs ? dueMs : (latestSlot(schedule, dueMs - 1) ?? firstMs);
  let [slots, slotMs] = [1, firstMs];
  for (; slotMs < lastMs && slots < MOST_COUNTED_SLOTS; slots++) slotMs = schedule.next(slotMs);
  return { slots, firstSlot: iso(firstMs), lastSlot: iso(lastMs), ...(slotMs < lastMs && { atLeast: true }) };
}

export const afterSlot = (state: ScheduleState, slotMs: number): ScheduleState => ({
  ...state,
  sinceMs: Math.min(state.sinceMs, slotMs),
  afterMs: slotMs,
  recentMs: [...state.recentMs, slotMs].slice(-REMEMBERED_SLOTS),
});

/**
 * Has a slot gone `overdueAfterMs` without a stored snapshot? It asks about the schedule's real slots and not about an
 * interval, so the long gaps of an uneven schedule raise no alarm. Slots before `sinceMs` were nobody's to take.
 */
export function isOverdue(
  schedule: Schedule,
  facts: { lastStoredAtMs: number | undefined; sinceMs: number; overdueAfterMs: number },
  nowMs: number,
): boolean {
  const coveredUntilMs = Math.max(facts.lastStoredAtMs ?? 0, facts.sinceMs - 1);
  return schedule.next(coveredUntilMs) + facts.overdueAfterMs < nowMs;
}
