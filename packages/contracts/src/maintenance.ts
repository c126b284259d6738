// Defragmentation: what agents ask for, whose turn it is, and how it went.
import * as z from "zod";
import { Failure } from "./errors.ts";
import { Count, HexId, Version1 } from "./parsing.ts";

export const Trigger = z.enum(["Startup", "Schedule", "NoSpace", "Requested"]);
export type Trigger = z.infer<typeof Trigger>;

/** An agent's ask for a turn. The agent keeps it, so the rota outlives the reconciler and the bus. */
export const DefragRequest = z.object({
  id: z.string().min(1).max(64),
  trigger: Trigger,
  /** Ignore the size thresholds. */
  force: z.boolean(),
  compact: z.boolean(),
  traceparent: z.string().optional(),
});
export type DefragRequest = z.infer<typeof DefragRequest>;

export const DefragResult = z.object({
  node: z.string(),
  outcome: z.enum(["defragmented", "skipped", "deferred", "failed", "released"]),
  sizeBefore: Count.optional(),
  sizeAfter: Count.optional(),
  reclaimedBytes: Count.optional(),
  durationMs: Count.optional(),
  alarmCleared: z.boolean().optional(),
  ...Failure.partial().shape,
  warning: z.string().optional(),
});
export type DefragResult = z.infer<typeof DefragResult>;

export const DefragOutput = z.object({
  results: z.array(DefragResult),
  dryRun: z.boolean(),
  error: Failure.optional(),
});
export type DefragOutput = z.infer<typeof DefragOutput>;

const Answer = z.object({ wishId: z.string(), result: DefragResult });

/** After a cure that left NOSPACE standing. It is not tried again until these figures change. */
export const Impasse = z.object({
  failure: Failure,
  dbSizeInUse: Count,
  quota: Count.nullable(),
  revision: Count,
  atMs: Count,
});
export type Impasse = z.infer<typeof Impasse>;

/** In the agent's stateDir. */
export const MaintenanceState = z.object({
  version: Version1,
  /** Oldest first. One defragmentation answers all that were there when it began. */
  wishes: z.array(DefragRequest.extend({ atMs: Count })),
  /** Noted before Defragment is sent, and cleared when the member is known to have finished. */
  underWay: z.object({ wishIds: z.array(z.string()), sizeBefore: Count }).nullable(),
  answers: z.array(Answer),
  impasse: Impasse.nullable(),
});
export type MaintenanceState = z.infer<typeof MaintenanceState>;

/** In the agent's presence. */
export const MaintenanceReport = z.object({
  /** `starting`: it has not yet decided whether to ask. `busy`: it holds a turn. */
  phase: z.enum(["starting", "idle", "busy", "defragmenting"]),
  /** Set while it wants a turn and is able to use one. */
  wish: z.object({ trigger: Trigger, forMs: Count, traceparent: z.string().optional() }).nullable(),
  /** Why it does not ask, although it should. */
  obstacle: Failure.nullable(),
  answers: z.array(Answer),
});
export type MaintenanceReport = z.infer<typeof MaintenanceReport>;

/** The one turn, changed only by compare-and-set. A claimed one never ends by a timer. */
export const Turn = z.object({
  version: Version1,
  state: z.enum(["granted", "claimed", "finished", "returned"]),
  node: z.string(),
  memberId: HexId.nullable(),
  /** Set where `member replace` holds the turn, for this node's sake. Such a turn does lapse. */
  replacing: z.string().optional(),
});
export type Turn = z.infer<typeof Turn>;

/** Why the reconciler is granting nothing although somebody has asked. */
export const DeferralRecord = z.object({ version: Version1, deferral: Failure.nullable() });

export const DefragRequestChange = z.object({
  version: Version1,
  wish: DefragRequest,
  action: z.enum(["ask", "withdraw"]),
});
export type DefragRequestChange = z.infer<typeof DefragRequestChange>;

/** A call of its own and not a flag on a request, which an agent that does not know the flag would carry out. */
export const DefragDryRun = z.object({ version: Version1, force: z.boolean(), compact: z.boolean() });
export type DefragDryRun = z.infer<typeof DefragDryRun>;

/** Written by `defrag --release`. */
export const Release = z.object({ version: Version1, node: z.string() });
