// Makes a manifest's text hold other values by splicing it, so that every other byte stays.
import { isDeepStrictEqual } from "node:util";
import { OperatorError } from "@etcdward/contracts";
import { CST, isMap, isScalar, isSeq, type ParsedNode, type Scalar, type YAMLMap, type YAMLSeq } from "yaml";
import { columnOf, commentsIn, endOf, Layout, lineEndOf, startOf } from "./layout.ts";
import { type Entry, entryOf, isRecord, type Manifest, parseManifest } from "./manifest.ts";

interface Splice {
  start: number;
  end: number;
  text: string;
}
type Values = Record<string, unknown>;

const MOST_ROUNDS = 8;
const MOST_GUESSES = 50;

class Splicer {
  /** Those of inner nodes come first, which is also their order where several insert at one place. */
  readonly splices: Splice[] = [];
  readonly #text: string;
  readonly #layout: Layout;

  constructor(text: string, root: ParsedNode) {
    this.#text = text;
    this.#layout = new Layout(text, root);
  }

  /** False if the node cannot be edited into `wanted`, and must be written anew. */
  edit(node: ParsedNode | null, value: unknown, wanted: unknown, inFlow: boolean): boolean {
    if (isDeepStrictEqual(value, wanted)) return true;
    if (isMap(node) && isRecord(value) && isRecord(wanted)) return this.#editMap(node, value, wanted);
    if (isSeq(node) && Array.isArray(value) && Array.isArray(wanted)) return this.#editList(node, value, wanted);
    return isScalar(node) && value !== null && typeof wanted !== "object" && this.#editScalar(node, wanted, inFlow);
  }

