// Which history files to merge, so that a report needs about one request for each day, and which have served their time.

const DAY_MS = 86_400_000;
/** While a day lasts, this many files may gather before they are merged. */
const LOOSE_FILES = 100;
/** A merge is done in memory. A busier day stays in several files. */
const MOST_RECORDS = 20_000;

/** A name is made from the content, so one name is the same file in every destination. */
export interface HistoryFile {
  name: string;
  /** The UTC day of its records, as 2026-12-26. */
  day: string;
  records: number;
  /** By the store's clock. */
  storedAtMs: number;
}

interface Held {
  files: readonly HistoryFile[];
  /** The store's time. */
  nowMs: number;
}

const endOf = (day: string) => Date.parse(day) + DAY_MS;

/** Counted from the last merge, so that a store that refuses deletions is not merged again at every pass. */
function hasGathered(files: readonly HistoryFile[]) {
  const merged = files.filter(({ records }) => records >= LOOSE_FILES);
  const mergedAtMs = merged.reduce((latest, { storedAtMs }) => Math.max(latest, storedAtMs), 0);
  return files.filter(({ storedAtMs }) => storedAtMs > mergedAtMs).length >= LOOSE_FILES;
}

/** Smallest first, so that full files are left as they are. */
function inBatches(files: readonly HistoryFile[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const { name, records } of files.toSorted((a, b) => a.records - b.records || (a.name < b.name ? -1 : 1))) {
    if (records > room) {
      batches.push([]);
      room = MOST_RECORDS;
    }
    batches.at(-1)?.push(name);
    room -= records;
  }
  return batches;
}

/**
 * Takes one cluster's files in each destination. Each of `merges`, newest day first, names files that are to become
 * one, in every destination: that also gives a destination the days that it lacks. `atOnce` does not wait for a day's end.
 */
export function planHistoryUpkeep(destinations: readonly Held[], historyMs: number, { atOnce = false } = {}) {
  // No record is later than its file, whatever its node's clock said.
  const expired = new Set(
    destinations.flatMap(({ files, nowMs }) =>
      files.flatMap(({ name, day, storedAtMs }) => (nowMs - Math.min(endOf(day), storedAtMs) > historyMs ? name : [])),
    ),
  );
  const kept = destinations.map(({ files }) => files.filter(({ name }) => !expired.has(name)));
  const [names, days] = [
    kept.map((files) => new Set(files.map(({ name }) => name))),
    kept.map((files) => Map.groupBy(files, ({ day }) => day)),
  ];
  const distinct = new Map(kept.flat().map((file) => [file.name, file]));
  const isDue = (day: string) =>
    atOnce ||
    destinations.every(({ nowMs }) => nowMs >= endOf(day)) ||
    days.some((of) => hasGathered(of.get(day) ?? []));
  const merges = [...Map.groupBy(distinct.values(), ({ day }) => day)]
    .filter(([day]) => isDue(day))
    .sort(([a], [b]) => (a < b ? 1 : -1))
    .flatMap(([, files]) => inBatches(files))
    .filter((batch) => batch.length > 1 || names.some((held) => !batch.every((name) => held.has(name))));
  return { expired, merges };
}
