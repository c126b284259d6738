// With the feature gate CBORServingAndStorage, custom resources are stored as CBOR.
import { decode } from "cborg";
import type { Json } from "./object.ts";

/** The tag by which CBOR describes itself. */
const MAGIC = Buffer.from("d9d9f7", "hex");

export const isCbor = (value: Buffer) => value.subarray(0, MAGIC.length).equals(MAGIC);

/** Kubernetes writes all text, names included, as byte strings. */
function toJson(value: unknown): Json {
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  if (Array.isArray(value)) return value.map(toJson);
  if (!(value instanceof Map)) return value as Json;
  return Object.fromEntries([...value].map(([name, each]) => [toJson(name), toJson(each)])) as Json;
}

export const parseCbor = (value: Buffer) => toJson(decode(value.subarray(MAGIC.length), { useMaps: true }));
