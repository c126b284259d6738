import { iso, type Progress, type Proof, type SnapshotReport, toFailure } from "@etcdward/contracts";
import type { Member } from "@etcdward/member";
import { traced, writeDocument } from "@etcdward/runtime";
import { isDamage, openSnapshot, type Source } from "./opening.ts";
import { findTool } from "./programs.ts";
import { rehearse } from "./scratch-etcd.ts";

export interface Drill {
  by: string;
  workspace: string;
  /** The schedule's slot, so that other agents leave it be. */
  slot?: string;
  onProgress: (progress: Progress) => void;
}

/** Beside the copy that was drilled. A file from elsewhere has no such place. */
async function storeProof({ shelf, log }: Member, source: Source, proof: Proof, signal: AbortSignal) {
  try {
    if ("folder" in source) await source.folder.writeSidecar(source.name, "proof", proof, signal);
    else if (source.path === shelf.pathOf(source.name))
      await writeDocument(shelf.sidecarPath(source.name, "proof"), proof);
  } catch (error) {
    const { message, ...details } = toFailure(error);
    log.warn({ ...details, tell: true }, `the drill's result could not be stored: ${message}`);
  }
}

/**
 * Proves a copy by restoring it, and stores and publishes the result. Only a fault of the file counts as damage:
 * a missing key, tool or disk space throws too, and is published as a drill that could not run.
 */
export function drillSnapshot(
  member: Member,
  source: Source,
  { by, workspace, slot, onProgress }: Drill,
  signal: AbortSignal,
) {
  const { config, outbox } = member;
  const subject = { snapshot: source.name, location: source.location };
  const proofOf = (result: Proof["result"]): Proof => ({
    version: 1,
    snapshot: source.name,
    cluster: config.cluster,
    at: iso(Date.now()),
    by,
    slot,
    result,
  });
  return traced("drill", subject, async (): Promise<SnapshotReport & { provenAt: string }> => {
    try {
      const [etcd, etcdutl] = await Promise.all([
        findTool(config, "etcd", signal),
        findTool(config, "etcdutl", signal),
      ]);
      const { path, report } = await openSnapshot(
        source,
        { config, workspace, reserveBytes: config.snapshot.diskReserve, onProgress },
        signal,
      );
      onProgress({ phase: "booting a scratch etcd", doneBytes: 0, totalBytes: 0 });
      await rehearse({ config, etcd, etcdutl, workspace, snapshot: path, report }, signal);
      const found = { revision: report.revision, keys: report.keys };
      const proof = { ...proofOf("passed"), ...found };
      await storeProof(member, source, proof, signal);
      await outbox.add({ type: "snapshot.verified", data: { ...subject, ...found, provenAt: proof.at } });
      return { ...report, provenAt: proof.at };
    } catch (error) {
      signal.throwIfAborted();
      const failure = toFailure(error);
      if (isDamage(error))
        await storeProof(member, source, { ...proofOf("damaged"), message: failure.message }, signal);
      await outbox.add({
        type: isDamage(error) ? "snapshot.damaged" : "drill.skipped",
        data: { ...subject, ...failure },
      });
      throw error;
    }
  });
}
