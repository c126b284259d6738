// Observations in, verdicts out. A member's own word is not enough: each is joined with the quorum's member list.
import {
  type Alarm,
  type EtcdMember,
  type HealthReason,
  iso,
  type MemberVerdict,
  type NodeFacts,
  type Observation,
  type Presence,
  type StatusOutput,
} from "@etcdward/contracts";
import { alarmRemedy, HEALTH_WORDING } from "./wording.ts";
import { nodeInMemberName } from "./member-names.ts";
import { findMembership, type Membership } from "./membership.ts";

export interface Report {
  node: string;
  observation: Observation | null;
  /** Its agent has sent a Defragment that has not ended. */
  defragmenting: boolean;
  /** Since the agent sent this report. */
  ageMs: number;
  stopped: boolean;
  facts?: NodeFacts | undefined;
}

export const toReports = (agents: readonly (Presence & { ageMs: number })[]): Report[] =>
  agents.map((agent) => ({ ...agent, defragmenting: agent.maintenance.phase === "defragmenting" }));

export interface Evidence {
  reports: readonly Report[];
  /** Nodes to expect even without a member or an agent. */
  selected: readonly string[];
  /** The member id that each node last had, for nodes whose agent cannot say. */
  lastIds: ReadonlyMap<string, string>;
  staleAfterMs: number;
  nowMs: number;
}

export type ClusterVerdict = Pick<StatusOutput, "quorum" | "writable" | "faultTolerance" | "members" | "alarms">;

/** The sum of the deadlines within one look at a member. */
export const LONGEST_LOOK_MS = 8000;

interface Witness extends Report {
  /** Null unless the observation is recent enough to count. */
  fresh: Observation | null;
  lookAgeMs: number;
  isDuplicate: boolean;
}

/** The alarm with member id 0 stands for corruption that etcd could not place. */
const isCorrupt = (alarms: readonly Alarm[], id: string | undefined) =>
  alarms.some(({ alarm, memberId }) => alarm === "CORRUPT" && (memberId === id || memberId === "0"));

/** What one observation says by itself. It is the agent's own /member/readyz, and the last step of a node's verdict. */
export function judgeAlone(
  observation: Observation,
  defragmenting: boolean,
): { ready: boolean | null; live: boolean | null; reason: HealthReason } {
  const { contact, identity, status, live, confirmed } = observation;
  if (contact === "busy" || (defragmenting && contact !== "refused"))
    return { ready: false, live: true, reason: "Defragmenting" };
  if (contact === "denied") return { ready: null, live, reason: "CannotObserve" };
  if (contact !== "answered") return { ready: false, live, reason: "Unreachable" };
  if (identity?.learner) return { ready: false, live, reason: "Learner" };
  if (isCorrupt(status?.alarms ?? [], identity?.memberId)) return { ready: false, live, reason: "Corrupt" };
  return { ready: confirmed, live, reason: confirmed ? "Ready" : "NoQuorum" };
}

const nodeNameOf = ({ name, id }: EtcdMember) => nodeInMemberName(name) || id;

function isForeign({ node, fresh }: Witness, membership: Membership | undefined): boolean {
  if (!membership || fresh?.contact !== "answered" || !fresh.identity || membership.nodes.has(node)) return false;
  const { clusterId, members } = membership.best.identity;
  return (
    fresh.identity.clusterId !== clusterId ||
    (fresh.confirmed && members.some(({ id }) => id === fresh.identity?.memberId))
  );
}

