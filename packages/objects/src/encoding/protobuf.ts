// Turns a built-in kind's stored protobuf into the JSON that Go would write for it.
import protobuf from "protobufjs/minimal.js";
import table from "./kubernetes.json" with { type: "json" };
import { groupOf, isMap, type Json, type JsonMap, parseJson, toInteger } from "./object.ts";

const WIRE = { varint: 0, bytes: 2 };
/** The name of an embedded struct, whose fields go into its parent. */
const INLINE = ".";
const NOTHING = Buffer.alloc(0);

type Wire = bigint | Buffer;
type Message = Map<number, Wire[]>;

interface Field {
  number: number;
  name: string;
  type: string;
  omitsEmpty: boolean;
  omitsZero: boolean;
}

const TYPES: Record<string, string[] | undefined> = table.types;
const parsed = new Map<string, Field[]>();

function fieldsOf(type: string): Field[] {
  const parse = (line: string) => {
    const [number, name = "", of = "", ...options] = line.split(" ");
    const [omitsEmpty, omitsZero] = [options.includes("omitempty"), options.includes("omitzero")];
    return { number: Number(number), name, type: of, omitsEmpty, omitsZero };
  };
  if (!parsed.has(type)) parsed.set(type, TYPES[type]?.map(parse) ?? []);
  return parsed.get(type) ?? [];
}

/** The table's name for a kind's struct, if it has one. */
export function typeOf(apiVersion: string, kind: string): string | undefined {
  const group = groupOf(apiVersion);
  const folder = group === "internal.apiserver.k8s.io" ? "apiserverinternal" : group.split(".")[0] || "core";
  const type = `${folder}/${apiVersion.split("/").at(-1)}.${kind}`;
  return /^[a-z]*$|\.k8s\.io$/.test(group) && Object.hasOwn(TYPES, type) ? type : undefined;
}

/** Has the second type every field of the first, under the same JSON names? */
export function fitsInto(from: string, to: string): boolean {
  const bare = (type: string) => type.replace(/^[*[\]{}]+/, "");
  if (bare(from) === bare(to)) return true;
  const fits = ({ name, type }: Field) =>
    fieldsOf(bare(to)).some((other) => other.name === name && fitsInto(type, other.type));
  return bare(from) in TYPES && fieldsOf(bare(from)).every(fits);
}

function readVarint(reader: protobuf.Reader): bigint {
  const start = reader.pos;
  let value = 0n;
  for (let at = reader.skip().pos - 1; at >= start; at--) value = (value << 7n) | BigInt((reader.buf[at] ?? 0) & 0x7f);
  return BigInt.asIntN(64, value);
}

function split(bytes: Buffer): Message {
  const [message, reader] = [new Map() as Message, protobuf.Reader.create(bytes)];
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    const [number, wire] = [tag >>> 3, tag & 7];
    const values = message.get(number) ?? [];
    message.set(number, values);
    if (wire === WIRE.varint) values.push(readVarint(reader));
    else if (wire === WIRE.bytes) values.push(reader.bytes() as Buffer);
    else reader.skipType(wire);
  }
  return message;
}

function bytesOf(wire: Wire = NOTHING): Buffer {
  if (typeof wire === "bigint") throw new Error("a number stands where bytes belong");
  return wire;
}

function numberOf(wire: Wire = 0n): bigint {
  if (typeof wire !== "bigint") throw new Error("bytes stand where a number belongs");
  return wire;
}

const last = (message: Message, number: number) => message.get(number)?.at(-1);

function timeOf(message: Message, hasMicroseconds: boolean): Json {
  if (message.size === 0) return null;
  const seconds = new Date(1000 * Number(numberOf(last(message, 1)))).toISOString().slice(0, -5);
  const microseconds = String(numberOf(last(message, 2)) / 1000n).padStart(6, "0");
  return hasMicroseconds ? `${seconds}.${microseconds}Z` : `${seconds}Z`;
}

function embeddedJson(message: Message): Json {
  const text = bytesOf(last(message, 1)).toString();
  return text ? parseJson(text) : null;
}

const OWN_JSON: Record<string, ((message: Message) => Json) | undefined> = {
  Time: (message) => timeOf(message, false),
  MicroTime: (message) => timeOf(message, true),
  Quantity: (message) => bytesOf(last(message, 1)).toString() || "0",
  IntOrString: (message) =>
    numberOf(last(message, 1)) ? bytesOf(last(message, 3)).toString() : Number(numberOf(last(message, 2))),
  RawExtension: embeddedJson,
  FieldsV1: embeddedJson,
  // A list that is a map's value is wrapped in a message.
  "[]string": (message) => (message.get(1) ?? []).map((each) => bytesOf(each).toString()),
};

const isZero = (value: Json | undefined): boolean => (isMap(value) ? Object.values(value).every(isZero) : !value);

class Decoder {
  /** As paths, each ending in the field's number. */
  readonly unknownFields = new Set<string>();

  struct(type: string, bytes: Buffer, path: string): JsonMap {
    const [message, result] = [split(bytes), {} as JsonMap];
    for (const field of fieldsOf(type)) {
      const isInline = field.name === INLINE;
      const value = this.#field(field, message.get(field.number), isInline ? path : `${path}${field.name}.`);
      message.delete(field.number);
      if (isInline) Object.assign(result, value);
      else if (value !== undefined) result[field.name] = value;
    }
    for (const number of message.keys()) this.unknownFields.add(`${path}#${number}`);
    return result;
  }

  /** Undefined where Go leaves the field out. */
  #field({ type, omitsEmpty, omitsZero }: Field, values: Wire[] | undefined, path: string): Json | undefined {
    const [, wrapper, element = ""] = /^(\*|\[\]|\{\})?(.*)$/.exec(type) ?? [];
    if (!values && (wrapper || type === "bytes")) return omitsEmpty || omitsZero ? undefined : null;
    if (wrapper === "[]") return values?.map((each) => this.#value(element, each, path));
    if (wrapper === "{}") {
      const entries = values?.map((each) => split(bytesOf(each))) ?? [];
      return Object.fromEntries(
        entries.map((entry) => [bytesOf(last(entry, 1)).toString(), this.#value(element, last(entry, 2), path)]),
      );
    }
    const value = this.#value(element, values?.at(-1), path);
    const isScalar = /^(string|bytes|int|bool)$/.test(type);
    return !wrapper && (omitsZero || (omitsEmpty && isScalar)) && isZero(value) ? undefined : value;
  }

  #value(type: string, wire: Wire | undefined, path: string): Json {
    if (type === "int") return toInteger(numberOf(wire));
    if (type === "bool") return numberOf(wire) !== 0n;
    const bytes = bytesOf(wire);
    if (type === "string" || type === "bytes") return bytes.toString(type === "bytes" ? "base64" : "utf8");
    return OWN_JSON[type]?.(split(bytes)) ?? (type in OWN_JSON ? null : this.struct(type, bytes, path));
  }
}

/** What follows `k8s\0`. */
export function openEnvelope(bytes: Buffer) {
  const envelope = split(bytes);
  const names = split(bytesOf(last(envelope, 1)));
  const [apiVersion = "", kind = ""] = [1, 2].map((number) => bytesOf(last(names, number)).toString());
  return { apiVersion, kind, body: bytesOf(last(envelope, 2)) };
}

/** Throws if the bytes are malformed. */
export function decodeStruct(type: string, bytes: Buffer): { fields: JsonMap; unknownFields: string[] } {
  const decoder = new Decoder();
  return { fields: decoder.struct(type, bytes, ""), unknownFields: [...decoder.unknownFields] };
}
