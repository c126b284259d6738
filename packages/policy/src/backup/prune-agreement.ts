/** Each counting rule's number, with null for `all`. */
export type RetentionCounts = Record<string, number | null>;

const asNumber = (count: number | null | undefined) => (count === null ? Infinity : (count ?? 0));

/** The first rule by which `applied` would delete what `expected` keeps, or undefined if there is none. */
export function findStricterRule(applied: RetentionCounts, expected: RetentionCounts): string | undefined {
  // Under `keep: all` nothing leaves a destination, whatever the tiers say. Nor does it leave one that is not pruned.
  const canDelete = (rule: string) => {
    const keep = applied[rule.replace(/\w+$/, "keep")];
    return rule === "local" || (keep !== null && (keep !== undefined || !rule.includes(".")));
  };
  return Object.keys(expected).find((rule) => canDelete(rule) && asNumber(expected[rule]) > asNumber(applied[rule]));
}
