import { parseDuration } from "@etcdward/contracts";

const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d{1,9})?)?)? ?(Z|UTC|[+-]\d\d:?\d\d)?$/i;

function offsetMs(timeZone: string, atMs: number): number {
  const name = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(atMs);
  const [, sign = "+", hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
  return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** `10m` ago, or a date with perhaps a time and a zone. Without a zone it is read in `timezone`. */
export function parseMoment(text: string, timezone: string, nowMs: number): number | undefined {
  const agoMs = parseDuration(text);
  if (agoMs !== undefined) return nowMs - agoMs;
  const [, date, time = "00:00", seconds = "", zone] = MOMENT.exec(text) ?? [];
  const asUtcMs = Date.parse(`${date}T${time}${seconds}Z`);
  // Date.parse takes the 30th of February.
  if (Number.isNaN(asUtcMs) || !new Date(asUtcMs).toISOString().startsWith(`${date}T`)) return undefined;
  if (!zone) return asUtcMs - offsetMs(timezone, asUtcMs - offsetMs(timezone, asUtcMs));
  const atMs = /^[+-]/.test(zone)
    ? Date.parse(`${date}T${time}${seconds}${zone.replace(/:?(\d\d)$/, ":$1")}`)
    : asUtcMs;
  return Number.isNaN(atMs) ? undefined : atMs;
}
