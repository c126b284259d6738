// What kinds are called, and which key holds which object.
import table from "./kubernetes.json" with { type: "json" };
import { groupOf, type KubeObject, textAt, valueAt } from "./object.ts";

export const REGISTRY = "/registry/";
export const TABLE_VERSION = table.version;
export const DEFINITIONS = "apiextensions.k8s.io/customresourcedefinitions";

export interface Kind {
  /** The part of its keys between /registry/ and the namespace. */
  resource: string;
  group: string;
  plural: string;
  /** The rest is unknown for keys that neither the table nor a CRD explains. */
  kind?: string;
  namespaced?: boolean;
  /** Set for built-in kinds: the version that the API server prefers. */
  apiVersion?: string;
  aliases: string[];
  categories: string[];
}

const IRREGULAR: Record<string, string | undefined> = {
  nodes: "minions",
  services: "services/specs",
  endpoints: "services/endpoints",
  replicationcontrollers: "controllers",
  ingresses: "ingress",
  customresourcedefinitions: DEFINITIONS,
  apiservices: "apiregistration.k8s.io/apiservices",
};

/** The API server's own records, which no API serves. */
const INTERNAL = /^(ranges|masterleases|peerserverleases|health)$/;

export const BUILT_IN: ReadonlyMap<string, Kind> = new Map(
  table.kinds.map(({ shortNames = [], categories = [], ...kind }) => {
    const resource = IRREGULAR[kind.plural] ?? kind.plural;
    return [resource, { ...kind, resource, group: groupOf(kind.apiVersion), aliases: shortNames, categories }];
  }),
);

export interface KeyParts {
  resource: string;
  namespace: string | undefined;
  name: string;
}

/** Undefined for a key that holds no object. No name can hold a slash, so the segments tell what is namespaced. */
export function parseKey(key: string): KeyParts | undefined {
  if (!key.startsWith(REGISTRY)) return undefined;
  // Every record's key comes through here, and nearly all are ASCII.
  const text = /[\x80-\xff]/.test(key) ? Buffer.from(key, "latin1").toString() : key;
  const [first = "", ...rest] = text.slice(REGISTRY.length).split("/");
  const resource = first.includes(".") || first === "services" ? `${first}/${rest.shift()}` : first;
  if (INTERNAL.test(resource) || rest.length === 0) return undefined;
  const namespace = rest.length > 1 ? rest.shift() : undefined;
  return { resource, namespace, name: rest.join("/") };
}

export const keyOf = (resource: string, name: string) =>
  Buffer.from(`${REGISTRY}${resource}/${name}`).toString("latin1");

/** The built-in kinds, and those that a backup's CRDs define. */
export class Kinds {
  readonly #known = new Map(BUILT_IN);

  define(definition: KubeObject) {
    const name = (field: string) => textAt(definition, "spec", "names", field);
    const names = (field: string) =>
      [valueAt(definition, "spec", "names", field)].flat().filter((each) => typeof each === "string");
    const [group = "", plural = ""] = [textAt(definition, "spec", "group"), name("plural")];
    const resource = `${group}/${plural}`;
    this.#known.set(resource, {
      resource,
      group,
      plural,
      kind: name("kind"),
      namespaced: textAt(definition, "spec", "scope") === "Namespaced",
      aliases: [...names("singular"), ...names("shortNames")],
      categories: names("categories"),
    });
  }

  learnFrom(other: Kinds) {
    for (const kind of other.all()) if (!this.of(kind.resource).kind) this.#known.set(kind.resource, kind);
  }

  of(resource: string): Kind {
    const [plural = "", group = ""] = resource.split("/").reverse();
    const kind = this.#known.get(resource) ?? { resource, group, plural, aliases: [], categories: [] };
    this.#known.set(resource, kind);
    return kind;
  }

  /** Built-in ones first. Of those without a definition, only the ones that `of` has been asked about. */
  all(): Kind[] {
    return [...this.#known.values()];
  }
}

/** As kubectl takes it: plural, singular or short, perhaps with the group, or the version and the group. */
export function goesBy({ plural, kind, aliases, group }: Kind, word: string): boolean {
  const [first, ...rest] = word.toLowerCase().split(".");
  const isNamed = [plural, kind?.toLowerCase(), ...aliases].includes(first);
  const groups = [rest.join("."), rest.join(".").replace(/^v\d+((alpha|beta)\d+)?(\.|$)/, "")];
  return isNamed && (rest.length === 0 || groups.includes(group));
}
