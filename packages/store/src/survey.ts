import {
  Adoption,
  type Copy,
  fromObjectLabels,
  hasReason,
  iso,
  LineageEnd,
  looksLikeSnapshot,
  Manifest,
  type OperatorError,
  parseDocument,
  parseSidecarName,
  plainCopy,
  Proof,
  type SidecarKind,
  SnapshotName,
  toOperatorError,
  unreadableLineageEnd,
} from "@etcdward/contracts";
import { Scope } from "@etcdward/runtime";
import pMap from "p-map";
import type { Bucket, ObjectInfo } from "./bucket.ts";
import { Folder, METADATA_FOLDER } from "./folder.ts";

const READS_AT_ONCE = 16;
/** For an object younger than this, a manifest that the listing lacks may only be late. */
const LONGEST_LAG_MS = 3_600_000;

export type Sidecars = Partial<Record<SidecarKind, ObjectInfo>>;

export interface Survey {
  /** The snapshots in the folder, by name. An unchanged one is the very object that `known` gave. */
  copies: Map<string, Copy>;
  /** By snapshot name, whether or not the snapshot is there. */
  sidecars: Map<string, Sidecars>;
  /** The store's time. */
  nowMs: number;
  /** Set when a sidecar could not be fetched for a reason that may pass. Nothing may be pruned then. */
  failure: OperatorError | undefined;
  /** Set when the store refused to give a sidecar. Its snapshot is listed, and not pruned. */
  refused?: OperatorError;
}

interface FolderListing {
  objects: Map<string, ObjectInfo>;
  sidecars: Map<string, Sidecars>;
}

function addToListing({ objects, sidecars }: FolderListing, relativeKey: string, object: ObjectInfo) {
  if (!relativeKey.startsWith(METADATA_FOLDER)) {
    if (!relativeKey.includes("/")) objects.set(relativeKey, object);
    return;
  }
  const sidecar = parseSidecarName(relativeKey.slice(METADATA_FOLDER.length));
  if (sidecar) sidecars.set(sidecar.snapshot, { ...sidecars.get(sidecar.snapshot), [sidecar.kind]: object });
}

/** Reads what a folder holds. It throws unless both listings are complete. */
export async function surveyFolder(
  folder: Folder,
  known: (name: string) => Copy | undefined,
  signal: AbortSignal,
): Promise<Survey> {
  const listing: FolderListing = { objects: new Map(), sidecars: new Map() };
  using scope = new Scope(signal);
  const listBelow = async (prefix: string) => {
    for await (const page of folder.bucket.list(prefix, scope.signal)) {
      for (const object of page) addToListing(listing, object.key.slice(folder.prefix.length), object);
    }
  };
  await Promise.all([listBelow(folder.prefix), listBelow(folder.prefix + METADATA_FOLDER)]);
  return describeListing(folder, listing, known, signal);
}

/** Finds the snapshots of every folder at or below a path. The path may also name one snapshot. */
export async function surveyTree(bucket: Bucket, path: string, signal: AbortSignal): Promise<Survey[]> {
  const listings = new Map<string, FolderListing>();
  const listingOf = (folder: string) =>
    listings.get(folder) ??
    (listings.set(folder, { objects: new Map(), sidecars: new Map() }).get(folder) as FolderListing);
  const add = (object: ObjectInfo) => {
    const [, folder = "", relativeKey = ""] = /^(?:(.*?)\/)??((?:\.metadata\/)?[^/]*)$/s.exec(object.key) ?? [];
    addToListing(listingOf(folder), relativeKey, object);
  };
  for await (const page of bucket.list(path && `${path}/`, signal, { recursive: true })) page.forEach(add);
  const single = listings.size === 0 && path ? await bucket.head(path, signal) : undefined;
  if (single) {
    add(single);
    for await (const page of bucket.list(path.replace(/[^/]*$/, `${METADATA_FOLDER}$&.`), signal)) page.forEach(add);
  }
  const describe = ([folder, listing]: [string, FolderListing]) =>
    describeListing(new Folder(bucket, folder), listing, () => undefined, signal);
  return pMap(listings, describe, { concurrency: 2 });
}

async function describeListing(
  folder: Folder,
  { objects, sidecars }: FolderListing,
  known: (name: string) => Copy | undefined,
  signal: AbortSignal,
) {
  const survey: Survey = { copies: new Map(), sidecars, nowMs: folder.bucket.nowMs(), failure: undefined };
  const changed: { name: string; object: ObjectInfo; before: Copy | undefined }[] = [];
  for (const [name, object] of objects) {
    const listed = sidecars.get(name) ?? {};
    const before = known(name);
    if (before && isUnchanged(before, object, listed) && before.location === folder.locationOf(name))
      survey.copies.set(name, before);
    else if (looksLikeSnapshot(name) || (listed.manifest && SnapshotName.safeParse(name).success))
      changed.push({ name, object, before });
  }
  const describe = async ({ name, object, before }: (typeof changed)[number]) => {
    const listed = sidecars.get(name) ?? {};
    try {
      if (survey.failure) throw survey.failure;
      const copy = await readCopy(
        folder,
        { name, object, listed, before },
        (refusal) => (survey.refused ??= refusal),
        signal,
      );
      if (copy) survey.copies.set(name, copy);
    } catch (error) {
      signal.throwIfAborted();
      survey.failure ??= toOperatorError(error);
      // Without ETags, the next survey reads it again.
      survey.copies.set(name, before ?? { ...bareCopy(folder, name, object), pinned: listed.pin !== undefined });
    }
  };
  await pMap(changed, describe, { concurrency: READS_AT_ONCE });
  return survey;
}

