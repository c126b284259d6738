// Keeps Secrets' values out of what is shown.
import { groupKindOf, type KubeObject, mapAt } from "../encoding/object.ts";

/** Not base64, so that an API server refuses it if the output is applied. */
export const HIDDEN = "(hidden)";
/** kubectl, Rancher, kapp and OpenShift each keep a copy of the Secret in an annotation. */
const COPIES = /applied|original|token-secret\.value/;
const SHORTEST_TRACED = 4;

export const isSecret = (object: KubeObject) => groupKindOf(object) === "Secret";

/** Under any --etcd-prefix, as with OpenShift's /kubernetes.io/. */
export const isSecretKey = (key: string) => /^\/(registry|kubernetes\.io)\/secrets\//.test(key);

/** The fields of a Secret that hold its values: each map, with a name in it. */
function secretFields(secret: KubeObject): [path: string[], name: string][] {
  const [data, stringData] = [mapAt(secret, "data") ?? {}, mapAt(secret, "stringData") ?? {}];
  const values = Object.values({ ...stringData, ...data })
    .filter((value) => typeof value === "string")
    .flatMap((value) => [value, Buffer.from(value, "base64").toString().trim()])
    .filter(({ length }) => length >= SHORTEST_TRACED);
  const copies = Object.entries(secret.metadata.annotations ?? {}).filter(
    ([name, text]) =>
      COPIES.test(name) || /"(data|stringData)"\s*:/.test(text) || values.some((value) => text.includes(value)),
  );
  return [
    ...Object.keys(data).map((name): [string[], string] => [["data"], name]),
    ...Object.keys(stringData).map((name): [string[], string] => [["stringData"], name]),
    ...copies.map(([name]): [string[], string] => [["metadata", "annotations"], name]),
  ];
}

/** Changes the objects, which are versions of one. Where a value differs between two, the placeholders differ too. */
export function hideSecrets(before: KubeObject | undefined, after?: KubeObject) {
  const versions = [before, after].filter((each) => each !== undefined);
  const fields = new Map(
    versions
      .filter(isSecret)
      .flatMap(secretFields)
      .map((field) => [field.join(), field]),
  );
  for (const [path, name] of fields.values()) {
    const maps = versions.map((each) => mapAt(each, ...path) ?? {}).filter((map) => Object.hasOwn(map, name));
    const differs = new Set(maps.map((map) => map[name])).size > 1;
    for (const [index, map] of maps.entries()) map[name] = differs ? `(hidden, ${index ? "after" : "before"})` : HIDDEN;
  }
}
