// Reads Go's own description of the API's structs out of a kube-apiserver binary, for 64-bit Linux.
// Only the struct tags say whether a stored zero was chosen or merely left unset.
import { readFileSync } from "node:fs";

const KIND = { bool: 1, int32: 5, int64: 6, uint8: 8, map: 21, pointer: 22, slice: 23, string: 24, struct: 25 };
const SCALARS = { [KIND.bool]: "bool", [KIND.int32]: "int", [KIND.int64]: "int", [KIND.string]: "string" };
/** Byte offsets in Go's runtime types. */
const AT = { flags: 20, kind: 23, name: 40, element: 48, mapElement: 56, fields: 56, fieldCount: 64, package: 80 };
const FLAG = { namedType: 1, tagged: 2, embedded: 8 };
const [FIELD_BYTES, RELOCATION_BYTES, RELATIVE_RELOCATION] = [24, 24, 8];
/** These turn themselves into JSON, so the decoder knows each by name. */
const OWN_JSON = /^(meta\/v1\.(Time|MicroTime|FieldsV1)|.*\.(Quantity|IntOrString|RawExtension))$/;

function loadBinary(path) {
  const file = readFileSync(path);
  if (file.toString("latin1", 0, 6) !== "\x7fELF\x02\x01") throw new Error(`${path} is not a 64-bit Linux program`);
  const word = (at) => Number(file.readBigUInt64LE(at));
  const headers = Array.from({ length: file.readUInt16LE(60) }, (_, index) => word(40) + index * 64).map((at) => ({
    nameAt: file.readUInt32LE(at),
    address: word(at + 16),
    offset: word(at + 24),
    size: word(at + 32),
  }));
  const names = headers[file.readUInt16LE(62)].offset;
  const nameOf = ({ nameAt }) => file.toString("latin1", names + nameAt, file.indexOf(0, names + nameAt));
  const section = (...wanted) => {
    const found = wanted.map((name) => headers.find((each) => nameOf(each) === name)).find(Boolean);
    if (!found)
      throw new Error(`${path} has no section ${wanted[0]}: it was not built as a position-independent program`);
    return found;
  };
  const offsetOf = (address) => {
    const home = headers.find((each) => each.address && each.address <= address && address < each.address + each.size);
    return home.offset + address - home.address;
  };
  const { offset, size } = section(".rela", ".rela.dyn");
  for (let at = offset; at < offset + size; at += RELOCATION_BYTES)
    if (file.readUInt32LE(at + 8) === RELATIVE_RELOCATION) file.copy(file, offsetOf(word(at)), at + 16, at + 24);
  const [base, links] = [section(".data.rel.ro").offset, section(".data.rel.ro.typelink", ".typelink")];
  const linked = Array.from({ length: links.size / 4 }, (_, n) => base + file.readInt32LE(links.offset + 4 * n));
  return { file, word, base, linked, follow: (at) => offsetOf(word(at)) };
}

/** Each struct that a stored kind can hold, by a name such as apps/v1.Deployment, as lines of `NUMBER NAME TYPE OPTIONS`. */
export function readGoTypes(path) {
  const { file, word, base, linked, follow } = loadBinary(path);
  const kindOf = (type) => file[type + AT.kind] & 31;
  const readText = (at) => {
    const [length, start] = file[at] < 128 ? [file[at], at + 1] : [(file[at] & 127) + 128 * file[at + 1], at + 2];
    return { text: file.toString("utf8", start, start + length), end: start + length };
  };
  const textAt = (at) => readText(base + file.readInt32LE(at) + 1).text;
  const packageOf = (type) => (file[type + AT.flags] & FLAG.namedType ? textAt(type + AT.package) : "");
  const nameOf = (type) =>
    `${packageOf(type).split("/").slice(-2).join("/")}.${textAt(type + AT.name).replace(/^.*\./, "")}`;
  const fieldsOf = (type) =>
    Array.from({ length: word(type + AT.fieldCount) }, (_, index) => {
      const at = follow(type + AT.fields) + index * FIELD_BYTES;
      const [flags, { text, end }] = [file[follow(at)], readText(follow(at) + 1)];
      const tag = flags & FLAG.tagged ? readText(end).text : "";
      return { goName: text, tag, type: follow(at + 8), isEmbedded: Boolean(flags & FLAG.embedded) };
    });

  const types = {};
  const spell = (type) => {
    const kind = kindOf(type);
    if (kind === KIND.pointer) return `*${spell(follow(type + AT.element))}`;
    if (kind === KIND.map) return `{}${spell(follow(type + AT.mapElement))}`;
    if (kind === KIND.slice) {
      const element = follow(type + AT.element);
      return kindOf(element) === KIND.uint8 ? "bytes" : `[]${spell(element)}`;
    }
    if (kind === KIND.struct) return addStruct(type);
    if (!SCALARS[kind]) throw new Error(`the decoder knows no Go type of kind ${kind}`);
    return SCALARS[kind];
  };
  const addStruct = (type) => {
    const name = nameOf(type);
    if (OWN_JSON.test(name)) return name.split(".")[1];
    if (name in types) return name;
    types[name] = [];
    for (const { goName, tag, type: of, isEmbedded } of fieldsOf(type)) {
      const number = /protobuf:"\w+,(\d+)/.exec(tag)?.[1];
      const [json, ...options] = (/json:"([^"]*)"/.exec(tag)?.[1] ?? "").split(",");
      if (!number || goName === "TypeMeta") continue;
      const kept = options.filter((option) => option.startsWith("omit"));
      types[name].push([number, json || (isEmbedded ? "." : goName), spell(of), ...kept].join(" "));
    }
    return name;
  };

  const roots = linked
    .filter((type) => kindOf(type) === KIND.pointer)
    .map((type) => follow(type + AT.element))
    .filter((type) => kindOf(type) === KIND.struct && packageOf(type).startsWith("k8s.io/api/"))
    .filter((type) => ["TypeMeta", "ObjectMeta"].every((name) => fieldsOf(type).some(({ goName }) => goName === name)));
  roots.forEach(addStruct);
  return Object.fromEntries(Object.entries(types).sort(([a], [b]) => (a < b ? -1 : 1)));
}
