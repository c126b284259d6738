// The report's words and tables, the same in the terminal and on the page.
import { formatDuration, formatSize, type ReportOutput } from "@etcdward/contracts";

export interface Section {
  title: string;
  headings: string[];
  rows: { cells: string[]; isBad?: boolean }[];
  /** Said in place of an empty table. */
  none: string;
  note?: string;
  /** Routine, and possibly thousands of rows: the terminal leaves it out. */
  isAppendix?: boolean;
}

export const time = (at: string) => at.slice(0, 19).replace("T", " ");
export const duration = (seconds: number) => (seconds === 0 ? "0s" : formatDuration(seconds * 1000));
export const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

export function figuresOf({ snapshots, gaps, drills, deletions }: ReportOutput) {
  const { stored, failed, longestGapSeconds, localOnly, unsound, missedSlots, usualIntervalSeconds } = snapshots;
  const passed = drills.filter(({ ok }) => ok).length;
  const requested = deletions.filter(({ reason }) => reason === "Requested").length;
  const doubts = [
    unsound > 0 && `${unsound} of them unsound`,
    localOnly > 0 && `${localOnly} more reached no destination`,
  ];
  const usually = usualIntervalSeconds === null ? "" : `usually every ${duration(usualIntervalSeconds)}`;
  return [
    { label: "Snapshots stored", value: `${stored}`, detail: doubts.filter(Boolean).join(", "), isBad: stored === 0 },
    { label: "Longest gap", value: duration(longestGapSeconds), detail: usually, isBad: gaps.length > 0 },
    { label: "Saves failed", value: `${failed}`, detail: "", isBad: failed > 0 },
    { label: "Slots missed", value: `${missedSlots}`, detail: "", isBad: missedSlots > 0 },
    { label: "Drills passed", value: `${passed} of ${drills.length}`, detail: "", isBad: passed < drills.length },
    { label: "Deletions", value: `${deletions.length}`, detail: `${requested} on request`, isBad: false },
  ];
}

type Copy = ReportOutput["copies"][number];
const keysOf = ({ recipients }: Copy) => (recipients ? recipients.join(" ") || "not encrypted" : "key not recorded");
const lockOf = ({ lock, lockedUntil }: Copy) => (lockedUntil ? `until ${time(lockedUntil)}` : lock.replace("-", " "));

/** One row for the copies of a destination that have the same keys and kind of lock. */
const protectionOf = (copies: readonly Copy[]) =>
  [...Map.groupBy(copies, (copy) => `${copy.destination} ${keysOf(copy)} ${copy.lock}`).values()]
    .map((alike) => {
      const [oldest, newest] = [alike[0], alike.at(-1)] as [Copy, Copy];
      const ends = alike.flatMap(({ lockedUntil }) => lockedUntil ?? []).sort();
      const lock = ends[0] && ends.length > 1 ? `until ${time(ends[0])} or later` : lockOf(oldest);
      const span = [time(oldest.createdAt), time(newest.createdAt)];
      return { cells: [oldest.destination, `${alike.length}`, ...span, lock, keysOf(oldest)] };
    })
    .sort((a, b) => (a.cells[0] ?? "").localeCompare(b.cells[0] ?? ""));

const keyVerdict = ({ state, dependentCopies }: ReportOutput["keys"][number]) =>
  ({
    "in-use": "in use",
    needed: `keep: ${dependentCopies} ${dependentCopies === 1 ? "copy needs" : "copies need"} it`,
    unknown: "keep: some copies could not be read, or do not say which key they need",
    retirable: "may be retired: no copy in a destination needs it",
  })[state];

const FAILURES = { save: "save failed", upload: "upload failed", damaged: "copy damaged", missing: "copy missing" };
const DRILLS = { passed: "passed", damaged: "found damage", skipped: "could not run" };

