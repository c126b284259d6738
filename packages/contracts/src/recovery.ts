// What `inspect`, `verify`, `fetch` and `restore` print.
import * as z from "zod";
import { Moment } from "./changes.ts";
import { Failure } from "./errors.ts";
import { Alarm } from "./health.ts";
import { Count, HexId, Timestamp } from "./parsing.ts";

const Opened = z.object({
  name: z.string(),
  location: z.string(),
  ok: z.literal(true),
  /** The wrappers around etcd's stream, outermost first. */
  formats: z.array(z.string()),
  /** etcd's own trailer. */
  sha256: z.string(),
  revision: Count,
  compactedRevision: Count,
  /** Live keys. */
  keys: Count,
  liveBytes: Count,
  dbSize: Count,
  dbSizeInUse: Count,
  clusterVersion: z.string().nullable(),
  authEnabled: z.boolean(),
  kubernetes: z.boolean(),
  /** On k3s and RKE2: the fingerprints of the server tokens that open its bootstrap data. */
  tokenHashes: z.array(z.string()).optional(),
  members: z.array(z.object({ id: HexId, name: z.string(), peerUrls: z.array(z.string()), learner: z.boolean() })),
  alarms: z.array(Alarm),
  prefixes: z.array(z.object({ prefix: z.string(), keys: Count, bytes: Count })),
  warnings: z.array(Failure),
  /** Where the REF named a moment. */
  moment: Moment.optional(),
});
export type SnapshotReport = z.infer<typeof Opened>;

/** From `verify`. `refused` is a file that is no snapshot, has no checksum or is too large; `unread` could not be read. */
const CheckedCopies = z
  .array(
    z.object({
      location: z.string(),
      destination: z.string().optional(),
      outcome: z.enum(["whole", "damaged", "refused", "unread"]),
      ...Failure.partial().shape,
    }),
  )
  .optional();

export const VerifyOutput = z.discriminatedUnion("ok", [
  Opened.extend({ provenAt: Timestamp.optional(), provenRevision: Count.optional(), copies: CheckedCopies }),
  z.object({ name: z.string(), location: z.string(), ok: z.literal(false), error: Failure, copies: CheckedCopies }),
]);
export type VerifyOutput = z.infer<typeof VerifyOutput>;

export const FetchOutput = Opened.extend({ file: z.string(), dryRun: z.boolean() });

export const RestoreOutput = Opened.extend({
  dataDir: z.string(),
  walDir: z.string().optional(),
  /** False under kubeadm on a host that is none of the members, where only the steps are printed. */
  restoredHere: z.boolean().default(true),
  /** How far the revision was raised; 0 if it was not. */
  revisionBump: Count,
  nextSteps: z.array(z.string()),
  dryRun: z.boolean(),
});
export type RestoreOutput = z.infer<typeof RestoreOutput>;

export const ResetOutput = Opened.extend({
  distribution: z.enum(["k3s", "rke2", "talos"]),
  file: z.string(),
  tokenChecked: z.boolean(),
  /** How far the revision in `file` was raised; 0 if it was not. The other facts are of the snapshot as it was stored. */
  revisionBump: Count,
  nextSteps: z.array(z.string()),
  dryRun: z.boolean(),
});
export type ResetOutput = z.infer<typeof ResetOutput>;