/** Each expected node with its member, if it has one. An agent's word on the id comes first, then memory, then names. */
function pairUp(
  members: readonly EtcdMember[],
  witnesses: ReadonlyMap<string, Witness>,
  { selected, lastIds }: Evidence,
) {
  const pairs = new Map<string, EtcdMember | undefined>(
    [...witnesses.keys(), ...selected].map((node) => [node, undefined]),
  );
  const unclaimed = new Set(members);
  const claim = (nodes: Iterable<string>, matches: (node: string, member: EtcdMember) => boolean) => {
    for (const node of nodes) {
      const member = pairs.get(node) ? undefined : [...unclaimed].find((each) => matches(node, each));
      if (member && unclaimed.delete(member)) pairs.set(node, member);
    }
  };
  const freshFirst = [...witnesses.values()]
    .filter(({ isDuplicate }) => !isDuplicate)
    .sort((a, b) => a.lookAgeMs - b.lookAgeMs)
    .map(({ node }) => node);
  const reaches = (node: string, { id }: EtcdMember) => witnesses.get(node)?.observation?.identity?.memberId === id;
  const isNamed = (node: string, member: EtcdMember) => [member.name, nodeNameOf(member)].includes(node);
  claim(freshFirst, (node, member) => reaches(node, member) && isNamed(node, member));
  claim(freshFirst, reaches);
  claim(pairs.keys(), isNamed);
  claim(pairs.keys(), (node, { id }) => lastIds.get(node) === id);
  for (const member of unclaimed) pairs.set(pairs.has(nodeNameOf(member)) ? member.id : nodeNameOf(member), member);
  // Where agents and Nodes go by different names, a Node without a member proves nothing.
  const namesAgree = selected.length === 0 || [...pairs].every(([node, member]) => !member || selected.includes(node));
  return { pairs, allPlaced: unclaimed.size === 0 && namesAgree };
}

/** Did the quorum answer after this node's trouble had begun? Only then is the trouble known to be its own. */
const outlasts = (proof: Witness | undefined, { fresh, ageMs }: Witness) =>
  proof !== undefined && proof.lookAgeMs < (fresh?.troubleForMs ?? 0) + ageMs;

function judgeQuorum(voters: readonly (Witness | undefined)[], proof: Witness | undefined): boolean | null {
  const failing = voters.flatMap((each) =>
    each?.fresh && ["Unreachable", "NoQuorum"].includes(judgeAlone(each.fresh, each.defragmenting).reason) ? each : [],
  );
  if (proof && failing.every((each) => outlasts(proof, each))) return true;
  if (failing.length > 0 && failing.length >= voters.length / 2) return false;
  // The proof is older than a running member's word that there is no quorum.
  if (proof) return failing.some((each) => each.fresh?.contact === "answered" && !outlasts(proof, each)) ? null : true;
  return failing.some(({ fresh }) => fresh?.contact === "answered") ? false : null;
}

