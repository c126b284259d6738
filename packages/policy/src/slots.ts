import type { ScheduleState } from "@etcdward/contracts";
import { latestSlot, type Schedule } from "./schedule.ts";
import { CLOCK_TOLERANCE_MS } from "./soundness.ts";

/** Enough to recognise the slots that a clock, stepping back, passes a second time. */
const REMEMBERED_SLOTS = 200;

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
