import { type Adoption, type Copy, iso, type Manifest, secondsInName } from "@etcdward/contracts";

/** How far a node's clock may run ahead before its snapshots count as dated in the future. */
export const CLOCK_TOLERANCE_MS = 300_000;

/** A copy whose manifest can be read. */
export type Described = Copy & { manifest: Manifest };

export const isDescribed = (copy: Copy): copy is Described => copy.manifest !== null;

export type Flaw = "Damaged" | "NoQuorum" | "Corrupt" | "FutureDated";

type Evidence = Pick<Copy, "manifest" | "adoption" | "size" | "proof">;

export const isDamaged = ({ manifest, adoption, size, proof }: Evidence) =>
  size !== ((manifest ?? adoption)?.size ?? size) || proof?.result === "damaged";

/** Why a copy is not one to rely on, or undefined if nothing speaks against it. */
export function flawOf(copy: Evidence & Pick<Copy, "storedAt">, nowMs: number): Flaw | undefined {
  const { manifest, adoption, storedAt } = copy;
  const claim = manifest ?? adoption;
  if (isDamaged(copy)) return "Damaged";
  if (manifest?.etcd.alarms.includes("CORRUPT")) return "Corrupt";
  if (manifest?.etcd.quorum === false) return "NoQuorum";
  // Also against the time of storing, so that a wrong date does not become right when it arrives.
  const latestPossibleMs = Math.min(nowMs, Date.parse(storedAt)) + CLOCK_TOLERANCE_MS;
  return claim && Date.parse(claim.createdAt) > latestPossibleMs ? "FutureDated" : undefined;
}

/** Whether a snapshot that has just been stored, by that place's clock, is one to rely on. */
export const flawOfNew = (manifest: Manifest, nowMs: number) =>
  flawOf({ manifest, size: manifest.size, storedAt: iso(nowMs) }, nowMs);

/** A copy that a cluster wrote or adopted. */
export type Claimed = Described | (Copy & { manifest: null; adoption: Adoption });
export const isClaimed = (copy: Copy): copy is Claimed => Boolean(copy.manifest ?? copy.adoption);
export const claimOf = (copy: Claimed): Manifest | Adoption => (copy.manifest === null ? copy.adoption : copy.manifest);

/** When it was taken, by the best evidence that there is. */
export const createdAtMs = ({ manifest, name, storedAt }: Copy) =>
  manifest ? Date.parse(manifest.createdAt) : (secondsInName(name) ?? 0) * 1000 || Date.parse(storedAt);
