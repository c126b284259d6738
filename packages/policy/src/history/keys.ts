// When an age key may be thrown away.
import type { ReportOutput } from "@etcdward/contracts";

interface Evidence {
  copies: readonly Pick<ReportOutput["copies"][number], "recipients">[];
  /** Each snapshot that is known, deleted ones too, oldest first. */
  uses: readonly { at: string; node: string; recipients?: string[] | undefined }[];
  /** This host's `encryption.recipients`, which on a rescue host is empty. */
  configured: readonly string[];
  /** Whether every destination was read. */
  isComplete: boolean;
}

/** A node that has saved this close to the newest snapshot is still saving, and may not have the new key yet. */
const STILL_SAVING_MS = 86_400_000;

/** A key is retirable only on evidence: a copy whose recipients are unknown, or a silent destination, may need any. */
export function judgeKeys({ copies, uses, configured, isComplete }: Evidence): ReportOutput["keys"] {
  const newestMs = Date.parse(uses.at(-1)?.at ?? "");
  const lastOfNodes = [...new Map(uses.map((use) => [use.node, use])).values()];
  const current = new Set([
    ...configured,
    ...lastOfNodes.flatMap(({ at, recipients = [] }) =>
      newestMs - Date.parse(at) < STILL_SAVING_MS ? recipients : [],
    ),
  ]);
  const lastUsed = new Map(uses.flatMap(({ at, recipients = [] }) => recipients.map((key) => [key, at] as const)));
  const isCertain = isComplete && copies.every(({ recipients }) => recipients !== null);
  return [...new Set([...lastUsed.keys(), ...current])].map((recipient) => {
    const opened = copies.filter(({ recipients }) => recipients?.includes(recipient));
    const dependentCopies = opened.filter(({ recipients }) => !recipients?.some((key) => current.has(key))).length;
    const ifUnused = dependentCopies > 0 ? "needed" : isCertain ? "retirable" : "unknown";
    return {
      recipient,
      state: current.has(recipient) ? "in-use" : ifUnused,
      copies: opened.length,
      dependentCopies,
      lastUsedAt: lastUsed.get(recipient) ?? null,
    };
  });
}
