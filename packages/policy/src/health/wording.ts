import type { HealthReason } from "@etcdward/contracts";

/** What each reason means, and the first thing to do. docs/runbook.md has the rest. */
export const HEALTH_WORDING: Record<HealthReason, { message: string; remedy?: string }> = {
  Ready: { message: "a voter that serves linearizable reads" },
  NotAMember: {
    message: "the quorum's member list has no member for this node",
    remedy: "Replace the node or add it to etcd again. If it has left for good, run `etcdward forget` on it.",
  },
  Learner: {
    message: "its member is a learner, and has no vote",
    remedy: "Promote it once it has caught up: `etcdctl member promote`.",
  },
  Unreachable: {
    message: "its agent cannot reach its member",
    remedy: "See whether etcd runs on that node, and what its log says.",
  },
  NoQuorum: {
    message: "its member cannot reach a quorum",
    remedy: "Bring back the other members, or mend the network between them.",
  },
  Corrupt: {
    message: "etcd has raised CORRUPT for its member",
    remedy: "Remove the member, wipe its data and add it again. Only then disarm the alarm.",
  },
  OtherCluster: {
    message: "its member answers as part of another cluster",
    remedy:
      "Stop it, and add it to the cluster again. If it is the restored cluster, run `etcdward forget` on the old nodes.",
  },
  Defragmenting: {
    message: "its member is defragmenting, and serves nothing until that ends",
    remedy: "Wait. Do not restart it.",
  },
  Stale: { message: "there is no recent report from its agent", remedy: "Check the agent on that node, and the bus." },
  NoAgent: { message: "no agent has reported from this node", remedy: "Run `etcdward serve agent` on it." },
  CannotObserve: {
    message: "its agent's certificate, password or etcd.endpoint is wrong",
    remedy: "Run `etcdward doctor` on that node.",
  },
  DuplicateNode: {
    message: "two agents report under this name, so neither can be believed, and each save reaches only one of them",
    remedy: "Give each agent its own `node`, and restart the one that you changed.",
  },
};

export function alarmRemedy(alarm: string, orphaned: boolean): string {
  if (orphaned)
    return "Its member has been removed, so nothing will clear it. Once it is the only alarm, run `etcdctl alarm disarm`.";
  if (alarm === "NOSPACE")
    return "Run `etcdward defrag`, with --compact if history fills the database. If live data does, delete some or raise etcd's quota.";
  return HEALTH_WORDING.Corrupt.remedy ?? "";
}
