// Turns an object and the sidecars beside it into a Copy.
import {
  Adoption,
  Archived,
  type Copy,
  fromObjectLabels,
  hasReason,
  inDestination,
  iso,
  KeptProvenance,
  LineageEnd,
  LineageNumber,
  looksLikeSnapshot,
  Manifest,
  type OperatorError,
  plainCopy,
  type SidecarKind,
  tryDocument,
  unreadableLineageEnd,
} from "@etcdward/contracts";
import type { Destination } from "./destination.ts";
import { pinFactsOf, proofFactsOf } from "./notes.ts";
import type { ObjectInfo } from "./object-store.ts";
import { isWithdrawn } from "./tombstones.ts";

/** For an object younger than this, a manifest that the listing lacks may only be late. */
const LONGEST_LAG_MS = 3_600_000;
const CACHED_KINDS = ["manifest", "pin", "unpin", "proof", "lineage", "ordinal", "archived", "provenance"] as const;

export type Sidecars = Partial<Record<SidecarKind, ObjectInfo>>;

export interface Sighting {
  name: string;
  object: ObjectInfo;
  listed: Sidecars;
  before: Copy | undefined;
  /** Sidecars to ask for, whether or not they are listed. */
  unlisted?: readonly SidecarKind[];
}

export const isUnchanged = (before: Copy, object: ObjectInfo, listed: Sidecars) => {
  const { size, storedAt, tombstoned, manifest, etags, archived = false, witnessedAt } = before;
  return (
    etags !== undefined &&
    size === object.size &&
    Date.parse(storedAt) === object.storedAtMs &&
    !tombstoned &&
    !listed.tombstone &&
    archived === Boolean(object.archived || listed.archived) &&
    CACHED_KINDS.every((kind) => etags[kind] === listed[kind]?.etag) &&
    (manifest ? Boolean(witnessedAt) : etags["object"] === object.etag && etags["adoption"] === listed.adoption?.etag)
  );
};

export const bareCopy = (destination: Destination, name: string, { size, storedAtMs, archived }: ObjectInfo): Copy => ({
  ...plainCopy({
    name,
    ...inDestination(destination.name),
    location: destination.locationOf(name),
    size,
    storedAt: iso(storedAtMs),
    manifest: null,
  }),
  ...(archived && { archived }),
});

/**
 * Wherever the listing and what is known disagree, the key itself is asked, since a listing can lag either way.
 * Undefined for an object that the listing still shows but that is gone.
 */
