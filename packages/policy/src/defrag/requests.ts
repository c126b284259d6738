// What becomes of a person's request to defragment: who takes part, what holds it up, and for how long it waits.
import type { DefragResult, Failure, MaintenanceReport, MemberVerdict } from "@etcdward/contracts";
import type { ClusterVerdict } from "../health/verdicts.ts";
import { reasonToSkip } from "./defragmentation.ts";
import { lateness, planTurn, type Rota } from "./turns.ts";

/** For a service or the bus to come back. */
const OUTAGE_PATIENCE_MS = 30_000;
/** Members come and go for moments, as just after their own turn. */
export const DEFERRAL_PATIENCE_MS = 3000;

const NO_TURNS: Failure = {
  reason: "NoReconciler",
  message: "no reconciler is running to grant turns",
  remedy: "Start `etcdward serve reconciler`, or use --direct.",
};
const SILENT: Failure = { reason: "NoAnswer", message: "its agent has gone silent", remedy: "Start that agent." };

/** A fault of etcdward's own, which only delays a request. After any other, nobody expects it to be carried out. */
export const isOutage = ({ reason }: Failure) =>
  ["NoReconciler", "TurnHeld", "BusUnreachable", "NoAnswer"].includes(reason);

export const patienceMs = (holdUp: Failure) => (isOutage(holdUp) ? OUTAGE_PATIENCE_MS : DEFERRAL_PATIENCE_MS);

/** The nodes in the order of their turns. One that is no voter of this cluster has its result already. */
export function planRolling(cluster: ClusterVerdict, nodes: readonly string[] | undefined) {
  const chosen = cluster.members
    .filter(({ node }) => nodes?.includes(node) ?? true)
    .sort((a, b) => lateness(cluster, a) - lateness(cluster, b));
  return new Map<string, DefragResult | undefined>(
    chosen.map(({ node, reason, message, remedy }) => [
      node,
      ["Learner", "NotAMember", "OtherCluster"].includes(reason)
        ? { node, outcome: "skipped", reason, message, remedy }
        : undefined,
    ]),
  );
}

export interface Waiting {
  cluster: ClusterVerdict;
  agents: readonly { node: string; fresh: boolean; maintenance: MaintenanceReport }[];
  /** Those whose request is open. */
  nodes: readonly string[];
  hasReconciler: boolean;
  /** Why the reconciler grants no turn. */
  deferral: Failure | null;
}

export const isAnyAtWork = (agents: Waiting["agents"]) =>
  agents.some(({ fresh, maintenance }) => fresh && ["busy", "defragmenting"].includes(maintenance.phase));

/** What keeps these nodes from their turns. Null while the rota moves, or is about to. */
export function holdUpOf({ cluster, agents, nodes, hasReconciler, deferral }: Waiting): Failure | null {
  if (isAnyAtWork(agents)) return null;
  // No turn is ever granted to a node that is not known as a member, so the reconciler has nothing to say of it.
  const verdicts = cluster.members.filter(({ node }) => nodes.includes(node));
  const [stranger] = verdicts.every(({ id }) => id === null) ? verdicts : [];
  if (stranger && stranger.reason !== "Stale")
    return { reason: stranger.reason, message: stranger.message, remedy: stranger.remedy ?? "" };
  if (!hasReconciler) return NO_TURNS;
  return deferral ?? (agents.some(({ node, fresh }) => fresh && nodes.includes(node)) ? null : SILENT);
}

/** What the reconciler would say if this node asked for a turn now. */
export function foreseeDeferral(
  rota: Pick<Rota, "cluster" | "turn" | "released"> & Pick<Waiting, "agents">,
  node: string,
) {
  const wish = { trigger: "Requested", forMs: 0 } as const;
  const agents = rota.agents.map((agent) => ({
    ...agent,
    current: true,
    maintenance: agent.node === node ? { ...agent.maintenance, wish } : agent.maintenance,
  }));
  // A turn that is only granted is claimed or revoked within moments.
  const turn = rota.turn?.state === "claimed" ? rota.turn : undefined;
  const plan = planTurn({ ...rota, agents, turn, pauseMs: 0, settleMs: 0 });
  return plan.kind === "defer" ? plan.failure : null;
}

/** An agent gives these answers at once. For any other it first waits for its turn. */
export const needsNoTurn = ({ outcome, reason = "" }: DefragResult) =>
  outcome === "skipped" || ["DiskFull", "BadPath"].includes(reason);

/** A dry run from a member's last report, for an agent that is too old to make one. */
export function estimateDefrag(
  { node, id, ready, dbSize, dbSizeInUse, quota, learner, reason, message, remedy }: MemberVerdict,
  { alarms }: ClusterVerdict,
  limits: { minFreeRatio: number; minSize: number },
  request: { force: boolean; compact: boolean },
): DefragResult {
  if (!ready || !id || dbSize === null || dbSizeInUse === null)
    return { node, outcome: "deferred", reason, message, remedy };
  // Such an agent heeds the quota only under an alarm.
  const figures = { memberId: id, revision: 0, dbSize, dbSizeInUse, quota: alarms.length > 0 ? quota : null, alarms };
  const skip = reasonToSkip({ learner: learner === true, figures }, limits, request);
  if (skip) return { node, outcome: "skipped", ...skip };
  return { node, outcome: "defragmented", sizeBefore: dbSize, reclaimedBytes: dbSize - dbSizeInUse };
}
