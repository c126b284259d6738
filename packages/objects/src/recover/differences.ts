// How an object in the cluster differs from the one in the backup. It names fields, never values.
import { isDeepStrictEqual } from "node:util";
import { isMap, type Json, type KubeObject, remove } from "../encoding/object.ts";
import { LAST_APPLIED } from "../look/diff.ts";
import { toManifestObject } from "./manifest.ts";

const MOST_FIELDS = 20;

function pathsThatDiffer(a: Json | undefined, b: Json | undefined, path: string): string[] {
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length)
    return a.flatMap((item, index) => pathsThatDiffer(item, b[index], `${path}[${index}]`));
  if (!isMap(a ?? {}) || !isMap(b ?? {})) return isDeepStrictEqual(a, b) ? [] : [path];
  const [left, right] = [a, b].map((each) => new Map(Object.entries(each ?? {})));
  const names = new Set([...(left?.keys() ?? []), ...(right?.keys() ?? [])]);
  return [...names].flatMap((name) =>
    pathsThatDiffer(left?.get(name), right?.get(name), path ? `${path}.${name}` : name),
  );
}

export function differences(manifest: KubeObject, live: KubeObject): string[] {
  const [wanted, found] = [manifest, live].map((each) => {
    const { object } = toManifestObject(each, false);
    remove(object, "apiVersion");
    remove(object.metadata, "finalizers");
    remove(object.metadata.labels, "kubernetes.io/metadata.name");
    remove(
      object.metadata.annotations,
      LAST_APPLIED,
      "deployment.kubernetes.io/revision",
      "deprecated.daemonset.template.generation",
    );
    return object;
  });
  return pathsThatDiffer(wanted, found, "").slice(0, MOST_FIELDS);
}
