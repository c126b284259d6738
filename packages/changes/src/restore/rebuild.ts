import { type Change, type ChangeBatch, readHistory, readRevisions, rebuildDatabase } from "@etcdward/bbolt";
import { NO_DIGEST, OperatorError, type Progress } from "@etcdward/contracts";
import type { StoredSegment } from "@etcdward/store";
import { digestOf, type Stretch } from "../records.ts";
import type { MomentPlan } from "./find-moment.ts";
import { locationOf } from "./segments.ts";

const mixed = (segment: StoredSegment, revision: number) =>
  new OperatorError(
    `${locationOf(segment)} has another revision ${revision} than what comes before it, so it is of another history`,
    {
      reason: "Damaged",
      remedy: `Use a moment up to revision ${revision}, or a snapshot.`,
    },
  );

const copyOf = (change: Change) => ({ ...change, bytes: Buffer.from(change.bytes) });

/** Of the base's last revision. A compaction right there may have taken part of it. */
async function digestOfBase(path: string, signal: AbortSignal) {
  const { revision, compactedRevision } = await readRevisions(path);
  const changes: Change[] = [];
  if (revision > compactedRevision)
    for await (const batch of readHistory(path, revision, signal)) changes.push(...batch.changes.map(copyOf));
  return { revision, digest: changes.length > 0 ? digestOf(changes) : NO_DIGEST };
}

/** A TTL that etcd was slow to tell is in the segment after the one that first used it. The moment can do without. */
async function leasesAfter({ run, files }: MomentPlan, end: StoredSegment | undefined, signal: AbortSignal) {
  const following = run.segments.filter(({ after, untilMs }) => after === end?.last && untilMs >= end.untilMs);
  const next = await files.fetchAny(following.sort((a, b) => a.untilMs - b.untilMs || a.level - b.level).slice(0, 2));
  const found: Stretch["leases"] = [];
  try {
    if (next) for await (const { leases } of files.read(next)) for (const lease of leases) found.push(lease);
  } catch {
    signal.throwIfAborted();
  }
  return found;
}

/** Each segment must agree with what comes before it about the revision at which it takes over. */
async function* changesIn(
  { files, revision: until }: MomentPlan,
  chain: StoredSegment[],
  lateLeases: Stretch["leases"],
  from: { revision: number; digest: string },
): AsyncGenerator<ChangeBatch & Pick<Stretch, "times">> {
  let { revision: position, digest } = from;
  const known = new Set<bigint>();
  for (const segment of chain) {
    known.clear();
    let seam: Change[] | undefined = [];
    const checkSeam = (afterDigest: string) => {
      const theirs = segment.after === position ? afterDigest : digestOf(seam ?? []);
      if (![digest, theirs].includes(NO_DIGEST) && digest !== theirs) throw mixed(segment, position);
      seam = undefined;
    };
    for await (const { header, changes, leases, times } of files.read(segment)) {
      if (seam) for (const change of changes) if (change.revision === position) seam.push(copyOf(change));
      const wanted = changes.filter(({ revision }) => revision > position && revision <= until);
      if (seam && wanted.length > 0) checkSeam(header.afterDigest);
      for (const [id] of leases) known.add(id);
      yield { changes: wanted, leases, times };
    }
    [position, digest] = [segment.last, segment.digest];
  }
  const leases = lateLeases.filter(([id]) => !known.has(id));
  if (leases.length > 0) yield { changes: [], leases, times: [] };
}

/** The recorded changes above a revision, up to the plan's. A batch's `times` may be those of the next one's first changes. */
export async function* readRecorded(plan: MomentPlan, after: number) {
  const chain = await plan.files.fetch(after, plan.revision);
  yield* changesIn(plan, chain, [], { revision: after, digest: NO_DIGEST });
}

interface Rebuild {
  /** One of the plan's bases, as a plain file. */
  base: string;
  output: string;
  /** History below this is left out. */
  compactAt: number;
  checkSpace(this: void): Promise<void>;
  onProgress(this: void, progress: Progress): void;
}

/** Writes the database as it was at the plan's revision, as an ordinary snapshot file. Returns its trailer. */
export async function rebuildMoment(plan: MomentPlan, { onProgress, ...job }: Rebuild, signal: AbortSignal) {
  const { revision, files } = plan;
  const from = await digestOfBase(job.base, signal);
  const chain = await files.fetch(from.revision, revision);
  const lateLeases = await leasesAfter(plan, chain.at(-1), signal);
  onProgress({ phase: "adding the changes", doneBytes: 0, totalBytes: 0 });
  return rebuildDatabase({ ...job, revision, changes: () => changesIn(plan, chain, lateLeases, from) }, signal);
}
