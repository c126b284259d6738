import { type Badge, type Copy, type CopyView, type ListedSnapshot, placeOf } from "@etcdward/contracts";
import { type Flaw, flawOf } from "@etcdward/policy";

export const COPY_STATES = {
  available: { tone: "good", label: "Available" },
  unchecked: { tone: "unknown", label: "Available" },
  archived: { tone: "warning", label: "Archived" },
  unreachable: { tone: "unknown", label: "Unreachable" },
  unsound: { tone: "bad", label: "Unsound" },
} as const satisfies Record<string, Badge>;

export const FLAWED: Record<Flaw, Badge> = {
  Damaged: { tone: "bad", label: "Damaged" },
  NoQuorum: { tone: "bad", label: "Taken without quorum" },
  Corrupt: { tone: "bad", label: "Taken under CORRUPT" },
  FutureDated: { tone: "bad", label: "Dated in the future" },
};

/** It could be restored now. */
export const isUsable = ({ state }: CopyView) => state === COPY_STATES.available;
export const isFlawed = ({ state }: CopyView) => state.tone === "bad";
export const isInDestination = ({ destination }: CopyView) => destination !== "local";

/** `records` are by snapshot name. A snapshot is sound if any copy is, so each copy is judged by itself. */
export function describeCopies(
  { name, copies, sound }: ListedSnapshot,
  records: ReadonlyMap<string, readonly Copy[]>,
  nowMs: number,
): CopyView[] {
  // A location alone names no copy: two stores can have the same bucket, and two nodes the same path.
  const unmatched = new Set(records.get(name));
  return copies.map(({ location, destination, state, damaged, archived }) => {
    const record = unmatched
      .values()
      .find((each) => each.location === location && (destination ?? placeOf(each)) === placeOf(each));
    if (record) unmatched.delete(record);
    const place = destination ?? (record ? placeOf(record) : "local");
    const flaw = damaged ? "Damaged" : record && flawOf(record, nowMs);
    const stateOf = (): Badge => {
      if (flaw) return FLAWED[flaw];
      if (sound === false) return COPY_STATES.unsound;
      if (state === "unreachable") return COPY_STATES.unreachable;
      if (archived ?? record?.archived) return COPY_STATES.archived;
      return sound ? COPY_STATES.available : COPY_STATES.unchecked;
    };
    return {
      location,
      destination: place,
      place: place === "local" ? `on the disk of ${record?.holder ?? "a node"}` : `in ${place}`,
      state: stateOf(),
      provenAt: record?.proof?.result === "passed" ? record.proof.at : null,
    };
  });
}
