import type { AdoptRequest, CopyResult } from "@etcdward/contracts";
import { planAdoption } from "@etcdward/policy";
import pMap from "p-map";
import type { Scan } from "./scan.ts";
import { reportOn } from "./verdicts.ts";

const WRITES_AT_ONCE = 8;

/** Writes an adoption beside each snapshot of the series. The objects themselves are not touched. */
export function adoptInDestination(
  scan: Scan,
  request: AdoptRequest,
  cluster: string,
  signal: AbortSignal,
): Promise<CopyResult[]> {
  const { destination } = scan;
  // Without every object's labels, another cluster's snapshot could pass for one of ours.
  const gap = scan.failure ?? scan.refused;
  if (gap) throw gap;
  return pMap(
    planAdoption([...scan.copies.values()], request, cluster, scan.nowMs),
    (fate) =>
      reportOn(destination, fate.copy.name, signal, async () => {
        if (fate.action === "leave") return { outcome: "kept", reason: fate.reason };
        const written =
          request.dryRun || (await destination.createSidecar(fate.copy.name, "adoption", fate.adoption, signal));
        return written
          ? { outcome: "adopted", restorePoint: fate.adoption.restorePoint }
          : { outcome: "kept", reason: "AlreadyAdopted" };
      }),
    { concurrency: WRITES_AT_ONCE, signal },
  );
}
