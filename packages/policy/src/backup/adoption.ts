// Which of another tool's snapshots belong to a series, and which of them were one moment in time.
import {
  type Adoption,
  type AdoptRequest,
  type Copy,
  iso,
  NodeName,
  secondsInName,
  usageError,
} from "@etcdward/contracts";

/** k3s's servers start within five seconds of a slot. The rest is for clocks that differ. */
const ONE_POINT_MS = 90_000;

export type AdoptionFate = { copy: Copy } & (
  | { action: "adopt"; adoption: Adoption }
  | { action: "leave"; reason: "AlreadyAdopted" | "OtherCluster" | "OtherSeries" | "Empty" | "UnreadableManifest" }
);

interface Candidate {
  copy: Copy;
  /** What stands between the series and the time: the node, unless the series is really a longer one. */
  node: string;
  atMs: number;
}

function candidateOf(copy: Copy, series: string): Candidate | [] {
  const seconds = secondsInName(copy.name);
  if (copy.manifest || seconds === undefined || !copy.name.startsWith(`${series}-`)) return [];
  const node = NodeName.safeParse(copy.name.slice(series.length + 1, copy.name.lastIndexOf("-"))).data;
  return node ? { copy, node, atMs: seconds * 1000 } : [];
}

/** k3s never looks at whose a snapshot is, so a shared folder is common. It refuses to guess among several. */
function ownClusterIds(candidates: readonly Candidate[], { clusterId, tokenHash }: AdoptRequest): Set<string> {
  if (clusterId) return new Set([clusterId]);
  const labelled = candidates.flatMap(({ copy: { provenance } }) =>
    provenance?.clusterId ? { ...provenance, clusterId: provenance.clusterId } : [],
  );
  const byId = Map.groupBy(labelled, (each) => each.clusterId);
  // The only cluster in the folder need not be this one. A rotated token looks the same, so a person has to say.
  const isStranger =
    tokenHash && labelled.length > 0 && labelled.every((each) => (each.tokenHash ?? tokenHash) !== tokenHash);
  if (byId.size < 2 && !isStranger) return new Set(byId.keys());
  const withToken = [...byId].filter(([, all]) => tokenHash && all.some((each) => each.tokenHash === tokenHash));
  if (withToken.length === 1) return new Set(withToken.map(([id]) => id));
  const shown = [...byId].slice(0, 10).map(([id, all]) => `${id} (${all.length}, such as from ${all[0]?.node})`);
  throw usageError(
    `these snapshots are of ${byId.size === 1 ? "a cluster with another token than this server's" : `${byId.size} clusters`}: ${shown.join(", ")}`,
    "Give --cluster-id with the UID of this cluster's kube-system namespace.",
  );
}

/** A point ends when its time is up or a node comes round again. It keeps the name that an earlier adoption gave it. */
function restorePoints(members: readonly Candidate[], series: string): Map<Copy, string> {
  const groups: Candidate[][] = [];
  for (const member of members.toSorted((a, b) => a.atMs - b.atMs)) {
    const group = groups.at(-1) ?? [];
    const fits =
      member.atMs - (group[0]?.atMs ?? -Infinity) <= ONE_POINT_MS &&
      !group.some(({ node, atMs }) => node === member.node && atMs !== member.atMs);
    if (fits) group.push(member);
    else groups.push([member]);
  }
  return new Map(
    groups.flatMap((group) => {
      const id =
        group.find(({ copy }) => copy.adoption)?.copy.adoption?.restorePoint ?? `${series}@${iso(group[0]?.atMs ?? 0)}`;
      return group.map(({ copy }) => [copy, id] as const);
    }),
  );
}

/** Decides on every copy in one place that has no manifest and whose name starts like the series. */
export function planAdoption(
  copies: readonly Copy[],
  request: AdoptRequest,
  cluster: string,
  nowMs: number,
): AdoptionFate[] {
  const { series, by } = request;
  const candidates = copies.flatMap((copy) => candidateOf(copy, series));
  const nodes = [
    ...new Set([
      ...candidates.map(({ node }) => node),
      ...copies.flatMap((copy) => copy.provenance?.node ?? copy.manifest?.node ?? copy.holder ?? []),
    ]),
  ];
  // `etcd-snapshot-weekly-cp-1` is the series `etcd-snapshot-weekly`, as soon as anything shows a node `cp-1`.
  const isOfSeries = ({ copy, node }: Candidate) =>
    copy.provenance?.node
      ? copy.provenance.node === node
      : node === copy.holder || !nodes.some((other) => node.endsWith(`-${other}`));
  const ownIds = ownClusterIds(candidates.filter(isOfSeries), request);
  const labelsByNode = Map.groupBy(
    copies.flatMap(({ provenance }) => (provenance?.clusterId ? [provenance] : [])),
    ({ node }) => node,
  );
  /** An object that has lost its labels goes by those of its node's other objects. */
  const isStrangersNode = (node: string) =>
    ownIds.size > 0 && labelsByNode.get(node)?.every(({ clusterId = "" }) => !ownIds.has(clusterId));

  const objectionTo = (candidate: Candidate) => {
    const { adoption, provenance, size, etags } = candidate.copy;
    if (adoption)
      return adoption.cluster !== cluster
        ? "OtherCluster"
        : adoption.series === series
          ? "AlreadyAdopted"
          : "OtherSeries";
    if (!isOfSeries(candidate)) return "OtherSeries";
    if (provenance?.clusterId ? !ownIds.has(provenance.clusterId) : isStrangersNode(candidate.node))
      return "OtherCluster";
    if (etags?.["manifest"]) return "UnreadableManifest";
    return size === 0 ? "Empty" : undefined;
  };
  const points = restorePoints(
    candidates.filter((each) => [undefined, "AlreadyAdopted"].includes(objectionTo(each))),
    series,
  );
  return candidates
    .toSorted((a, b) => a.atMs - b.atMs)
    .map((candidate): AdoptionFate => {
      const { copy, node, atMs } = candidate;
      const reason = objectionTo(candidate);
      if (reason) return { copy, action: "leave", reason };
      const facts = {
        snapshot: copy.name,
        cluster,
        node,
        series,
        restorePoint: points.get(copy) ?? "",
        createdAt: iso(atMs),
        size: copy.size,
      };
      return { copy, action: "adopt", adoption: { version: 1, ...facts, at: iso(nowMs), by } };
    });
}
