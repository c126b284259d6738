// Whether a node can be lost, and the next step in replacing its member. Each step follows from etcd's member list
// alone, so a replacement goes on from wherever it was interrupted.
import { type Alarm, type Failure, shellWord, type StatusOutput } from "@etcdward/contracts";
import { nodeInMemberName } from "./member-names.ts";

const quorumOf = (voters: number) => Math.floor(voters / 2) + 1;

/** What stands against losing the node now. Empty if it is safe. */
export function risksOfLosing(
  node: string,
  { members, alarms }: Pick<StatusOutput, "members" | "alarms">,
  onlyThere: readonly string[],
): { voters: number; readyAfter: number; risks: Failure[] } {
  const voters = members.filter(({ id, learner }) => id !== null && !learner);
  const others = voters.filter((each) => each.node !== node);
  const unready = others.filter(({ ready }) => !ready).map((each) => `${each.node} (${each.reason})`);
  const [readyAfter, needed] = [others.length - unready.length, quorumOf(voters.length)];
  const risks = alarms.map(({ alarm, node: owner, memberId, remedy }) => ({
    reason: "Alarm",
    message: `etcd has raised ${alarm} for ${owner ?? `member ${memberId}`}${owner === node ? ", and it would outlast that member and block all writes" : ""}`,
    remedy,
  }));
  if (readyAfter < needed)
    risks.unshift({
      reason: "QuorumAtRisk",
      message: `without ${node}, ${readyAfter} of ${voters.length} voters would be ready, and a quorum needs ${needed}${unready.length > 0 ? `. Not ready: ${unready.join(", ")}` : ""}`,
      remedy:
        unready.length > 0
          ? "Mend those first: `etcdward status` says how."
          : "First grow the cluster to three members.",
    });
  if (onlyThere.length > 0)
    risks.push({
      reason: "OnlyCopy",
      message: `these snapshots exist only on its disk: ${onlyThere.slice(0, 10).join(", ")}${onlyThere.length > 10 ? ` and ${onlyThere.length - 10} more` : ""}`,
      remedy: `To keep them, run \`etcdward copy --to DESTINATION\` on ${node}, or copy the files from its disk.`,
    });
  return { voters: voters.length, readyAfter, risks };
}

export interface SeenMember {
  id: string;
  /** Empty until it has started. */
  name: string;
  learner: boolean;
  peerUrls: string[];
  /** `working`: it answers, and has a leader. `running`: it shows some sign of life. */
  state: "working" | "running" | "dead";
}

export interface SeenCluster {
  members: SeenMember[];
  hasLeader: boolean;
  alarms: readonly Alarm[];
}

export interface Replacing {
  node: string;
  /** The id under which the node's agent last saw its member. */
  knownId: string | undefined;
  /** Where the new member is to be: as given, or as remembered from the old one. */
  peerUrls: string[] | undefined;
  /** The learner that this replacement has added, or taken over. */
  newId: string | undefined;
  /** How much is etcdward's to do, and not the distribution's. */
  share: "all" | "removal" | "none";
}

export type ReplacementStep =
  | { kind: "remove" | "awaitStart" | "promote" | "done"; member: SeenMember }
  | { kind: "add"; peerUrls: string[] }
  | { kind: "handOver"; member: SeenMember | undefined }
  | { kind: "refuse"; failure: Failure };

const labelOf = ({ name, id }: SeenMember) => name || id;
const sameUrls = (a: readonly string[], b: readonly string[]) => a.toSorted().join() === b.toSorted().join();
const refuse = (reason: string, message: string, remedy: string): ReplacementStep => ({
  kind: "refuse",
  failure: { reason, message, remedy },
});

function findMember(members: readonly SeenMember[], { node, knownId, newId, peerUrls }: Replacing) {
  const ways: ((member: SeenMember) => boolean)[] = [
    ({ name, id }) => name === node || id === node,
    ({ name }) => nodeInMemberName(name) === node,
    ({ id }) => id === newId || id === knownId,
    // Until it has started, a member has no name.
    (member) => !member.name && (peerUrls ? sameUrls(member.peerUrls, peerUrls) : member.learner),
  ];
  return ways
    .values()
    .map((isIt) => members.find(isIt))
    .find(Boolean);
}

