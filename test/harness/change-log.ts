// Segments and bases as listings show them, for the tests of decisions. Times are in seconds from START_MS.
import { manifestOf } from "./history.ts";

export const START_MS = Date.parse("2026-12-26T00:00:00Z");
export const [FIRST, SECOND] = ["test-20261226T000000-aaaa", "test-20261226T001640-bbbb"];
export const msAt = (seconds) => START_MS + seconds * 1000;
export const isoAt = (seconds) => new Date(msAt(seconds)).toISOString();

export const segmentOf = (after, last, seconds, more = {}) => ({
  timeline: FIRST,
  level: 0,
  after,
  last,
  untilMs: msAt(seconds),
  storedAtMs: msAt(seconds),
  damaged: false,
  ...more,
});

export function baseOf(revision, seconds, { timeline = FIRST, untilRevision = revision, ...more } = {}) {
  const manifest = {
    ...manifestOf({ atMs: msAt(seconds), series: "base", revision }),
    base: { timeline, untilRevision },
  };
  const { name, size } = manifest;
  return {
    name,
    holder: null,
    location: `s3://b/${name}`,
    size,
    storedAt: isoAt(seconds),
    manifest,
    pinned: false,
    ...more,
  };
}
