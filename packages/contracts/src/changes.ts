// Continuous backup: the names of segments, what recorders tell each other, and what can be restored.
import * as z from "zod";
import { Failure } from "./errors.ts";
import { fromToken, NodeName, SnapshotName, toToken } from "./names.ts";
import { Count, HexId, Timestamp, Version1 } from "./parsing.ts";

/** The series of the snapshots that the recorder takes for itself. */
export const BASE_SERIES = "base";

const TIMELINE_ID = /^([\w-]+)-(\d{8}T\d{6})-[0-9a-f]{4}$/;

/** One unbroken history of a cluster, as in `prod-20261226T140659-3fa2`. */
export const TimelineId = z.string().regex(TIMELINE_ID, "must be a timeline's id, as `etcdward timeline` shows it");

export const timelineId = (cluster: string, startedAt: string, random: string) =>
  `${toToken(cluster)}-${startedAt.replace(/[-:]/g, "").slice(0, 15)}-${random}`;

export const isTimelineOf = (cluster: string, id: string) => TIMELINE_ID.exec(id)?.[1] === toToken(cluster);

/** Where no event of a revision was seen. */
export const NO_DIGEST = "00000000";

/** All that a segment's name says. A reader needs no key to know it. */
export interface SegmentName {
  timeline: string;
  /** 0 for one flush, 1 for many merged. */
  level: number;
  /** It holds the revisions above `after`, up to `last`. With none, it only shows that nothing changed. */
  after: number;
  last: number;
  /** Every write that etcd acknowledged before this time is at or below `last`. */
  untilMs: number;
  /** Of the changes of revision `last`. */
  digest: string;
  /** The start of the file's SHA-256. */
  checksum: string;
  node: string;
  encrypted: boolean;
}

const padded = (revision: number) => String(revision).padStart(19, "0");

/** Below the folder for changes. It never ends in a time, which would make it look like a snapshot. */
export function segmentKey({ timeline, level, after, last, untilMs, digest, checksum, node, encrypted }: SegmentName) {
  const name = [
    padded(after),
    padded(last),
    untilMs,
    digest,
    checksum,
    toToken(node).slice(0, 100).replace(/_.?$/, ""),
  ];
  return `${timeline}/${level}/${name.join("-")}.changes.zst${encrypted ? ".age" : ""}`;
}

const SEGMENT_KEY =
  /(?:^|\/)([\w-]+)\/([01])\/(\d{19})-(\d{19})-(\d{1,15})-([0-9a-f]{8})-([0-9a-f]{16})-([\w-]+)\.changes\.zst(\.age)?$/;

/** An empty object under a segment's key with this added says that a reader found the segment damaged. */
export const DAMAGE_SUFFIX = ".damaged";

export function parseSegmentKey(key: string): SegmentName | undefined {
  const [, timeline = "", level, after, last, untilMs, digest = "", checksum = "", node = "", age] =
    SEGMENT_KEY.exec(key) ?? [];
  if (!TIMELINE_ID.test(timeline) || Number(after) > Number(last)) return undefined;
  const range = { level: Number(level), after: Number(after), last: Number(last), untilMs: Number(untilMs) };
  return { timeline, ...range, digest, checksum, node, encrypted: age !== undefined };
}

export const isSegmentKey = (key: string) => SEGMENT_KEY.test(key.replace(/\.damaged$/, ""));

export const clusterOfTimeline = (id: string) => {
  try {
    return fromToken(TIMELINE_ID.exec(id)?.[1] ?? "");
  } catch {
    return "";
  }
};

/** In the manifest of a snapshot that a timeline's changes can be added to. */
export const BaseFacts = z.object({
  timeline: TimelineId,
  /** Read after the stream ended: the file's revision is between the manifest's and this. */
  untilRevision: Count,
  /** `continuous.folder`, if it was set. */
  folder: z.string().max(700).optional(),
});
export type BaseFacts = z.infer<typeof BaseFacts>;

/** The first record of a segment. */
export const SegmentHeader = z.object({
  version: Version1,
  timeline: TimelineId,
  after: Count,
  /** Of revision `after`, so that segments of two histories never join. */
  afterDigest: z.string(),
});
export type SegmentHeader = z.infer<typeof SegmentHeader>;

