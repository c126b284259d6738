export interface RecordFacts {
  name: string;
  /** When the record entered the inventory, on the bus's clock. */
  enteredAtMs: number;
}

export interface Listing {
  objects: { has(name: string): boolean };
  tombstones: { has(name: string): boolean };
  /** When the listing began, on the bus's clock. */
  startedAtMs: number;
}

export type Unlisted =
  | { kind: "keep"; name: string; reason: "WithinGrace" }
  | { kind: "lookUp"; name: string; reason: "NotListed" | "Tombstoned" };

/**
 * Decides what becomes of the records that a complete listing lacks. None is ever dropped here: a listing can lag
 * behind another node's upload, so only a direct lookup of the key may say that it is gone.
 */
export function planUnlisted(records: Iterable<RecordFacts>, listing: Listing, graceMs: number): Unlisted[] {
  const plan: Unlisted[] = [];
  for (const { name, enteredAtMs } of records) {
    if (listing.objects.has(name)) continue;
    if (listing.tombstones.has(name)) plan.push({ kind: "lookUp", name, reason: "Tombstoned" });
    else if (listing.startedAtMs - enteredAtMs < graceMs) plan.push({ kind: "keep", name, reason: "WithinGrace" });
    else plan.push({ kind: "lookUp", name, reason: "NotListed" });
  }
  return plan;
}

/** Only a definite "not found" drops a record. */
export function afterLookup(answer: "found" | "not-found" | "failed") {
  if (answer === "not-found") return { kind: "drop", reason: "NotFound" } as const;
  return { kind: "keep", reason: answer === "found" ? "FoundByLookup" : "LookupFailed" } as const;
}
