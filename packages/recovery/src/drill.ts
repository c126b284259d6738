import { historyOf, noteDamage, noteReading, type Source, storeProof, subjectOf } from "@etcdward/backups";
import { type Progress, type SnapshotReport, toFailure } from "@etcdward/contracts";
import { causeOf, type NodeContext } from "@etcdward/node";
import { traced } from "@etcdward/runtime";
import { isDamage, openSnapshot } from "./opening.ts";
import { findTool } from "./programs.ts";
import { rehearse } from "./scratch-etcd.ts";

export interface Drill {
  by: string;
  workspace: string;
  /** The schedule's slot, so that other agents leave it be. */
  slot?: string;
  onProgress: (progress: Progress) => void;
}

/**
 * Proves a copy by restoring it, and stores and publishes the result. Only a fault of the file counts as damage:
 * a missing key, tool or disk space throws too, and is published as a drill that could not run.
 */
export function drillSnapshot(
  context: NodeContext,
  source: Source,
  { by, workspace, slot, onProgress }: Drill,
  signal: AbortSignal,
) {
  const { config, history, outbox } = context;
  const subject = subjectOf(source);
  const startedAt = performance.now();
  const drill = () =>
    ({ kind: "drill", ...historyOf(source), by, durationMs: Math.round(performance.now() - startedAt) }) as const;
  return traced("drill", subject, async (): Promise<SnapshotReport & { provenAt: string }> => {
    let isBooting = false;
    try {
      const [etcd, etcdutl] = await Promise.all([
        findTool(config, "etcd", signal),
        findTool(config, "etcdutl", signal),
      ]);
      const opening = { config, workspace, reserveBytes: config.snapshot.diskReserve, onProgress };
      const { path, report } = await openSnapshot(source, opening, signal);
      isBooting = true;
      onProgress({ phase: "booting a scratch etcd", doneBytes: 0, totalBytes: 0 });
      await rehearse({ config, etcd, etcdutl, workspace, snapshot: path, report }, signal);
      const found = { revision: report.revision, keys: report.keys };
      const { at } = await storeProof(context, source, { by, slot, result: "passed", ...found }, signal);
      await outbox.add({ type: "snapshot.verified", data: { ...subject, ...found, provenAt: at } });
      await history.add({ ...drill(), at, outcome: "passed" });
      return { ...report, provenAt: at };
    } catch (error) {
      signal.throwIfAborted();
      if (isDamage(error))
        await noteDamage(context, source, error, { by, slot, ...(isBooting && { inDrill: true }) }, signal);
      else {
        await noteReading(context, source, error, { by }, signal);
        await outbox.add({ type: "drill.skipped", data: { ...subject, ...toFailure(error) } });
      }
      await history.add({ ...drill(), outcome: isDamage(error) ? "damaged" : "skipped", ...causeOf(toFailure(error)) });
      throw error;
    }
  });
}