export function sectionsOf(report: ReportOutput): Section[] {
  const { gaps, missed, failures, drills, pins, deletions, copies, keys, destinations } = report;
  const deletionRows = (onRequest: boolean) =>
    deletions
      .filter(({ reason }) => (reason === "Requested") === onRequest)
      .map(({ at, snapshot, destinations: from, by, reason }) => ({
        cells: [time(at), snapshot, from.join(", "), by, ...(onRequest ? [] : [reason])],
      }));
  const byRetention = deletions.filter(({ reason }) => reason !== "Requested");
  return [
    {
      title: "Gaps",
      note: "Times without a sound stored snapshot, over 1.5 times as long as usual.",
      headings: ["From", "To", "Length"],
      rows: gaps.map(({ from, to, seconds, open }) => ({
        cells: [time(from), open ? "now" : time(to), duration(seconds)],
        isBad: true,
      })),
      none: "None.",
    },
    {
      title: "Missed slots",
      headings: ["First", "Last", "Node", "Series", "Slots"],
      rows: missed.map(({ firstSlot, lastSlot, node, series, slots, atLeast }) => ({
        cells: [time(firstSlot), time(lastSlot), node, series, `${atLeast ? "over " : ""}${slots}`],
        isBad: true,
      })),
      none: "None recorded.",
    },
    {
      title: "Failures",
      headings: ["When", "What", "Where", "Why"],
      rows: failures.map(({ at, kind, node, snapshot, destination, message, recovered }) => ({
        cells: [
          time(at),
          FAILURES[kind] + (recovered ? ", later succeeded" : ""),
          [snapshot ?? node, destination].filter(Boolean).join(" in "),
          message,
        ],
        isBad: !recovered,
      })),
      none: "None recorded.",
    },
    {
      title: "Drills",
      note: "A drill restores a snapshot and boots a scratch etcd from it.",
      headings: ["When", "Snapshot", "Took", "By", "Result"],
      rows: drills.map(({ at, snapshot, ok, outcome, seconds, by, message }) => ({
        cells: [
          time(at),
          snapshot || "-",
          seconds === null ? "unknown" : `${seconds}s`,
          by,
          DRILLS[outcome] + (message ? `: ${message}` : ""),
        ],
        isBad: !ok,
      })),
      none: "None in this period.",
    },
    {
      title: "Pins",
      headings: ["When", "Snapshot", "Action", "By", "Reason"],
      rows: pins.map(({ at, snapshot, action, by, reason = "-" }) => ({
        cells: [time(at), snapshot, action, by, reason],
      })),
      none: "None set or ended in this period.",
    },
    {
      title: "Deletions on request",
      headings: ["When", "Snapshot", "From", "By"],
      rows: deletionRows(true),
      none: "None.",
    },
    {
      title: "Deletions by retention",
      headings: ["By", "Reason", "Deletions", "Last"],
      rows: [...Map.groupBy(byRetention, ({ by, reason }) => `${by} ${reason}`).values()].map((alike) => {
        const { by, reason, at } = alike.at(-1) as (typeof alike)[number];
        return { cells: [by, reason, `${alike.length}`, time(at)] };
      }),
      none: "None.",
    },
    {
      title: "Destinations",
      headings: ["Name", "Location", "Copies"],
      rows: destinations.map(({ name, location, copies: held, error }) => ({
        cells: [name, location, error ? `could not be read (${error.reason})` : `${held}`],
        isBad: Boolean(error),
      })),
      none: "None.",
    },
    {
      title: "Encryption and locks",
      note: "These are the copies that exist now. A lock shows only to credentials that may read it.",
      headings: ["Destination", "Copies", "Oldest", "Newest", "Lock", "Encrypted to"],
      rows: protectionOf(copies),
      none: "No copies.",
    },
    {
      title: "Keys",
      note: "Files on the nodes' own disks are not looked at.",
      headings: ["Age recipient", "Copies", "Last used", "State"],
      rows: keys.map((key) => ({
        cells: [key.recipient, `${key.copies}`, key.lastUsedAt ? time(key.lastUsedAt) : "never", keyVerdict(key)],
      })),
      none: "None recorded.",
    },
    {
      title: "Each copy held now",
      isAppendix: true,
      headings: ["Taken", "Snapshot", "Destination", "Size", "Lock", "Encrypted to"],
      rows: copies.map((copy) => ({
        cells: [
          time(copy.createdAt),
          copy.snapshot,
          copy.destination,
          formatSize(copy.size),
          lockOf(copy),
          keysOf(copy).replace(/(\S{12})\S+/g, "$1…"),
        ],
      })),
      none: "None.",
    },
    {
      title: "Each deletion by retention",
      isAppendix: true,
      headings: ["When", "Snapshot", "From", "By", "Reason"],
      rows: deletionRows(false),
      none: "None.",
    },
  ];
}
