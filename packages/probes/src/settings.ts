// How a container starts etcd: its flags and ETCD_* variables, and where each is written.
import type { Path } from "./manifest.ts";
import { ASSIGNMENT, baseName, callOf, commandsOf, type Word, wordsOf } from "./shell.ts";
import type { Container } from "./workloads.ts";

export interface Setting {
  /** Undefined when the manifest does not show it. References that cannot be resolved stay in it. */
  value: string | undefined;
  /** The words that end in the value: one for each place that starts etcd. */
  words: Word[];
}

export interface Settings {
  /** Undefined when the flag is certainly not set. */
  get(flag: string): Setting | undefined;
  /** Where one more flag can go. */
  room: { kind: "list"; path: Path } | { kind: "script"; after: Word } | { kind: "env" };
}

const HIDDEN: Setting = { value: undefined, words: [] };
const LONGEST_VALUE = 65_536;
const ETCD_IMAGE = /(?:^|-)etcd(?:-(?:amd64|arm64|arm|ppc64le|s390x))?(?:[:@]|$)/;
const NO_SERVER = /^(?:grpc-proxy|gateway|--?version|--?help)$/;

export const variableFor = (flag: string) => `ETCD_${flag.toUpperCase().replaceAll("-", "_")}`;

function expand(text: string, variables: Map<string, Setting>, scripted: boolean): string {
  const reference = scripted ? /\$\((\w+)\)|\$\{(\w+)\}|\$(\w+)/g : /\$\((\w+)\)/g;
  // Variables that refer to each other can grow exponentially.
  let room = LONGEST_VALUE;
  return text.replace(reference, (whole) => {
    const value = variables.get(whole.replace(/\W/g, ""))?.value ?? whole;
    return (room -= value.length) < 0 ? whole : value;
  });
}

function readVariables({ env }: Container, path: Path, script: Word[][]): Map<string, Setting> {
  const variables = new Map<string, Setting>();
  for (const [index, { name, value, valueFrom }] of env.entries()) {
    const text = value ?? "";
    const word = { text, path: [...path, "env", index, "value"], start: 0, end: text.length };
    variables.set(name, valueFrom ? HIDDEN : { value: expand(text, variables, false), words: [word] });
  }
  for (const word of script.flat()) {
    const [prefix, name] = ASSIGNMENT.exec(word.text) ?? [];
    if (!prefix || !name) continue;
    variables.set(name, { value: expand(word.text.slice(prefix.length), variables, true), words: [word] });
  }
  return variables;
}

/** `open` says that a word such as "$@" may bring more flags. */
function readFlags(words: Word[], resolve: (text: string) => string) {
  const flags = new Map<string, Setting>();
  let open = false;
  let waiting: string | undefined;
  for (const word of words) {
    const [, name, value] = /^--?(\w[\w-]*)(?:=([^]*))?$/.exec(word.text) ?? [];
    if (name) flags.set(name, { value: resolve(value ?? "true"), words: value === undefined ? [] : [word] });
    else if (waiting && !/^\$[@*]|^-/.test(resolve(word.text))) {
      flags.set(waiting, { value: resolve(word.text), words: [word] });
    } else open ||= word.text.includes("$");
    waiting = value === undefined ? name : undefined;
  }
  return { flags, open };
}

/** A script may start etcd in several branches. A flag is known only if they agree on it. */
function agreed(settings: (Setting | undefined)[]): Setting | undefined {
  const [first] = settings;
  if (settings.every((setting) => !setting)) return undefined;
  if (settings.some((setting) => setting?.value !== first?.value)) return HIDDEN;
  return { value: first?.value, words: settings.flatMap((setting) => setting?.words ?? []) };
}

/** Undefined for a container that runs no etcd server, even if it uses etcd's image. */
export function readSettings(container: Container, path: Path): Settings | undefined {
  const argv = [...wordsOf(container.command, [...path, "command"]), ...wordsOf(container.args, [...path, "args"])];
  const { commands, scripted } = commandsOf(argv);
  const calls = commands.map((command) => callOf(/^etcd$/, command)).filter((call) => call !== undefined);
  const servers = calls.filter((call) => !NO_SERVER.test(call[1]?.text ?? ""));
  const byEntrypoint = container.command.length === 0 && (argv[0]?.text.startsWith("-") ?? true);
  const presumed = container.name === "etcd" || (byEntrypoint && ETCD_IMAGE.test(baseName(container.image ?? "")));
  if (servers.length === 0 && (calls.length > 0 || !presumed)) return undefined;

  const variables = readVariables(container, path, scripted ? commands : []);
  const starts = (byEntrypoint && servers.length === 0 ? [argv] : servers.map((call) => call.slice(1))).map((words) =>
    readFlags(words, (text) => expand(text, variables, scripted)),
  );
  const open = starts.length === 0 || starts.some((start) => start.open) || container.envFrom.length > 0;
  const written = (flag: string) =>
    agreed(starts.map(({ flags }) => flags.get(flag))) ?? variables.get(variableFor(flag));
  // With a configuration file, etcd ignores every other flag and variable.
  const file = written("config-file");
  const fromFile = file !== undefined && file.value !== "";
  const get = (flag: string) => (fromFile ? HIDDEN : (written(flag) ?? (open ? HIDDEN : undefined)));

  const program = servers.length === 1 ? servers[0]?.[0] : undefined;
  const last = argv.at(-1);
  if (scripted && program) return { get, room: { kind: "script", after: program } };
  if (scripted || !last) return { get, room: { kind: "env" } };
  return { get, room: { kind: "list", path: [...last.path.slice(0, -1), Number(last.path.at(-1)) + 1] } };
}
