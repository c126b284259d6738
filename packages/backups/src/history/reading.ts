// What one destination can tell a report: its history, and where that is silent, the documents beside its snapshots.
import {
  hasReason,
  HistoryRecord,
  iso,
  looksLikeSnapshot,
  Manifest,
  Pin,
  Proof,
  type ReportOutput,
  type SidecarKind,
  Tombstone,
  tryDocument,
} from "@etcdward/contracts";
import { factsOf } from "@etcdward/node";
import { type Fact, ONE_DELETION_MS } from "@etcdward/policy";
import {
  type Destination,
  listFolder,
  listHistoryFiles,
  type Listing,
  type ObjectInfo,
  readHistoryFile,
} from "@etcdward/store";
import pMap from "p-map";

const READS_AT_ONCE = 32;
/** How often to look again for files that a merge has replaced meanwhile. */
const MOST_LISTINGS = 5;
/** So many copies are always asked for their lock. */
const LOCKS_ALWAYS_ASKED = 100;

export interface Holdings extends Listing {
  destination: Destination;
  files: { name: string; lines: string[]; whole: boolean }[];
}

/** Lists a destination, and reads the history with that tag, or without one every cluster's. */
export async function readHoldings(destination: Destination, tag: string | undefined, signal: AbortSignal) {
  const listing = await listFolder(destination, signal);
  const files = new Map<string, Holdings["files"][number]>();
  const read = async ({ name }: { name: string }) => {
    const found = await readHistoryFile(destination, name, signal);
    return found && files.set(name, { name, ...found });
  };
  for (let [listed, listings] = [listing.history, 1]; ; listings++) {
    const unread = listed.filter((file) => file.tag === (tag ?? file.tag) && !files.has(file.name));
    if ((await pMap(unread, read, { concurrency: READS_AT_ONCE })).every(Boolean) || listings === MOST_LISTINGS) break;
    listed = await listHistoryFiles(destination, signal);
  }
  return { ...listing, destination, files: [...files.values()] } satisfies Holdings;
}

/** Each distinct line is parsed once. A file that was altered counts as one damaged record even if all of it parses. */
export function parseRecords(all: readonly Holdings[]) {
  const parsed = new Map<string, HistoryRecord | undefined>();
  const [unreadable, damagedFiles] = [new Set<string>(), new Set<string>()];
  for (const { destination, files } of all) {
    for (const { name, lines, whole } of files) {
      for (const line of lines) if (!parsed.has(line)) parsed.set(line, tryDocument(HistoryRecord, line));
      const bad = lines.filter((line) => !parsed.get(line));
      for (const each of bad.length === 0 && !whole ? [name] : bad) unreadable.add(each);
      if (bad.length > 0 || !whole) damagedFiles.add(destination.locationOf(`.metadata/${name}`));
    }
  }
  const records = [...parsed.values()].filter((record) => record !== undefined);
  return { records, damagedRecords: unreadable.size, damagedFiles: [...damagedFiles] };
}

export const snapshotsIn = ({ objects, sidecars }: Listing) =>
  [...objects].filter(([name]) => looksLikeSnapshot(name) || sidecars.get(name)?.manifest);

/** Two clusters may give their snapshots one name, and hardly ever one size too. */
export const describing = (facts: readonly Fact[] | undefined, { size }: ObjectInfo) =>
  facts?.find((fact) => fact.kind === "stored" && fact.size === size) as Extract<Fact, { kind: "stored" }> | undefined;

