// Reads the file and the environment into raw entries, each of which remembers where it came from.
import { closeSync, openSync, readSync } from "node:fs";
import { codeOf, configError, formatSize, messageOf } from "@etcdward/contracts";
import { closest, distance } from "fastest-levenshtein";
import { namedKeyOf, namedKeysOf } from "./named-sections.ts";
import { KEYS, variableOf } from "./settings.ts";

export interface Entry {
  value: string | string[];
  /** As shown to users: `file:line`, a variable's name or a flag. */
  source: string;
}

export type Layer = Map<string, Entry>;

const MAX_FILE_BYTES = 1024 * 1024;

/** Reads a small text file: UTF-8, or UTF-16 with a byte-order mark. `what` names the setting that points at it. */
export function readSmallFile(path: string, what: string): string {
  const buffer = Buffer.allocUnsafe(MAX_FILE_BYTES + 1);
  let length = 0;
  try {
    const file = openSync(path, "r");
    try {
      for (let read = 1; read > 0 && length < buffer.length; length += read) {
        read = readSync(file, buffer, length, buffer.length - length, null);
      }
    } finally {
      closeSync(file);
    }
  } catch (error) {
    const why = { ENOENT: "no such file", EACCES: "permission denied", EISDIR: "it is a folder" }[codeOf(error) ?? ""];
    throw configError(
      `cannot read ${what} ${path}: ${why ?? messageOf(error)}`,
      "Correct the path, or let this user read the file.",
    );
  }
  if (length > MAX_FILE_BYTES) {
    throw configError(
      `${what} ${path} is larger than the limit of ${formatSize(MAX_FILE_BYTES)}`,
      "Check that it is the right file.",
    );
  }
  const bytes = buffer.subarray(0, length);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return new TextDecoder(encoding).decode(bytes);
}

const squash = (key: string) => key.toLowerCase().replace(/[-_.]/g, "");

/** The known name that was probably meant, if one is near enough. */
export function nearest(unknown: string, known: Iterable<string>): string | undefined {
  const bySquashed = new Map([...known].map((name) => [squash(name), name]));
  const wanted = squash(unknown.slice(0, 100));
  const best = closest(wanted, [...bySquashed.keys()]);
  if (distance(wanted, best) <= Math.max(2, wanted.length / 5)) return bySquashed.get(best);
  // A right key in the wrong section, as wrong indentation gives.
  const leaf = (name: string) => squash(name.slice(name.lastIndexOf(".") + 1));
  return [...bySquashed.values()].find((name) => leaf(name) === leaf(unknown));
}

const VARIABLES = new Map([...KEYS.keys()].map((key) => [variableOf(key), key]));

/** What Kubernetes injects into every pod for a Service whose name starts with etcdward. */
const SERVICE_LINK = /_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT(_\d+_(TCP|UDP)\w*)?)$/;

export function readEnvironment(env: NodeJS.ProcessEnv, file: Layer): { layer: Layer; warnings: string[] } {
  const namedKeys = namedKeysOf(file);
  const layer: Layer = new Map();
  const warnings: string[] = [];
  const injected: string[] = [];
  for (const [name, value] of Object.entries(env)) {
    if (!name.startsWith("ETCDWARD_") || name === "ETCDWARD_CONFIG") continue;
    const key = VARIABLES.get(name) ?? namedKeyOf(name, namedKeys);
    if (key) {
      if (value?.trim()) layer.set(key, { value, source: name });
    } else if (SERVICE_LINK.test(name)) {
      injected.push(name);
    } else {
      const near = nearest(name, [...VARIABLES.keys(), ...namedKeys.map(variableOf)]);
      warnings.push(`the variable ${name} is not a setting and is ignored${near ? `; did you mean ${near}?` : ""}`);
    }
  }
  if (injected.length > 0)
    warnings.push(`ignoring variables that Kubernetes seems to have injected: ${injected.join(", ")}`);
  return { layer, warnings };
}

const ETCDCTL_VARIABLES = {
  ETCDCTL_ENDPOINTS: "etcd.endpoint",
  ETCDCTL_CACERT: "etcd.caFile",
  ETCDCTL_CERT: "etcd.certFile",
  ETCDCTL_KEY: "etcd.keyFile",
  ETCDCTL_USER: "etcd.username",
  ETCDCTL_PASSWORD: "etcd.password",
};

/** etcdctl's variables often name all members or a load balancer, and a snapshot must be of this node's own member. */
export function etcdctlNotes(env: NodeJS.ProcessEnv, settings: Layer): string[] {
  const unused = Object.entries(ETCDCTL_VARIABLES).filter(
    ([name, key]) => env[name] && !settings.has(key) && !settings.has(`${key}File`),
  );
  const [theirs, ours] = [unused.map(([name]) => name), unused.map(([, key]) => variableOf(key))];
  return unused.length > 0
    ? [
        `etcdctl's ${theirs.join(", ")} ${unused.length > 1 ? "are" : "is"} not used; to reach etcd in that way, set ${ours.join(", ")}`,
      ]
    : [];
}