export async function readCopy(
  destination: Destination,
  { name, object, listed, before, unlisted = [] }: Sighting,
  onRefusal: (error: OperatorError, kind: SidecarKind | "object") => void,
  signal: AbortSignal,
): Promise<Copy | undefined> {
  const etags = { ...before?.etags };
  let allRead = true;
  const noteRefusal = (error: unknown, kind: SidecarKind | "object") => {
    if (!hasReason(error, "AccessDenied", "StoreRefused", "Archived")) throw error;
    allRead = false;
    onRefusal(error, kind);
    return "" as const;
  };
  const isCurrent = (kind: SidecarKind, suspected: boolean) =>
    listed[kind] ? listed[kind].etag === etags[kind] : !suspected && !etags[kind] && !unlisted.includes(kind);
  const read = async (kind: SidecarKind) => {
    try {
      const found = await destination.readSidecar(name, kind, signal);
      if (found) etags[kind] = listed[kind]?.etag ?? found.etag;
      else delete etags[kind];
      return found?.text;
    } catch (error) {
      return noteRefusal(error, kind);
    }
  };
  /** What was known, if the sidecar is as it was. Otherwise what its text says; that is undefined if it is gone. */
  const fact = async <T>(kind: SidecarKind, known: T | undefined, parse: (text: string | undefined) => T | undefined) =>
    isCurrent(kind, Boolean(known)) ? known : parse(await read(kind));
  const readPinFacts = async () => {
    const { pinned = false, pin, endedPins } = before ?? {};
    if (isCurrent("pin", pinned) && isCurrent("unpin", Boolean(endedPins)) && pinned === Boolean(pin))
      return { pinned, ...(pin && { pin }), ...(endedPins && { endedPins }) };
    const pinText = await read("pin");
    const isThere = listed.unpin ?? endedPins ?? unlisted.includes("unpin");
    return pinFactsOf(pinText, isThere ? await read("unpin") : undefined);
  };

  const young = destination.store.nowMs() - object.storedAtMs < LONGEST_LAG_MS;
  const isManifestCurrent = isCurrent("manifest", young || Boolean(before?.manifest));
  const manifestText = isManifestCurrent ? undefined : await read("manifest");
  const manifest = isManifestCurrent ? before?.manifest : tryDocument(Manifest, manifestText);
  const copy = bareCopy(destination, name, object);
  copy.manifest = manifest?.name === name ? manifest : null;
  const tombstoneText = listed.tombstone && (await read("tombstone"));
  copy.tombstoned = listed.tombstone !== undefined && !isWithdrawn(tombstoneText ?? "");

  let provenance = before?.provenance;
  const isInDoubt = copy.tombstoned || (!isManifestCurrent && manifestText === undefined);
  if (isInDoubt || (!copy.manifest && etags["object"] !== object.etag)) {
    const details = await destination
      .lookUp(name, signal)
      .catch((error: unknown) => (isInDoubt ? Promise.reject(error) : noteRefusal(error, "object")));
    if (details === undefined) return undefined;
    if (details && !copy.manifest)
      [provenance, etags["object"]] = [fromObjectLabels(details.metadata ?? {}), object.etag];
  }

  if (!copy.manifest && !destination.keepsLabels)
    provenance = await fact("provenance", before?.provenance, (text) => tryDocument(KeptProvenance, text)?.provenance);

  const [pinFacts, proof, lineageEndedAt, lineageNumber, wasFoundArchived, adoption] = await Promise.all([
    readPinFacts(),
    fact("proof", before?.proof, proofFactsOf),
    fact("lineage", before?.lineageEndedAt, (text) =>
      text === undefined ? undefined : (tryDocument(LineageEnd, text)?.endedAt ?? unreadableLineageEnd(copy)),
    ),
    fact("ordinal", before?.lineageNumber, (text) => tryDocument(LineageNumber, text)?.number),
    fact("archived", Boolean(etags["archived"]), (text) => tryDocument(Archived, text) !== undefined),
    copy.manifest ? undefined : fact("adoption", before?.adoption, (text) => tryDocument(Adoption, text)),
  ]);
  const sentAtMs = listed.manifest?.storedAtMs ?? object.storedAtMs;
  return {
    ...copy,
    ...pinFacts,
    ...(copy.manifest
      ? { witnessedAt: iso(Math.max(0, sentAtMs - (copy.manifest.waitedMs ?? 0))) }
      : provenance && { provenance }),
    ...(adoption?.snapshot === name && { adoption }),
    ...(proof && { proof }),
    ...(lineageNumber && { lineageNumber }),
    ...(wasFoundArchived && { archived: true }),
    lineageEndedAt: lineageEndedAt ?? null,
    ...(allRead && { etags }),
  };
}

/**
 * One copy, asked for by its key, which unlike a listing never lags. A pin that the store refuses to show is an error
 * where `needsPin` is set; any other sidecar is done without.
 */
export async function lookUpCopy(
  destination: Destination,
  name: string,
  { needsPin }: { needsPin: boolean },
  signal: AbortSignal,
): Promise<Copy | undefined> {
  const object = await destination.lookUp(name, signal);
  // Unlike a HEAD, a read tells a missing bucket from a missing key.
  if (!object) return destination.readSidecar(name, "pin", signal).then(() => undefined);
  const unlisted = ["manifest", "pin", "unpin", "proof", "archived", "adoption", "provenance"] as const;
  let hasManifest = false;
  const onRefusal = (error: OperatorError, kind: string) => {
    if (needsPin && kind === "pin") throw error;
    hasManifest ||= kind === "manifest";
  };
  const copy = await readCopy(
    destination,
    { name, object, listed: {}, before: undefined, unlisted },
    onRefusal,
    signal,
  );
  return looksLikeSnapshot(name) || copy?.etags?.["manifest"] || hasManifest ? copy : undefined;
}
