import {
  type DefragResult,
  type Failure,
  formatDuration,
  formatSize,
  hasReason,
  toFailure,
  type Wish,
} from "@etcdward/contracts";
import { type EtcdClient, type MemberStatus, Observer } from "@etcdward/etcd";
import { belowThresholds, defragBugIn, hasOwnNoSpace, hasRoom } from "@etcdward/policy";
import { lock, sleep } from "@etcdward/runtime";
import { handOverLeadership, requireDefragSpace, requireNoCorruption, requireOtherVoters } from "./defrag-checks.ts";
import type { Member } from "./member.ts";

const PROGRESS_EVERY_MS = 10_000;
/** Nothing aborts a Defragment once it is sent. */
const NEVER = new AbortController().signal;

export interface Defrag extends Pick<Wish, "trigger" | "force" | "compact"> {
  dryRun?: boolean;
  /** Called just before sending. It may throw a reason to defer. */
  beforeSending?(sizeBefore: number, otherVoters: number): Promise<void>;
}

async function figuresOf({ config }: Member, etcd: EtcdClient, signal: AbortSignal) {
  using observer = new Observer(config.etcd);
  const status = await etcd.status(signal);
  return { ...status, quota: await observer.quotaOf(status, signal) };
}

/** Everything up to the moment of sending. A Failure is a reason to skip; what it throws is a reason to defer. */
async function prepare(
  member: Member,
  etcd: EtcdClient,
  defrag: Defrag,
  signal: AbortSignal,
): Promise<Failure | MemberStatus> {
  const figures = await figuresOf(member, etcd, signal);
  if (figures.learner)
    return {
      reason: "Learner",
      message: "its member is a learner, which cannot be defragmented",
      remedy: "Promote it first.",
    };
  requireNoCorruption(figures);
  const needless = defrag.force ? undefined : belowThresholds(figures, member.config.maintenance, defrag.compact);
  if (needless) return needless;
  const others = (await etcd.members(signal)).filter(({ id, learner }) => id !== figures.memberId && !learner);
  if (defrag.compact && !defrag.dryRun) {
    await requireOtherVoters(member, others, signal);
    await etcd.compact(figures.revision, signal);
  }
  await requireDefragSpace(member, defrag.compact ? (await etcd.status(signal)).dbSizeInUse : figures.dbSizeInUse);
  const peers = await requireOtherVoters(member, others, signal);
  if (defrag.dryRun) return figures;
  await handOverLeadership(etcd, figures.memberId, peers, signal);
  await defrag.beforeSending?.(figures.dbSize, others.length);
  // Again, as the very last step: all of that took time.
  await requireOtherVoters(member, others, signal);
  return figures;
}

/** One defragmentation of this node's member: every check, then one Defragment with no deadline and no retry. */
export async function defragment(member: Member, defrag: Defrag, signal: AbortSignal): Promise<DefragResult> {
  const { config, log, outbox } = member;
  const { node } = config;
  const { trigger } = defrag;
  using _ = await lock(member.layout.locks.member, signal);
  using etcd = member.connect();
  let before: Failure | MemberStatus;
  try {
    before = await prepare(member, etcd, defrag, signal);
  } catch (error) {
    signal.throwIfAborted();
    return { node, outcome: "deferred", ...toFailure(error) };
  }
  if ("reason" in before) return { node, outcome: "skipped", ...before };
  const { dbSize: sizeBefore, dbSizeInUse } = before;
  const warning = defragBugIn(before.version);
  if (defrag.dryRun)
    return { node, outcome: "defragmented", sizeBefore, reclaimedBytes: sizeBefore - dbSizeInUse, warning };

  const startedAt = performance.now();
  const elapsedMs = () => Math.round(performance.now() - startedAt);
  const sending = etcd.defragment().then(() => undefined, toFailure);
  if (warning) log.warn({ reason: "KnownDefragBug" }, warning);
  log.info({ trigger, sizeBefore, dbSizeInUse }, "defragmenting");
  await outbox.add({ type: "maintenance.started", data: { reason: trigger, sizeBefore, dbSizeInUse, warning } });
  const ticker = setInterval(() => {
    log.info({ elapsedMs: elapsedMs() }, `still defragmenting after ${formatDuration(elapsedMs())}`);
    void outbox.add({ type: "maintenance.progress", data: { reason: trigger, elapsedMs: elapsedMs() } });
  }, PROGRESS_EVERY_MS);
  const failure = await sending;
  clearInterval(ticker);
  // A broken connection does not stop etcd, so the turn goes on until the member is seen to have finished.
  if (failure) await memberIdle(member, signal);
  return { ...(await conclude(member, { trigger, sizeBefore, durationMs: elapsedMs(), failure })), warning };
}

