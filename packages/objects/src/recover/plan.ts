// Which objects to create, in which order and why. It reads no file and asks no cluster.
import type { Failure, ObjectName, RecoverResult } from "@etcdward/contracts";
import { type Decoded, unknownFieldsWarning } from "../encoding/decode.ts";
import { BUILT_IN, DEFINITIONS, type KeyParts, keyOf, parseKey } from "../encoding/kinds.ts";
import { type KubeObject, mapAt, mapsAt, textAt } from "../encoding/object.ts";
import { reasonToLeaveOut, type Why } from "./leaving-out.ts";
import { type Move, toManifestObject } from "./manifest.ts";

/** The backup at one revision. */
export interface Source {
  decode(key: string): Decoded | undefined;
  nameOf(key: string, parts: KeyParts): ObjectName;
}

export interface Creation {
  action: "create";
  name: ObjectName;
  resource: string;
  /** Why it is in the plan. */
  reason: "Selected" | "Needed";
  stored: KubeObject;
  manifest: KubeObject;
  warnings: Failure[];
  /** Without these it must not be created. */
  needs: Step[];
}

export type Step =
  | Creation
  | ({ action: "skip"; name: ObjectName } & Why)
  | ({ action: "fail"; name: ObjectName } & Failure);

export const resultOf = ({ action, name, ...why }: Exclude<Step, Creation>): RecoverResult => ({
  ...name,
  outcome: action === "skip" ? "skipped" : "failed",
  ...why,
});

/**
 * Claims come before anything that could make its own. Limits, quotas and admission rules come after what they could
 * refuse, though it was there before. Kinds that are not listed, custom ones among them, go at the star.
 */
const ORDER = [
  [DEFINITIONS, "namespaces", "priorityclasses", "storageclasses", "runtimeclasses", "serviceaccounts"],
  ["secrets", "configmaps", "clusterroles", "roles", "clusterrolebindings", "rolebindings"],
  ["persistentvolumes", "persistentvolumeclaims", "services/specs", "services/endpoints", "networkpolicies", "*"],
  ["pods", "limitranges", "controllers", "replicasets", "deployments", "statefulsets", "daemonsets", "jobs"],
  ["cronjobs", "horizontalpodautoscalers", "resourcequotas", "apiregistration.k8s.io/apiservices"],
  ["mutatingwebhookconfigurations", "validatingwebhookconfigurations", "validatingadmissionpolicybindings"],
].flat();
const rankOf = ({ resource }: Creation) => ORDER.indexOf(ORDER.includes(resource) ? resource : "*");

/** These never wait for their owners, and get them afterwards. */
export const isVolume = ({ resource }: Creation) => resource.startsWith("persistentvolume");

function reasonInContext(source: Source, parts: KeyParts, object: KubeObject, move: Move | undefined): Why | undefined {
  if (move && parts.resource === "secrets" && object["type"] === "helm.sh/release.v1")
    return { reason: "HelmRelease", message: `with it, Helm would go on to change ${move.from}` };
  const service =
    parts.resource === "services/endpoints" &&
    source.decode(keyOf("services/specs", `${parts.namespace}/${parts.name}`));
  return service && mapAt(service.object, "spec", "selector")
    ? { reason: "MadeByController", message: "Kubernetes makes it for its Service" }
    : undefined;
}

/** The keys of what must be there for an object to be created, or to find its data. */
function keysNeededBy({ resource, namespace }: KeyParts, manifest: KubeObject) {
  const [group, plural] = resource.split("/");
  const volume = resource === "persistentvolumeclaims" && textAt(manifest, "spec", "volumeName");
  return {
    required: [
      ...(BUILT_IN.has(resource) || !plural ? [] : [keyOf(DEFINITIONS, `${plural}.${group}`)]),
      ...(namespace === undefined ? [] : [keyOf("namespaces", namespace)]),
    ],
    wanted: volume ? [keyOf("persistentvolumes", volume)] : [],
  };
}

