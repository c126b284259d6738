// k3s has no idea of ownership. It lists whatever lies below its folders, and prunes whatever starts like its own names.
import { realpathSync } from "node:fs";
import { basename, dirname, join, posix, relative } from "node:path";
import type { Config } from "@etcdward/config";
import { type DoctorCheck, snapshotName, toFailure } from "@etcdward/contracts";
import type { Installation } from "./installation.ts";
import { s3LayerOf, type Store } from "./k3s-store.ts";
import { isRestorableName } from "./snapshot-file.ts";
import { readTokenHash } from "./token.ts";
import { DEFAULT_SERIES } from "./translation.ts";

/** Through links, as far as the path exists. */
function real(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path === dirname(path) ? path : join(real(dirname(path)), basename(path));
  }
}

const isWithin = (path: string, folder: string) => !/^\.\.(\/|$)/.test(relative(real(folder), real(path)));

interface Overlap {
  /** Our place, and the setting that moves it. */
  place: string;
  setting: string;
  pruned: boolean;
}

function overlapsOf(config: Config, { settings, snapshotDir }: Installation, store: Store): Overlap[] {
  const { stateDir, snapshot, s3 } = config;
  const theirName = settings.text("etcd-snapshot-name") ?? DEFAULT_SERIES;
  const starts = [snapshot.series, "on-demand"].map((series) => `${series}-${config.node}-`);
  const overlaps: Overlap[] = [];
  const folder = snapshot.hostDir ?? snapshot.dir;
  if (isWithin(folder, snapshotDir))
    overlaps.push({
      place: folder,
      setting: "snapshot.dir",
      pruned: starts.some((start) => start.startsWith(theirName)),
    });
  if (isWithin(stateDir, snapshotDir)) overlaps.push({ place: stateDir, setting: "stateDir", pruned: false });
  if (store.kind !== "on" || !s3.bucket) return overlaps;

  const theirs = s3LayerOf(store.settings);
  const hostOf = (endpoint: unknown) =>
    (URL.parse(String(endpoint))?.host ?? "aws")
      .replace(/^localhost\b/, "127.0.0.1")
      .replace(/.*\.amazonaws\.com$/, "aws");
  // k3s adds no slash to its folder, so `prod` also covers `prod-2/`.
  const theirFolder = posix.join(".", store.settings.text("etcd-s3-folder") ?? "").replace(/^\.$/, "");
  const prefix = s3.folder && `${s3.folder}/`;
  if (
    theirs.get("s3.bucket")?.value === s3.bucket &&
    hostOf(theirs.get("s3.endpoint")?.value) === hostOf(s3.endpoint) &&
    starts.some((start) => (prefix + start).startsWith(theirFolder))
  ) {
    overlaps.push({
      place: `s3://${s3.bucket}/${prefix}`,
      setting: "s3.folder",
      pruned: starts.some((start) => (prefix + start).startsWith(posix.join(theirFolder, theirName))),
    });
  }
  return overlaps;
}

/** What `doctor` says of living beside k3s or RKE2. */
export function examineInstallation(config: Config, installation: Installation, store: Store): DoctorCheck[] {
  const { program: check, settings, dataDir } = installation;
  const { snapshot, encryption, kubernetes, host } = config;
  const isActive = !settings.isOn("etcd-disable-snapshots");
  const isRestorable = isRestorableName(
    snapshotName("a", "b", 0, snapshot.compression, encryption.recipients.length > 0),
  );
  const checks: DoctorCheck[] = [];
  const overlaps = overlapsOf(config, installation, store);
  for (const { place, setting, pruned } of overlaps) {
    const reason = pruned ? "WouldBePruned" : "WouldBeListed";
    const remedy = `Move ${setting} out of ${check}'s reach, or set etcd-disable-snapshots: true on every server.`;
    if (isActive)
      checks.push({
        check,
        status: "failed",
        reason,
        message: `${check} would ${pruned ? "count and delete" : "list"} etcdward's files in ${place} as its own snapshots`,
        remedy,
      });
    else if (!isRestorable || setting === "stateDir") {
      const message = `\`${check} etcd-snapshot\` would list files in ${place} that ${check} cannot restore`;
      checks.push({
        check,
        status: "warning",
        reason: "WouldBeListed",
        message,
        remedy: "Use `etcdward etcd-snapshot` instead, or write zip files without encryption.",
      });
    }
  }
  if (checks.length === 0)
    checks.push({
      check,
      status: "ok",
      message:
        overlaps.length > 0
          ? `${check}'s own snapshots are disabled`
          : `${check} neither lists nor prunes etcdward's files`,
    });

  const warn = (reason: string, message: string, remedy: string) =>
    checks.push({ check, status: "warning", reason, message, remedy });
  if (isWithin(snapshot.hostDir ?? snapshot.dir, join(dataDir, "server/db")))
    warn(
      "InsideDatabaseFolder",
      `snapshot.dir is inside ${dataDir}/server/db, which a server loses when it rejoins after a restore`,
      "Move snapshot.dir.",
    );
  if (kubernetes.snapshotRecords && !isRestorable)
    warn(
      "NotRestorable",
      `${check} cannot restore these files, so their records are not marked ready to use`,
      "For Rancher to restore them, set snapshot.compression to zip and do not encrypt.",
    );
  try {
    checks.push({
      check,
      status: "ok",
      message: `the server token's fingerprint is ${readTokenHash(host.tokenFile ?? join(dataDir, "server/token"))}; keep a copy of the token, since no restore works without it`,
    });
  } catch (error) {
    warn(
      "NoToken",
      `snapshots will not record the token's fingerprint: ${toFailure(error).message}`,
      "Set host.tokenFile, or let this user read it.",
    );
  }
  return checks;
}