/** Too few voters are alive to form one, as opposed to an election or a network that is being mended. */
export function isQuorumGone({ members }: Pick<SeenCluster, "members">): boolean {
  const voters = members.filter(({ learner }) => !learner);
  return voters.filter(({ state }) => state !== "dead").length < quorumOf(voters.length);
}

export function planReplacement({ members, hasLeader, alarms }: SeenCluster, replacing: Replacing): ReplacementStep {
  const { node, peerUrls, newId, share } = replacing;
  const member = findMember(members, replacing);
  const voters = members.filter(({ learner }) => !learner);
  const others = members.filter((each) => each !== member);
  const down = others.filter(({ learner, state }) => !learner && state !== "working");
  if (!hasLeader || voters.filter(({ state }) => state === "working").length < quorumOf(voters.length)) {
    const lost = voters.filter(({ state }) => state === "dead").map(labelOf);
    return refuse(
      "NoQuorum",
      `etcd has no quorum, so its members cannot be changed${lost.length > 0 ? `: ${lost.join(" and ")} cannot be reached` : ""}`,
      isQuorumGone({ members })
        ? "Bring enough of them back, which loses nothing."
        : "Enough voters run. Wait, or mend the network between them.",
    );
  }
  if (member && !member.learner && member.id === newId && member.state !== "dead") return { kind: "done", member };
  const isMoved = member && peerUrls && !sameUrls(member.peerUrls, peerUrls);
  if (member?.learner && share !== "all" && member.state !== "dead") return { kind: "handOver", member: undefined };
  if (member?.learner && share === "all" && !isMoved)
    return { kind: member.name && member.state !== "dead" ? "promote" : "awaitStart", member };
  if (member && member.state !== "dead")
    return refuse(
      "MemberAlive",
      `the member of ${node} is alive, and only a dead one is replaced`,
      `To replace it anyway, check that \`etcdward member check ${shellWord(node)}\` passes, stop etcd there, and run this again.`,
    );
  const [unwell] = down;
  // With another one down, a name that is not in the list is most likely a slip.
  if (!member && !peerUrls && (share === "all" || unwell))
    return refuse(
      "UnknownNode",
      `etcd has no member named ${node}; its members are ${members.map(labelOf).join(", ")}`,
      "Check the name. If its member has been removed already, give the new one's address with --peer-url.",
    );
  if (unwell)
    return refuse(
      "VoterUnhealthy",
      `${down.map(labelOf).join(" and ")} ${down.length > 1 ? "are" : "is"} not working either, and etcd takes no new member while a voter is down`,
      `Bring ${labelOf(unwell)} back, or wait for it. If it is gone for good too, run \`etcdctl member remove ${unwell.id}\`, then this again, and then \`etcdward member replace ${shellWord(labelOf(unwell))} --peer-url ${shellWord(unwell.peerUrls.join(","))}\`.`,
    );
  const corrupt = others.find(({ id }) => alarms.some(({ alarm, memberId }) => alarm === "CORRUPT" && memberId === id));
  if (corrupt)
    return refuse(
      "Corrupt",
      `etcd has raised CORRUPT for ${labelOf(corrupt)}, whose data the new member could be given`,
      "Compare the members with `etcdctl endpoint hashkv --cluster`, and restore a snapshot if the sound ones are no majority.",
    );
  const joining = others.find(({ learner }) => learner);
  if (joining)
    return refuse(
      "MemberJoining",
      `${joining.name || joining.peerUrls.join(",")} is still a learner, and etcd allows only one`,
      `Finish replacing that one first, or run \`etcdctl member remove ${joining.id}\`.`,
    );
  if (share === "none" || (share === "removal" && !member)) return { kind: "handOver", member };
  const holder = others.find((each) => each.peerUrls.some((url) => peerUrls?.includes(url)));
  if (holder)
    return refuse(
      "InvalidUsage",
      `that peer URL is ${labelOf(holder)}'s`,
      "Give the new member's own with --peer-url, or check the node's name.",
    );
  return member ? { kind: "remove", member } : { kind: "add", peerUrls: peerUrls ?? [] };
}
