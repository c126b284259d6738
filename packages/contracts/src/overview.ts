// What the health service sends its own page. The two ship together, so unlike the other formats this one may change.

/** `unknown` is neither good nor bad: the evidence is missing or old. */
export type Tone = "good" | "warning" | "bad" | "unknown";

export interface Badge {
  tone: Tone;
  label: string;
}

export type Headline = Badge & { detail: string };
export type Problem = Badge & { message: string; remedy: string };

export interface MemberView {
  node: string;
  state: Badge;
  facts: string[];
  /** `ratio` is null without a known quota. */
  database: (Badge & { ratio: number | null; detail: string }) | null;
}

export interface CopyView {
  location: string;
  inBucket: boolean;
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
  proven: boolean;
  /** The loss is counted from this one. */
  best: boolean;
  snapshots: { name: string; facts: string[]; copies: CopyView[] }[];
  snapshotsLeftOut: number;
}

export interface EventView {
  sequence: number;
  time: string | null;
  state: Badge;
  node: string | null;
  message: string;
}

export interface Timeline {
  /** Newest first. */
  points: PointView[];
  pointsLeftOut: number;
  /** Snapshots that share the bucket's folder, and are no backup of this cluster. */
  ofOtherClusters: number;
}

export interface Overview {
  cluster: string;
  /** The server's clock. The page counts ages from it, since a browser's may be wrong. */
  now: string;
  /** The service cannot read the bus, and all else here is what it last knew. */
  blind: boolean;
  /** When each part was read, if that is too long ago to pass as current. */
  oldSince: { members: string | null; timeline: string | null; events: string | null };
  etcd: Headline;
  /** With `since`, the page shows the time since then, ticking. */
  loss: Headline & { since: string | null; location: string | null };
  /** Worst first. */
  problems: Problem[];
  members: MemberView[];
  /** Null when never read. */
  timeline: Timeline | null;
  events: { newest: EventView[]; leftOut: number } | null;
}