/** What etcd's HashKV answered. */
export const RecordedHash = z.object({ revision: Count, compactRevision: z.int(), hash: Count });
export type RecordedHash = z.infer<typeof RecordedHash>;

/** The last record of a segment. */
export const SegmentEnd = z.object({ last: Count, changes: Count, hash: RecordedHash.optional() });
export type SegmentEnd = z.infer<typeof SegmentEnd>;

/** Changes that etcd compacted before they were recorded, or whose segments no destination has whole. */
export const Gap = z.object({
  cause: z.enum(["Compacted", "Lost"]),
  afterRevision: Count,
  untilRevision: Count,
  from: Timestamp,
  until: Timestamp,
});
export type Gap = z.infer<typeof Gap>;

/** In each destination, rewritten every few seconds by the agent that records. It is only a hint. */
export const RecorderState = z.object({
  version: Version1,
  /** Grows with each takeover. Of two recorders, the one with the lower term stops. */
  term: Count,
  /** Tells two processes apart, and settles a tie. */
  holder: z.string(),
  node: NodeName,
  /** It has stopped, and another may start at once. */
  released: z.boolean(),
  timeline: TimelineId,
  clusterId: HexId,
  raftIndex: Count,
  /** How far this destination has the timeline. */
  last: Count,
  digest: z.string(),
  until: Timestamp,
  /** The timeline's newest base, and whether any of its bases is known to be stored. */
  base: z
    .object({ name: SnapshotName, revision: Count, at: Timestamp, authRevision: z.string().optional() })
    .optional(),
  isRestorable: z.boolean(),
  gap: Gap.optional(),
});
export type RecorderState = z.infer<typeof RecorderState>;

/** Among a node's facts, where `continuous.enabled` is set. */
export const RecordingFacts = z.object({
  isRecorder: z.boolean(),
  /** Null until there is a base and a segment. */
  recordedUntil: Timestamp.nullable(),
  /** How long the oldest change that no destination has has been waiting. */
  behindForMs: Count,
  /** After this long, that is a problem. */
  patienceMs: Count,
  failure: Failure.optional(),
  /** The last one, while it is recent and nobody has acknowledged it here. */
  gap: Gap.optional(),
  acknowledgedGap: Count.optional(),
});
export type RecordingFacts = z.infer<typeof RecordingFacts>;

/** Every revision from the first to the last can be restored. */
export const Window = z.object({ from: Timestamp, to: Timestamp, fromRevision: Count, toRevision: Count });
export type Window = z.infer<typeof Window>;

export const RecordedTimeline = z.object({ id: z.string(), cluster: z.string(), windows: z.array(Window) });
export type RecordedTimeline = z.infer<typeof RecordedTimeline>;

export const TimelineOutput = z.object({
  /** Oldest first. */
  timelines: z.array(RecordedTimeline),
  warnings: z.array(Failure).optional(),
});
export type TimelineOutput = z.infer<typeof TimelineOutput>;

/** What the reconciler's last pass saw of the change log, for the page. */
export const ChangeLogSummary = z.object({
  timelines: z.array(RecordedTimeline),
  /** How many revisions were made in each of at most a few hundred periods. */
  activity: z.array(z.object({ fromMs: Count, toMs: Count, revisions: Count })),
});
export type ChangeLogSummary = z.infer<typeof ChangeLogSummary>;

/** Which moment a command reached. */
export const Moment = z.object({
  /** Null for a revision within a snapshot's own history. */
  timeline: z.string().nullable(),
  revision: Count,
  /** The snapshot that it was built from. */
  base: z.string(),
  /** A time at which etcd was at that revision, by the recorder's clock. Null where none was recorded. */
  time: Timestamp.nullable(),
  /** How much earlier than `time` the revision may have been made, or the next one. */
  uncertaintyMs: Count.nullable(),
  /** For a REF that names a time: that time, and the zone in which it was read if it named none. */
  askedTime: Timestamp.optional(),
  timezone: z.string().optional(),
});
export type Moment = z.infer<typeof Moment>;

/** In a node's stateDir, and the request that puts it there: a person knows of the gap that ends at this revision. */
export const GapAcknowledgement = z.object({ version: Version1, untilRevision: Count });
export type GapAcknowledgement = z.infer<typeof GapAcknowledgement>;
