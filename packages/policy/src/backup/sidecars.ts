// Which of the documents beside the snapshots have served their time.
import type { Copy, SidecarKind } from "@etcdward/contracts";

/** A manifest is stored before its snapshot, whose upload may take long. */
const LONGEST_UPLOAD_MS = 7 * 86_400_000;

type Dated = Partial<Record<SidecarKind, { storedAtMs: number }>>;

interface Listing<Sidecars> {
  copies: ReadonlyMap<string, Copy>;
  /** By snapshot name, whether or not the snapshot is there. */
  sidecars: ReadonlyMap<string, Sidecars>;
  nowMs: number;
}

export interface StaleSidecars<Sidecars> {
  name: string;
  listed: Sidecars;
  /** Its tombstone is older than the history. */
  expired: boolean;
  /** The other sidecars describe a snapshot that was deleted, or never came. */
  orphaned: boolean;
}

/**
 * A listing does not show whose a sidecar is, so the caller must read each of `stale` before it deletes any.
 * `oldProofs` names this cluster's snapshots whose proof can go.
 */
export function planSidecarExpiry<Sidecars extends Dated>(
  { copies, sidecars, nowMs }: Listing<Sidecars>,
  cluster: string,
  historyMs: number,
): { stale: StaleSidecars<Sidecars>[]; oldProofs: string[] } {
  const isOlder = (sidecar: { storedAtMs: number } | undefined, ageMs: number) =>
    sidecar !== undefined && nowMs - sidecar.storedAtMs > ageMs;
  const stale = [...sidecars].flatMap(([name, listed]) => {
    const { tombstone, ...others } = listed;
    const expired = isOlder(tombstone, historyMs);
    const neverCame = isOlder(listed.manifest, Math.max(historyMs, LONGEST_UPLOAD_MS));
    const orphaned = !copies.has(name) && Object.keys(others).length > 0 && (tombstone !== undefined || neverCame);
    return expired || orphaned ? { name, listed, expired, orphaned } : [];
  });
  // A finding of damage stays for as long as its snapshot does.
  const oldProofs = [...copies.values()]
    .filter(({ manifest, proof }) => manifest?.cluster === cluster && proof?.result === "passed")
    .map(({ name }) => name)
    .filter((name) => isOlder(sidecars.get(name)?.proof, historyMs));
  return { stale, oldProofs };
}
