// What k3s or RKE2 on this host has been told: its variables, its files and its service's flags, weakest first.
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { type Config, type Layer, readSmallFile } from "@etcdward/config";
import { readConfigFiles } from "./k3s-config-files.ts";
import { canonical, OPTIONS, Settings, splitArguments } from "./k3s-options.ts";
import { isReadable } from "./readable.ts";
import type { Program } from "./snapshot-file.ts";

export const isProgram = (distribution: string): distribution is Program =>
  distribution === "k3s" || distribution === "rke2";

export interface Installation {
  program: Program;
  settings: Settings;
  configFile: string;
  dataDir: string;
  snapshotDir: string;
  node: string;
}

function fromVariables(program: Program, env: NodeJS.ProcessEnv): Layer {
  return new Map(
    [...OPTIONS].flatMap(([name, { variable }]) => {
      const source = variable?.replace("<P>", program.toUpperCase());
      const value = source && env[source];
      return source && value ? [[name, { value, source }] as const] : [];
    }),
  );
}

/** The installer keeps the variables that it was run with in a file that only root can read. The last file wins. */
export function readServiceVariables(program: Program, files: readonly string[]): Layer {
  return new Map(
    files
      .filter(isReadable)
      .flatMap((file) =>
        [...fromVariables(program, parseEnv(readSmallFile(file, "the service's variables")))].map(
          ([name, { value, source }]) => [name, { value, source: `${source} in ${file}` }] as const,
        ),
      ),
  );
}

/** k3s's installer writes the flags that it was given into the unit, each in single quotes. */
export function readServiceFlags(unit: string): Layer {
  const text = existsSync(unit) ? readSmallFile(unit, "the distribution's service") : "";
  const command = /^ExecStart=(.*)$/m.exec(text.replaceAll("\\\n", " "))?.[1] ?? "";
  const words = (command.match(/(?:'[^']*'|"[^"]*"|[^\s'"])+/g) ?? []).map((word) =>
    word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"),
  );
  const { flags } = splitArguments(
    words,
    (name, next) => !OPTIONS.get(name)?.switch && next !== undefined && !next.startsWith("-"),
  );
  // On the server, these letters mean other things than in its etcd-snapshot command.
  const short: Record<string, string> = { s: "server", t: "token", o: "write-kubeconfig" };
  const byName = Map.groupBy(flags, ({ name }) => short[name] ?? canonical(name) ?? name);
  const valueOf = (all: typeof flags) => (all.length > 1 ? all.map(({ value }) => value) : (all[0]?.value ?? ""));
  return new Map([...byName].map(([name, all]) => [name, { value: valueOf(all), source: unit }]));
}

/** `flags` are those of an etcd-snapshot command. `host` is etcdward's own word, which beats what is found. */
export function readInstallation(
  program: Program,
  host: Config["host"],
  env: NodeJS.ProcessEnv,
  flags: Layer = new Map(),
): Installation {
  const given = new Settings(flags);
  const chosen = env[`${program.toUpperCase()}_CONFIG_FILE`] || given.text("config") || host.configFile;
  const unit = program === "k3s" ? "k3s" : "rke2-server";
  const unitFile = `/etc/systemd/system/${unit}.service`;
  const packaged = `/usr/local/lib/systemd/system/${unit}.env`;
  const variableFiles = chosen ? [] : [`/etc/default/${unit}`, `/etc/sysconfig/${unit}`, packaged, `${unitFile}.env`];
  const service = new Settings(chosen ? new Map() : readServiceFlags(unitFile));
  const named = chosen ?? service.text("config");
  const configFile = resolve(named ?? `/etc/rancher/${program}/config.yaml`);
  const settings = new Settings(
    new Map([
      ...readServiceVariables(program, variableFiles),
      ...fromVariables(program, env),
      ...readConfigFiles(configFile, named !== undefined),
      ...service.entries,
      ...flags,
    ]),
  );
  const dataDir = resolve(
    given.text("data-dir") ?? host.dataDir ?? settings.text("data-dir") ?? `/var/lib/rancher/${program}`,
  );
  const idFile = "/etc/rancher/node/id";
  const suffix =
    settings.isOn("with-node-id") && existsSync(idFile) ? `-${readSmallFile(idFile, "the node's id").trim()}` : "";
  return {
    program,
    settings,
    configFile,
    dataDir,
    snapshotDir: resolve(
      given.text("etcd-snapshot-dir") ??
        host.snapshotDir ??
        settings.text("etcd-snapshot-dir") ??
        join(dataDir, "server/db/snapshots"),
    ),
    node: (settings.text("node-name") ?? hostname()).toLowerCase() + suffix,
  };
}

/**
 * For a command that is k3s's or RKE2's own, when `distribution` does not say which. A script that called
 * `rke2 etcd-snapshot` has no settings of etcdward's, and taken for k3s it would miss its certificates and its bucket.
 */
export function programMeant(env: NodeJS.ProcessEnv, flags: Layer): Program {
  const { text } = new Settings(flags);
  const isNamed = (program: Program) =>
    Object.keys(env).some((name) => name.startsWith(`${program.toUpperCase()}_`)) ||
    [text("config"), text("data-dir")].some((path) => path?.split("/").includes(program));
  const isInstalled = (program: Program) =>
    existsSync(`/etc/rancher/${program}`) || existsSync(`/var/lib/rancher/${program}`);
  if (isNamed("k3s") !== isNamed("rke2")) return isNamed("rke2") ? "rke2" : "k3s";
  return isInstalled("rke2") && !isInstalled("k3s") ? "rke2" : "k3s";
}
