import { type Copy, iso, type Manifest } from "@etcdward/contracts";

/** How far a node's clock may run ahead before its snapshots count as dated in the future. */
export const CLOCK_TOLERANCE_MS = 300_000;

/** A copy whose manifest can be read. */
export type Described = Copy & { manifest: Manifest };

export const isDescribed = (copy: Copy): copy is Described => copy.manifest !== null;

export type Flaw = "Damaged" | "NoQuorum" | "Corrupt" | "FutureDated";

/** Why a copy is not one to rely on, or undefined if it is sound. */
export function flawOf(
  { manifest, size, storedAt, proof }: Pick<Described, "manifest" | "size" | "storedAt" | "proof">,
  nowMs: number,
): Flaw | undefined {
  if (size !== manifest.size || proof?.result === "damaged") return "Damaged";
  if (manifest.etcd.alarms.includes("CORRUPT")) return "Corrupt";
  if (!manifest.etcd.quorum) return "NoQuorum";
  // Also against the time of storing, so that a wrong date does not become right when it arrives.
  const latestPossibleMs = Math.min(nowMs, Date.parse(storedAt)) + CLOCK_TOLERANCE_MS;
  return Date.parse(manifest.createdAt) > latestPossibleMs ? "FutureDated" : undefined;
}

/** Whether a snapshot that has just been stored, by that place's clock, is one to rely on. */
export const flawOfNew = (manifest: Manifest, nowMs: number) =>
  flawOf({ manifest, size: manifest.size, storedAt: iso(nowMs) }, nowMs);
