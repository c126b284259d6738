// What to do after a restore, with the commands filled in.
import { listenUrlsFor, shellWord, type SnapshotReport } from "@etcdward/contracts";
import { type KubeadmNode, kubeadmSteps } from "@etcdward/distribution";
import { type Membership, membersOf } from "./membership.ts";

export interface Done {
  report: SnapshotReport;
  dataDir: string;
  walDir: string | undefined;
  membership: Membership;
  revisionBump: number;
  /** What every member's command needs besides. */
  flags: string[];
}

function restoreCommand(
  { report, dataDir, walDir, membership, flags }: Done,
  name: string,
  urls: string,
  cluster: string,
) {
  const token = membership.initialClusterToken;
  const words = [
    ["restore", report.location, "--data-dir", dataDir],
    walDir ? ["--wal-dir", walDir] : [],
    ["--name", name, "--initial-cluster", cluster, "--initial-advertise-peer-urls", urls],
    token ? ["--initial-cluster-token", token] : [],
    flags,
  ];
  return `etcdward ${words.flat().map(shellWord).join(" ")}`;
}

function restoreStep(done: Done, name: string, urls: string) {
  const access = done.report.location.startsWith("file:")
    ? "with the file copied or mounted at the same path, and any key that it needs"
    : "with the same destination and key settings";
  return `On ${name}, restore this same snapshot, ${access}:\n${restoreCommand(done, name, urls, done.membership.initialCluster ?? "")}`;
}

const quotaFlagOf = ({ warnings }: SnapshotReport) =>
  /--quota-backend-bytes=\d+/.exec(warnings.map(({ remedy }) => remedy).join())?.[0];

const alarmSteps = ({ alarms }: SnapshotReport) =>
  alarms.length > 0 ? ["Clear the alarm that came with the snapshot:\netcdctl alarm disarm"] : [];

export function nextSteps(done: Done): string[] {
  const { report, dataDir, walDir, membership } = done;
  const { name = "default", initialCluster, initialAdvertisePeerUrls: peerUrls = "" } = membership;
  const others = [...membersOf(initialCluster)].filter(([member]) => member !== name);
  const start = [
    `etcd --name ${shellWord(name)} --data-dir ${shellWord(dataDir)}`,
    walDir && `--wal-dir ${shellWord(walDir)}`,
    `--listen-peer-urls ${shellWord(listenUrlsFor(peerUrls))}`,
    quotaFlagOf(report),
  ];
  const example = [1, 2, 3].map((n) => `NAME${n}=https://ADDRESS${n}:2380`).join(",");
  const oldLog = walDir
    ? "Its old --wal-dir would bring back writes from after the snapshot, so give it the new one."
    : "If it usually has a --wal-dir, leave that out, or restore again with --wal-dir: the old log would bring back writes from after the snapshot.";
  return [
    `Make sure that every old member is stopped${report.kubernetes ? ", and every kube-apiserver" : ""}.`,
    ...others.map(([member, urls]) => restoreStep(done, member, urls)),
    `Start ${others.length > 0 ? "every member" : "etcd"} on its new data directory, with its usual client and TLS flags. ${oldLog} Here:\n${start.filter(Boolean).join(" ")}`,
    ...alarmSteps(report),
    `Check it${report.kubernetes ? ", then start kube-apiserver, and restart the controller manager, the scheduler and the kubelets" : ""}:\netcdward status --direct`,
    ...(others.length > 0
      ? []
      : [
          `That is a cluster of one member. For three, add the others with \`etcdward member replace NAME --peer-url URL\`; or instead restore this same snapshot on each, under its own name and address:\n${restoreCommand(done, "NAME1", "https://ADDRESS1:2380", example)}`,
        ]),
  ];
}

/** Every node's command is shown, so that all can be seen to have one snapshot and one revision. */
export function nextStepsUnderKubeadm(done: Done, node: KubeadmNode, restoredHere: string | undefined): string[] {
  const { report, membership, revisionBump } = done;
  const members = [...membersOf(membership.initialCluster)];
  const restoreOn = ([name, urls]: [string, string]) =>
    name === restoredHere
      ? `On ${name}, this node, the restore is done. Do not repeat it:\n# ${restoreCommand(done, name, urls, membership.initialCluster ?? "")}`
      : restoreStep(done, name, urls);
  const nodes = members.map(([name]) => name);
  return [
    ...(members.length > 1 || !restoredHere ? members.map(restoreOn) : []),
    ...kubeadmSteps(node, { ...done, nodes, isRaised: revisionBump > 0, quota: quotaFlagOf(report) }),
    ...alarmSteps(report),
    "Repeat this until it says `Quorum: yes. Writable: yes`:\netcdward status --direct --distribution kubeadm",
  ];
}
