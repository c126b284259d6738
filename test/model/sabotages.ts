// Faults to plant in the product as it is loaded, to show that the random sequences find them. No file is changed.
import { registerHooks } from "node:module";

const plant = (promise, ...edits) => ({ promise, edits });
const [RETENTION, REMOVAL] = ["policy/src/backup/retention.ts", "store/src/removal.ts"];

/** By name: the promise that is the first to break, and each file below packages/ with the text to replace in it. */
export const SABOTAGES = {
  "pins-not-shared": plant(
    "Kept",
    ["backups/src/prune.ts", "withSharedFacts(view.copies)", "view.copies"],
    ["backups/src/notes.ts", /planNotes\(copies/g, "planNotes([]"],
  ),
  "delete-ignores-outage": plant("Kept", ["backups/src/change.ts", "pinsUnknown(failures)", "undefined"]),
  "damage-displaces": plant("Kept", [
    "policy/src/backup/lineage.ts",
    "flawOf(copy, nowMs) ? []",
    'flawOf(copy, nowMs) === "FutureDated" ? []',
  ]),
  "clock-orders": plant(
    "Kept",
    [RETENTION, /(?<=const highestFirst = ).*;/, "points;"],
    [RETENTION, "[dated.copy, dated]", "[dated.copy, undefined]"],
  ),
  "one-lineage": plant("Kept", ["policy/src/backup/lineage.ts", "!canFollow(earlier, later)", "false"]),
  "no-grace": plant("Kept", ["config/src/rules.ts", "graceMs: reconcile.grace", "graceMs: 0"]),
  "no-tombstone": plant("Kept", ["node/src/copies/removal.ts", /await disk\.addTombstone\(tombstone\);/, ""]),
  "damage-not-noted": plant("Listed", ["backups/src/source.ts", /await noteDamage\(.*;/, ""]),
  "address-ignored": plant("Listed", ["node/src/copies/upload-state.ts", "=== destination.address", ""]),
  "one-destination-listed": plant("Listed", [
    "backups/src/places.ts",
    "...whole.flatMap",
    "...whole.slice(0, 1).flatMap",
  ]),
  "latest-by-clock": plant("Listed", ["policy/src/backup/catalog.ts", /placed\.get\(group\)\?\.atMs \?\? /, ""]),
  "partly-is-stored": plant("Honest", ["node/src/save/save.ts", '"partly-stored"', '"stored"']),
  "refusal-is-deletion": plant("Honest", [REMOVAL, /if \(isAlone && isRefusal\(error\)\).*;/, "return gone;"]),
  "tombstone-stays": plant("Honest", [REMOVAL, "isAlone && isRefusal(error)", "false"]),
  "copy-does-not-mend": plant("Honest", ["backups/src/copy.ts", "there && !isDamaged(there) &&", "there &&"]),
};

export const urlOf = (file) => new URL(`../../packages/${file}`, import.meta.url);

export function edited(source, [file, right, wrong]) {
  const changed = source.replace(right, wrong);
  if (changed === source)
    throw new Error(`packages/${file} no longer has ${right}: bring test/model/sabotages.ts up to date`);
  return changed;
}

export function sabotage(name) {
  registerHooks({
    load(url, context, next) {
      const loaded = next(url, context);
      const edits = SABOTAGES[name].edits.filter(([file]) => urlOf(file).href === url);
      return edits.length > 0
        ? { ...loaded, source: edits.reduce(edited, Buffer.from(loaded.source).toString()) }
        : loaded;
    },
  });
}
