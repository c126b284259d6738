import { readRoster } from "@etcdward/bus";
import { retentionCounts, retentionRules } from "@etcdward/config";
import { CALLS, type Copy, type CopyResult, OperatorError, type PruneRequest, usageError } from "@etcdward/contracts";
import { findStricterRule, planRetention } from "@etcdward/policy";
import { type Folder, pruneBucket, type Survey } from "@etcdward/store";
import { askEveryAgent } from "./agents.ts";
import { recordDeletion } from "./changes.ts";
import type { Term } from "./term.ts";

/** Applies the policy to what a complete survey found in the bucket. The inventory only ever makes it wait longer. */
export function pruneSurveyed(
  term: Term,
  folder: Folder,
  survey: Survey,
  { series, by, dryRun }: PruneRequest,
  signal: AbortSignal,
) {
  const { config, inventory } = term;
  if (survey.failure) throw survey.failure;
  // AWS dates a multipart object from the start of its upload, so its own date alone could shorten the grace.
  const ageOf = (copy: Copy) => {
    const enteredAt = inventory.get(copy)?.enteredAt;
    return Math.min(
      survey.nowMs - Date.parse(copy.storedAt),
      enteredAt ? inventory.nowMs() - Date.parse(enteredAt) : 0,
    );
  };
  const plan = planRetention(
    [...survey.copies.values()],
    retentionRules(config, "bucket", series),
    survey.nowMs,
    ageOf,
  );
  const onRemoval = (result: CopyResult, reason: string) => recordDeletion(term, result, { reason, by });
  return pruneBucket(folder, plan, { cluster: config.cluster, by, dryRun, onRemoval }, signal);
}

/** Each agent prunes its own disk, by its own settings. */
export async function pruneOnNodes(term: Term, request: PruneRequest, signal: AbortSignal): Promise<CopyResult[]> {
  const series = request.series ?? term.config.snapshot.series;
  const answers = await askEveryAgent(
    term,
    CALLS.prune,
    request,
    (copy) => (copy.manifest ?? copy.adoption)?.series === series,
    signal,
  );
  for (const { node, results } of request.dryRun ? [] : answers) {
    for (const { snapshot: name, outcome } of results)
      if (outcome === "deleted") await term.inventory.drop({ name, holder: node });
  }
  return answers.flatMap(({ results }) => results);
}

/** The services' policy is the one that applies. It must not delete what the caller's own settings would keep. */
export function requireAgreement({ config }: Term, { expected = {} }: PruneRequest) {
  const ours = retentionCounts(config);
  const rule = findStricterRule(ours, expected);
  if (!rule) return;
  throw usageError(
    `retention.${rule} is ${expected[rule] ?? "all"} here but ${ours[rule]} in the services, which would delete more`,
    "Restart the services with the new settings, or add --direct to prune by these.",
  );
}

/** Finds what keeps retention from seeing snapshots that it should prune. */
export async function findBlindSpot({ bus, config }: Term, folder: Folder): Promise<OperatorError | undefined> {
  const ours = `${config.snapshot.series} in ${folder.locationOf("")}`;
  const { agents } = await readRoster(bus);
  const theirs = agents
    .flatMap(({ fresh, backup }) =>
      fresh && backup.destination && backup.schedule !== "off" ? `${backup.series} in ${backup.destination}` : [],
    )
    .find((each) => each !== ours);
  if (!theirs) return undefined;
  return new OperatorError(`an agent schedules the series ${theirs}, and only ${ours} is pruned`, {
    reason: "SettingsDiffer",
    remedy: "Give the agents and the reconciler the same snapshot.series, s3.bucket and s3.folder.",
  });
}
