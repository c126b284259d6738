import { existsSync } from "node:fs";
import { configError, messageOf } from "@etcdward/contracts";
import { type Config, completeConfig } from "./complete.ts";
import { keysOfDestinations } from "./destinations.ts";
import { keysOfReceivers } from "./named-sections.ts";
import { KEYS, type Secret, type Setting, settingOf, type Written } from "./settings.ts";
import { type Entry, etcdctlNotes, type Layer, readEnvironment, readSmallFile } from "./sources.ts";
import { withoutCredentials } from "./values.ts";

const DEFAULT_FILE = "/etc/etcdward/config.yaml";

export interface Loaded {
  config: Config;
  file: string | null;
  /** Where each key that is not at its default was set. */
  sources: ReadonlyMap<string, string>;
  /** Every key that applies: the fixed ones, and those of each destination and receiver. */
  keys: ReadonlyMap<string, Setting>;
  warnings: string[];
}

function parseEntry(key: string, { kind, secret }: Setting, { value, source }: Entry): unknown {
  try {
    return typeof value === "string" ? kind.parse(value.trim()) : kind.parseItems?.(value);
  } catch (error) {
    const found = secret ? "" : `, but is ${JSON.stringify(withoutCredentials(String(value)).slice(0, 100))}`;
    throw configError(
      `${source}: ${key} ${messageOf(error)}${found}`,
      `Correct ${key}, or remove it to get the default.`,
    );
  }
}

function secretFromFile(key: string, setting: Setting, path: string): Secret {
  return () => {
    const value = readSmallFile(path, `${key}File`).trim();
    if (!value) throw configError(`${key}File ${path} is empty`, "Put the secret in that file, alone.");
    return parseEntry(key, setting, { value, source: path }) as string;
  };
}

/** Later layers win. A secret and its `…File` twin are one setting, so either displaces the other. */
export function mergeLayers(layers: Layer[]): Layer {
  const merged: Layer = new Map();
  for (const layer of layers) {
    for (const [key, entry] of layer) {
      const base = key.replace(/File$/, "");
      const twin = settingOf(base)?.secret ? (base === key ? `${key}File` : base) : "";
      if (layer.has(twin))
        throw configError(`${entry.source}: both ${base} and ${base}File are set`, "Remove one of the two.");
      merged.delete(twin);
      merged.set(key, entry);
    }
  }
  return merged;
}

export interface Given {
  file?: string | null | undefined;
  flags?: Layer;
  env: NodeJS.ProcessEnv;
  /** Sees what was written, and gives the settings that take effect. It is how a distribution fills in the gaps. */
  complete?(written: Layer, loaded: Loaded): Promise<Layer>;
}

/** The one loader for every command: a flag beats a variable, which beats the file. */
export async function loadConfig(given: Given): Promise<Loaded> {
  const usual = () => given.env["ETCDWARD_CONFIG"] || (existsSync(DEFAULT_FILE) ? DEFAULT_FILE : null);
  const file = given.file === undefined ? usual() : given.file;
  const fromFile = file === null ? new Map() : (await import("./file.ts")).readConfigFile(file);
  const { layer, warnings } = readEnvironment(given.env, fromFile);
  const written = mergeLayers([fromFile, layer, given.flags ?? new Map()]);
  const loaded = { ...interpret(written, given.env), file, warnings };
  const completed = (await given.complete?.(written, loaded)) ?? written;
  warnings.push(...etcdctlNotes(given.env, completed));
  return completed === written ? loaded : { ...loaded, ...interpret(completed, given.env) };
}

function interpret(entries: Layer, env: NodeJS.ProcessEnv): Pick<Loaded, "config" | "sources" | "keys"> {
  const keys = new Map([...KEYS, ...keysOfDestinations(entries), ...keysOfReceivers(entries)]);
  const values = new Map<string, unknown>();
  for (const [key, setting] of keys) {
    const entry =
      entries.get(key) ?? (setting.fallback === undefined ? undefined : { value: setting.fallback, source: "default" });
    values.set(key, entry && parseEntry(key, setting, entry));
  }
  const tree: Record<string, unknown> = {};
  for (const [key, setting] of keys) {
    let value = values.get(key);
    if (setting.secret) {
      const [literal, path] = [value, values.get(`${key}File`)];
      value = typeof path === "string" ? secretFromFile(key, setting, path) : literal && (() => literal);
    }
    const parts = key.split(".");
    const name = parts.pop() ?? key;
    const enter = (section: typeof tree, part: string) =>
      (Object.hasOwn(section, part) ? section[part] : (section[part] = {})) as typeof tree;
    parts.reduce(enter, tree)[name] = value;
  }
  const sources = new Map([...entries].map(([key, { source }]) => [key, source]));
  return { config: completeConfig(tree as Written, sources, env), sources, keys };
}
