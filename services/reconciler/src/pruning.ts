import { callAgent, readRoster } from "@etcdward/bus";
import { retentionRules } from "@etcdward/config";
import { CALLS, type Copy, type CopyResult, type PruneRequest, toFailure } from "@etcdward/contracts";
import { planRetention } from "@etcdward/policy";
import { type Folder, pruneBucket, type Survey } from "@etcdward/store";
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
export async function pruneOnNodes(
  { bus, inventory }: Term,
  request: PruneRequest,
  signal: AbortSignal,
): Promise<CopyResult[]> {
  const { agents } = await readRoster(bus);
  const onNodes = agents.map(async ({ node }): Promise<CopyResult[]> => {
    try {
      const { results } = await callAgent(bus, node, CALLS.prune, request, signal);
      for (const { snapshot: name, outcome } of request.dryRun ? [] : results)
        if (outcome === "deleted") await inventory.drop({ name, holder: node });
      return results;
    } catch (error) {
      signal.throwIfAborted();
      const unreachable = {
        outcome: "unreachable",
        ...toFailure(error),
        remedy: "Run the command again when that agent is back.",
      } as const;
      const series = request.series ?? bus.config.snapshot.series;
      const held = inventory.records().filter(({ copy }) => copy.holder === node && copy.manifest?.series === series);
      return held.map(({ copy }) => ({ snapshot: copy.name, location: copy.location, ...unreachable }));
    }
  });
  return (await Promise.all(onNodes)).flat();
}
