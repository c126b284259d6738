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
  /** Set when k3s would not find it unless told. */
  file?: string;
}

/** The one given, else the one that the server will use: its configured token beats the file that it wrote. */
export function findToken(
  { settings, dataDir }: Installation,
  given: string | undefined,
  usual: string | undefined,
): Token | undefined {
  if (given) return { hash: readTokenHash(given), source: given, file: given };
  const [named, inline] = [settings.text("token-file"), settings.text("token")];
  if (inline && !named) return { hash: tokenHashOf(inline), source: settings.source("token") };
  const own = join(dataDir, "server/token");
  const file = [named, usual, own].find((path) => path && existsSync(path));
  return file
    ? { hash: readTokenHash(file), source: file, ...(file !== own && file !== named && { file }) }
    : undefined;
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

export function resetSteps(
  { program, settings, dataDir, node }: Installation,
  file: string,
  token: Token | undefined,
  { members }: SnapshotReport,
): string[] {
  const unit = program === "k3s" ? "k3s" : "rke2-server";
  const reset = [
    `${program} server --cluster-reset`,
    `--cluster-reset-restore-path=${shellWord(file)}`,
    // With S3 on, k3s would take the path for the name of an object.
    "--etcd-s3=false",
    dataDir !== `/var/lib/rancher/${program}` && `--data-dir=${shellWord(dataDir)}`,
    token ? token.file && `--token-file=${shellWord(token.file)}` : "--token-file=TOKEN_FILE",
  ];
  const others = members.map(({ name }) => nodeInMemberName(name)).filter((name) => name && name !== node);
  const database = shellWord(join(dataDir, "server/db"));
  return [
    `On every server, stop ${program}:\nsystemctl stop ${unit}${program === "rke2" ? "\nrke2-killall.sh" : ""}`,
    ...(settings.text("server")
      ? [
          `On this server, remove \`server\` from ${settings.source("server")}. A server that is set to join another refuses a reset.`,
        ]
      : []),
    `On this server, reset the cluster from the file, and wait until it says to restart:\n${reset.filter(Boolean).join(" ")}`,
    `On this server, start it as usual:\nsystemctl start ${unit}`,
    `On each other server${others.length > 0 ? ` (the snapshot knew ${others.join(", ")})` : ""}, in turn and with the same token, put the old data aside and rejoin:\nmv ${database} ${database}.before-restore.$(date +%s)\nsystemctl start ${unit}`,
    `Check it, then remove the plain file, which holds every Secret:\netcdward status --direct --distribution ${program}\nrm ${shellWord(file)}`,
  ];
}