const isUnchanged = ({ size, storedAt, tombstoned, manifest, etags }: Copy, object: ObjectInfo, listed: Sidecars) =>
  etags !== undefined &&
  size === object.size &&
  Date.parse(storedAt) === object.storedAtMs &&
  !tombstoned &&
  !listed.tombstone &&
  etags["manifest"] === listed.manifest?.etag &&
  etags["pin"] === listed.pin?.etag &&
  etags["proof"] === listed.proof?.etag &&
  etags["lineage"] === listed.lineage?.etag &&
  (manifest !== null || (etags["object"] === object.etag && etags["adoption"] === listed.adoption?.etag));

const bareCopy = (folder: Folder, name: string, { size, storedAtMs }: ObjectInfo) =>
  plainCopy({ name, holder: null, location: folder.locationOf(name), size, storedAt: iso(storedAtMs), manifest: null });

function parseOrNull<T>(parse: () => T): T | null {
  try {
    return parse();
  } catch {
    return null;
  }
}

/**
 * Wherever the listing and what is known disagree, the key itself is asked, since a listing can lag either way.
 * Undefined for an object that the listing still shows but that is gone.
 */
async function readCopy(
  folder: Folder,
  { name, object, listed, before }: { name: string; object: ObjectInfo; listed: Sidecars; before: Copy | undefined },
  onRefusal: (error: OperatorError) => void,
  signal: AbortSignal,
) {
  const etags = { ...before?.etags };
  const copy: Copy = {
    ...before,
    ...bareCopy(folder, name, object),
    etags,
    tombstoned: listed.tombstone !== undefined,
  };
  let allRead = true;
  const noteRefusal = (error: unknown) => {
    if (!hasReason(error, "AccessDenied", "StoreRefused")) throw error;
    allRead = false;
    onRefusal(error);
    return "" as const;
  };
  /** The sidecar's text; null if it is gone, undefined if it need not be read. */
  const reread = async (kind: SidecarKind, suspected: boolean) => {
    if (listed[kind] ? listed[kind].etag === etags[kind] : !suspected && !etags[kind]) return undefined;
    try {
      const found = await folder.readSidecar(name, kind, signal);
      if (found) etags[kind] = listed[kind]?.etag ?? found.etag;
      else delete etags[kind];
      return found?.text ?? null;
    } catch (error) {
      return noteRefusal(error);
    }
  };

  const young = folder.bucket.nowMs() - object.storedAtMs < LONGEST_LAG_MS;
  const manifestText = await reread("manifest", young || Boolean(before?.manifest));
  const manifest =
    manifestText === undefined
      ? before?.manifest
      : parseOrNull(() => parseDocument(Manifest, manifestText ?? "", name));
  copy.manifest = manifest?.name === name ? manifest : null;
  const isInDoubt = copy.tombstoned || manifestText === null;
  if (isInDoubt || (!copy.manifest && etags["object"] !== object.etag)) {
    const details = await folder
      .lookUp(name, signal)
      .catch((error: unknown) => (isInDoubt ? Promise.reject(error) : noteRefusal(error)));
    if (details === undefined) return undefined;
    if (details && !copy.manifest)
      [copy.provenance, etags["object"]] = [fromObjectLabels(details.metadata), object.etag];
  }
  if (copy.manifest) {
    delete copy.provenance;
    delete copy.adoption;
  } else {
    const text = await reread("adoption", before?.adoption !== undefined);
    const adoption =
      text === undefined ? before?.adoption : parseOrNull(() => parseDocument(Adoption, text ?? "", name));
    copy.adoption = adoption?.snapshot === name ? adoption : undefined;
  }

  // An unreadable pin counts as a pin.
  const pinText = await reread("pin", before?.pinned ?? false);
  copy.pinned = pinText === undefined ? (before?.pinned ?? false) : pinText !== null;
  const lineageText = await reread("lineage", Boolean(before?.lineageEndedAt));
  if (lineageText === undefined) copy.lineageEndedAt = before?.lineageEndedAt ?? null;
  else if (lineageText !== null)
    copy.lineageEndedAt =
      parseOrNull(() => parseDocument(LineageEnd, lineageText, name).endedAt) ?? unreadableLineageEnd(copy);
  const proofText = await reread("proof", before?.proof !== undefined);
  const proof =
    proofText === undefined ? before?.proof : parseOrNull(() => parseDocument(Proof, proofText ?? "", name));
  copy.proof = proof ? { at: proof.at, result: proof.result } : undefined;
  if (!allRead) delete copy.etags;
  return copy;
}
