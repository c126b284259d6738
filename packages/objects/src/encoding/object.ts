// A Kubernetes object as JSON, with integers above 2^53 kept as bigints.
export type Json = null | boolean | number | bigint | string | Json[] | JsonMap;
export type JsonMap = { [name: string]: Json | undefined };

export type OwnerReference = { apiVersion: string; kind: string; name: string; uid: string; controller?: boolean };

export type Metadata = {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: JsonMap[];
};

export type KubeObject = JsonMap & { apiVersion: string; kind: string; metadata: Metadata };

export const isMap = (value: unknown): value is JsonMap =>
  typeof value === "object" && value !== null && !Array.isArray(value);

type Path = readonly string[];

/** Undefined where the path does not lead through maps. */
export const valueAt = (root: Json | undefined, ...path: Path) =>
  path.reduce((value, name) => (isMap(value) && Object.hasOwn(value, name) ? value[name] : undefined), root);

export function textAt(root: Json | undefined, ...path: Path): string | undefined {
  const value = valueAt(root, ...path);
  return typeof value === "string" ? value : undefined;
}

export function mapAt(root: Json | undefined, ...path: Path): JsonMap | undefined {
  const value = valueAt(root, ...path);
  return isMap(value) ? value : undefined;
}

export function mapsAt(root: Json | undefined, ...path: Path): JsonMap[] {
  const value = valueAt(root, ...path);
  return Array.isArray(value) ? value.filter(isMap) : [];
}

export function remove(map: JsonMap | undefined, ...names: Path) {
  for (const name of names) delete map?.[name];
}

export const groupOf = (apiVersion: string) => apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));

/** `Secret` or `Deployment.apps`, so that a custom kind is never taken for the built-in one of its name. */
export const groupKindOf = ({ apiVersion, kind }: Pick<KubeObject, "apiVersion" | "kind">) =>
  apiVersion.includes("/") ? `${kind}.${groupOf(apiVersion)}` : kind;

export const toInteger = (value: bigint) => (Number.isSafeInteger(Number(value)) ? Number(value) : value);

const keepDigits = (_: string, value: unknown, { source = "" } = {}) =>
  typeof value === "number" && /^-?\d{16,}$/.test(source) ? toInteger(BigInt(source)) : value;

export const parseJson = (text: string) => JSON.parse(text, /\d{16}/.test(text) ? keepDigits : undefined) as Json;

/** Node has it, and its type definitions do not yet. */
const { rawJSON } = JSON as unknown as { rawJSON(this: void, text: string): object };

export const toJson = (value: unknown, indent?: number) =>
  JSON.stringify(value, (_, each: unknown) => (typeof each === "bigint" ? rawJSON(String(each)) : each), indent);
