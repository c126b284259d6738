// config.yaml and its drop-ins, merged by k3s's rules.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Layer, readSmallFile } from "@etcdward/config";
import { codeOf, configError, messageOf } from "@etcdward/contracts";
import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { canonical } from "./k3s-options.ts";

const MAX_DROP_INS = 1000;
const MAX_BRACKETS = 2000;

/** A YAML file's top-level map. Scalars stay as written, so that a key of digits keeps its zeros. */
export function readYamlMap(path: string, what: string) {
  const text = readSmallFile(path, what);
  if ((text.match(/[[{]/g)?.length ?? 0) > MAX_BRACKETS)
    throw configError(`${path} has more than ${MAX_BRACKETS} brackets`, "Check that it is the right file.");
  const lineCounter = new LineCounter();
  const at = (offset: number) => `${path}:${lineCounter.linePos(offset).line}`;
  // Without prettyErrors, a message never quotes the line, which may hold a secret. k3s lets a key repeat.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false, schema: "failsafe" });
  const error = document.errors.find(({ code }) => code !== "MULTIPLE_DOCS");
  if (error) throw configError(`${at(error.pos[0])}: ${error.message.replace(/: .*/s, "")}`, "Correct the YAML.");
  const { contents } = document;
  if (contents && !isMap(contents) && !(isScalar(contents) && contents.value === ""))
    throw configError(`${path} does not hold "key: value" lines`, "Check that it is the right file.");
  return { document, pairs: isMap(contents) ? contents.items : [], at };
}

function dropInsOf(file: string): string[] {
  const folder = `${file}.d`;
  try {
    const paths = readdirSync(folder)
      .filter((name) => /\.ya?ml$/i.test(name))
      .sort()
      .map((name) => join(folder, name));
    if (paths.length > MAX_DROP_INS) throw new Error(`it has more than the limit of ${MAX_DROP_INS} files`);
    return paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return [];
    throw configError(`cannot read ${folder}: ${messageOf(error)}`, "Let this user read it.");
  }
}

/** The last value wins, and `key+` appends. A missing file is an error only if it was named and has no drop-ins. */
export function readConfigFiles(file: string, named: boolean): Layer {
  const dropIns = dropInsOf(file);
  const hasBase = (named && dropIns.length === 0) || statSync(file, { throwIfNoEntry: false }) !== undefined;
  const merged: Layer = new Map();
  for (const path of [...(hasBase ? [file] : []), ...dropIns]) {
    const { document, pairs, at } = readYamlMap(path, "the distribution's configuration");
    const follow = (node: unknown) => (isAlias(node) ? node.resolve(document) : node);
    const textOf = (node: unknown): string => {
      const target = follow(node);
      return isScalar(target) && !(target.type === "PLAIN" && /^(~|null)$/i.test(String(target.value)))
        ? String(target.value)
        : "";
    };
    for (const { key, value } of pairs) {
      const written = textOf(key);
      const name = written.replace(/\+$/, "");
      const setting = canonical(name) ?? name;
      const before = written === name ? [] : [merged.get(setting)?.value ?? []].flat();
      const [target, source] = [follow(value), at(key?.range?.[0] ?? 0)];
      const items = isSeq(target) ? target.items.map(follow) : [target];
      // Read as empty, a nested `etcd-s3:` block would turn S3 off without a word.
      if (canonical(name) && items.some((item) => isMap(item) || isSeq(item)))
        throw configError(
          `${source}: ${name} takes a plain value, and has a nested one`,
          "Write each setting at the top level, such as `etcd-s3-bucket: backups`.",
        );
      merged.set(setting, { value: [...before, ...items.map(textOf)], source });
    }
  }
  return merged;
}