/** Were one of these missing, the StatefulSet would make a new, empty claim under its name. */
const claimsOf = ({ stored }: Creation, claims: readonly Step[]) =>
  mapsAt(stored, "spec", "volumeClaimTemplates").flatMap((template) => {
    const start = `${textAt(template, "metadata", "name")}-${stored.metadata.name}-`;
    return claims.filter(({ name: { name = "" } }) => name.startsWith(start) && /^\d+$/.test(name.slice(start.length)));
  });

/** By kind, and each object after its owners. Where owners form a ring, the first one met goes without. */
function inOrder(creations: readonly Creation[]): Creation[] {
  const byUid = new Map(creations.map((each) => [each.stored.metadata.uid, each]));
  const places = new Map<Creation, { rank: number; depth: number }>();
  const placeOf = (creation: Creation) => {
    const known = places.get(creation);
    if (known) return known;
    const place = { rank: rankOf(creation), depth: 0 };
    places.set(creation, place);
    const isEarly = isVolume(creation) || place.rank <= ORDER.indexOf("namespaces");
    const owners = isEarly
      ? []
      : (creation.stored.metadata.ownerReferences ?? []).flatMap(({ uid }) => byUid.get(uid) ?? []);
    for (const { rank, depth } of owners.map(placeOf))
      Object.assign(place, { rank: Math.max(place.rank, rank), depth: Math.max(place.depth, depth + 1) });
    return place;
  };
  return creations.toSorted((a, b) => placeOf(a).rank - placeOf(b).rank || placeOf(a).depth - placeOf(b).depth);
}

/** What to create comes first, in order. The namespaces, CRDs and volumes that the keys need are added. */
export function planRecovery(source: Source, keys: readonly string[], move?: Move): Step[] {
  const [selected, steps] = [new Set(keys), new Map<string, Step>()];
  const add = (key: string): Step[] => {
    const [parts, known] = [parseKey(key), steps.get(key)];
    const decoded = known ? undefined : source.decode(key);
    if (!parts || !decoded) return known ? [known] : [];
    const name = source.nameOf(key, parts);
    if (move && name.namespace === move.from) name.namespace = move.into;
    if (move && parts.resource === "namespaces" && name.name === move.from) name.name = move.into;
    const step = decoded.object
      ? stepFor(key, parts, name, decoded)
      : { action: "fail" as const, name, ...decoded.failure };
    steps.set(key, step);
    return [step];
  };
  const stepFor = (key: string, parts: KeyParts, name: ObjectName, decoded: Decoded & { object: KubeObject }): Step => {
    const { object: stored, unknownFields } = decoded;
    const why = reasonToLeaveOut(stored) ?? reasonInContext(source, parts, stored, move);
    if (why) return { action: "skip", name, ...why };
    const { object: manifest, warnings } = toManifestObject(stored, !BUILT_IN.has(parts.resource), move);
    const lost = unknownFields.filter((path) => !path.startsWith("status."));
    if (lost.length > 0) warnings.push(unknownFieldsWarning(lost));
    const { required, wanted } = keysNeededBy(parts, manifest);
    wanted.forEach(add);
    const reason = selected.has(key) ? "Selected" : "Needed";
    return {
      action: "create",
      name,
      resource: parts.resource,
      reason,
      stored,
      manifest,
      warnings,
      needs: required.flatMap(add),
    };
  };
  keys.forEach(add);

  const all = [...steps.values()];
  const creations = all.filter((step) => step.action === "create");
  const claims = Map.groupBy(
    all.filter(({ name, action }) => name.kind === "PersistentVolumeClaim" && action !== "skip"),
    ({ name }) => name.namespace,
  );
  for (const each of creations)
    if (each.resource === "statefulsets") each.needs.push(...claimsOf(each, claims.get(each.name.namespace) ?? []));
  return [...inOrder(creations), ...all.filter((step) => step.action !== "create")];
}