  #editMap(map: YAMLMap.Parsed, value: Values, wanted: Values): boolean {
    const flow = map.flow ?? false;
    const gone = Object.keys(value).find((key) => !Object.hasOwn(wanted, key));
    const changed = Object.keys(wanted).filter((key) => !isDeepStrictEqual(value[key], wanted[key]));
    const added = changed.filter((key) => !entryOf(map, key));
    if (gone !== undefined) {
      // A key that `<<` brought in cannot be taken out. After a removal, the rest waits for the next round.
      const entry = entryOf(map, gone);
      if (!entry) return false;
      const heir = added.find((key) => isRecord(wanted[key]));
      if (heir) this.#replace(entry, { [heir]: wanted[heir] }, flow);
      else this.#remove(map, entry);
      return true;
    }
    for (const key of changed) {
      const entry = entryOf(map, key);
      if (!entry || this.edit(entry.value, value[key], wanted[key], flow)) continue;
      this.#replace(entry, { [key]: wanted[key] }, flow);
    }
    return added.length === 0 || this.#append(map, Object.fromEntries(added.map((key) => [key, wanted[key]])));
  }

  #editList(list: YAMLSeq.Parsed, value: unknown[], wanted: unknown[]): boolean {
    if (wanted.length < value.length) return false;
    for (const [index, item] of list.items.entries()) {
      if (this.edit(item, value[index], wanted[index], list.flow ?? false)) continue;
      this.#splice(startOf(item), endOf(this.#text, item), this.#layout.inline(wanted[index]));
    }
    return wanted.length === value.length || this.#append(list, wanted.slice(value.length));
  }

  #editScalar(node: Scalar.Parsed, wanted: unknown, inFlow: boolean): boolean {
    const token = node.srcToken;
    const end = endOf(this.#text, node);
    if (typeof wanted !== "string" || typeof node.value !== "string" || !token) {
      this.#splice(node.range[0], end, this.#layout.inline(wanted));
      return true;
    }
    const source = inFlow && node.type === "PLAIN" && /[,[\]{}]/.test(wanted) ? undefined : respell(token, wanted);
    if (source === undefined) this.#splice(node.range[0], end, JSON.stringify(wanted));
    else this.#splice(node.range[1] - token.source.length, node.range[1], source);
    return true;
  }

  #append(collection: YAMLMap.Parsed | YAMLSeq.Parsed, items: object): boolean {
    const last = collection.items.at(-1);
    if (!last) return false;
    const end = endOf(this.#text, last);
    const flow = collection.flow ?? false;
    const column = isSeq(collection) && !flow ? collection.range[0] : startOf(last);
    const gap = !flow || this.#layout.startsLine(column) ? this.#layout.breakAt(column) : " ";
    const at = flow ? end : lineEndOf(this.#text, end);
    this.#splice(at, at, (flow ? "," : "") + gap + this.#layout.items(items, column, flow));
    return true;
  }

  /** Comments inside the old entry move above the new one. */
  #replace(entry: Entry, items: Values, flow: boolean) {
    const start = startOf(entry);
    const end = flow ? endOf(this.#text, entry) : lineEndOf(this.#text, endOf(this.#text, entry));
    const comments = commentsIn(" ".repeat(columnOf(this.#text, start)) + this.#text.slice(start, end));
    const lines = [...comments.map((comment) => comment.trimEnd()), this.#layout.items(items, start, flow)];
    this.#splice(start, end, lines.join(this.#layout.breakAt(start)));
  }

  #remove(map: YAMLMap.Parsed, entry: Entry) {
    const [start, end] = [startOf(entry), endOf(this.#text, entry)];
    const index = map.items.indexOf(entry);
    const [previous, next] = [map.items[index - 1], map.items[index + 1]];
    if (map.flow) {
      const from = next || !previous ? start : endOf(this.#text, previous);
      const to = next ? startOf(next) : end;
      const comments = commentsIn(`{${this.#text.slice(from, to)}}`);
      const kept = comments.map((comment) => ` ${comment.trimEnd()}${this.#layout.breakAt(start)}`);
      this.#splice(from, to, kept.join(""));
      return;
    }
    const lineEnd = lineEndOf(this.#text, end);
    const comment = this.#text.slice(end, lineEnd).trim();
    const wholeLine = !comment && this.#layout.startsLine(start);
    this.#splice(wholeLine ? start - this.#layout.breakAt(start).length : start, lineEnd, comment);
  }

  #splice(start: number, end: number, text: string) {
    this.splices.push({ start, end, text });
  }
}

/**
 * A scalar's source with only the differing part changed. Quotes, escapes and folding hide where that part is, so
 * each likely place is tried until one reads back as wanted.
 */
function respell(token: CST.FlowScalar | CST.BlockScalar, wanted: string): string | undefined {
  const read = (source: string) => CST.resolveAsScalar({ ...token, source }, false, () => {}).value;
  const value = read(token.source);
  const shorter = Math.min(value.length, wanted.length);
  let [head, tail] = [0, 0];
  while (head < shorter && value[head] === wanted[head]) head++;
  while (head + tail < shorter && value.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  const context = /[\w:/.=-]*.?$/.exec(value.slice(Math.max(0, head - 20), head))?.[0] ?? "";
  const before = context + value.slice(head, value.length - tail);
  const after = context + wanted.slice(head, wanted.length - tail);
  let at = token.source.indexOf(before);
  for (let guess = 0; at >= 0 && guess < MOST_GUESSES; guess++, at = token.source.indexOf(before, at + 1)) {
    const source = token.source.slice(0, at) + after + token.source.slice(at + before.length);
    if (read(source) === wanted) return source;
  }
  return undefined;
}

function spliceOnce({ text, roots, documents }: Manifest, wanted: unknown[]): string {
  const splices = roots.flatMap((root, index) => {
    if (!root || isDeepStrictEqual(documents[index], wanted[index])) return [];
    const splicer = new Splicer(text, root);
    splicer.edit(root, documents[index], wanted[index], false);
    return splicer.splices;
  });
  let [result, done] = ["", 0];
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    if (splice.start < done) continue;
    result += text.slice(done, splice.start) + splice.text;
    done = splice.end;
  }
  return result + text.slice(done);
}

/**
 * The result is read back and compared, so it holds `wanted` and nothing else. That also undoes what an edit to an
 * anchor does to its aliases: the next round writes their own values out.
 */
export function rewrite(manifest: Manifest, wanted: unknown[]): Manifest {
  let cause: unknown;
  try {
    for (let round = 0, current = manifest; round < MOST_ROUNDS; round++) {
      if (isDeepStrictEqual(current.documents, wanted)) return current;
      current = parseManifest(spliceOnce(current, wanted));
    }
  } catch (error) {
    cause = error;
  }
  throw new OperatorError("cannot correct the probes without disturbing the rest of the manifest", {
    reason: "CannotRewrite",
    remedy: "Write out the YAML anchors in the probes and try again, or run without --fix and follow the remedies.",
    cause,
  });
}
