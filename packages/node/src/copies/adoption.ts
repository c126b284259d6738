import type { AdoptRequest, CopyResult } from "@etcdward/contracts";
import { planAdoption } from "@etcdward/policy";
import { exists, writeDocument } from "@etcdward/runtime";
import type { NodeContext } from "../context.ts";

/** Puts the series' files on this node under `retention.local`. They stay where they are. */
export async function adoptOnDisk({ config, disk }: NodeContext, request: AdoptRequest): Promise<CopyResult[]> {
  const results: CopyResult[] = [];
  for (const fate of planAdoption(await disk.copies(), request, config.cluster, Date.now())) {
    const { name, location } = fate.copy;
    const subject = { snapshot: name, location, destination: "local" };
    if (fate.action === "leave") results.push({ ...subject, outcome: "kept", reason: fate.reason });
    else if (await exists(disk.sidecarPath(name, "manifest")))
      results.push({ ...subject, outcome: "kept", reason: "UnreadableManifest" });
    else {
      if (!request.dryRun) await writeDocument(disk.sidecarPath(name, "adoption"), fate.adoption);
      results.push({ ...subject, outcome: "adopted", restorePoint: fate.adoption.restorePoint });
    }
  }
  return results;
}
