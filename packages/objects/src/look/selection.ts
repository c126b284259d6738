// Which objects or keys a command is about. It follows kubectl.
import { nearest } from "@etcdward/config";
import { usageError } from "@etcdward/contracts";
import { BUILT_IN, goesBy, type KeyParts, type Kind, type Kinds } from "../encoding/kinds.ts";
import type { KubeObject } from "../encoding/object.ts";
import { type LabelTest, parseLabelSelector } from "./labels.ts";

export interface Asked {
  /** `KIND[,KIND] [NAME…]`, or any number of `KIND[/NAME]`. */
  words: string[];
  namespace?: string | undefined;
  allNamespaces?: boolean | undefined;
  selector?: string | undefined;
  prefix?: string | undefined;
}

export interface Target {
  word: string;
  name: string | undefined;
}

/** They change every few seconds in any cluster. */
export const isChurn = (resource: string) => resource === "leases" || resource === "events";

export const isBuiltInKind = (word: string) =>
  word
    .replace(/\/.*/s, "")
    .split(",")
    .every((each) => each === "all" || [...BUILT_IN.values()].some((kind) => goesBy(kind, each)));

function parseWords(words: readonly string[]): Target[] {
  const [first, ...rest] = words;
  if (first === undefined) return [];
  const targets = words.some((word) => word.includes("/"))
    ? words.map((each) => ({ word: each.replace(/\/.*/s, ""), name: /\/(.*)/s.exec(each)?.[1] }))
    : (rest.length > 0 ? rest : [undefined]).map((name) => ({ word: first, name }));
  const bad = targets.find(({ word, name }) => word.split(",").includes("") || name === "" || name?.includes("/"));
  if (bad)
    throw usageError(
      `${JSON.stringify(words.join(" ").slice(0, 100))} is not KIND or KIND/NAME`,
      "Write it as in deployments, deploy/web or secrets,configmaps. For etcd's own keys, use --prefix.",
    );
  return targets.flatMap(({ word, name }) => word.split(",").map((each) => ({ word: each, name })));
}

export class Selection {
  /** With a character for each byte. Where it is set, values are not read as objects. */
  readonly prefix: string | undefined;
  readonly targets: readonly Target[];
  /** Undefined for all of them. */
  readonly namespace: string | undefined;
  readonly #labels: LabelTest | undefined;

  /** `usualNamespace` applies where kinds are named without -n or -A. */
  constructor({ words, namespace, allNamespaces, selector, prefix }: Asked, usualNamespace?: string) {
    if (prefix !== undefined && (words.length > 0 || allNamespaces || (namespace ?? selector) !== undefined))
      throw usageError(
        "--prefix selects etcd's own keys, and goes with no KIND, -n, -A or -l",
        "Leave one of them out.",
      );
    // An unset shell variable must not widen what is selected.
    if (namespace === "" || selector?.trim() === "")
      throw usageError(`${namespace === "" ? "-n" : "-l"} is empty`, "Give it a value, or leave it out.");
    this.prefix = prefix === undefined ? undefined : Buffer.from(prefix).toString("latin1");
    this.targets = parseWords(words);
    this.namespace = allNamespaces ? undefined : (namespace ?? (words.length > 0 ? usualNamespace : undefined));
    this.#labels = selector === undefined ? undefined : parseLabelSelector(selector);
  }

  get hasLabels() {
    return this.#labels !== undefined;
  }

  /** Whether kinds and labels play no part. */
  get isWhole() {
    return this.targets.length === 0 && !this.#labels;
  }

  /** As far as can be told before the backup's kinds are known. */
  mayInclude({ namespace }: KeyParts): boolean {
    if (this.namespace === undefined) return true;
    return namespace === undefined ? this.targets.length > 0 : namespace === this.namespace;
  }

  /** Where a custom kind goes by a built-in one's name, the name means the built-in one. */
  means({ word }: Target, kind: Kind): boolean {
    if (kind.categories.includes(word)) return true;
    return goesBy(kind, word) && (kind.apiVersion !== undefined || !isBuiltInKind(word));
  }

  namesKind(kind: Kind): boolean {
    return this.targets.some((target) => this.means(target, kind));
  }

  includes(parts: KeyParts, kind: Kind): boolean {
    const isTarget = (target: Target) => (target.name ?? parts.name) === parts.name && this.means(target, kind);
    return this.mayInclude(parts) && (this.targets.length === 0 || this.targets.some(isTarget));
  }

  /** Like `includes`, but all of a namespace takes in its Namespace, and a Namespace that is named takes in all of it. */
  includesWithNamespace(parts: KeyParts, kind: Kind): boolean {
    if (this.isWhole && parts.resource === "namespaces" && parts.name === this.namespace) return true;
    const isHome = (target: Target) =>
      target.name !== undefined && target.name === parts.namespace && this.means(target, NAMESPACES);
    return this.includes(parts, kind) || this.targets.some(isHome);
  }

  /** An object that cannot be read may have any labels, so it stays in sight. */
  matchesLabels(object: KubeObject | undefined): boolean {
    return !object || (this.#labels?.(object.metadata.labels ?? {}) ?? true);
  }

  requireKnownKinds(kinds: Kinds) {
    const all = kinds.all();
    const unknown = this.targets.find((target) => !all.some((kind) => this.means(target, kind)));
    if (!unknown) return;
    const near = nearest(
      unknown.word,
      all.map(({ plural }) => plural),
    );
    throw usageError(
      `neither Kubernetes nor the backup has a kind ${JSON.stringify(unknown.word.slice(0, 100))}${near ? `; did you mean "${near}"?` : ""}`,
      "`etcdward get REF crds` lists the backup's custom kinds.",
    );
  }
}

const NAMESPACES = BUILT_IN.get("namespaces") as Kind;
