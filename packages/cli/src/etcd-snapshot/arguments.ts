// k3s's command line, with etcdward's own flags allowed among it.
import { existsSync } from "node:fs";
import { KEYS, type Layer, nearest } from "@etcdward/config";
import { usageError } from "@etcdward/contracts";
import { canonical, OPTIONS, readYamlMap, Settings, splitArguments } from "@etcdward/distribution";
import { SETTING_FLAGS } from "../flags.ts";

const ACTIONS = { save: "save", ls: "ls", list: "ls", l: "ls", delete: "delete", prune: "prune" } as const;
const OWN_SWITCHES = ["json", "dry-run", "direct", "help", "h"];
const OWN_FLAGS = new Map(
  SETTING_FLAGS.flatMap(([flag, , key, alias]) => [flag, alias ?? flag].map((name) => [name, key] as const)),
);

export const HELP = `Usage: etcdward etcd-snapshot save|ls|delete NAME...|prune [flags]

k3s's and RKE2's command, with its flags, variables, config.yaml, output and exit codes (0 or 1).
It works on this node, and needs neither k3s nor etcdward's services to run.

Flags, each with its alias:
${[...OPTIONS].flatMap(([name, { aliases = [], serverOnly }]) => (serverOnly ? [] : `  ${[name, ...aliases].map((each) => `${each.length > 1 ? "--" : "-"}${each}`).join(", ")}`)).join("\n")}

etcdward's own, such as --dry-run, --json, --distribution, --cluster and --etcd-endpoint, work too.
--config takes k3s's file or etcdward's, and can be given for each.
`;

/** Both programs call the flag --config. None of k3s's keys is a section of ours, or one of our plain keys. */
function isOwnConfig(path: string): boolean {
  if (!existsSync(path)) return false;
  const { document } = readYamlMap(path, "the configuration file");
  const keys = Object.entries((document.toJS() || {}) as Record<string, unknown>).flatMap(([name, value]) =>
    value && typeof value === "object" ? Object.keys(value).map((inner) => `${name}.${inner}`) : name,
  );
  return keys.some((key) => KEYS.has(key) || key.startsWith("destinations."));
}

export function readArguments(args: readonly string[]) {
  const isKnown = (name: string) => OWN_FLAGS.has(name) || canonical(name) !== undefined;
  const { flags, operands } = splitArguments(
    args,
    (name) => isKnown(name) && !OPTIONS.get(canonical(name) ?? "")?.switch,
  );
  const [theirs, ours, switches]: [Layer, Layer, Layer] = [new Map(), new Map(), new Map()];
  let ownConfig: string | undefined;
  for (const { name, value } of flags) {
    const [setting, key, entry] = [canonical(name), OWN_FLAGS.get(name), { value, source: `--${name}` }];
    if (setting === "config" && isOwnConfig(value)) ownConfig = value;
    else if (setting && !OPTIONS.get(setting)?.serverOnly) theirs.set(setting, entry);
    else if (key) ours.set(key, entry);
    else if (OWN_SWITCHES.includes(name)) switches.set(name, entry);
    else {
      const near = setting ? undefined : nearest(name, OPTIONS.keys());
      const remedy = setting
        ? "Only the server takes it."
        : near
          ? `Did you mean --${near}?`
          : "See `etcdward etcd-snapshot --help`.";
      throw usageError(`flag provided but not defined: -${name.slice(0, 100)}`, remedy);
    }
  }

  const isOn = (name: string) => new Settings(switches).isOn(name);
  const [, verb = "", ...names] = operands;
  if (isOn("help") || isOn("h") || verb === "help" || verb === "") return "help";
  const action = Object.hasOwn(ACTIONS, verb) ? ACTIONS[verb as keyof typeof ACTIONS] : undefined;
  if (!action)
    throw usageError(`there is no subcommand ${JSON.stringify(verb.slice(0, 100))}`, "Use save, ls, delete or prune.");
  if (action === "delete" && names.length === 0)
    throw usageError("no snapshots given for removal", "Give their names.");
  if (action !== "delete" && names.length > 0)
    throw usageError("this command does not take any arguments", "Write a switch's value as --s3=false.");
  const format = new Settings(theirs).text("output") ?? (isOn("json") ? "json" : "table");
  if (format !== "table" && format !== "json" && format !== "yaml")
    throw usageError(`invalid output format: ${format}`, "Use table, json or yaml.");
  return { action, names, theirs, ours, ownConfig, format, dryRun: isOn("dry-run") } as const;
}

export type Arguments = Exclude<ReturnType<typeof readArguments>, "help">;
