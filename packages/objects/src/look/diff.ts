// `diff`: what differs between two backups, one object at a time.
import type { Difference } from "@etcdward/contracts";
import { structuredPatch } from "diff";
import { type KeyParts, parseKey } from "../encoding/kinds.ts";
import { type KubeObject, mapAt, mapsAt, remove } from "../encoding/object.ts";
import { toManifest } from "../encoding/yaml.ts";
import { type Backup, nameOfKey, type State } from "./backup.ts";
import { type Looking, showValue } from "./get.ts";
import { hideSecrets } from "./secrets.ts";
import { isChurn } from "./selection.ts";

/** Finding the shortest diff takes the square of this. Past it, all lines are shown as replaced. */
const MAX_EDITS = 2000;
export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

type Pair<T> = [before: T, after: T];
type Shown = Pick<Difference, "diff" | "note">;

function unified([before = "", after = ""]: Pair<string | undefined>): string {
  const marked = (mark: string, text: string) =>
    (text ? text.replace(/\n?$/, "").split("\n") : []).map((line) => mark + line);
  const patch =
    before && after && structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITS });
  const lines = patch
    ? patch.hunks.flatMap((hunk) => [
        `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
        ...hunk.lines,
      ])
    : [...marked("-", before), ...marked("+", after)];
  return lines.map((line) => `${line}\n`).join("");
}

/** Takes out what the API server and controllers keep for themselves. */
function dropBookkeeping(object: KubeObject) {
  const { metadata } = object;
  remove(metadata, "resourceVersion", "managedFields", "generation", "uid", "creationTimestamp", "selfLink");
  remove(metadata.annotations, LAST_APPLIED);
  if (Object.keys(metadata.annotations ?? {}).length === 0) remove(metadata, "annotations");
  remove(mapAt(object, "status"), "observedGeneration");
  for (const condition of mapsAt(object, "status", "conditions"))
    remove(condition, "lastHeartbeatTime", "lastProbeTime", "lastUpdateTime", "observedGeneration");
}

/** Undefined if they are the same but for bookkeeping. */
function compareObjects(key: string, parts: KeyParts, states: Pair<State>, backup: Backup, looking: Looking) {
  const { selection, showSecrets, unread } = looking;
  const sides = states.map((state) => state.decode(key));
  const present = sides.filter((side) => side !== undefined);
  if (!present.some(({ object }) => selection.matchesLabels(object))) return undefined;
  const failed = present.find(({ failure }) => failure);
  const unknown = present.find(({ unknownFields }) => unknownFields?.length);
  if (failed ?? unknown) unread.note(backup.nameOf(key, parts), failed ?? (unknown as NonNullable<typeof unknown>));
  if (failed) return { diff: "", note: `not compared: it is ${failed.failure?.message}` };

  const [before, after] = sides.map((side) => side?.object);
  const isAnother = before && after && before.metadata.uid !== after.metadata.uid;
  for (const object of [before, after]) if (object) dropBookkeeping(object);
  if (!showSecrets) hideSecrets(before, after);
  const diff = unified([before && toManifest(before), after && toManifest(after)]);
  if (isAnother) return { diff, note: "it was deleted and created again" };
  return diff || unknown ? { diff, ...(unknown && { note: "it has fields that cannot be shown" }) } : undefined;
}

function compareValues(key: string, values: Pair<Buffer | undefined>, showSecrets: boolean): Shown {
  const shown = values.map((value) => value && showValue(key, value, showSecrets));
  if (shown.some((each) => each?.valueBase64 !== undefined))
    return { diff: "", note: `binary, ${values.flatMap((value) => value?.length ?? []).join(" and then ")} bytes` };
  return { diff: unified(shown.map((each) => each && `${each.value}\n`) as Pair<string | undefined>) };
}

/** In the order of their keys. Leases and Events are left out unless they are named, or `withChurn` is set. */
export async function diffBackups(
  backups: Pair<Backup>,
  looking: Looking,
  withChurn: boolean,
): Promise<Iterable<Difference>> {
  const { selection, showSecrets } = looking;
  const isNeeded = (parts: KeyParts) => selection.includesWithNamespace(parts, backups[0].kinds.of(parts.resource));
  const select = (backup: Backup) => backup.select(backup.last, selection, isNeeded);
  const states: Pair<State> = [await select(backups[0]), await select(backups[1])];
  // A CRD may be in only one of them.
  const [{ kinds }, backup] = backups;
  backup.kinds.learnFrom(kinds);
  selection.requireKnownKinds(backup.kinds);

  const isSelected = (parts: KeyParts) =>
    selection.includesWithNamespace(parts, backup.kinds.of(parts.resource)) &&
    (withChurn || !isChurn(parts.resource) || selection.namesKind(backup.kinds.of(parts.resource)));
  const keys = [...states[0].keys.keys(), ...states[1].keys.keys().filter((key) => !states[0].keys.has(key))].sort();
  return keys.values().flatMap((key): Difference[] => {
    const parts = selection.prefix === undefined ? parseKey(key) : undefined;
    if (parts && !isSelected(parts)) return [];
    const [before, after] = states.map((state) => {
      const stored = state.keys.get(key);
      return stored && state.peek(stored);
    });
    if (before && after?.equals(before)) return [];
    const shown = parts
      ? compareObjects(key, parts, states, backup, looking)
      : compareValues(key, [before, after], showSecrets);
    const change = before && after ? "modified" : after ? "added" : "deleted";
    return shown ? [{ ...(parts ? backup.nameOf(key, parts) : nameOfKey(key)), change, ...shown }] : [];
  });
}
