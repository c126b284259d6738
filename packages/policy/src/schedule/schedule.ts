import { messageOf, parseDuration } from "@etcdward/contracts";
import { Cron } from "croner";

/** A series of nominal times, called slots. Every node with the same setting computes the same slots. */
export interface Schedule {
  /** The first slot later than `afterMs`. */
  next(afterMs: number): number;
}

const QUARTER_HOUR_MS = 900_000;
/** The longest gap of any pattern: 29 February, across a century year. */
const LONGEST_GAP_MS = 8 * 366 * 86_400_000;

/** Throws an Error that says what is wrong with the text. */
export function parseSchedule(text: string, timezone: string): Schedule {
  const every = /^@every\s+(.*)$/.exec(text)?.[1];
  if (every !== undefined) {
    const periodMs = parseDuration(every);
    if (!periodMs || periodMs < 1000) throw new Error("@every needs a duration of at least 1s, as in @every 6h");
    // Counted from the Unix epoch and not from start-up, so that all nodes agree.
    return { next: (afterMs) => (Math.floor(afterMs / periodMs) + 1) * periodMs };
  }
  const fields = text.split(/\s+/);
  if (!text.startsWith("@") && fields.length !== 5 && fields.length !== 6) {
    throw new Error(`it has ${fields.length} fields, and cron has 5, or 6 with seconds first`);
  }
  const cron = parseCron(fields.map((field) => (field === "?" ? "*" : field)).join(" "), timezone);
  if (!cron.nextRun(new Date(0))) throw new Error("no date ever matches it");
  return {
    next(afterMs) {
      // In the hour that repeats when daylight saving ends, croner can answer with that hour's first pass.
      for (let fromMs = afterMs; ; fromMs += QUARTER_HOUR_MS) {
        const slotMs = cron.nextRun(new Date(fromMs))?.getTime() ?? Infinity;
        if (slotMs > afterMs) return slotMs;
      }
    },
  };
}

function parseCron(pattern: string, timezone: string) {
  try {
    // UTC as an offset spares croner the time zone database. Sloppy ranges are steps such as 0/15.
    return new Cron(pattern, { sloppyRanges: true, ...(timezone === "UTC" ? { utcOffset: 0 } : { timezone }) });
  } catch (error) {
    throw new Error(messageOf(error).replace(/^CronPattern: /, ""), { cause: error });
  }
}

/** The last slot at or before `nowMs`, found by bisection so that a long outage costs no more than a short one. */
export function latestSlot(schedule: Schedule, nowMs: number): number | undefined {
  let backMs = 1000;
  while (schedule.next(nowMs - backMs) > nowMs) {
    if (backMs > LONGEST_GAP_MS) return undefined;
    backMs *= 4;
  }
  let [low, high] = [nowMs - backMs, nowMs];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (schedule.next(middle) <= nowMs) low = middle;
    else high = middle;
  }
  return schedule.next(low);
}

export function nextSlots(schedule: Schedule, afterMs: number, count: number): number[] {
  const slots: number[] = [];
  while (slots.length < count) slots.push(schedule.next(slots.at(-1) ?? afterMs));
  return slots;
}
