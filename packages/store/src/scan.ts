import {
  type Copy,
  isSegmentKey,
  looksLikeSnapshot,
  type OperatorError,
  parseSidecarName,
  SnapshotName,
  toOperatorError,
} from "@etcdward/contracts";
import { Scope } from "@etcdward/runtime";
import pMap from "p-map";
import { type Destination, METADATA_FOLDER } from "./destination.ts";
import { asHistoryFile, type StoredHistoryFile } from "./history.ts";
import type { ObjectInfo } from "./object-store.ts";
import { bareCopy, isUnchanged, readCopy, type Sidecars, type Sighting } from "./read-copy.ts";

const READS_AT_ONCE = 16;

export interface Scan {
  destination: Destination;
  /** The snapshots in the folder, by name. An unchanged one is the very object that `known` gave. */
  copies: Map<string, Copy>;
  /** By snapshot name, whether or not the snapshot is there. */
  sidecars: Map<string, Sidecars>;
  /** The files that do not look like snapshots. */
  passedOver: ObjectInfo[];
  /** Of every cluster. */
  history: StoredHistoryFile[];
  /** The store's time. */
  nowMs: number;
  /** Set when a sidecar could not be fetched for a reason that may pass. Nothing may be pruned then. */
  failure: OperatorError | undefined;
  /** Set when the store refused to give a sidecar. Its snapshot is listed, and not pruned. */
  refused?: OperatorError;
}

export interface Listing extends Pick<Scan, "sidecars" | "history"> {
  objects: Map<string, ObjectInfo>;
}

const emptyListing = (): Listing => ({ objects: new Map(), sidecars: new Map(), history: [] });

function addToListing({ objects, sidecars, history }: Listing, relativeKey: string, object: ObjectInfo) {
  if (!relativeKey.startsWith(METADATA_FOLDER)) {
    // Some consoles make an empty object for the folder itself.
    if (relativeKey && !relativeKey.includes("/")) objects.set(relativeKey, object);
    return;
  }
  const name = relativeKey.slice(METADATA_FOLDER.length);
  const [sidecar, file] = [parseSidecarName(name), asHistoryFile(name, object)];
  if (file) history.push(file);
  if (sidecar) sidecars.set(sidecar.snapshot, { ...sidecars.get(sidecar.snapshot), [sidecar.kind]: object });
}

/** The files of a destination, none of them read. It throws unless both listings are complete. */
export async function listFolder(destination: Destination, signal: AbortSignal): Promise<Listing> {
  const listing = emptyListing();
  using scope = new Scope(signal);
  const listBelow = async (prefix: string) => {
    for await (const page of destination.store.list(prefix, scope.signal)) {
      for (const object of page) addToListing(listing, object.key.slice(destination.prefix.length), object);
    }
  };
  await Promise.all([listBelow(destination.prefix), listBelow(destination.prefix + METADATA_FOLDER)]);
  return listing;
}

/** Reads what a destination holds. */
export async function scanFolder(
  destination: Destination,
  known: (name: string) => Copy | undefined,
  signal: AbortSignal,
): Promise<Scan> {
  return describeListing(destination, await listFolder(destination, signal), known, signal);
}

/** Finds the snapshots of every folder at or below a path in the destination's store. The path may name one snapshot. */
export async function scanTree(destination: Destination, path: string, signal: AbortSignal): Promise<Scan[]> {
  const { store } = destination;
  const listings = new Map<string, Listing>();
  const add = (object: ObjectInfo) => {
    if (isSegmentKey(object.key)) return;
    const [, folder = "", relativeKey = ""] = /^(?:(.*?)\/)??((?:\.metadata\/)?[^/]*)$/s.exec(object.key) ?? [];
    const listing = listings.get(folder) ?? emptyListing();
    listings.set(folder, listing);
    addToListing(listing, relativeKey, object);
  };
  for await (const page of store.list(path && `${path}/`, signal, { recursive: true })) page.forEach(add);
  const single = listings.size === 0 && path ? await store.head(path, signal) : undefined;
  if (single) {
    add(single);
    for await (const page of store.list(path.replace(/[^/]*$/, `${METADATA_FOLDER}$&.`), signal)) page.forEach(add);
  }
  const describe = ([folder, listing]: [string, Listing]) =>
    describeListing(destination.inFolder(folder), listing, () => undefined, signal);
  return pMap(listings, describe, { concurrency: 2 });
}

async function describeListing(
  destination: Destination,
  { objects, sidecars, history }: Listing,
  known: (name: string) => Copy | undefined,
  signal: AbortSignal,
) {
  const nowMs = destination.store.nowMs();
  const scan: Scan = { destination, copies: new Map(), sidecars, history, passedOver: [], nowMs, failure: undefined };
  const changed: Sighting[] = [];
  for (const [name, object] of objects) {
    const listed = sidecars.get(name) ?? {};
    const recorded = known(name);
    const before = recorded?.location === destination.locationOf(name) ? recorded : undefined;
    if (before && isUnchanged(before, object, listed)) scan.copies.set(name, before);
    else if (looksLikeSnapshot(name) || (listed.manifest && SnapshotName.safeParse(name).success))
      changed.push({ name, object, listed, before });
    else scan.passedOver.push(object);
  }
  const describe = async (sighting: Sighting) => {
    const { name, object, listed, before } = sighting;
    try {
      if (scan.failure) throw scan.failure;
      const copy = await readCopy(destination, sighting, (refusal) => (scan.refused ??= refusal), signal);
      if (copy) scan.copies.set(name, copy);
    } catch (error) {
      signal.throwIfAborted();
      scan.failure ??= toOperatorError(error);
      // Without ETags, the next scan reads it again.
      scan.copies.set(name, before ?? { ...bareCopy(destination, name, object), pinned: listed.pin !== undefined });
    }
  };
  await pMap(changed, describe, { concurrency: READS_AT_ONCE });
  return scan;
}
