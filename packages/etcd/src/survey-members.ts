// Which members are alive, judged before one is removed. In doubt, a member counts as alive.
import type { Config } from "@etcdward/config";
import { type EtcdMember, hasReason } from "@etcdward/contracts";
import type { SeenCluster, SeenMember } from "@etcdward/policy";
import { EtcdClient, type MemberStatus } from "./client.ts";
import { HttpSide } from "./http-side.ts";

const TIMEOUT_MS = 3000;

type Settings = Config["etcd"];
/** `busy` lists its members and gives no status, as in a defragmentation. `unsure`: something else answered there. */
type Answer = { settings: Settings; status: MemberStatus } | "busy" | "unsure" | "silent";

/** etcd.serverName may be the whole cluster's, or this node's alone. */
export const waysTo = (settings: Settings, { clientUrls }: Pick<EtcdMember, "clientUrls">): Settings[] =>
  clientUrls.flatMap((endpoint) =>
    [...new Set([undefined, settings.serverName])].map((serverName) => ({
      ...settings,
      endpoint,
      serverName,
      httpUrl: undefined,
    })),
  );

async function ask(
  ways: readonly Settings[],
  isIt: (status: MemberStatus) => boolean,
  signal: AbortSignal,
): Promise<Answer> {
  let answer: Answer = "silent";
  for (const settings of ways) {
    using etcd = new EtcdClient(settings);
    try {
      const status = await etcd.status(signal, TIMEOUT_MS);
      if (isIt(status)) return { settings, status };
      answer = "unsure";
    } catch (error) {
      signal.throwIfAborted();
      if (!hasReason(error, "EtcdUnreachable", "EtcdTimeout")) answer = "unsure";
      else if (hasReason(error, "EtcdTimeout") && (await etcd.members(signal, TIMEOUT_MS).catch(() => undefined)))
        return "busy";
    }
  }
  return answer;
}

/** A voter of the cluster: this node's own, or else one that its agent remembers. */
async function findVoter(own: Settings, remembered: readonly EtcdMember[], signal: AbortSignal) {
  const reach = async (settings: Settings) => {
    using etcd = new EtcdClient(settings);
    return { settings, status: await etcd.status(signal, TIMEOUT_MS), members: await etcd.peers(signal, TIMEOUT_MS) };
  };
  const first = reach(own);
  const found = await first.catch(() => undefined);
  // A member that was started empty may have become a cluster of its own, so one that is alone is asked last.
  if (found && found.members.length > 1) return found;
  for (const settings of remembered.flatMap((member) => waysTo(own, member))) {
    const other = await reach(settings).catch(() => undefined);
    if (other && (!found || (other.members.length > 1 && other.status.leaderId !== null))) return other;
  }
  signal.throwIfAborted();
  return first;
}

/** `voter` leads to the member that was asked first, and `leader` to the leader where it answers. */
export async function surveyMembers(
  own: Settings,
  remembered: readonly EtcdMember[],
  signal: AbortSignal,
): Promise<SeenCluster & { voter: Settings; voterId: string; leader: Settings }> {
  const { settings: voter, status, members } = await findVoter(own, remembered, signal);
  using http = new HttpSide(voter);
  const connected = await http.activePeers(signal, TIMEOUT_MS);
  let leader = voter;
  const see = async (member: (typeof members)[number]): Promise<SeenMember> => {
    const isIt = ({ memberId, clusterId }: MemberStatus) => memberId === member.id && clusterId === status.clusterId;
    const answer = isIt(status) ? { settings: voter, status } : await ask(waysTo(own, member), isIt, signal);
    if (typeof answer === "object") {
      if (member.id === status.leaderId) leader = answer.settings;
      return { ...member, state: answer.status.leaderId === null ? "running" : "working" };
    }
    if (answer === "busy") return { ...member, state: "running" };
    // Its client URL may be closed to this host, so the voter's word on its peers counts too.
    if (connected?.includes(member.id)) return { ...member, state: status.leaderId === null ? "running" : "working" };
    return { ...member, state: answer === "unsure" && !connected ? "running" : "dead" };
  };
  const seen = await Promise.all(members.map(see));
  return {
    members: seen,
    hasLeader: seen.some(({ id, state }) => id === status.leaderId && state !== "dead"),
    alarms: status.alarms,
    voter,
    voterId: status.memberId,
    leader,
  };
}
