// What the health service sends its own page. The two ship together, so unlike the other formats this one may change.
import type { ChangeLogSummary } from "./changes.ts";
import type { OpenProblem } from "./problems.ts";

/** `unknown` is neither good nor bad: the evidence is missing or old. */
export type Tone = "good" | "warning" | "bad" | "unknown";

export interface Badge {
  tone: Tone;
  label: string;
}

export type Headline = Badge & { detail: string };
export type Problem = OpenProblem;

export interface RestoreCommand {
  snapshot: string;
  /** For a POSIX shell, with every word quoted that needs it. */
  command: string;
  /** Where to run it, and what it needs. */
  notes: string[];
}

type Recommendation = RestoreCommand & { createdAt: string };

export interface MemberView {
  node: string;
  state: Badge;
  facts: string[];
  /** Why it is not ready. */
  note: string | null;
  /** `ratio` is null without a known quota. */
  database: (Badge & { ratio: number | null; detail: string }) | null;
}

export interface CopyView {
  location: string;
  /** A destination's name, or `local`. */
  destination: string;
  /** In words, since a file's location does not name its node. */
  place: string;
  state: Badge;
  provenAt: string | null;
}

export interface PointView {
  id: string;
  createdAt: string;
  series: string | null;
  state: Badge;
  facts: string[];
  /** The destinations that hold neither this nor any newer restore point. */
  awaitedBy: string[];
  proven: boolean;
  pinned: boolean;
  /** This is the one to restore. */
  best: boolean;
  /** Null if every copy is damaged. */
  restore: RestoreCommand | null;
  snapshots: { name: string; facts: string[]; copies: CopyView[] }[];
  snapshotsLeftOut: number;
}

export interface EventView {
  sequence: number;
  time: string | null;
  type: string;
  state: Badge;
  node: string | null;
  message: string;
  remedy: string;
}

export interface Timeline {
  /** Newest first: those from `first` to `last`, and any that stay in view. */
  points: PointView[];
  /** Counted from 1, among the `total` that match the search. */
  first: number;
  last: number;
  total: number;
  /** The query that leads to the neighbouring part of the list. */
  newer: { from?: string; at?: string } | null;
  older: { from?: string; at?: string } | null;
  pinsLeftOut: number;
  /** Why the list may not equal storage. */
  doubt: string | null;
  /** Snapshots that share a destination's folder, and are no backup of this cluster. */
  ofOtherClusters: number;
}

export interface RecordingView {
  /** The stretches that can be restored, oldest first. Between two lies a gap. */
  windows: { fromMs: number; toMs: number }[];
  activity: ChangeLogSummary["activity"];
  snapshotsAtMs: number[];
  /** The moment that the viewer asked for, or the nearest that can be restored. */
  chosen: { atMs: number; advice: string; restore: RestoreCommand };
}

export interface Overview {
  cluster: string;
  /** The server's clock. The page counts ages from it, since a browser's may be wrong. */
  now: string;
  /** The service cannot read the bus, and all else here is what it last knew. */
  blind: boolean;
  /** When each part was read, if that is too long ago to pass as current. */
  oldSince: { members: string | null; timeline: string | null; events: string | null };
  etcd: Headline & { facts: string[] };
  /** With `since`, the page shows the time since then, ticking. `causes` are the messages of the problems behind it. */
  loss: Headline & {
    since: string | null;
    /** Shown instead of that time, where changes are recorded: an idle etcd has nothing to lose. */
    amount?: string | undefined;
    location: string | null;
    destination: string | null;
    causes: string[];
    facts: string[];
  };
  /** `fallback` needs no destination that is failing, where the first choice does. */
  restore: (Recommendation & { advice: string[]; fallback: Recommendation | null }) | null;
  /** Exactly those of `status`. */
  problems: Problem[];
  members: MemberView[];
  /** Null when never read. */
  timeline: Timeline | null;
  /** Null where no changes are recorded. */
  recording: RecordingView | null;
  events: { newest: EventView[]; leftOut: number } | null;
}
