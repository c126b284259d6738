// The one list of open problems, and the facts about a node that it is drawn from.
import * as z from "zod";
import { RecordingFacts } from "./changes.ts";
import { Failure } from "./errors.ts";
import { Actor } from "./metadata.ts";
import { Count, HexId, Timestamp, Version1 } from "./parsing.ts";

export const OpenProblem = z.object({
  /** Names what is affected, such as `destination/s3`, and stays the same while the problem lasts. */
  id: z.string(),
  reason: z.string(),
  /** A critical one makes `healthy` false. */
  severity: z.enum(["critical", "warning"]),
  since: Timestamp,
  message: z.string(),
  remedy: z.string(),
});
export type OpenProblem = z.infer<typeof OpenProblem>;

/** The ids of the problems that a person closes. */
export const DATA_LOST = "data-lost";
export const RECORDING_GAP = "recording-gap";

/** What one look at the problems needs of the look before. */
export const ProblemMemory = z.object({
  open: z.array(OpenProblem),
  /** When the bus, the quorum or the health service last came back, by the bus's clock. The rest gets a moment to follow. */
  recoveredAtMs: Count,
});
export type ProblemMemory = z.infer<typeof ProblemMemory>;

/** A problem has opened or, with a time, closed. */
export const ProblemChange = z.object({ problem: OpenProblem, closedAtMs: Count.nullable() });
export type ProblemChange = z.infer<typeof ProblemChange>;

/** How far etcd's history has got. None of it goes back, unless etcd is wiped or restored. */
export const Position = z.object({ clusterId: HexId, revision: Count, raftIndex: Count.optional() });
export type Position = z.infer<typeof Position>;

const Break = z.object({ from: Position, to: Position });

/** In the agent's stateDir. Times are by the node's clock. */
export const HighWater = z.object({
  version: Version1,
  /** Where the member answered. Another cluster at another endpoint is a change of settings, and no loss. */
  endpoint: z.string(),
  position: Position,
  at: Timestamp,
  /** History broke some time between `lastSeenAt` and `noticedAt`. */
  loss: Break.extend({ lastSeenAt: Timestamp, noticedAt: Timestamp }).nullable(),
});
export type HighWater = z.infer<typeof HighWater>;

/** In a node's stateDir, and the request that puts it there: whatever was lost before `at` is known to a person. */
export const Acknowledgement = z.object({ version: Version1, at: Timestamp, by: Actor });
export type Acknowledgement = z.infer<typeof Acknowledgement>;

export const AcknowledgeOutput = z.object({
  id: z.string(),
  acknowledged: z.boolean(),
  /** The nodes that have recorded it. */
  nodes: z.array(z.string()),
  dryRun: z.boolean(),
});
export type AcknowledgeOutput = z.infer<typeof AcknowledgeOutput>;

/** A failure, and for how long it had lasted when this was written. */
export const Lasting = Failure.extend({ forMs: Count });
export type Lasting = z.infer<typeof Lasting>;

/** What a node knows of itself. It gives durations up to the moment of its report, since nodes' clocks differ. */
export const NodeFacts = z.object({
  /** Another agent reports under the same name. */
  duplicate: z.boolean().optional(),
  /** How far its clock is ahead of the bus's. */
  clockAheadMs: z.int().optional(),
  disk: z.object({ folder: z.string(), freeBytes: Count, reserveBytes: Count }).optional(),
  /** By destination: how many snapshots wait, and what stands in their way. */
  uploads: z.record(z.string(), z.object({ waiting: Count, failure: Lasting.optional() })).optional(),
  /** Its last attempt at a snapshot failed. */
  saveFailure: Failure.optional(),
  /** The bus denies it something. */
  refusal: Lasting.optional(),
  drills: z
    .object({
      schedule: z.string(),
      timezone: z.string(),
      overdueAfterMs: Count,
      sinceMs: Count,
      /** The slot that it dealt with last, and why it could not run that drill. */
      slotMs: Count.optional(),
      failure: Failure.optional(),
      /** That drill passed, and the one of a recorded moment after it did not. */
      momentFailure: Failure.optional(),
    })
    .optional(),
  /** The members that its own is connected to. Looked up only while some node is silent. */
  activePeers: z.array(HexId).optional(),
  loss: Break.extend({ lastSeenAgoMs: Count, noticedAgoMs: Count }).optional(),
  /** Its member's history was whole from the first of these moments to the second. */
  whole: z.object({ fromAgoMs: Count, toAgoMs: Count }).optional(),
  acknowledgedAgoMs: Count.optional(),
  recording: RecordingFacts.optional(),
});
export type NodeFacts = z.infer<typeof NodeFacts>;

export const NotifyOutput = z.object({
  results: z.array(z.object({ receiver: z.string(), outcome: z.enum(["sent", "failed"]), ...Failure.partial().shape })),
  dryRun: z.boolean(),
});
export type NotifyOutput = z.infer<typeof NotifyOutput>;

/** A problem as one receiver knows it. Times are by the bus's clock. */
const Followed = z.object({
  problem: OpenProblem,
  /** The problem as the receiver was told of it, if it has been. */
  told: OpenProblem.nullable(),
  /** How long it lasted in its earlier spells, if it comes and goes. */
  lastedMs: Count,
  goneAtMs: Count.nullable(),
  /** How often it has come back soon after an all-clear. */
  returns: Count,
});

export const ReceiverState = z.object({
  followed: z.array(Followed),
  /** The all-clears of the last hours. */
  cleared: z.array(z.object({ id: z.string(), atMs: Count, returns: Count })),
  /** Messages that it has not accepted yet, oldest first. */
  unsent: z.array(z.object({ problem: OpenProblem, atMs: Count, closed: z.boolean() })),
});
export type ReceiverState = z.infer<typeof ReceiverState>;

/** What has been sent. It is kept on the bus and in the health service's stateDir, and the higher `sequence` counts. */
export const NotificationState = z.object({
  version: Version1,
  sequence: Count,
  /** The replica that sends, for as long as it keeps rewriting this. */
  sender: z.string().nullable(),
  receivers: z.record(z.string(), ReceiverState),
});
export type NotificationState = z.infer<typeof NotificationState>;
