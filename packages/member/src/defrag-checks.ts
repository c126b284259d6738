// What must hold just before a Defragment is sent. Each check throws the reason to defer.
import { type EtcdMember, OperatorError, toFailure } from "@etcdward/contracts";
import { EtcdClient, type MemberStatus } from "@etcdward/etcd";
import { diskNeed } from "@etcdward/policy";
import { exists, makeFolder, sleep } from "@etcdward/runtime";
import { requireSpace } from "./disk-space.ts";
import type { Member } from "./member.ts";

const PEER_TIMEOUT_MS = 5000;
const HANDOVER_POLLS = 50;

/** Without `etcd.dataDir`, the disk of stateDir stands in: on most nodes they are the same. */
export async function requireDefragSpace({ config }: Member, dbSizeInUse: number) {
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
  );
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

async function statusOfPeer({ config }: Member, peer: EtcdMember, signal: AbortSignal): Promise<MemberStatus> {
  let why = "it has never started";
  // etcd.serverName may be the whole cluster's, or this node's alone.
  const addresses = peer.clientUrls.flatMap((endpoint) =>
    [...new Set([undefined, config.etcd.serverName])].map((serverName) => ({ endpoint, serverName })),
  );
  for (const { endpoint, serverName } of addresses) {
    using etcd = new EtcdClient({ ...config.etcd, endpoint, serverName });
    try {
      const status = await etcd.status(signal, PEER_TIMEOUT_MS);
      if (status.memberId === peer.id && status.leaderId !== null) return status;
      why = status.memberId === peer.id ? "it has no leader" : `${endpoint} is answered by another member`;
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
  member: Member,
  others: readonly EtcdMember[],
  signal: AbortSignal,
): Promise<MemberStatus[]> {
  const statuses = await Promise.all(others.map((peer) => statusOfPeer(member, peer, signal)));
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
