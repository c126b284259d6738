// What travels over the bus to make something happen, and what comes back.
import * as z from "zod";
import { Copy } from "./bus-state.ts";
import { GapAcknowledgement } from "./changes.ts";
import { DefragDryRun, DefragRequestChange, DefragResult } from "./maintenance.ts";
import { Actor, Note, PinReason } from "./metadata.ts";
import { RequestId, SeriesName, SnapshotName } from "./names.ts";
import { ChangeOutput, ReconcileOutput } from "./output.ts";
import { Count, Timestamp, Version1 } from "./parsing.ts";
import { Acknowledgement } from "./problems.ts";

export const SaveRequest = z.object({
  version: Version1,
  requestId: RequestId,
  series: SeriesName,
  force: z.boolean(),
  /** Counted from when the bus stored the request, on the bus's clock. */
  expiresInMs: Count,
  replyId: z.string().min(1).max(64),
  /** Set by a caller that knows the outcome `partly-stored`. Any other is told `local-only`. */
  knowsDestinations: z.boolean().optional(),
});
export type SaveRequest = z.infer<typeof SaveRequest>;

export const Progress = z.object({
  phase: z.string(),
  doneBytes: Count,
  totalBytes: Count,
  snapshot: z.string().optional(),
  /** The destinations that have it so far. */
  storedIn: z.array(z.string()).optional(),
});
export type Progress = z.infer<typeof Progress>;

export const MAX_NAMES_PER_CHANGE = 1000;

export const ChangeRequest = z.object({
  version: Version1,
  action: z.enum(["delete", "pin", "unpin"]),
  names: z.array(SnapshotName).min(1).max(MAX_NAMES_PER_CHANGE),
  by: Actor,
  /** To delete: even where a destination cannot be asked, or refuses. */
  force: z.boolean().optional(),
  /** To pin: why, and the time that the pin bears in every place. */
  reason: PinReason.optional(),
  at: Timestamp.optional(),
  /** To unpin: by snapshot, the pins that were found in any place. */
  ends: z.record(z.string(), z.array(Timestamp)).optional(),
  dryRun: z.boolean(),
});
export type ChangeRequest = z.infer<typeof ChangeRequest>;

/** Without a series, each service takes its own `snapshot.series`. */
export const PruneRequest = z.object({
  version: Version1,
  series: SeriesName.optional(),
  /** The retention that the caller's own settings ask for, if they say. Null stands for `all`. */
  expected: z.record(z.string(), Count.nullable()).optional(),
  by: Actor,
  dryRun: z.boolean(),
});
export type PruneRequest = z.infer<typeof PruneRequest>;

export const AdoptRequest = z.object({
  version: Version1,
  series: SeriesName,
  /** What the caller knows of this cluster, to tell its snapshots from another's in the same folder. */
  clusterId: z.string().optional(),
  tokenHash: z.string().optional(),
  by: Actor,
  dryRun: z.boolean(),
});
export type AdoptRequest = z.infer<typeof AdoptRequest>;

/** A call that a running service answers. Unlike a request, it is not stored: nobody listening is an error. */
export interface Call<Request, Reply> {
  verb: string;
  request: z.ZodType<Request>;
  reply: z.ZodType<Reply>;
}

const call = <Request, Reply>(
  verb: string,
  request: z.ZodType<Request>,
  reply: z.ZodType<Reply>,
): Call<Request, Reply> => ({
  verb,
  request,
  reply,
});

export const CALLS = {
  /** To an agent: the copies on its disk. */
  report: call("report", z.object({ version: Version1 }), z.object({ diskVersion: z.string(), copies: z.array(Copy) })),
  /** To an agent: ask for a turn to defragment, or stop asking. */
  wish: call("wish", DefragRequestChange, z.object({ version: Version1 })),
  /** To an agent: what a request to defragment would come to. Nothing is changed. */
  defragDryRun: call("defrag-dry-run", DefragDryRun, DefragResult),
  /** To an agent: record what is known elsewhere of the snapshots on its disk. */
  note: call("note", z.object({ version: Version1, notes: z.array(Note) }), z.object({ version: Version1 })),
  /** To an agent: a person knows of the data that has been lost. */
  acknowledge: call("acknowledge", Acknowledgement, z.object({ version: Version1 })),
  acknowledgeGap: call("acknowledge-gap", GapAcknowledgement, z.object({ version: Version1 })),
  /** To the reconciler, which passes it on to the agents. */
  change: call("change", ChangeRequest, ChangeOutput),
  prune: call("prune", PruneRequest, ChangeOutput),
  adopt: call("adopt", AdoptRequest, ChangeOutput),
  reconcile: call("reconcile", z.object({ version: Version1, dryRun: z.boolean() }), ReconcileOutput),
};
