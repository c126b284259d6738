import type { Look } from "@etcdward/bus";
import {
  type Copy,
  inDestination,
  placeOf,
  type ReconcileOutput,
  toFailure,
  Tombstone,
  tryDocument,
} from "@etcdward/contracts";
import { afterLookup, planUnlisted } from "@etcdward/policy";
import { type Destination, type Scan, scanFolder } from "@etcdward/store";
import pMap from "p-map";
import { deletionKey } from "./places.ts";
import { dropCopy, entryOf, recordCopy } from "./report.ts";
import type { LeaderSession } from "./leader-session.ts";

const WRITES_AT_ONCE = 64;
const LOOKUPS_AT_ONCE = 16;

/** Makes the inventory true to one destination. It changes records only, and never deletes an object. */
export async function reconcileDestination(
  session: LeaderSession,
  destination: Destination,
  report: ReconcileOutput,
  signal: AbortSignal,
): Promise<Scan> {
  const { inventory, config } = session;
  const known = (name: string) => inventory.get({ name, ...inDestination(destination.name) })?.copy;
  using look = inventory.look();
  const startedAtMs = inventory.nowMs();
  const scan = await scanFolder(destination, known, signal);
  report.seen += scan.copies.size;

  const changed = [...scan.copies.values()].filter((copy) => copy !== known(copy.name));
  await pMap(changed, (copy) => recordCopy(look, known(copy.name), copy, report), {
    concurrency: WRITES_AT_ONCE,
    signal,
  });

  const tombstones = new Set([...scan.sidecars].flatMap(([name, { tombstone }]) => (tombstone ? name : [])));
  session.tombstones.set(destination.name, tombstones);
  const absent = inventory
    .records()
    .filter(({ copy }) => placeOf(copy) === destination.name && !scan.copies.has(copy.name));
  const isHere = ({ copy }: { copy: Copy }) => copy.location === destination.locationOf(copy.name);
  // These have not gone missing: the destination has moved.
  for (const { copy } of absent.filter((record) => !isHere(record))) await dropCopy(look, copy, report);
  const unlisted = absent.filter(isHere);
  const records = unlisted.map(({ copy, enteredAt }) => ({ name: copy.name, enteredAtMs: Date.parse(enteredAt) }));
  const plan = planUnlisted(records, { objects: scan.copies, tombstones, startedAtMs }, config.reconcile.grace);
  const carryOut = async ({ kind, name, reason }: (typeof plan)[number]) => {
    const copy = known(name);
    if (!copy) return;
    const verdict = kind === "keep" ? { kind, reason } : afterLookup(await lookUp(destination, copy, report, signal));
    if (verdict.kind === "keep") report.kept.push({ ...entryOf(copy), reason: verdict.reason });
    else await dropRecord(session, destination, look, copy, report, signal);
  };
  await pMap(plan, carryOut, { concurrency: LOOKUPS_AT_ONCE, signal });
  return scan;
}

async function lookUp(destination: Destination, { name }: Copy, report: ReconcileOutput, signal: AbortSignal) {
  // After one failure, the rest are not each waited for in turn.
  if (
    report.kept.some(
      ({ reason, location }) => reason === "LookupFailed" && location.startsWith(destination.locationOf("")),
    )
  )
    return "failed";
  try {
    return (await destination.lookUp(name, signal)) ? "found" : "not-found";
  } catch (error) {
    signal.throwIfAborted();
    if (report.warnings.length === 0) report.warnings.push(toFailure(error));
    return "failed";
  }
}

/** With a tombstone, somebody deleted it without the reconciler. Without one, it has gone missing. */
async function dropRecord(
  session: LeaderSession,
  destination: Destination,
  look: Look,
  copy: Copy,
  report: ReconcileOutput,
  signal: AbortSignal,
) {
  const found = await destination.readSidecar(copy.name, "tombstone", signal).catch(() => undefined);
  const tombstone = tryDocument(Tombstone, found?.text);
  if (!(await dropCopy(look, copy, report))) return;
  const [node, entry] = [copy.manifest?.node ?? null, { ...entryOf(copy), destination: destination.name }];
  if (tombstone && !tombstone.withdrawn) {
    await session.publish(node, {
      type: "snapshot.deleted",
      key: deletionKey(destination.name, copy.name),
      data: { ...entry, reason: tombstone.reason, by: tombstone.by },
    });
  } else {
    session.log.warn(entry, "a snapshot is gone from a destination, and etcdward did not delete it");
    if (copy.manifest?.cluster === session.config.cluster)
      await session.history.add({ kind: "missing", snapshot: copy.name, destination: destination.name });
    await session.publish(node, { type: "snapshot.missing", data: { ...entry, reason: "NotFound" } });
  }
}

/** Drops the records of destinations that are no longer set. */
export async function forgetOtherDestinations({ inventory, destinations }: LeaderSession, report: ReconcileOutput) {
  using look = inventory.look();
  const known = new Set(["local", ...destinations.map(({ name }) => name)]);
  for (const { copy } of inventory.records()) if (!known.has(placeOf(copy))) await dropCopy(look, copy, report);
}
