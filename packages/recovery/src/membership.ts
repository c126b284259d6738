// Who the members of the restored cluster are: as the flags say, or as the snapshot remembers.
import { meansLatest } from "@etcdward/backups";
import { type Failure, shellWord, type SnapshotReport, usageError } from "@etcdward/contracts";
import { isMoving } from "@etcdward/policy";
import { momentOf, type Reading } from "./reading.ts";

/** etcdutl's flags of the same names. */
export interface Membership {
  name?: string | undefined;
  initialCluster?: string | undefined;
  initialClusterToken?: string | undefined;
  initialAdvertisePeerUrls?: string | undefined;
}

/** The members of an --initial-cluster, each with its peer URLs. */
export function membersOf(initialCluster = ""): Map<string, string> {
  const pairs = initialCluster.split(",").flatMap((pair) => (pair.includes("=") ? [pair.trim().split(/=(.*)/s)] : []));
  return new Map(
    [...Map.groupBy(pairs, ([name = ""]) => name)].map(([name, urls]) => [name, urls.map(([, url]) => url).join(",")]),
  );
}

export const toInitialCluster = (members: Iterable<readonly [name: string, urls: string]>) =>
  [...members].flatMap(([name, urls]) => urls.split(",").map((url) => `${name}=${url}`)).join(",");

/** Refuses now what etcdutl would refuse only after the download, and fills in the flag that the others imply. */
export function completeMembership(reading: Reading, given: Membership): Membership {
  const { name = "default", initialCluster, initialClusterToken, initialAdvertisePeerUrls } = given;
  const members = membersOf(initialCluster);
  if (members.size > 1 && isMoving(momentOf(reading)))
    throw usageError(
      `all members must restore the very same revision, and \`${reading.ref}\` may differ between them`,
      `Give it by number, as @REVISION: \`etcdward verify ${shellWord(reading.ref)}\` shows which it is now.`,
    );
  if (members.size > 1 && meansLatest(reading.ref)) {
    throw usageError(
      "all members must restore the very same snapshot, and `latest` may differ between them",
      "Give a name: `etcdward list --latest` shows which it is now.",
    );
  }
  if (initialCluster !== undefined && !members.has(name))
    throw usageError(`--initial-cluster has no member named ${name}`, "Give this member's name with --name.");
  const peerUrls = initialAdvertisePeerUrls ?? members.get(name) ?? "http://localhost:2380";
  return {
    name,
    initialCluster: initialCluster ?? toInitialCluster([[name, peerUrls]]),
    initialClusterToken,
    initialAdvertisePeerUrls: peerUrls,
  };
}

/**
 * The snapshot's members, with this host's own peer URLs where it knows better. `name` is unset if this host is none
 * of them. A member that never started has no name, and is left out.
 */
export function membershipIn(
  { members: stored }: Pick<SnapshotReport, "members">,
  own: { name: string; peerUrls: string | undefined; initialClusterToken: string | undefined },
): { membership: Membership; warnings: Failure[] } {
  const named = stored.filter(({ name }) => name).sort((a, b) => (a.name < b.name ? -1 : 1));
  const members = new Map(named.map(({ name, peerUrls }) => [name, peerUrls.join(",")]));
  // One node that was built anew may have another name.
  if (members.size <= 1 && own.peerUrls) members.clear();
  if (own.peerUrls && (members.size === 0 || members.has(own.name))) members.set(own.name, own.peerUrls);
  if (members.size === 0) throw usageError("the snapshot names no member", "Give --name and --initial-cluster.");
  const warnings = named
    .filter(({ learner, name }) => learner && members.has(name))
    .map(({ name }) => ({
      reason: "LearnerRestored",
      message: `the snapshot shows ${name} as a learner, as etcd before 3.5.20 does even after a promotion, and it is restored as a voter`,
      remedy: "If that node does not exist, restore with an --initial-cluster that leaves it out.",
    }));
  const membership = {
    name: members.has(own.name) ? own.name : undefined,
    initialCluster: toInitialCluster(members),
    initialClusterToken: own.initialClusterToken,
    initialAdvertisePeerUrls: members.get(own.name),
  };
  return { membership, warnings };
}
