import { expect, test } from "vitest";
import { parseMoment } from "../index.ts";

const NOW = Date.parse("2026-12-26T14:00:00Z");

test.each([
  ["10m", "UTC", "2026-12-26T13:50Z"],
  ["1d2h", "Asia/Tokyo", "2026-12-25T12:00Z"],
  ["2026-12-01", "UTC", "2026-12-01T00:00Z"],
  ["2026-12-01 14:06", "Europe/Berlin", "2026-12-01T13:06Z"],
  ["2026-07-01 14:06", "Europe/Berlin", "2026-07-01T12:06Z"],
  ["2026-12-01T14:06:59.250", "Asia/Kolkata", "2026-12-01T08:36:59.250Z"],
  ["2026-12-01", "America/St_Johns", "2026-12-01T03:30Z"],
  // On either side of a change to summer time.
  ["2026-03-29 01:30", "Europe/Berlin", "2026-03-29T00:30Z"],
  ["2026-03-29 03:30", "Europe/Berlin", "2026-03-29T01:30Z"],
  ["2026-12-01T14:06:59Z", "Asia/Tokyo", "2026-12-01T14:06:59Z"],
  ["2026-12-01 14:06 utc", "Asia/Tokyo", "2026-12-01T14:06Z"],
  ["2026-12-01T14:06+02:00", "Asia/Tokyo", "2026-12-01T12:06Z"],
  ["2026-12-01T14:06-0530", "UTC", "2026-12-01T19:36Z"],
  ["2028-02-29", "UTC", "2028-02-29T00:00Z"],
])("%s in %s is %s", (text, timezone, want) => {
  expect(parseMoment(text, timezone, NOW)).toBe(Date.parse(want));
});

test.each([
  "",
  "yesterday",
  "10",
  "-5m",
  "14:06",
  "2026-02-30",
  "2026-13-01",
  "2026-12-01 25:00",
  "2026-12-01T14:06+99:00",
  "12/01/2026",
])("%j is no moment", (text) => expect(parseMoment(text, "UTC", NOW)).toBeUndefined());
