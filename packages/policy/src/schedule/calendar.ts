const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** The Unix epoch fell on a Thursday, and weeks start on Monday. */
const DAYS_INTO_FIRST_WEEK = 3;

export const TIERS = ["hourly", "daily", "weekly", "monthly"] as const;
export type Tier = (typeof TIERS)[number];

/** Gives the wall clock's reading in a time zone, as if it were UTC. */
function wallClock(timezone: string): (epochMs: number) => number {
  if (timezone === "UTC") return (epochMs) => epochMs;
  const format = new Intl.DateTimeFormat("en", { timeZone: timezone, timeZoneName: "longOffset" });
  return (epochMs) => {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(epochMs)) ?? [];
    return epochMs + (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  };
}

/** Numbers the hours, days, weeks and months of a time zone. Two moments in one period get the same number. */
export function periodsIn(timezone: string): Record<Tier, (epochMs: number) => number> {
  const wall = wallClock(timezone);
  const day = (epochMs: number) => Math.floor(wall(epochMs) / DAY_MS);
  return {
    // The moment at which the hour began, so that an hour which daylight saving repeats counts twice.
    hourly: (epochMs) => epochMs - (wall(epochMs) % HOUR_MS),
    daily: day,
    weekly: (epochMs) => Math.floor((day(epochMs) + DAYS_INTO_FIRST_WEEK) / 7),
    monthly(epochMs) {
      const date = new Date(wall(epochMs));
      return date.getUTCFullYear() * 12 + date.getUTCMonth();
    },
  };
}
