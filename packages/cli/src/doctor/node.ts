import { access, constants, rm, statfs } from "node:fs/promises";
import { type DoctorCheck, formatSize, OperatorError } from "@etcdward/contracts";
import type { MemberStatus } from "@etcdward/etcd";
import { type NodeContext, requireSpace } from "@etcdward/node";
import { defragBugIn } from "@etcdward/policy";
import { freeBytes, makeFolder, Scope, temporaryPath, tryLock, writeDurably } from "@etcdward/runtime";
import { failed, passed, warned } from "./findings.ts";

const TMPFS = 0x0102_1994;

/** Only the first bytes are read: that proves the permission, and costs the member nothing. */
async function trySnapshot(context: NodeContext, signal: AbortSignal) {
  using etcd = context.connect();
  using trial = new Scope(signal);
  const enough = new Error("the stream has begun");
  const stopAtOnce = () => Promise.resolve(trial.abort(enough));
  await etcd
    .snapshot(stopAtOnce, trial.signal)
    .catch((error: unknown) => (error === enough ? undefined : Promise.reject(error)));
}

async function examineEtcd(
  context: NodeContext,
  checks: DoctorCheck[],
  signal: AbortSignal,
): Promise<MemberStatus | undefined> {
  using etcd = context.connect();
  let status: MemberStatus | undefined;
  try {
    status = await etcd.status(signal);
    checks.push(
      passed(
        "etcd",
        `etcd ${status.version} at ${context.config.etcd.endpoint}, with a database of ${formatSize(status.dbSize)}`,
      ),
    );
    const bug = defragBugIn(status.version);
    if (bug)
      checks.push(
        warned("etcd", {
          reason: "KnownDefragBug",
          message: bug,
          remedy: "Upgrade etcd, or accept that risk for each defragmentation.",
        }),
      );
    const alarms = [...new Set(status.alarms.map(({ alarm }) => alarm))].join(" and ");
    if (alarms)
      checks.push(
        failed(
          "etcd",
          new OperatorError(`etcd has raised ${alarms}, and refuses writes`, {
            reason: "Alarm",
            remedy: "See `etcdward status`.",
          }),
        ),
      );
    await etcd.read("linearizable", signal, 5000);
    // While the member is busy with a snapshot or a defragmentation, it is left alone.
    using held = tryLock(context.layout.locks.member);
    if (held) await trySnapshot(context, signal);
    checks.push(passed("etcd", held ? "it has quorum, and grants a snapshot" : "it has quorum"));
  } catch (error) {
    signal.throwIfAborted();
    checks.push(failed("etcd", error));
  }
  return status;
}

async function examineDisk({ config, layout }: NodeContext, databaseBytes: number): Promise<DoctorCheck> {
  const probe = temporaryPath(config.stateDir);
  await writeDurably(probe, "");
  await rm(probe);
  makeFolder(layout.snapshots);
  await access(layout.snapshots, constants.W_OK);
  await requireSpace(layout.snapshots, "a snapshot", databaseBytes, config.snapshot.diskReserve);
  if ((await statfs(layout.snapshots)).type === TMPFS) {
    return warned("disk", {
      reason: "NotADisk",
      message: `${layout.snapshots} is in memory, and is lost at a reboot`,
      remedy: "Move snapshot.dir to a disk.",
    });
  }
  return passed("disk", `${layout.snapshots} is writable, with ${formatSize(await freeBytes(layout.snapshots))} free`);
}

export async function examineNode(context: NodeContext, signal: AbortSignal): Promise<DoctorCheck[]> {
  const checks: DoctorCheck[] = [];
  const status = await examineEtcd(context, checks, signal);
  return [...checks, await examineDisk(context, status?.dbSize ?? 0).catch((error: unknown) => failed("disk", error))];
}
