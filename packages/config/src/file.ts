import { configError } from "@etcdward/contracts";
import { isAlias, isMap, isScalar, isSeq, LineCounter, type ParsedNode, parseAllDocuments, type YAMLMap } from "yaml";
import { KEYS, SETTINGS } from "./settings.ts";
import { type Layer, nearest, readSmallFile } from "./sources.ts";

const SECTIONS = Object.keys(SETTINGS).filter((name) => !KEYS.has(name));
const MAX_BRACKETS = 200;
const MAX_MAPS = 200;
const QUOTE_IT =
  'Correct the YAML. Indent with spaces, and quote a value that starts with * or @, as in "*/5 * * * *".';

/** Reads a YAML or JSON file. Scalars are kept as written, so `0123` stays `0123` and `"5"` equals `5`. */
export function readConfigFile(path: string): Layer {
  const text = readSmallFile(path, "the configuration file");
  if ((text.match(/[[{]/g)?.length ?? 0) > MAX_BRACKETS) {
    throw configError(
      `${path} has more than ${MAX_BRACKETS} brackets`,
      "Check that it is the right file: settings nest two deep.",
    );
  }
  const lineCounter = new LineCounter();
  const at = (offset: number) => `${path}:${lineCounter.linePos(offset).line}`;
  // Without prettyErrors, a message never quotes the line, which may hold a secret.
  const documents = [...parseAllDocuments(text, { lineCounter, prettyErrors: false })];
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) throw configError(`${at(error.pos[0])}: ${error.message.replace(/: .*/s, "")}`, QUOTE_IT);

  const isEmpty = (node: ParsedNode | null) => node === null || (isScalar(node) && node.value === null);
  const [document, second] = documents.filter(({ contents }) => !isEmpty(contents));
  if (second)
    throw configError(
      `${at(second.range[0])}: a second YAML document starts here`,
      "Keep all settings in one document.",
    );
  const layer: Layer = new Map();
  if (!document?.contents) return layer;
  if (!isMap(document.contents)) {
    throw configError(
      `${at(document.contents.range[0])}: expected settings as "key: value" lines`,
      "Put a space after each colon.",
    );
  }

  const follow = (node: ParsedNode | null): ParsedNode | null => {
    if (!isAlias(node)) return node;
    const target = node.resolve(document) as ParsedNode | undefined;
    if (!target)
      throw configError(
        `${at(node.range[0])}: a value that starts with * is a YAML alias, and this one has no anchor`,
        QUOTE_IT,
      );
    return target;
  };

  const readValue = (key: string, node: ParsedNode | null, source: string) => {
    const items =
      isSeq(node) && KEYS.get(key)?.kind.parseItems ? node.items.map((item) => follow(item as ParsedNode)) : [node];
    const texts = items.map((item) => {
      if (isScalar(item)) return item.value === null ? "" : item.source;
      throw configError(
        `${source}: ${key} takes a plain value, not a ${isSeq(item) ? "list" : "section"}`,
        "Write the value after the colon.",
      );
    });
    if (layer.has(key))
      throw configError(`${source}: ${key} is already set at ${layer.get(key)?.source}`, "Remove one of the two.");
    if (isSeq(node)) layer.set(key, { value: texts, source });
    else if (texts[0]?.trim()) layer.set(key, { value: texts[0], source });
  };

  let maps = 0;
  const readMap = (map: YAMLMap.Parsed, prefix: string) => {
    if (++maps > MAX_MAPS) throw configError(`${at(map.range[0])}: merges nest too deeply`, "Write the settings out.");
    for (const pair of map.items) {
      const source = at((pair.key ?? map).range[0]);
      const name = isScalar(pair.key) ? pair.key.source : "?";
      const key = prefix + name;
      const node = follow(pair.value);
      if (name === "<<" && isMap(node)) readMap(node as YAMLMap.Parsed, prefix);
      else if (KEYS.has(key)) readValue(key, node, source);
      else if (!SECTIONS.includes(key)) throw unknownKey(key, source);
      else if (isMap(node)) readMap(node as YAMLMap.Parsed, `${key}.`);
      else if (!isEmpty(node) && !(isSeq(node) && node.items.length === 0) && !(isScalar(node) && node.value === "")) {
        const example = [...KEYS.keys()].find((known) => known.startsWith(`${key}.`));
        throw configError(
          `${source}: ${key} is a section, not a value`,
          `Indent its settings, such as ${example}, below it, with a space after each colon.`,
        );
      }
    }
  };
  readMap(document.contents, "");
  return layer;
}

function unknownKey(key: string, source: string) {
  // `secretKey:value` without a space is one YAML key, and its end is a secret.
  const shown = key.replace(/[:=].*/s, "").slice(0, 100);
  const near = nearest(shown, [...KEYS.keys(), ...SECTIONS]);
  if (near === shown)
    return configError(`${source}: ${shown} lacks a colon and a space before its value`, `Write it as "key: value".`);
  return configError(
    `${source}: unknown setting "${shown}"${near ? `; did you mean "${near}"?` : ""}`,
    "Correct or remove it. `etcdward config` lists every setting.",
  );
}
