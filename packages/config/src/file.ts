import { configError } from "@etcdward/contracts";
import { isAlias, isMap, isScalar, isSeq, LineCounter, type ParsedNode, parseAllDocuments, type YAMLMap } from "yaml";
import { NOUNS } from "./named-sections.ts";
import { KEYS, NAMED_SECTIONS, type NamedSection, SETTINGS, settingOf, splitNamedKey } from "./settings.ts";
import { type Layer, nearest, readSmallFile } from "./sources.ts";

const NAMED = Object.keys(NAMED_SECTIONS) as NamedSection[];
const EXAMPLE_NAMES = { destinations: "offsite", notifications: "ops" };
const SECTIONS = [...Object.keys(SETTINGS).filter((name) => !KEYS.has(name)), ...NAMED];
const isSection = (key: string) =>
  SECTIONS.includes(key) || /^(destinations\.[^.]+(\.retention)?|notifications\.[^.]+)$/.test(key);

/** The keys that could be meant at or near this one. */
function keysAround(key: string): string[] {
  const section = NAMED.find((each) => key.startsWith(each));
  const entry = `${section}.${splitNamedKey(key)?.name ?? "NAME"}`;
  return section ? [...NAMED_SECTIONS[section].keys()].map((rest) => `${entry}.${rest}`) : [...KEYS.keys()];
}

const MAX_BRACKETS = 200;
const MAX_MAPS = 200;
/** The parser compares each key with all before it. Every setting of 32 destinations makes under half of this. */
const MAX_ENTRIES = 5000;
const QUOTE_IT =
  'Correct the YAML. Indent with spaces, and quote a value that starts with * or @, as in "*/5 * * * *".';

/** Reads a YAML or JSON file. Scalars are kept as written, so `0123` stays `0123` and `"5"` equals `5`. */
export function readConfigFile(path: string): Layer {
  const text = readSmallFile(path, "the configuration file");
  if ((text.match(/[[{]/g)?.length ?? 0) > MAX_BRACKETS) {
    throw configError(
      `${path} has more than ${MAX_BRACKETS} brackets`,
      "Check that it is the right file: settings nest at most four deep.",
    );
  }
  if ((text.replace(/^[ \t]*#.*$/gm, "").match(/[:,]|^[ \t]*[-?](?:[ \t]+[-?])*\s/gm)?.length ?? 0) > MAX_ENTRIES)
    throw configError(
      `${path} has more than the limit of ${MAX_ENTRIES} keys and list items`,
      "Check that it is the right file.",
    );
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
      isSeq(node) && settingOf(key)?.kind.parseItems ? node.items.map((item) => follow(item as ParsedNode)) : [node];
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
    const named = NAMED.find((each) => prefix === `${each}.`);
    for (const pair of map.items) {
      const source = at((pair.key ?? map).range[0]);
      const name = isScalar(pair.key) ? pair.key.source : "?";
      const key = prefix + name;
      const node = follow(pair.value);
      if (name === "<<" && isMap(node)) readMap(node as YAMLMap.Parsed, prefix);
      else if (settingOf(key)) readValue(key, node, source);
      else if (named && name.includes(".") && isMap(node) && !isSection(key))
        throw configError(`${source}: ${key.slice(0, 100)}: a ${NOUNS[named]}'s name cannot hold a dot`, "Use a dash.");
      else if (named && NAMED_SECTIONS[named].has(name) && isScalar(node) && !isEmpty(node))
        throw configError(
          `${source}: ${key} is not below a ${NOUNS[named]}'s name`,
          `Indent it below a name of your choice, as in ${named}.${EXAMPLE_NAMES[named]}.${name}.`,
        );
      else if (!isSection(key)) throw unknownKey(key, source);
      else if (isMap(node)) readMap(node as YAMLMap.Parsed, `${key}.`);
      else if (!isEmpty(node) && !(isSeq(node) && node.items.length === 0) && !(isScalar(node) && node.value === "")) {
        const example = keysAround(key).find((known) => known.startsWith(`${key}.`));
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
  const near = nearest(shown, [...keysAround(shown), ...SECTIONS]);
  if (near === shown)
    return configError(`${source}: ${shown} lacks a colon and a space before its value`, `Write it as "key: value".`);
  return configError(
    `${source}: unknown setting "${shown}"${near ? `; did you mean "${near}"?` : ""}`,
    "Correct or remove it. `etcdward config` lists every setting.",
  );
}