/** Resolves once the member is not defragmenting: it answers Status, or is down. */
export async function memberIdle(member: Member, signal: AbortSignal) {
  for (; ; await sleep(500, signal)) {
    using etcd = member.connect();
    const blocked = await etcd.status(signal).then(
      () => false,
      (error: unknown) => hasReason(error, "EtcdTimeout"),
    );
    signal.throwIfAborted();
    if (!blocked) return;
  }
}

/** Clears this member's own NOSPACE if there is room again, and no other alarm, ever. */
async function liftAlarm(
  etcd: EtcdClient,
  after: Awaited<ReturnType<typeof figuresOf>>,
  sizeBefore: number,
): Promise<{ alarmCleared?: boolean } & Partial<Failure>> {
  if (!hasOwnNoSpace(after) && after.quota === null) return {};
  if (!after.alarms.some(({ alarm }) => alarm === "NOSPACE")) return {};
  // With no word of the quota, the size that raised the alarm is the best measure of it.
  const quota = after.quota ?? sizeBefore;
  if (!hasRoom(after.dbSize, quota)) {
    return {
      alarmCleared: false,
      reason: "QuotaFull",
      message: `NOSPACE stands: after defragmenting, data in use still takes ${formatSize(after.dbSize)} of the quota of ${after.quota ? "" : "about "}${formatSize(quota)}`,
      remedy:
        "If that is history, run `etcdward defrag --compact`. If it is live data, delete some first, or raise etcd's --quota-backend-bytes.",
    };
  }
  if (!hasOwnNoSpace(after)) return {};
  try {
    requireNoCorruption(after);
    await etcd.disarm({ alarm: "NOSPACE", memberId: after.memberId }, NEVER);
    return { alarmCleared: true };
  } catch (error) {
    return { alarmCleared: false, ...toFailure(error) };
  }
}

interface Ending {
  trigger: Wish["trigger"];
  sizeBefore: number;
  durationMs?: number;
  /** Set when etcd's answer was an error, or never came. */
  failure: Failure | undefined;
}

/** Measures what a defragmentation did, lifts the alarm if it may, and publishes the outcome. */
export async function conclude(
  member: Member,
  { trigger, sizeBefore, durationMs, failure }: Ending,
): Promise<DefragResult> {
  const { config, log, outbox } = member;
  using etcd = member.connect();
  const after = await figuresOf(member, etcd, NEVER).catch(() => undefined);
  const lifted = after ? await liftAlarm(etcd, after, sizeBefore) : {};
  const sizes = {
    sizeBefore,
    durationMs,
    ...(after && { sizeAfter: after.dbSize, reclaimedBytes: Math.max(0, sizeBefore - after.dbSize) }),
  };
  const { reason, message, remedy = "", alarmCleared } = lifted;
  const problem = failure ?? (reason && message ? { reason, message, remedy } : undefined);
  if (!failure) {
    log.info({ trigger, ...sizes, alarmCleared }, "defragmented");
    await outbox.add({ type: "maintenance.finished", data: { reason: trigger, ...sizes, alarmCleared } });
  }
  if (problem) {
    log.error({ reason: problem.reason, remedy: problem.remedy }, problem.message);
    await outbox.add({ type: "maintenance.failed", data: problem });
  }
  return { node: config.node, outcome: failure ? "failed" : "defragmented", ...sizes, alarmCleared, ...problem };
}
