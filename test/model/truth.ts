// What is true, kept apart from the product: it reads no manifest, pin or proof, only the snapshots' own bytes.
import { clock } from "./clock.ts";

/** Every copy that exists now, by comparing each place's bytes with what etcd sent. */
export const copiesOn = (stage, snapshots) =>
  stage.all.flatMap((place) =>
    snapshots.flatMap((snapshot) => {
      const file = place.fileOf(snapshot.name);
      if (!file) return [];
      const { bytes, storedAtMs } = file;
      const [isWhole, isCut] = [bytes.equals(snapshot.bytes), bytes.length !== snapshot.bytes.length];
      return { place, snapshot, storedAtMs, isWhole, isCut };
    }),
  );

export const copyIn = (copies, place, snapshot) =>
  copies.find((copy) => copy.place === place && copy.snapshot === snapshot);

export const isUp = ({ store }) => !store?.isDown;

/** Damage that the product has had its chance to see. */
export const isKnownDamaged = ({ place, snapshot, isCut }) => isCut || snapshot.foundDamagedIn.has(place);

export const newSnapshot = (name, bytes, takenAtMs, { etcd: { lineage, revision }, skews }) => ({
  name,
  bytes,
  lineage,
  revision,
  takenAtMs,
  skewMs: skews.node,
  /** The places that must know of a pin that stands. Others may. */
  pinnedIn: new Set(),
  /** False when no place can hold a pin that stands. */
  mayBePinned: false,
  pinMayHaveLeftDisk: false,
  foundDamagedIn: new Set(),
  /** `copy` and uploads find damage too, but only in the copies that they happen to read. */
  mayBeFoundDamagedIn: new Set(),
  /** The places where a deletion was asked for. */
  unwantedIn: new Set(),
});

/** A pin that a command could read must reach the copies that it is to be passed to. */
function spreadPins({ seen, before }, receivers) {
  for (const { place, snapshot } of receivers)
    if (seen.includes(place) && seen.some((each) => snapshot.pinnedIn.has(each) && copyIn(before, each, snapshot)))
      snapshot.pinnedIn.add(place);
}

/** Brings the truth up to date with a step, by the documented rules. */
export function learn(event) {
  const { step, stage, snapshot, output, seen, before, after, snapshots } = event;
  for (const each of snapshots)
    for (const place of stage.all) {
      const copy = copyIn(after, place, each);
      if (copy) place.everHeld.add(each);
      else each.pinnedIn.delete(place);
      if (!copy || copy.isWhole)
        for (const found of [each.foundDamagedIn, each.mayBeFoundDamagedIn]) found.delete(place);
    }
  if (step.dryRun) return;
  if (step.do === "delete" || step.do === "prune")
    for (const place of event.reached) if (!seen.includes(place)) place.deletionCutOffAtMs = clock.trueMs;
  if (step.do === "copy" || step.do === "upload")
    for (const copy of after)
      if (!copy.isWhole && event.reached.includes(copy.place)) copy.snapshot.mayBeFoundDamagedIn.add(copy.place);
  const arrived = after.filter((copy) => !copyIn(before, copy.place, copy.snapshot));
  switch (step.do) {
    case "pin":
      snapshot.mayBePinned = true;
      for (const { outcome, destination } of output?.results ?? [])
        if (outcome === "pinned") snapshot.pinnedIn.add(stage.places[destination]);
      break;
    case "unpin": {
      // From another host, it cannot end a pin that has never left the node's disk.
      const isOutOfSight = step.host === "other" && !snapshot.pinMayHaveLeftDisk;
      if (!isOutOfSight) snapshot.pinnedIn.clear();
      const isDenied = output?.results.some(({ outcome }) => outcome === "failed");
      if (
        !isDenied &&
        stage.all.every((place) => seen.includes(place) || !place.everHeld.has(snapshot)) &&
        seen.length === 3
      )
        snapshot.mayBePinned = false;
      break;
    }
    case "delete":
      for (const place of stage.placesOf(step.host)) snapshot.unwantedIn.add(place);
      break;
    case "prune":
      spreadPins(event, after);
      break;
    case "copy":
      spreadPins(event, arrived);
      break;
    case "upload":
      for (const copy of after)
        if (copy.snapshot.pinnedIn.has(stage.disk) && seen.includes(copy.place)) copy.snapshot.pinnedIn.add(copy.place);
      break;
    case "verify":
      for (const copy of after)
        if (copy.snapshot === snapshot && !copy.isWhole && seen.includes(copy.place))
          snapshot.foundDamagedIn.add(copy.place);
      break;
  }
  if (event.isCommand && event.reached.some(({ store }) => store))
    for (const each of snapshots) each.pinMayHaveLeftDisk ||= each.mayBePinned;
}
