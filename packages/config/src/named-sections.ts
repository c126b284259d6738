// The sections whose entries the user names: destinations, and the receivers of notifications.
import { configError, DestinationName } from "@etcdward/contracts";
import {
  NAMED_SECTIONS,
  type NamedSection,
  RECEIVER_KEYS,
  type Setting,
  splitNamedKey,
  variableOf,
} from "./settings.ts";
import type { Layer } from "./sources.ts";

const MAX_ENTRIES = 32;
export const NOUNS = { destinations: "destination", notifications: "receiver" };

interface Entry {
  name: string;
  /** `destinations.NAME` or `notifications.NAME`. */
  section: string;
  given: { rest: string; source: string }[];
  refuse(this: void, problem: string, remedy: string, source?: string): Error;
}

/** The entries that are written in one section. It refuses too many, and names that will not do. */
export function entriesOf(layer: Layer, of: NamedSection): Entry[] {
  const written = [...layer].flatMap(([key, { source }]) => {
    const parts = splitNamedKey(key);
    return parts?.section === of ? { ...parts, source } : [];
  });
  const byName = Map.groupBy(written, ({ name }) => name);
  if (byName.size > MAX_ENTRIES)
    throw configError(`${byName.size} ${NOUNS[of]}s are more than the limit of ${MAX_ENTRIES}`, "Remove some.");
  return [...byName].map(([name, given]) => {
    const section = `${of}.${name.slice(0, 100)}`;
    const refuse = (problem: string, remedy: string, source = given[0]?.source) =>
      configError(`${source}: ${section}${problem}`, remedy);
    const issue = DestinationName.safeParse(name).error?.issues[0];
    if (issue) throw refuse(`: a ${NOUNS[of]}'s name ${issue.message}`, "Rename it.");
    const twin = [...byName.keys()].find((other) => other !== name && variableOf(other) === variableOf(name));
    if (twin) throw refuse(` and ${twin} would have the same variables`, "Rename one of them.");
    return { name, section, given, refuse };
  });
}

/** A receiver may lack its URL, since only the health service needs to be given that secret. */
export const keysOfReceivers = (layer: Layer): [string, Setting][] =>
  entriesOf(layer, "notifications").flatMap(({ section }) =>
    [...RECEIVER_KEYS].map(([rest, setting]): [string, Setting] => [`${section}.${rest}`, setting]),
  );

/** Every key of the entries that the file names. */
export function namedKeysOf(file: Layer): string[] {
  const entries = new Map(
    [...file.keys()]
      .map(splitNamedKey)
      .flatMap((each) => (each ? [[`${each.section}.${each.name}`, each.section] as const] : [])),
  );
  return [...entries].flatMap(([entry, of]) => [...NAMED_SECTIONS[of].keys()].map((rest) => `${entry}.${rest}`));
}

const longestFirst = (keys: Iterable<string>) => [...keys].sort((a, b) => b.length - a.length);

/** The key that a variable such as ETCDWARD_DESTINATIONS_OFFSITE_BUCKET sets. It may name a new entry. */
export function namedKeyOf(variable: string, knownKeys: readonly string[]): string | undefined {
  const known = knownKeys.find((key) => variableOf(key) === variable);
  const [, upper, tail] = /^ETCDWARD_(DESTINATIONS|NOTIFICATIONS)_(.+)$/.exec(variable) ?? [];
  if (known || !upper || !tail) return known;
  const section = upper.toLowerCase() as NamedSection;
  const endingOf = (rest: string) => variableOf(rest).slice("ETCDWARD".length);
  const rest = longestFirst(NAMED_SECTIONS[section].keys()).find((each) => tail.endsWith(endingOf(each)));
  const name = rest && tail.slice(0, -endingOf(rest).length).toLowerCase().replaceAll("_", "-");
  return name ? `${section}.${name}.${rest}` : undefined;
}