/** Reads only the manifests, tombstones, pins and proofs of which `known`, by snapshot, does not tell already. */
export async function readMetadata(
  { destination, objects, sidecars }: Holdings,
  known: ReadonlyMap<string, Fact[]>,
  fromMs: number,
  signal: AbortSignal,
) {
  const facts: Fact[] = [];
  let unreadable = 0;
  const here = { version: 1, destination: destination.name, fromMetadata: true } as const;
  const read = async <T>(name: string, kind: SidecarKind, parse: (text: string) => T | undefined) => {
    const found = await destination
      .readSidecar(name, kind, signal)
      .catch((error: unknown) => (hasReason(error, "Archived") ? { text: "" } : Promise.reject(error)));
    const document = found && parse(found.text);
    if (found && !document) unreadable++;
    return document;
  };
  const consult = async ([snapshot, listed]: [string, Partial<Record<SidecarKind, ObjectInfo>>]) => {
    const [object, told = []] = [objects.get(snapshot), known.get(snapshot)];
    let stored = object && describing(told, object);
    if (object && listed.manifest && !stored) {
      const manifest = await read(snapshot, "manifest", (text) => tryDocument(Manifest, text));
      if (manifest?.name === snapshot)
        facts.push((stored = { ...here, kind: "stored", ...factsOf(manifest, object.storedAtMs) }));
    } else if (stored?.fromMetadata) facts.push({ ...stored, ...here });

    const { tombstone: grave, pin: pinned, proof: proven } = listed;
    const isRecorded = (fact: Fact) =>
      fact.kind === "deleted" &&
      !fact.fromMetadata &&
      fact.destination !== "local" &&
      (fact.destination === here.destination ||
        Math.abs(Date.parse(fact.at) - (grave?.storedAtMs ?? 0)) < ONE_DELETION_MS);
    if (grave && !object && grave.storedAtMs >= fromMs && !told.some(isRecorded)) {
      const tombstone = await read(snapshot, "tombstone", (text) => tryDocument(Tombstone, text));
      if (tombstone && !tombstone.withdrawn) {
        const { at, by, reason } = tombstone;
        // A host with no cluster set may have written it.
        const cluster = (tombstone.cluster === "default" && told[0]?.cluster) || tombstone.cluster;
        facts.push({ ...here, kind: "deleted", cluster, snapshot, at, by, reason });
      }
    }
    if (!stored) return;
    const subject = { ...here, cluster: stored.cluster, snapshot };
    if (pinned && !told.some(({ kind }) => kind === "pinned")) {
      const pin = await read(snapshot, "pin", (text) => tryDocument(Pin, text));
      if (pin) facts.push({ ...subject, kind: "pinned", at: pin.at, by: pin.by, reason: pin.reason });
    }
    if (proven && !told.some(({ kind }) => kind === "drill" || kind === "damaged")) {
      const proof = await read(snapshot, "proof", (text) => tryDocument(Proof, text));
      if (!proof) return;
      const { at, by, result: outcome, message = "" } = proof;
      if (outcome === "damaged") facts.push({ ...subject, kind: "damaged", at, by, reason: "Damaged", message });
      if (outcome === "passed" || proof.slot || proof.inDrill)
        facts.push({ ...subject, kind: "drill", at, by, outcome, durationMs: 0 });
    }
  };
  await pMap(sidecars, consult, { concurrency: READS_AT_ONCE });
  return { facts, unreadable };
}

export type Lock = Pick<ReportOutput["copies"][number], "lock" | "lockedUntil">;
export const NO_LOCK: Lock = { lock: "none", lockedUntil: null };

/**
 * By name, the locks there are. No listing shows them, so each takes a lookup. But a lock needs versioning: if none of
 * the newest copies has a version or a lock, the others are spared theirs.
 */
export async function readLocks(destination: Destination, copies: [string, ObjectInfo][], signal: AbortSignal) {
  const locks = new Map<string, Lock>();
  let isPossible = false;
  const lookUp = async ([name]: [string, ObjectInfo]) => {
    try {
      const { lockedUntilMs = 0, versionId } = (await destination.lookUp(name, signal)) ?? {};
      isPossible ||= Boolean(lockedUntilMs || versionId);
      if (lockedUntilMs === Infinity) locks.set(name, { lock: "legal-hold", lockedUntil: null });
      else if (lockedUntilMs > destination.store.nowMs())
        locks.set(name, { lock: "locked", lockedUntil: iso(lockedUntilMs) });
    } catch (error) {
      if (!hasReason(error, "AccessDenied", "StoreRefused", "Archived")) throw error;
      isPossible = true;
      locks.set(name, { lock: "unknown", lockedUntil: null });
    }
  };
  const newestFirst = copies.toSorted(([, a], [, b]) => b.storedAtMs - a.storedAtMs);
  await pMap(newestFirst.slice(0, LOCKS_ALWAYS_ASKED), lookUp, { concurrency: READS_AT_ONCE });
  if (isPossible) await pMap(newestFirst.slice(LOCKS_ALWAYS_ASKED), lookUp, { concurrency: READS_AT_ONCE });
  return locks;
}
