export { type KubeObject, toJson } from "./encoding/object.ts";
export { toManifest } from "./encoding/yaml.ts";
export { Backup } from "./look/backup.ts";
export { listChanges } from "./look/changes.ts";
export { diffBackups } from "./look/diff.ts";
export { type Found, type FoundKey, getKeys, getObjects } from "./look/get.ts";
export { type Asked, isBuiltInKind, Selection } from "./look/selection.ts";
export { inWords, Unread } from "./look/unread.ts";
export { recover } from "./recover/recover.ts";
