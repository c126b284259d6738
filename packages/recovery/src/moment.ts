// A moment becomes an ordinary snapshot file, so that whatever reads a snapshot can read one.
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { inspectDatabase, rebuildDatabase } from "@etcdward/bbolt";
import { type MomentPlan, rebuildMoment } from "@etcdward/changes";
import { OperatorError, plainName, type SnapshotReport } from "@etcdward/contracts";
import { requireSpace } from "@etcdward/node";
import type { Opened, Opening } from "./opening.ts";

const WRITE_STEP_BYTES = 64 * 1024 ** 2;

async function build(
  base: Opened,
  { workspace, reserveBytes }: Opening,
  write: (job: { base: string; output: string; checkSpace(this: void): Promise<void> }) => Promise<{ sha256: string }>,
  tell: () => Pick<SnapshotReport, "name" | "location" | "moment" | "warnings">,
  signal: AbortSignal,
): Promise<Opened> {
  const path = join(workspace, "moment.db");
  await rm(path, { force: true });
  const checkSpace = () => requireSpace(workspace, "the rebuilt snapshot", WRITE_STEP_BYTES, reserveBytes);
  const { sha256 } = await write({ base: base.path, output: path, checkSpace });
  if (dirname(base.path) === workspace) await rm(base.path);
  const told = tell();
  const { tokenHashes: _, ...before } = base.report;
  const report = { ...before, ...(await inspectDatabase(path, signal)), ...told, sha256 };
  return { path, report, source: { ...base.source, name: told.name } };
}

/** Without `compactAt`, it holds no history: six hours of changes may be far more than etcd's quota. */
export function openRecordedMoment(
  base: Opened,
  plan: MomentPlan,
  opening: Opening,
  signal: AbortSignal,
  compactAt = plan.revision,
) {
  const told = () => ({
    name: `${plan.run.timeline}@${plan.revision}`,
    location: plan.locate(),
    moment: { ...plan.moment, base: base.source.name },
    warnings: [...base.report.warnings, ...plan.warnings],
  });
  const { onProgress } = opening;
  return build(base, opening, (job) => rebuildMoment(plan, { ...job, compactAt, onProgress }, signal), told, signal);
}

export function requireRevision(
  { name, compactedRevision, revision: last }: Pick<SnapshotReport, "name" | "compactedRevision" | "revision">,
  revision: number,
) {
  const first = Math.max(1, compactedRevision);
  if (revision < first || revision > last)
    throw new OperatorError(`${name} holds the revisions from ${first} to ${last}, and not ${revision}`, {
      reason: revision < first ? "Compacted" : "OutsideWindow",
      remedy: `The nearest that works is ${name}@${revision < first ? first : last}. Another snapshot, or \`etcdward timeline\`, may have the one that you want.`,
    });
}

/** Goes back inside a snapshot, by leaving out its later records. */
export function openEarlierRevision(base: Opened, revision: number, opening: Opening, signal: AbortSignal) {
  const { name, location, warnings } = base.report;
  requireRevision(base.report, revision);
  const told = {
    name: `${plainName(name)}@${revision}`,
    location: `${location}@${revision}`,
    moment: { timeline: null, revision, base: name, time: null, uncertaintyMs: null },
    warnings,
  };
  return build(
    base,
    opening,
    (job) => rebuildDatabase({ ...job, revision }, signal),
    () => told,
    signal,
  );
}
