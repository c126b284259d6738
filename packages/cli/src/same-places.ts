// The services act by their own settings. Where the caller's name another place, it would save to, or delete from,
// one that it does not mean.
import { type Loaded, locationOfDestination } from "@etcdward/config";
import { usageError } from "@etcdward/contracts";

const PLACE_KEYS = ["bucket", "container", "path", "folder"];

/** By name, the location of each destination of one service. */
export type ServicePlaces = Record<string, string>;

/**
 * Throws for a flag or a variable that names another place. A file may be shared, or ahead of a rollout, so it is
 * refused only for a command that `removes` something. Returns a note for any other difference.
 */
export function compareWithServices(
  { config, sources }: Loaded,
  { agents, reconciler }: { agents: ServicePlaces[]; reconciler: ServicePlaces | undefined },
  removes: boolean,
): string | undefined {
  const parties = [agents, reconciler ? [reconciler] : []].filter(({ length }) => length > 0);
  const judged = config.destinations.map((settings) => {
    const { name, section, type } = settings;
    const given = PLACE_KEYS.flatMap((key) => sources.get(`${section}.${key}`) ?? []);
    const wanted = locationOfDestination(settings);
    // The recovery guide's variables name only the bucket.
    const isAnyFolder = type !== "directory" && !sources.has(`${section}.folder`) && !given.some(isFlag);
    const isMeant = (location: string) => (isAnyFolder ? location.startsWith(wanted) : location === wanted);
    const theirs = parties.find((party) => !party.some((places) => Object.values(places).some(isMeant)));
    return { name, given, wanted, theirs };
  });
  const differing = judged.flatMap(({ theirs, ...rest }) => (theirs ? { ...rest, theirs } : []));
  const notes = differing.map(({ name, given, wanted, theirs }) => {
    const outright = given.filter((source) => isFlag(source) || source.startsWith("ETCDWARD_"));
    const used = [...new Set(theirs.flatMap((places) => Object.values(places)))].join(", ") || "no destination";
    const who = outright.length > 0 ? outright.join(" and ") : given[0];
    const message = `${who} ${outright.length > 1 ? "name" : "names"} ${wanted}, but this command goes to the services, which use ${used}`;
    if (outright.length > 0) throw usageError(message, `Add --direct, or leave out ${who}.`);
    const isReplaced = differing.length === judged.length || theirs.some((places) => Object.hasOwn(places, name));
    if (removes && isReplaced) throw usageError(message, "Restart the services with these settings, or add --direct.");
    return message;
  });
  return notes[0];
}

const isFlag = (source: string) => source.startsWith("--");
