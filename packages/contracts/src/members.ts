// What `member check`, `member replace` and `kit` print.
import * as z from "zod";
import { Failure } from "./errors.ts";
import { Count, HexId, Timestamp } from "./parsing.ts";

export const MemberCheckOutput = z.object({
  node: z.string(),
  safe: z.boolean(),
  voters: Count,
  /** The voters that would be ready without this node. */
  readyAfter: Count,
  /** The snapshots that have no whole copy anywhere else. Null if its disk is not known. */
  onlyThere: z.array(z.string()).nullable(),
  risks: z.array(Failure),
  warnings: z.array(Failure),
});
export type MemberCheckOutput = z.infer<typeof MemberCheckOutput>;

export const ReplaceOutput = z.object({
  node: z.string(),
  /** `handed-over` leaves the rest to the distribution. `planned` is a dry run's. */
  outcome: z.enum(["replaced", "handed-over", "waiting", "planned", "refused"]),
  /** The new member's. */
  memberId: HexId.optional(),
  snapshot: z.string().optional(),
  /** What this run did, or would do. */
  actions: z.array(z.string()),
  nextSteps: z.array(z.string()),
  dryRun: z.boolean(),
  warnings: z.array(Failure),
  error: Failure.optional(),
});
export type ReplaceOutput = z.infer<typeof ReplaceOutput>;

export const KitOutput = z.object({
  cluster: z.string(),
  createdAt: Timestamp,
  distribution: z.string(),
  versions: z.object({ etcdward: z.string(), etcd: z.string().nullable() }),
  /** `variables` make it the only destination of a host without settings. A secret's value is a placeholder. */
  destinations: z.array(
    z.object({ name: z.string(), location: z.string(), variables: z.record(z.string(), z.string()) }),
  ),
  members: z.array(z.object({ id: HexId, name: z.string(), peerUrls: z.array(z.string()) })),
  fingerprints: z.array(z.object({ what: z.string(), fingerprint: z.string() })),
  /** What to keep away from the cluster, and where it is now. */
  secrets: z.array(z.object({ what: z.string(), where: z.string() })),
  /** Each is a sentence, and then its commands on lines of their own. */
  steps: z.array(z.string()),
  warnings: z.array(Failure),
});
export type KitOutput = z.infer<typeof KitOutput>;
