import type { Look } from "@etcdward/bus";
import { type Copy, parseDocument, type ReconcileOutput, toFailure, Tombstone } from "@etcdward/contracts";
import { afterLookup, planUnlisted } from "@etcdward/policy";
import { type Folder, type Survey, surveyFolder } from "@etcdward/store";
import pMap from "p-map";
import { dropCopy, entryOf, recordCopy } from "./report.ts";
import type { Term } from "./term.ts";

const WRITES_AT_ONCE = 64;
const LOOKUPS_AT_ONCE = 16;

/** Makes the inventory true to the bucket. It changes records only, and never deletes an object. */
export async function reconcileBucket(
  term: Term,
  folder: Folder,
  report: ReconcileOutput,
  signal: AbortSignal,
): Promise<Survey> {
  const { inventory, config } = term;
  const known = (name: string) => inventory.get({ name, holder: null })?.copy;
  using look = inventory.look();
  const startedAtMs = inventory.nowMs();
  const survey = await surveyFolder(folder, known, signal);
  report.seen += survey.copies.size;
  if (survey.failure) report.warnings.push(toFailure(survey.failure));

  const changed = [...survey.copies.values()].filter((copy) => copy !== known(copy.name));
  await pMap(changed, (copy) => recordCopy(look, known(copy.name), copy, report), {
    concurrency: WRITES_AT_ONCE,
    signal,
  });

  const tombstones = new Set([...survey.sidecars].flatMap(([name, { tombstone }]) => (tombstone ? name : [])));
  term.tombstones = tombstones;
  const unlisted = inventory.records().filter(({ copy }) => copy.holder === null && !survey.copies.has(copy.name));
  const records = unlisted.map(({ copy, enteredAt }) => ({ name: copy.name, enteredAtMs: Date.parse(enteredAt) }));
  const plan = planUnlisted(records, { objects: survey.copies, tombstones, startedAtMs }, config.reconcile.grace);
  const carryOut = async ({ kind, name, reason }: (typeof plan)[number]) => {
    const copy = known(name);
    if (!copy) return;
    const verdict = kind === "keep" ? { kind, reason } : afterLookup(await lookUp(folder, copy, report, signal));
    if (verdict.kind === "keep") report.kept.push({ ...entryOf(copy), reason: verdict.reason });
    else await dropRecord(term, folder, look, copy, report, signal);
  };
  await pMap(plan, carryOut, { concurrency: LOOKUPS_AT_ONCE, signal });
  return survey;
}

async function lookUp(folder: Folder, { name }: Copy, report: ReconcileOutput, signal: AbortSignal) {
  // After one failure, the rest are not each waited for in turn.
  if (report.kept.some(({ reason }) => reason === "LookupFailed")) return "failed";
  try {
    return (await folder.lookUp(name, signal)) ? "found" : "not-found";
  } catch (error) {
    signal.throwIfAborted();
    if (report.warnings.length === 0) report.warnings.push(toFailure(error));
    return "failed";
  }
}

/** With a tombstone, somebody deleted it without the reconciler. Without one, it has gone missing. */
async function dropRecord(
  term: Term,
  folder: Folder,
  look: Look,
  copy: Copy,
  report: ReconcileOutput,
  signal: AbortSignal,
) {
  const tombstone = await folder
    .readSidecar(copy.name, "tombstone", signal)
    .then((found) => found && parseDocument(Tombstone, found.text, "a tombstone"))
    .catch(() => undefined);
  if (!(await dropCopy(look, copy, report))) return;
  const [node, entry] = [copy.manifest?.node ?? null, entryOf(copy)];
  if (tombstone) {
    await term.publish(node, {
      type: "snapshot.deleted",
      key: copy.name,
      data: { ...entry, reason: tombstone.reason, by: tombstone.by },
    });
  } else {
    term.log.warn(entry, "a snapshot is gone from the bucket, and etcdward did not delete it");
    await term.publish(node, { type: "snapshot.missing", data: { ...entry, reason: "NotFound" } });
  }
}
