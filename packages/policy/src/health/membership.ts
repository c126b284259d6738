// Which of the agents' member lists is the cluster's. They can disagree: a removed member remembers an old list, and
// a wiped one answers as a cluster of its own, sometimes under the very same ids.
import type { Identity } from "@etcdward/contracts";

export interface View {
  node: string;
  identity: Identity;
  /** A fresh linearizable read stands behind it. */
  confirmed: boolean;
  ageMs: number;
}

export interface Membership {
  /** The newest list of the cluster. */
  best: View;
  /** The nodes whose members belong with it. */
  nodes: Set<string>;
}

const lists = (view: View, other: View) => view.identity.members.some(({ id }) => id === other.identity.memberId);
const belongTogether = (a: View, b: View) =>
  a.identity.clusterId === b.identity.clusterId && lists(a, b) && lists(b, a);

/** Groups the views whose members name each other, directly or through a third. */
function factionsOf(views: readonly View[]): View[][] {
  let factions: View[][] = [];
  for (const view of views) {
    const { joined = [], apart = [] } = Object.groupBy(factions, (faction) =>
      faction.some((other) => belongTogether(view, other)) ? "joined" : "apart",
    );
    factions = [...apart, [view, ...joined.flat()]];
  }
  return factions;
}

const bestFirst = (a: View, b: View) =>
  Number(b.confirmed) - Number(a.confirmed) || b.identity.raftIndex - a.identity.raftIndex || a.ageMs - b.ageMs;

export function findMembership(views: readonly View[]): Membership | undefined {
  const factions = factionsOf(views.filter(({ identity }) => identity.members.length > 0)).flatMap((faction) => {
    const [best] = faction.toSorted(bestFirst);
    return best
      ? {
          best,
          nodes: new Set(faction.map(({ node }) => node)),
          witnesses: faction.filter((view) => lists(best, view)).length,
        }
      : [];
  });
  type Faction = (typeof factions)[number];
  // The same history, further on, has replaced a list that nobody can confirm, or that only one member clings to.
  const isOvertaken = ({ best, witnesses }: Faction) =>
    factions.some(
      ({ best: other }) =>
        (!best.confirmed || witnesses === 1) &&
        other.confirmed &&
        other.identity.clusterId === best.identity.clusterId &&
        other.identity.raftIndex > best.identity.raftIndex,
    );
  const size = ({ best }: Faction) => best.identity.members.length;
  return factions
    .filter((faction) => !isOvertaken(faction))
    .sort((a, b) => b.witnesses - a.witnesses || size(b) - size(a) || bestFirst(a.best, b.best))[0];
}
