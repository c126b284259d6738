import {
  type DefragResult,
  type EtcdMember,
  type Failure,
  formatDuration,
  hasReason,
  toFailure,
  type DefragRequest,
} from "@etcdward/contracts";
import { estimateLiveBytes, type EtcdClient, type MemberStatus, Observer } from "@etcdward/etcd";
import {
  compactionDeadlineMs,
  defragBugIn,
  hasOwnNoSpace,
  hasRoom,
  isNearQuota,
  reasonToSkip,
  stillFull,
} from "@etcdward/policy";
import { lock, sleep } from "@etcdward/runtime";
import {
  handOverLeadership,
  requireDefragSpace,
  requireNoCorruption,
  requireNoJoining,
  requireOtherVoters,
} from "./checks.ts";
import type { NodeContext } from "../context.ts";
import { waitForRecorder } from "../state/recording.ts";

const PROGRESS_EVERY_MS = 10_000;
/** Nothing aborts a Defragment once it is sent. */
const NEVER = new AbortController().signal;

export interface Defrag extends Pick<DefragRequest, "trigger" | "force" | "compact"> {
  dryRun?: boolean;
  /** No other member gets a turn after this one. */
  alone?: boolean;
  /** Called just before sending. It may throw a reason to defer. */
  beforeSending?(sizeBefore: number, otherVoters: number): Promise<void>;
}

async function figuresOf({ config }: NodeContext, etcd: EtcdClient, signal: AbortSignal) {
  using observer = new Observer(config.etcd);
  const status = await etcd.status(signal);
  return { ...status, quota: await observer.quotaOf(status, signal) };
}

/** The member's lock, for a holder that lets go of it on the way. */
function memberLock({ layout }: NodeContext) {
  let held: Disposable | undefined;
  const release = () => {
    held?.[Symbol.dispose]();
    held = undefined;
  };
  const take = async (signal: AbortSignal) => void (held = await lock(layout.locks.member, signal));
  return { take, release, [Symbol.dispose]: release };
}

interface Cleared {
  figures: MemberStatus;
  others: EtcdMember[];
  peers: MemberStatus[];
}

/** Every check, and no change. A Failure is a reason to skip; what it throws is a reason to defer. */
async function check(
  context: NodeContext,
  etcd: EtcdClient,
  defrag: Defrag,
  signal: AbortSignal,
): Promise<Failure | Cleared> {
  const figures = await figuresOf(context, etcd, signal);
  const skip = reasonToSkip({ learner: figures.learner, figures }, context.config.maintenance, defrag);
  if (skip) return skip;
  requireNoCorruption(figures);
  await requireDefragSpace(context, figures.dbSizeInUse, defrag.compact);
  const members = await etcd.members(signal);
  requireNoJoining(members);
  const others = members.filter(({ id, learner }) => id !== figures.memberId && !learner);
  return { figures, others, peers: await requireOtherVoters(context, others, signal) };
}

/** Everything up to the moment of sending. History cannot be brought back, so it goes only once every check has passed. */
async function prepare(
  context: NodeContext,
  etcd: EtcdClient,
  defrag: Defrag,
  member: ReturnType<typeof memberLock>,
  signal: AbortSignal,
): Promise<Failure | Cleared> {
  let cleared = await check(context, etcd, defrag, signal);
  if (defrag.compact && !defrag.dryRun && !("reason" in cleared)) {
    // A member that compacts still serves, so snapshots need not wait for it.
    member.release();
    const { revision, dbSizeInUse } = cleared.figures;
    await waitForRecorder(context, revision, signal);
    await etcd.compact(revision, signal, compactionDeadlineMs(dbSizeInUse, context.config.etcd.idleTimeout));
    await member.take(signal);
    cleared = await check(context, etcd, defrag, signal);
  }
  if ("reason" in cleared) return cleared;
  const { figures, others, peers } = cleared;
  if (defrag.dryRun) return cleared;
  await handOverLeadership(etcd, figures.memberId, peers, signal);
  await defrag.beforeSending?.(figures.dbSize, others.length);
  // Again, as the very last step: all of that took time.
  await requireOtherVoters(context, others, signal);
  return cleared;
}

