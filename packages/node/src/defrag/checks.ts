// What must hold just before a Defragment is sent. Each check throws the reason to defer.
import { type EtcdMember, hasReason, OperatorError, toFailure } from "@etcdward/contracts";
import { EtcdClient, type MemberStatus, waysTo } from "@etcdward/etcd";
import { diskNeed } from "@etcdward/policy";
import { exists, makeFolder, sleep } from "@etcdward/runtime";
import { requireSpace } from "../state/disk-space.ts";
import type { NodeContext } from "../context.ts";

const PEER_TIMEOUT_MS = 5000;
const HANDOVER_POLLS = 50;

/** Without `etcd.dataDir`, the disk of stateDir stands in: on most nodes they are the same. */
export async function requireDefragSpace({ config }: NodeContext, dbSizeInUse: number, compacting: boolean) {
  const { dataDir } = config.etcd;
  if (dataDir === undefined) makeFolder(config.stateDir);
  else if (!(await exists(dataDir))) {
    throw new OperatorError(`etcd.dataDir ${dataDir} does not exist, so its free space cannot be checked`, {
      reason: "BadPath",
      remedy: "Correct etcd.dataDir, or mount it into the agent.",
    });
  }
  const { workBytes, reserveBytes } = diskNeed(dbSizeInUse, config.snapshot.diskReserve);
  await requireSpace(
    dataDir ?? config.stateDir,
    `a defragmentation${dataDir ? "" : " (etcd.dataDir is not set, so this disk stands in)"}`,
    workBytes,
    reserveBytes,
  ).catch((error: unknown) => {
    if (!compacting || !hasReason(error, "DiskFull")) throw error;
    const remedy = `${error.remedy} Nothing was compacted. If much of the data is history, \`etcdctl compact --physical REVISION\` lowers the need.`;
    throw new OperatorError(error.message, { reason: error.reason, remedy });
  });
}

export function requireNoCorruption({ alarms }: Pick<MemberStatus, "alarms">) {
  const corrupt = alarms.find(({ alarm }) => alarm === "CORRUPT");
  if (!corrupt) return;
  throw new OperatorError(
    `etcd has raised CORRUPT for member ${corrupt.memberId}, so nothing is defragmented and no alarm is cleared`,
    {
      reason: "Corrupt",
      remedy: "Remove that member, wipe its data and add it again. Only then disarm the alarm.",
    },
  );
}

/** Two voters and a learner are a cluster of three in the middle of a replacement, with no failure to spare. */
export function requireNoJoining(members: readonly EtcdMember[]) {
  const learner = members.find((each) => each.learner);
  if (!learner || members.length !== 3) return;
  throw new OperatorError(
    `${learner.name || "a new member"} is joining, and until it has a vote, a defragmentation would stop all writes`,
    {
      reason: "MemberJoining",
      remedy: `Finish adding it, or run \`etcdctl member remove ${learner.id}\`.`,
    },
  );
}

async function statusOfPeer({ config }: NodeContext, peer: EtcdMember, signal: AbortSignal): Promise<MemberStatus> {
  let why = "it has never started";
  for (const settings of waysTo(config.etcd, peer)) {
    using etcd = new EtcdClient(settings);
    try {
      const status = await etcd.status(signal, PEER_TIMEOUT_MS);
      if (status.memberId === peer.id && status.leaderId !== null) return status;
      why = status.memberId === peer.id ? "it has no leader" : `${settings.endpoint} is answered by another member`;
    } catch (error) {
      signal.throwIfAborted();
      why = toFailure(error).message;
    }
  }
  throw new OperatorError(`the voter ${peer.name || peer.id} is down or defragmenting: ${why}`, {
    reason: "VoterUnhealthy",
    remedy: "Mend it or wait for it. Each node must be able to reach the client URLs that the others advertise.",
  });
}

/** Status blocks on a member that is defragmenting, so an answer from each shows that none is. */
export async function requireOtherVoters(
  context: NodeContext,
  others: readonly EtcdMember[],
  signal: AbortSignal,
): Promise<MemberStatus[]> {
  const statuses = await Promise.all(others.map((peer) => statusOfPeer(context, peer, signal)));
  statuses.forEach(requireNoCorruption);
  return statuses;
}

/** A defragmenting leader would stall the whole cluster, so the voter that is furthest on takes over first. */
export async function handOverLeadership(
  etcd: EtcdClient,
  self: string,
  peers: readonly MemberStatus[],
  signal: AbortSignal,
) {
  const [heir] = peers.toSorted((a, b) => b.raftIndex - a.raftIndex);
  const leads = async () => [self, null].includes((await etcd.status(signal)).leaderId);
  if (!heir || !(await leads())) return;
  const failure = await etcd.moveLeader(heir.memberId, signal).then(
    () => "no other member took over",
    (error: unknown) => toFailure(error).message,
  );
  for (let polls = 0; polls < HANDOVER_POLLS; polls++, await sleep(100, signal)) if (!(await leads())) return;
  throw new OperatorError(`cannot hand leadership over: ${failure}`, {
    reason: "HandoverFailed",
    remedy: "See etcd's own log, and try again.",
  });
}
