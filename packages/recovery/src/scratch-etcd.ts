import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Config } from "@etcdward/config";
import { formatDuration, hasReason, OperatorError, type RecordedHash, type SnapshotReport } from "@etcdward/contracts";
import { EtcdClient } from "@etcdward/etcd";
import { Scope, sleep } from "@etcdward/runtime";
import { buildDataDir, requireFit } from "./data-dir.ts";
import { quotaFor } from "./opening.ts";
import { requireVersion, startProgram, type Tool } from "./programs.ts";

const BOOT_TIMEOUT_MS = 600_000;
/** etcd wants a port in every URL, and makes it part of the file's name. */
const CLIENT_SOCKET = "client:0";
const MAX_SOCKET_PATH_BYTES = 104;
const PROBE_KEY = "/etcdward/drill";

export interface Rehearsal {
  config: Config;
  etcd: Tool;
  etcdutl: Tool;
  workspace: string;
  snapshot: string;
  report: SnapshotReport;
  /** What the source answered for this very revision. */
  hash?: RecordedHash;
}

const mismatch = (what: string) =>
  new OperatorError(`restored in a scratch etcd, ${what}`, {
    reason: "Damaged",
    remedy: "Use another snapshot, and keep this one for a report.",
  });

async function compareAndWrite(client: EtcdClient, { revision, keys, alarms }: SnapshotReport, signal: AbortSignal) {
  // Leases start to run out once etcd is up, so keys are counted at the snapshot's own revision.
  const now = await client.countKeys(0, signal);
  const expired = now.revision > revision && now.keys < keys;
  if (now.revision !== revision && !expired)
    throw mismatch(`it is at revision ${now.revision}, and the file says ${revision}`);
  const then = expired ? await client.countKeys(revision, signal) : now;
  if (then.keys !== keys) throw mismatch(`it has ${then.keys} keys, and the file says ${keys}`);
  // As the operator would have to, after the warning that the report carries.
  for (const alarm of alarms) await client.disarm(alarm, signal);
  if ((await client.put(PROBE_KEY, "written by a drill", signal)) <= revision)
    throw mismatch("a write did not advance its revision");
}

/** Restores the snapshot, boots it, compares it with what the reader found, and writes a key. */
export async function rehearse(
  { config, etcd, etcdutl, workspace, snapshot, report, hash }: Rehearsal,
  signal: AbortSignal,
) {
  if (report.authEnabled && !config.etcd.username) {
    throw new OperatorError("the snapshot has authentication on, so its scratch etcd needs a password", {
      reason: "EtcdAuthFailed",
      remedy: "Set etcd.username and etcd.password.",
    });
  }
  if (report.clusterVersion) requireVersion(etcd, report.clusterVersion, "this snapshot");
  await requireFit(etcdutl, report, 0, workspace, config.snapshot.diskReserve);
  // It holds every Secret, so it listens only on sockets in the workspace, which no other user can enter.
  const [clientUrl, peerUrl] = [`unix://${CLIENT_SOCKET}`, "unix://peer:0"];
  await using folder = await open(workspace);
  const socket = join(workspace, CLIENT_SOCKET);
  const endpoint = `unix://${Buffer.byteLength(socket) < MAX_SOCKET_PATH_BYTES ? socket : `/proc/self/fd/${folder.fd}/${CLIENT_SOCKET}`}`;
  const membership = { name: "drill", initialCluster: `drill=${peerUrl}`, initialAdvertisePeerUrls: peerUrl };
  await rm(join(workspace, "data"), { recursive: true, force: true });
  const dataDir = await buildDataDir(etcdutl, snapshot, workspace, membership, 0, signal);

  const failed = (why: string) =>
    new OperatorError(`the scratch etcd ${why}`, {
      reason: "DrillFailed",
      remedy: "Check that tools.etcd suits the snapshot's version, and that there is memory for it.",
    });
  using scope = new Scope(signal, BOOT_TIMEOUT_MS, () => failed(`was not done in ${formatDuration(BOOT_TIMEOUT_MS)}`));
  const server = startProgram(
    etcd.path,
    [
      "--name=drill",
      `--data-dir=${dataDir}`,
      `--listen-client-urls=${clientUrl}`,
      `--advertise-client-urls=${clientUrl}`,
      "--enable-grpc-gateway=false",
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=drill=${peerUrl}`,
      `--quota-backend-bytes=${quotaFor(report.dbSize)}`,
      "--logger=zap",
      "--log-level=warn",
    ],
    scope.signal,
    workspace,
  );
  void server.exited.then(() => scope.abort(failed(`stopped: ${server.complaint()}`)));
  using client = new EtcdClient({ ...config.etcd, endpoint });
  try {
    const isUp = () =>
      client.status(scope.signal).then(
        ({ leaderId }) => leaderId !== null,
        (error: unknown) =>
          hasReason(error, "EtcdUnreachable", "EtcdTimeout", "NoQuorum") ? false : Promise.reject(error),
      );
    while (!(await isUp())) await sleep(100, scope.signal);
    const found = hash && (await client.hash(hash.revision, scope.signal));
    if (found && found.hash !== hash.hash)
      throw mismatch(`revision ${hash.revision} has the hash ${found.hash}, and etcd gave ${hash.hash} at the time`);
    await compareAndWrite(client, report, scope.signal);
  } finally {
    scope.abort();
    await server.exited;
  }
}