export function judgeCluster(evidence: Evidence): ClusterVerdict {
  const witnesses = new Map(
    evidence.reports.map((report): [string, Witness] => {
      const lookAgeMs = report.ageMs + (report.observation?.ageMs ?? 0);
      // A look at a troubled member takes seconds; that the agent still reports shows that it is not stuck.
      const isFresh =
        !report.stopped && report.ageMs < evidence.staleAfterMs && lookAgeMs < evidence.staleAfterMs + LONGEST_LOOK_MS;
      // Of two agents with one name, either may be looking at another node's member.
      const isDuplicate = isFresh && report.facts?.duplicate === true;
      const fresh = isFresh && !isDuplicate ? report.observation : null;
      return [report.node, { ...report, lookAgeMs, fresh, isDuplicate }];
    }),
  );
  const views = [...witnesses.values()].flatMap(({ node, observation, fresh, lookAgeMs: ageMs }) =>
    observation?.identity ? { node, identity: observation.identity, confirmed: fresh?.confirmed ?? false, ageMs } : [],
  );
  const membership = findMembership(views);
  const { pairs, allPlaced } = pairUp(membership?.best.identity.members ?? [], witnesses, evidence);

  const ours = [...witnesses.values()].filter(
    (each) => each.fresh && !isForeign(each, membership) && (!membership || pairs.get(each.node)),
  );
  const newestFirst = ours.toSorted(
    (a, b) => Number(b.fresh?.confirmed) - Number(a.fresh?.confirmed) || a.lookAgeMs - b.lookAgeMs,
  );
  const proof = newestFirst.find(({ fresh }) => fresh?.confirmed);
  const voters = [...pairs]
    .filter(([, member]) => member && !member.learner)
    .map(([node]) => ours.find((each) => each.node === node));
  const quorum = membership ? judgeQuorum(voters, proof) : null;
  const alarms = newestFirst.find(({ fresh }) => fresh?.status)?.fresh?.status?.alarms ?? [];

  const judge = (
    node: string,
    member: EtcdMember | undefined,
  ): Pick<MemberVerdict, "ready" | "live" | "reason" | "atFault"> => {
    const witness = witnesses.get(node);
    const alone = witness?.fresh ? judgeAlone(witness.fresh, witness.defragmenting) : undefined;
    const notReady = (reason: HealthReason, atFault = quorum === true) => ({
      ready: false,
      live: alone?.live ?? null,
      reason,
      atFault,
    });
    const identity = witness?.observation?.identity;
    if (witness?.isDuplicate) return { ready: null, live: null, reason: "DuplicateNode", atFault: false };
    if (witness && isForeign(witness, membership)) return notReady("OtherCluster");
    if (
      identity &&
      identity.memberId !== member?.id &&
      [...pairs.values()].some((each) => each?.id === identity.memberId)
    ) {
      // Its agent reaches another node's member, and so knows nothing of this node's.
      return { ready: null, live: null, reason: alone ? "CannotObserve" : "Stale", atFault: false };
    }
    // Without an id, a node may be one of the members that nobody could put a name to.
    if (!member && membership?.best.confirmed && (allPlaced || identity || evidence.lastIds.has(node)))
      return notReady("NotAMember");
    if (member?.learner && membership?.best.confirmed) return notReady("Learner");
    if (member && isCorrupt(alarms, member.id))
      return notReady(
        "Corrupt",
        alarms.some(({ alarm, memberId }) => alarm === "CORRUPT" && memberId === member.id),
      );
    if (!witness || !alone) return { ready: null, live: null, reason: witness ? "Stale" : "NoAgent", atFault: false };
    // An agent that has never reached its member may just have the wrong address.
    const isOwnTrouble =
      ["Unreachable", "NoQuorum"].includes(alone.reason) &&
      Boolean(witness.fresh?.reachedBefore) &&
      quorum === true &&
      outlasts(proof, witness);
    return { ...alone, atFault: isOwnTrouble };
  };
  const peerLists = ours.flatMap(({ facts }) => (facts?.activePeers ? [facts.activePeers] : []));
  const withPeersView = (verdict: MemberVerdict): MemberVerdict =>
    verdict.id !== null && ["Stale", "NoAgent"].includes(verdict.reason) && peerLists.length > 0
      ? { ...verdict, seenByPeers: peerLists.flat().includes(verdict.id) }
      : verdict;
  const members = [...pairs]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([node, member]) => describe(node, member, witnesses.get(node), judge(node, member), evidence.nowMs))
    .map(withPeersView);

  const readyVoters = members.filter(({ ready }) => ready).length;
  return {
    quorum,
    writable: alarms.length > 0 ? false : quorum,
    faultTolerance: quorum === null ? null : Math.max(0, readyVoters - (Math.floor(voters.length / 2) + 1)),
    members,
    alarms: alarms.map(({ alarm, memberId }) => {
      const node = members.find(({ id }) => id === memberId)?.node ?? null;
      const orphaned = node === null && memberId !== "0";
      return { alarm, memberId, node, orphaned, remedy: alarmRemedy(alarm, orphaned) };
    }),
  };
}

function describe(
  node: string,
  member: EtcdMember | undefined,
  witness: Witness | undefined,
  verdict: Pick<MemberVerdict, "ready" | "live" | "reason" | "atFault">,
  nowMs: number,
): MemberVerdict {
  const status = witness?.fresh?.status;
  const { message, remedy } = HEALTH_WORDING[verdict.reason];
  const failure =
    verdict.reason === "Unreachable" || verdict.reason === "CannotObserve" ? witness?.fresh?.failure : undefined;
  return {
    node,
    id: member?.id ?? null,
    ...verdict,
    message: failure?.message ?? message,
    ...(remedy && { remedy }),
    learner: member?.learner ?? null,
    leader: member && status && verdict.reason !== "OtherCluster" ? status.leader : null,
    etcdVersion: status?.version ?? null,
    dbSize: status?.dbSize ?? null,
    dbSizeInUse: status?.dbSizeInUse ?? null,
    quota: status?.quota ?? null,
    observedAt: witness?.observation ? iso(nowMs - witness.lookAgeMs) : null,
  };
}
