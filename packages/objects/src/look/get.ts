// `get`: the selected objects, or keys, one at a time.
import { isUtf8 } from "node:buffer";
import { type Failure, type ObjectName, OperatorError, shellWord } from "@etcdward/contracts";
import { type KeyParts, parseKey } from "../encoding/kinds.ts";
import type { KubeObject } from "../encoding/object.ts";
import { type Backup, nameOfKey, type State } from "./backup.ts";
import { HIDDEN, hideSecrets, isSecretKey } from "./secrets.ts";
import type { Selection } from "./selection.ts";
import type { Unread } from "./unread.ts";

export interface Looking {
  selection: Selection;
  showSecrets: boolean;
  /** Gets the objects that could not be read whole. */
  unread: Unread;
}

export type Found = ObjectName & { revision: number; size: number } & (
    | { object: KubeObject; failure?: undefined }
    | { object?: undefined; failure: Failure }
  );

/** A value that is not UTF-8 has `valueBase64` instead. */
export type FoundKey = ObjectName & { revision: number; size: number; value?: string; valueBase64?: string };

/** The keys of a state that a test takes, in order. */
export function keysOf(state: State, isSelected: (parts: KeyParts) => boolean): string[] {
  const selected = state.keys.keys().filter((key) => {
    const parts = parseKey(key);
    return parts !== undefined && isSelected(parts);
  });
  return [...selected].sort();
}

/** Refuses a KIND/NAME that the state lacks. */
export function requireNamed(backup: Backup, selection: Selection, state: State, keys: readonly string[]) {
  const all = keys.flatMap((key) => parseKey(key) ?? []);
  const missing = selection.targets.find(
    (target) =>
      target.name !== undefined &&
      !all.some(({ resource, name }) => name === target.name && selection.means(target, backup.kinds.of(resource))),
  );
  if (!missing) return;
  const [{ ref }, { word, name }] = [backup.refAt(state.revision), missing];
  const isNamespaced = backup.kinds.all().some((kind) => kind.namespaced && selection.means(missing, kind));
  const where = isNamespaced && selection.namespace ? ` in namespace ${selection.namespace}` : "";
  throw new OperatorError(`${ref} has no ${word}/${name}${where}`, {
    reason: "NotFound",
    remedy: `\`etcdward get REF ${shellWord(word)} -A\` lists those that it has, and \`etcdward changes REF --deleted\` what was deleted before it.`,
  });
}

export async function getObjects(
  backup: Backup,
  { selection, showSecrets, unread }: Looking,
): Promise<Iterable<Found>> {
  const state = await backup.select(backup.last, selection);
  selection.requireKnownKinds(backup.kinds);
  const keys = keysOf(state, (parts) => selection.includes(parts, backup.kinds.of(parts.resource)));
  requireNamed(backup, selection, state, keys);
  return keys.values().flatMap((key): Found[] => {
    const [decoded, stored, parts] = [state.decode(key), state.keys.get(key), parseKey(key)];
    if (!decoded || !stored || !parts || !selection.matchesLabels(decoded.object)) return [];
    const name = backup.nameOf(key, parts);
    unread.note(name, decoded);
    if (!showSecrets) hideSecrets(decoded.object);
    return [{ ...name, revision: stored.revision, size: stored.size, ...decoded }];
  });
}

export function showValue(key: string, value: Buffer, showSecrets: boolean): Pick<FoundKey, "value" | "valueBase64"> {
  if (!showSecrets && isSecretKey(key)) return { value: HIDDEN };
  return isUtf8(value) ? { value: value.toString() } : { valueBase64: value.toString("base64") };
}

export async function getKeys(backup: Backup, { selection, showSecrets }: Looking): Promise<Iterable<FoundKey>> {
  const state = await backup.select(backup.last, selection);
  return [...state.keys]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .values()
    .map(([key, stored]) => ({
      ...nameOfKey(key),
      revision: stored.revision,
      size: stored.size,
      ...showValue(key, state.read(stored), showSecrets),
    }));
}
