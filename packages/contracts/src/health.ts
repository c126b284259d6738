// What an agent sees of its member, and the verdicts drawn from that.
import * as z from "zod";
import { Failure } from "./errors.ts";
import { Count, HexId, Timestamp, Version1 } from "./parsing.ts";
import { OpenProblem, ProblemChange, ProblemMemory } from "./problems.ts";

export const EtcdMember = z.object({
  id: HexId,
  name: z.string(),
  learner: z.boolean(),
  clientUrls: z.array(z.string()),
});
export type EtcdMember = z.infer<typeof EtcdMember>;

export const Alarm = z.object({ memberId: HexId, alarm: z.string() });
export type Alarm = z.infer<typeof Alarm>;

/** Who the member was when it last answered. The agent keeps it on disk, since a removed member just exits. */
export const Identity = z.object({
  version: Version1,
  /** Where it answered. */
  endpoint: z.string(),
  clusterId: HexId,
  memberId: HexId,
  learner: z.boolean(),
  /** Orders the member lists of one cluster. */
  raftIndex: Count,
  /** Empty for a learner, which will not say. */
  members: z.array(EtcdMember),
});
export type Identity = z.infer<typeof Identity>;

/** `what` names it in words that fit a message, with its file if it has one. */
export const CertificateExpiry = z.object({ what: z.string(), expiresAt: Timestamp });
export type CertificateExpiry = z.infer<typeof CertificateExpiry>;

export const Observation = z.object({
  /**
   * `busy`: it lists its members but gives no status, as during a defragmentation. `silent`: connected, no answer.
   * `denied`: the agent's own settings are at fault.
   */
  contact: z.enum(["answered", "busy", "silent", "refused", "denied"]),
  failure: Failure.optional(),
  identity: Identity.nullable(),
  /** The member has answered at the present endpoint, so silence there is not a mistyped setting. */
  reachedBefore: z.boolean(),
  /** Null when there is no way to tell. */
  live: z.boolean().nullable(),
  /** It served a linearizable read, and so its member list is the quorum's. */
  confirmed: z.boolean(),
  status: z
    .object({
      version: z.string(),
      leader: z.boolean(),
      revision: Count,
      dbSize: Count,
      dbSizeInUse: Count,
      quota: Count.nullable(),
      /** An estimate of what compaction and defragmentation would leave. Made only near the quota. */
      liveBytes: Count.optional(),
      alarms: z.array(Alarm),
    })
    .nullable(),
  /** Absent without TLS. */
  certificates: z.array(CertificateExpiry).optional(),
  /** Durations, not times, since nodes' clocks differ: since this look began, and since the first of a run of failed ones ended. */
  ageMs: Count,
  troubleForMs: Count.nullable(),
});
export type Observation = z.infer<typeof Observation>;

export const HEALTH_REASONS = [
  "Ready",
  "NotAMember",
  "Learner",
  "Unreachable",
  "NoQuorum",
  "Corrupt",
  "OtherCluster",
  "Defragmenting",
  "Stale",
  "NoAgent",
  "CannotObserve",
  "DuplicateNode",
] as const;
export type HealthReason = (typeof HEALTH_REASONS)[number];

const Known = z.boolean().nullable();

export const MemberVerdict = z.object({
  node: z.string(),
  /** Null for a node that is no member. */
  id: HexId.nullable(),
  ready: Known,
  live: Known,
  reason: z.enum(HEALTH_REASONS),
  message: z.string(),
  remedy: z.string().optional(),
  /** There is positive evidence that this node, and not the cluster or etcdward, is at fault. */
  atFault: z.boolean(),
  /** Only where its agent is silent: whether the other members are connected to its member. */
  seenByPeers: z.boolean().optional(),
  learner: Known,
  leader: Known,
  etcdVersion: z.string().nullable(),
  dbSize: Count.nullable(),
  dbSizeInUse: Count.nullable(),
  quota: Count.nullable(),
  observedAt: Timestamp.nullable(),
});
export type MemberVerdict = z.infer<typeof MemberVerdict>;

export const StatusOutput = z.object({
  healthy: z.boolean(),
  quorum: Known,
  writable: Known,
  /** How many more voters can fail before quorum is lost. */
  faultTolerance: Count.nullable(),
  /** The gravest first. Releases before problems leave it out. */
  problems: z.array(OpenProblem).default([]),
  backup: z.object({
    lastStoredAt: Timestamp.nullable(),
    overdue: z.boolean(),
    /** With continuous backup: every write before this time is in a destination. */
    recordedUntil: Timestamp.nullable().default(null),
    /** How long the oldest write that is in none has been waiting; 0 if etcd has not changed since. */
    unrecordedSeconds: z.number().nullable().default(null),
  }),
  members: z.array(MemberVerdict),
  /** An orphaned alarm belongs to a member that has been removed. */
  alarms: z.array(Alarm.extend({ node: z.string().nullable(), orphaned: z.boolean(), remedy: z.string() })),
  /** What else needs a person: a cure that cannot run, or a source that could not be read. */
  warnings: z.array(Failure),
});
export type StatusOutput = z.infer<typeof StatusOutput>;

export const NodeMemory = z.object({
  node: z.string(),
  /** The id that it had when it was last a member. */
  lastId: HexId.nullable(),
  ready: Known,
  reason: z.string(),
  voter: z.boolean(),
  /** By the bus's clock: when it was first expected, and when it stopped being a voter. */
  expectedSinceMs: Count,
  voterUntilMs: Count.nullable(),
});
export type NodeMemory = z.infer<typeof NodeMemory>;

/** The health service's last published verdict. It lets a restarted or second replica publish each change once. */
export const VerdictRecord = z.object({
  version: Version1,
  quorum: Known,
  writable: Known,
  healthy: z.boolean(),
  nodes: z.array(NodeMemory),
  alarms: z.array(Alarm.extend({ node: z.string().nullable() })),
  /** The Nodes that match `kubernetes.nodeSelector`, so that the CLI needs no Kubernetes. */
  selected: z.array(z.string()),
  problems: ProblemMemory.optional(),
  /** What the bus denies a replica of the health service. It stands until `untilMs`, for the other replicas too. */
  refusal: Failure.extend({ sinceMs: Count, untilMs: Count }).optional(),
  /** Replicas would each date a problem differently, so it is stored first, and then published by whichever reads this. */
  unpublished: z.array(ProblemChange).optional(),
});
export type VerdictRecord = z.infer<typeof VerdictRecord>;

export const ForgetOutput = z.object({
  node: z.string(),
  forgotten: z.boolean(),
  dryRun: z.boolean(),
  /** The snapshots that have no whole copy anywhere else. */
  onlyThere: z.array(z.string()).optional(),
});
