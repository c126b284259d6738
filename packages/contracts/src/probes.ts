// What `probes` prints with --json.
import * as z from "zod";
import { Failure } from "./errors.ts";
import { Count } from "./parsing.ts";

export const ProbeReason = z.enum([
  "ProbeListsKeys",
  "MutualTlsPort",
  "ListenerNotConfigured",
  "ListenerUnreachable",
  "SchemeMismatch",
  "EndpointTooNew",
  "LivenessFailsOnNoSpace",
  "LivenessNeedsQuorum",
  "LivenessOnAgent",
  "LivenessBudgetTooShort",
]);
export type ProbeReason = z.infer<typeof ProbeReason>;

export const ProbeFinding = z.object({
  ...Failure.shape,
  reason: ProbeReason,
  /** Of the probe's key in the input, counted from 1. */
  line: Count,
  /** Kind and name, as in StatefulSet/etcd. */
  workload: z.string(),
  container: z.string(),
  probe: z.enum(["livenessProbe", "readinessProbe", "startupProbe"]),
  /** With --fix: whether the corrected manifest is free of it. */
  fixed: z.boolean().optional(),
});
export type ProbeFinding = z.infer<typeof ProbeFinding>;

export const ProbesOutput = z.object({
  findings: z.array(ProbeFinding),
  /** What could not be checked or corrected. Notes do not change the exit code. */
  notes: z.array(z.string()),
  /** With --fix: the whole corrected text. */
  manifest: z.string().optional(),
});
export type ProbesOutput = z.infer<typeof ProbesOutput>;
