import type { Copy } from "@etcdward/contracts";
import { type Described, flawOf, isDescribed } from "./soundness.ts";

/** The newest of this cluster's copies that is not known to be flawed: the one that a restore would reach for. */
export function chooseDrillCopy(copies: readonly Copy[], cluster: string, nowMs: number): Described | undefined {
  return copies
    .filter(isDescribed)
    .filter((copy) => copy.manifest.cluster === cluster && !flawOf(copy, nowMs))
    .sort((a, b) => Date.parse(a.manifest.createdAt) - Date.parse(b.manifest.createdAt))
    .at(-1);
}
