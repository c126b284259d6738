// YAML text as plain values, with a way back from a value to its place in the text.
import { messageOf, usageError } from "@etcdward/contracts";
import { isMap, isScalar, isSeq, LineCounter, type Pair, parseAllDocuments, type ParsedNode, type YAMLMap } from "yaml";

export const LARGEST_MANIFEST_BYTES = 2 * 1024 * 1024;

/** Keys and indexes that lead to a value. The first is the index of its document. */
export type Path = readonly (string | number)[];
export type Entry = Pair<ParsedNode, ParsedNode | null>;

export interface Manifest {
  text: string;
  roots: (ParsedNode | null)[];
  documents: unknown[];
  /** Where a path leads through an alias, this is the alias's line. */
  lineOf(path: Path): number;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const entryOf = (map: YAMLMap.Parsed, name: string | number): Entry | undefined =>
  map.items.findLast(({ key }) => isScalar(key) && String(key.value) === name);

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce((parent, step) => (parent as Record<string, unknown> | undefined)?.[step], value);
}

/** Copies along the path, since aliases share their values. Undefined removes a key. */
export function withValue(parent: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  const child = withValue(valueAt(parent, [step]), rest, value);
  if (typeof step === "number") return (Array.isArray(parent) ? parent : []).toSpliced(step, 1, child);
  const copy = { ...(isRecord(parent) ? parent : {}), [step]: child };
  if (child === undefined) delete copy[step];
  return copy;
}

export function parseManifest(text: string): Manifest {
  const lineCounter = new LineCounter();
  try {
    const parsed = parseAllDocuments(text, {
      lineCounter,
      keepSourceTokens: true,
      merge: true,
      logLevel: "silent",
      // A pretty error quotes the text, which may hold a Secret.
      prettyErrors: false,
      // The check takes quadratic time. The last of equal keys counts.
      uniqueKeys: false,
    });
    const [error] = parsed.flatMap(({ errors }) => errors);
    if (error) throw new Error(`line ${lineCounter.linePos(error.pos[0]).line}: ${error.message.slice(0, 200)}`);
    const roots = parsed.map(({ contents }) => contents);
    const documents = parsed.map((document): unknown => document.toJS());
    return { text, roots, documents, lineOf: (path) => lineCounter.linePos(offsetOf(roots, path)).line };
  } catch (error) {
    throw usageError(
      `the manifest cannot be read as YAML or JSON: ${messageOf(error)}`,
      "Correct it. Render a template first, as in `helm template … | etcdward probes -`.",
    );
  }
}

function offsetOf(roots: Manifest["roots"], [document, ...steps]: Path): number {
  let node = roots[Number(document)];
  let offset = node?.range[0] ?? 0;
  for (const step of steps) {
    const entry = isMap(node) ? entryOf(node, step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : entry?.value;
    offset = (entry?.key ?? node)?.range[0] ?? offset;
  }
  return offset;
}
