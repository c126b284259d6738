// From a stored value to the object that the API server would return for it.
import { type Failure, OperatorError, toFailure } from "@etcdward/contracts";
import { decrypt, isEncrypted, type KeyRing } from "./at-rest.ts";
import { isCbor, parseCbor } from "./cbor.ts";
import { BUILT_IN, TABLE_VERSION } from "./kinds.ts";
import {
  groupKindOf,
  groupOf,
  isMap,
  type JsonMap,
  type KubeObject,
  mapAt,
  mapsAt,
  parseJson,
  remove,
  textAt,
} from "./object.ts";
import { decodeStruct, fitsInto, openEnvelope, typeOf } from "./protobuf.ts";

const PROTOBUF_MAGIC = "k8s\0";
const PREFERRED = new Map(
  [...BUILT_IN.values()].map(({ group, kind, apiVersion }) => [`${group} ${kind}`, apiVersion]),
);

const FIRST_PHASES = new Map([
  ["PersistentVolumeClaim", "Pending"],
  ["PersistentVolume", "Pending"],
  ["Namespace", "Active"],
]);

export type Decoded =
  | { object: KubeObject; unknownFields: string[]; failure?: undefined }
  | { object?: undefined; unknownFields?: undefined; failure: Failure };

const unreadable = (reason: string, message: string, remedy: string) => ({ failure: { reason, message, remedy } });

/** Throws if it is no object at all. */
function decodePlain(value: Buffer): Decoded {
  if (value.toString("latin1", 0, PROTOBUF_MAGIC.length) !== PROTOBUF_MAGIC) {
    const object = isCbor(value) ? parseCbor(value) : parseJson(value.toString());
    const names = [textAt(object, "apiVersion"), textAt(object, "kind"), textAt(object, "metadata", "name")];
    if (names.includes(undefined)) throw new Error("it lacks an apiVersion, a kind or a name");
    return { object: object as KubeObject, unknownFields: [] };
  }
  const { apiVersion, kind, body } = openEnvelope(value.subarray(PROTOBUF_MAGIC.length));
  const type = typeOf(apiVersion, kind);
  if (!type)
    return unreadable(
      "UnknownKind",
      `stored as ${kind.slice(0, 100)} ${apiVersion.slice(0, 100)}, which Kubernetes ${TABLE_VERSION} does not have`,
      "Use a newer etcdward, or restore the backup into a scratch etcd and read it through its own release's API server.",
    );
  const { fields, unknownFields } = decodeStruct(type, body);
  return { object: { kind, apiVersion, ...fields } as KubeObject, unknownFields };
}

function rename(map: JsonMap | undefined, from: string, to: string) {
  if (map?.[from] !== undefined) map[to] = map[from];
  remove(map, from);
}

/** A CRD is stored in a version that is no longer served, in which all of its versions could share one schema. */
function convertDefinition(definition: KubeObject) {
  const spec = mapAt(definition, "spec") ?? {};
  rename(spec, "validation", "schema");
  const shared = ["schema", "subresources", "additionalPrinterColumns", "selectableFields"];
  for (const version of mapsAt(spec, "versions")) {
    for (const name of shared) if (spec[name] !== undefined) version[name] ??= structuredClone(spec[name]);
    for (const column of mapsAt(version, "additionalPrinterColumns")) rename(column, "JSONPath", "jsonPath");
  }
  remove(spec, "version", ...shared, ...(spec["preserveUnknownFields"] ? [] : ["preserveUnknownFields"]));
  const conversion = mapAt(spec, "conversion");
  if (!conversion?.["webhookClientConfig"]) return;
  const { webhookClientConfig: clientConfig, conversionReviewVersions, ...rest } = conversion;
  spec["conversion"] = { ...rest, webhook: { clientConfig, conversionReviewVersions } };
}

/** What the API server does between reading an object and returning it. */
function serve(object: KubeObject) {
  const { apiVersion, kind } = object;
  if (groupKindOf(object) === "StatefulSet.apps")
    for (const claim of mapsAt(object, "spec", "volumeClaimTemplates"))
      Object.assign(claim, { apiVersion: "v1", kind: "PersistentVolumeClaim" });
  const phase = FIRST_PHASES.get(groupKindOf(object));
  if (phase) object["status"] = { phase, ...mapAt(object, "status") };
  const preferred = PREFERRED.get(`${groupOf(apiVersion)} ${kind}`);
  if (!preferred || preferred === apiVersion) return;
  if (kind === "CustomResourceDefinition") convertDefinition(object);
  // A version of another shape stays as it is, under its own name.
  const [from, to] = [typeOf(apiVersion, kind), typeOf(preferred, kind)];
  if (!from || (to && fitsInto(from, to))) object.apiVersion = preferred;
}

/** `key` has a character for each byte. A failure's message holds nothing of the value. */
export function decodeObject(key: string, value: Buffer, revision: number, ring: KeyRing): Decoded {
  try {
    const decoded = isEncrypted(value)
      ? decrypt(ring, Buffer.from(key, "latin1"), value, decodePlain)
      : decodePlain(value);
    if (!decoded.object) return decoded;
    if (!isMap(decoded.object.metadata)) throw new Error("it has no metadata");
    decoded.object.metadata.resourceVersion = String(revision);
    serve(decoded.object);
    return decoded;
  } catch (error) {
    if (error instanceof OperatorError) return { failure: toFailure(error) };
    return unreadable(
      "UnknownEncoding",
      "not stored as the protobuf, JSON or CBOR of a Kubernetes object",
      "See its bytes with `etcdward get REF --prefix KEY`.",
    );
  }
}

export const unknownFieldsWarning = (fields: readonly string[]): Failure => ({
  reason: "UnknownFields",
  message: `fields that Kubernetes ${TABLE_VERSION} does not have are left out: ${fields.join(", ")}`,
  remedy: "The numbers are those in that release's generated.proto. Set the fields by hand, or use a newer etcdward.",
});
