import type { AdoptRequest, CopyResult } from "@etcdward/contracts";
import { planAdoption } from "@etcdward/policy";
import pMap from "p-map";
import type { Folder } from "./folder.ts";
import type { Survey } from "./survey.ts";
import { reportOn } from "./verdicts.ts";

const WRITES_AT_ONCE = 8;

/** Writes an adoption beside each snapshot of the series. The objects themselves are not touched. */
export function adoptInBucket(
  folder: Folder,
  survey: Survey,
  request: AdoptRequest,
  cluster: string,
  signal: AbortSignal,
): Promise<CopyResult[]> {
  // Without every object's labels, another cluster's snapshot could pass for one of ours.
  const gap = survey.failure ?? survey.refused;
  if (gap) throw gap;
  return pMap(
    planAdoption([...survey.copies.values()], request, cluster, survey.nowMs),
    (fate) =>
      reportOn(folder, fate.copy.name, signal, async () => {
        if (fate.action === "leave") return { outcome: "kept", reason: fate.reason };
        const written =
          request.dryRun || (await folder.createSidecar(fate.copy.name, "adoption", fate.adoption, signal));
        return written
          ? { outcome: "adopted", restorePoint: fate.adoption.restorePoint }
          : { outcome: "kept", reason: "AlreadyAdopted" };
      }),
    { concurrency: WRITES_AT_ONCE, signal },
  );
}
