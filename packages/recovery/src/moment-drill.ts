import { planDrill } from "@etcdward/changes";
import { iso, type SnapshotReport, toFailure } from "@etcdward/contracts";
import { causeOf } from "@etcdward/node";
import { traced } from "@etcdward/runtime";
import { openRecordedMoment } from "./moment.ts";
import { isDamage } from "./opening.ts";
import { findTool } from "./programs.ts";
import { Reader, type Reading } from "./reading.ts";
import { rehearse } from "./scratch-etcd.ts";

const UNHASHED = {
  reason: "HashUnchecked",
  message: "it booted, but no hash of etcd's own is on record near that moment, so none was compared",
  remedy: "The recorder stores one every five minutes. Drill a later moment.",
};

/** The nearest moment with a hash on record, as etcd held it then. Undefined if its base has been compacted further. */
async function openHashed(reader: Reader, signal: AbortSignal) {
  const hashed = reader.plan && (await planDrill(reader.plan));
  if (!hashed) return undefined;
  const { plan, hash } = hashed;
  const base = await reader.openAny(plan.sources);
  const compactAt = Math.max(0, hash.compactRevision);
  if (base.report.compactedRevision > compactAt) return undefined;
  return { ...(await openRecordedMoment(base, plan, reader.opening, signal, compactAt)), hash };
}

/** Rebuilds a moment and boots it. For a recorded one, it also boots the nearest that has etcd's own hash, and compares. */
export function drillMoment(reading: Reading): Promise<SnapshotReport & { provenAt: string; provenRevision?: number }> {
  const { context, ref, by, signal } = reading;
  const { config, history, outbox } = context;
  const startedAt = performance.now();
  const entryOf = (snapshot: string) =>
    ({ kind: "drill", snapshot, by, durationMs: Math.round(performance.now() - startedAt) }) as const;
  return traced("drill", { snapshot: ref }, async () => {
    await using reader = await Reader.start(reading);
    const { workspace } = reader.opening;
    const name = reader.plan ? `${reader.plan.run.timeline}@${reader.plan.revision}` : ref;
    try {
      const [etcd, etcdutl] = await Promise.all([
        findTool(config, "etcd", signal),
        findTool(config, "etcdutl", signal),
      ]);
      const { path, report } = await reader.open();
      await rehearse({ config, etcd, etcdutl, workspace, snapshot: path, report }, signal);
      const hashed = await openHashed(reader, signal);
      if (hashed) {
        await rehearse({ config, etcd, etcdutl, workspace, ...hashed, snapshot: hashed.path }, signal);
        const { revision, keys } = hashed.report;
        await outbox.add({
          type: "changes.verified",
          data: { timeline: reader.plan?.run.timeline ?? "", revision, keys },
        });
      }
      await history.add({ ...entryOf(name), outcome: "passed" });
      const warnings = [...report.warnings, ...(reader.plan && !hashed ? [UNHASHED] : [])];
      return { ...report, warnings, provenAt: iso(Date.now()), provenRevision: hashed?.report.revision };
    } catch (error) {
      signal.throwIfAborted();
      const [failure, location] = [toFailure(error), reader.plan?.locate() ?? ref];
      if (isDamage(error)) await outbox.add({ type: "changes.damaged", data: { location, ...failure } });
      else await outbox.add({ type: "drill.skipped", data: { snapshot: name, location, ...failure } });
      await history.add({ ...entryOf(name), outcome: isDamage(error) ? "damaged" : "skipped", ...causeOf(failure) });
      throw error;
    }
  });
}