/** One defragmentation of this node's member: every check, then one Defragment with no deadline and no retry. */
export async function defragment(context: NodeContext, defrag: Defrag, signal: AbortSignal): Promise<DefragResult> {
  const { config, log, outbox } = context;
  const { node } = config;
  const { trigger } = defrag;
  using member = memberLock(context);
  await member.take(signal);
  using etcd = context.connect();
  let before: Failure | Cleared;
  try {
    before = await prepare(context, etcd, defrag, member, signal);
  } catch (error) {
    signal.throwIfAborted();
    return { node, outcome: "deferred", ...toFailure(error) };
  }
  if ("reason" in before) return { node, outcome: "skipped", ...before };
  const { dbSize: sizeBefore, dbSizeInUse, version } = before.figures;
  const bug = defragBugIn(version);
  const warning = [bug, defrag.alone && othersNearQuota(before)].filter(Boolean).join("\n") || undefined;
  if (defrag.dryRun)
    return { node, outcome: "defragmented", sizeBefore, reclaimedBytes: sizeBefore - dbSizeInUse, warning };

  const startedAt = performance.now();
  const elapsedMs = () => Math.round(performance.now() - startedAt);
  const sending = etcd.defragment().then(() => undefined, toFailure);
  if (bug) log.warn({ reason: "KnownDefragBug" }, bug);
  log.info({ trigger, sizeBefore, dbSizeInUse }, "defragmenting");
  await outbox.add({ type: "maintenance.started", data: { reason: trigger, sizeBefore, dbSizeInUse, warning: bug } });
  const ticker = setInterval(() => {
    log.info({ elapsedMs: elapsedMs() }, `still defragmenting after ${formatDuration(elapsedMs())}`);
    void outbox.add({ type: "maintenance.progress", data: { reason: trigger, elapsedMs: elapsedMs() } });
  }, PROGRESS_EVERY_MS);
  const failure = await sending;
  clearInterval(ticker);
  // A broken connection does not stop etcd, so the turn goes on until the member is seen to have finished.
  if (failure) await memberIdle(context, signal);
  return { ...(await conclude(context, { trigger, sizeBefore, durationMs: elapsedMs(), failure })), warning };
}

/** Resolves once the member is not defragmenting: it answers Status, or is down. */
export async function memberIdle(context: NodeContext, signal: AbortSignal) {
  for (; ; await sleep(500, signal)) {
    using etcd = context.connect();
    const blocked = await etcd.status(signal).then(
      () => false,
      (error: unknown) => hasReason(error, "EtcdTimeout"),
    );
    signal.throwIfAborted();
    if (!blocked) return;
  }
}

type Figures = Awaited<ReturnType<typeof figuresOf>>;
type Room = { alarmCleared?: boolean } & Partial<Failure>;

const explainFull = async (etcd: EtcdClient, { dbSize }: Figures, quota: number) =>
  stillFull(dbSize, quota, await estimateLiveBytes(etcd, NEVER).catch(() => undefined));

/** Clears this member's own NOSPACE if there is room again, and no other alarm, ever. */
async function liftAlarm(etcd: EtcdClient, after: Figures, sizeBefore: number): Promise<Room> {
  if (!hasOwnNoSpace(after) && after.quota === null) return {};
  if (!after.alarms.some(({ alarm }) => alarm === "NOSPACE")) return {};
  // With no word of the quota, the size that raised the alarm is the best measure of it.
  const quota = after.quota ?? sizeBefore;
  if (!hasRoom(after.dbSize, quota)) {
    const { message, remedy } = await explainFull(etcd, after, quota);
    const guess = after.quota === null ? " (the size that raised the alarm is taken as the quota)" : "";
    return { alarmCleared: false, reason: "QuotaFull", message: `NOSPACE stands: ${message}${guess}`, remedy };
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

/** Without agents, nothing treats the others, and the next large write would raise NOSPACE again. */
function othersNearQuota({ figures, others, peers }: Cleared): string | undefined {
  const full = others.filter(({ id }) =>
    peers.some(({ memberId, dbSize, quota }) => memberId === id && isNearQuota(dbSize, quota ?? figures.quota)),
  );
  if (full.length === 0) return undefined;
  return `also near the quota: ${full.map(({ name, id }) => name || id).join(", ")}; run this command on each, one at a time`;
}

interface Ending {
  trigger: DefragRequest["trigger"];
  sizeBefore: number;
  durationMs?: number;
  /** Set when etcd's answer was an error, or never came. */
  failure: Failure | undefined;
}

/** Measures what a defragmentation did, lifts the alarm if it may, and publishes the outcome. */
export async function conclude(
  context: NodeContext,
  { trigger, sizeBefore, durationMs, failure }: Ending,
): Promise<DefragResult> {
  const { config, log, outbox } = context;
  using etcd = context.connect();
  const after = await figuresOf(context, etcd, NEVER).catch(() => undefined);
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
  const result = { node: config.node, outcome: failure ? "failed" : "defragmented", ...sizes, alarmCleared } as const;
  if (problem || !after?.quota || !isNearQuota(after.dbSize, after.quota)) return { ...result, ...problem };
  const full = await explainFull(etcd, after, after.quota);
  log.warn({ reason: "NearQuota", remedy: full.remedy }, full.message);
  return { ...result, reason: "NearQuota", ...full };
}
