// Restoring through k3s's own --cluster-reset.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { OperatorError, shellWord, type SnapshotReport } from "@etcdward/contracts";
import { nodeInMemberName } from "@etcdward/policy";
import type { Installation } from "./installation.ts";
import { readTokenHash, tokenHashOf } from "./token.ts";

export interface Token {
  hash: string;
  source: string;
  /** Unset when the token is written out in a setting. */
  file?: string;
}

/** These decide the member's name and peer address. If they differ at the next start, it is no member of its cluster. */
const IDENTITY_FLAGS = ["node-name", "with-node-id", "node-ip", "flannel-iface", "cluster-cidr", "service-cidr"];

const TOKEN_PLACEHOLDER = "TOKEN_FILE";

const tokenIn = (file: string): Token => ({ hash: readTokenHash(file), source: file, file });

/** The one given, else the one that the server will use: its configured token beats the file that it wrote. */
export function findToken(
  { settings, dataDir }: Installation,
  given: string | undefined,
  usual: string | undefined,
): Token | undefined {
  if (given) return tokenIn(given);
  const [named, inline] = [settings.text("token-file"), settings.text("token")];
  if (inline && !named) return { hash: tokenHashOf(inline), source: settings.source("token") };
  const file = [named, usual, join(dataDir, "server/token")].find((path) => path && existsSync(path));
  return file ? tokenIn(file) : undefined;
}

/** `needed` has several fingerprints only for a snapshot taken in the middle of a rotation. */
export function requireToken(name: string, needed: readonly string[], token: Token | undefined) {
  if (!token || needed.length === 0 || needed.includes(token.hash)) return;
  throw new OperatorError(
    `${name} needs the server token with the fingerprint ${needed.join(" or ")}, and that in ${token.source} has ${token.hash}`,
    {
      reason: "TokenMismatch",
      remedy:
        "Nothing was changed. Give --token-file with the token that was in force when it was taken, or choose a later snapshot.",
    },
  );
}

/** A command that is run by hand reads the configuration files, but has neither the service's flags nor its variables. */
function isOnlyForService({ program, settings }: Installation, name: string): boolean {
  const source = settings.source(name);
  return source.endsWith(".service") || source.startsWith(`${program.toUpperCase()}_`);
}

function holds(file: string, token: Token): boolean {
  try {
    return readTokenHash(file) === token.hash;
  } catch {
    // On a damaged host it may be missing or empty, which is no reason to refuse another token.
    return false;
  }
}

/** The setting that gives the server another token than the one that the snapshot is opened with. */
function rivalOf({ settings }: Installation, token: Token): string | undefined {
  const [named, inline] = [settings.text("token-file"), settings.text("token")];
  if (named) return holds(named, token) ? undefined : "token-file";
  return inline && tokenHashOf(inline) !== token.hash ? "token" : undefined;
}

/** The file whose token the reset must be handed, if it would not find that by itself. */
function tokenFileFor(installation: Installation, token: Token | undefined): string | undefined {
  const own = join(installation.dataDir, "server/token");
  if (token?.file) return token.file === own ? undefined : token.file;
  if (token && !isOnlyForService(installation, "token")) return undefined;
  return token && holds(own, token) ? own : TOKEN_PLACEHOLDER;
}

function resetCommand(installation: Installation, file: string, tokenFile: string | undefined): string {
  const { program, settings, dataDir, configFile } = installation;
  const words = [
    // The reset does not look at --token-file, and --token would show in the list of processes.
    tokenFile && `${program.toUpperCase()}_TOKEN="$(cat ${shellWord(tokenFile)})"`,
    `${program} server --cluster-reset`,
    `--cluster-reset-restore-path=${shellWord(file)}`,
    // With S3 on, k3s would take the path for the name of an object.
    "--etcd-s3=false",
    dataDir !== `/var/lib/rancher/${program}` && `--data-dir=${shellWord(dataDir)}`,
    configFile !== `/etc/rancher/${program}/config.yaml` && `--config=${shellWord(configFile)}`,
    ...IDENTITY_FLAGS.filter((name) => isOnlyForService(installation, name)).map(
      (name) => `--${name}=${shellWord(settings.text(name) ?? "")}`,
    ),
  ];
  return words.filter(Boolean).join(" ");
}

export function resetSteps(
  installation: Installation,
  file: string,
  token: Token | undefined,
  { members }: Pick<SnapshotReport, "members">,
): string[] {
  const { program, settings, dataDir, node } = installation;
  const unit = program === "k3s" ? "k3s" : "rke2-server";
  const rival = token && rivalOf(installation, token);
  const tokenFile = tokenFileFor(installation, token);
  const placeholder =
    tokenFile === TOKEN_PLACEHOLDER
      ? ` For ${TOKEN_PLACEHOLDER}, name a file that holds the server token${token ? ` from ${token.source}` : ""}.`
      : "";
  const others = members.map(({ name }) => nodeInMemberName(name)).filter((name) => name && name !== node);
  const database = shellWord(join(dataDir, "server/db"));
  return [
    `On every server, stop ${program}:\nsystemctl stop ${unit}${program === "rke2" ? "\nrke2-killall.sh" : ""}`,
    ...(settings.text("server")
      ? [
          `On this server, remove \`server\` from ${settings.source("server")}. A server that is set to join another refuses a reset.`,
        ]
      : []),
    ...(rival
      ? [
          `On every server, make \`${rival}\` in ${settings.source(rival)} give the token in ${token.source}. With another, ${program} will not start.`,
        ]
      : []),
    `On this server, reset the cluster from the file, and wait until it says to restart.${placeholder}\n${resetCommand(installation, file, tokenFile)}`,
    `On this server, start it as usual:\nsystemctl start ${unit}`,
    `On each other server${others.length > 0 ? ` (the snapshot knew ${others.join(", ")})` : ""}, in turn, with the same token and with \`server\` set to reach this one, put the old data aside and rejoin:\nmv ${database} ${database}.before-restore.$(date +%s)\nsystemctl start ${unit}`,
    `Check it, then remove the plain file, which holds every Secret:\netcdward status --direct --distribution ${program}\nrm ${shellWord(file)}`,
  ];
}
