// Putting restored data under kubeadm's static pods. Nothing is deleted: what was there is moved aside.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Config } from "@etcdward/config";
import { shellWord } from "@etcdward/contracts";
import { MANIFEST, readStaticPod } from "./kubeadm.ts";

const CONTROL_PLANE = ["etcd.yaml", "kube-apiserver.yaml", "kube-controller-manager.yaml", "kube-scheduler.yaml"];

/** What this host's manifest says, or kubeadm's defaults. The other nodes are taken to be laid out alike. */
export interface KubeadmNode {
  manifests: string[];
  dataDir: string;
  walDir: string | undefined;
  peerUrls: string | undefined;
}

export function readKubeadmNode({ host, etcd }: Config): KubeadmNode {
  const pod = host.configFile ? readStaticPod(host.configFile, "etcd") : undefined;
  const own = host.configFile ?? MANIFEST;
  const all = [own, ...CONTROL_PLANE.slice(1).map((name) => join(dirname(own), name))];
  return {
    manifests: pod ? all.filter(existsSync) : all,
    dataDir: etcd.dataDir ?? "/var/lib/etcd",
    walDir: pod?.pathOnHost("wal-dir"),
    peerUrls: pod?.flag("initial-advertise-peer-urls"),
  };
}

export const moveAside = (path: string, why: string, beside = path) =>
  `[ ! -e ${shellWord(path)} ] || mv ${shellWord(path)} ${shellWord(`${beside}.before-${why}`)}.$(date +%s)`;

export interface Restored {
  dataDir: string;
  walDir: string | undefined;
  /** The nodes' names. */
  nodes: string[];
  isRaised: boolean;
  /** The --quota-backend-bytes flag that the database needs. */
  quota: string | undefined;
}

/** From the point at which each node has its restored folder. */
export function kubeadmSteps(node: KubeadmNode, { dataDir, walDir, nodes, isRaised, quota }: Restored): string[] {
  const folder = dirname(node.manifests[0] ?? MANIFEST);
  // Beside the folder, since the kubelet runs every file inside it, whatever its name.
  const stopped = shellWord(`${folder}.stopped`);
  const [member, database] = [join(node.dataDir, "member"), shellWord(join(node.dataDir, "member/snap/db"))];
  const everywhere = nodes.length > 1 ? `On each of ${nodes.join(", ")}` : `On ${nodes.join()}`;
  const isInPlace = dataDir === node.dataDir;
  // The folder itself stays, since it may be a mount point, and an agent's pod may have it mounted.
  const swap = [
    `mkdir -p ${shellWord(node.dataDir)}`,
    // Not where the restore was left out, and not a second time.
    `[ ! -e ${shellWord(join(dataDir, "member"))} ] || ${moveAside(member, "restore")}`,
    `mv ${shellWord(join(dataDir, "member"))} ${shellWord(member)}`,
    ...(walDir && node.walDir && walDir !== node.walDir
      ? [
          `[ ! -e ${shellWord(walDir)} ] || ${moveAside(node.walDir, "restore")}`,
          `mv ${shellWord(walDir)} ${shellWord(node.walDir)}`,
        ]
      : []),
    `rmdir ${shellWord(dataDir)}`,
  ];
  return [
    [
      `${everywhere}, as root, stop the control plane. The last command returns once etcd has let go of its database:`,
      `mkdir -p ${stopped}`,
      `mv ${node.manifests.map(shellWord).join(" ")} ${stopped}/`,
      `[ ! -e ${database} ] || flock ${database} true`,
    ].join("\n"),
    ...(isInPlace
      ? []
      : [[`${everywhere}, move the old data aside and the restored data into its place:`, ...swap].join("\n")]),
    ...(quota ? [`${everywhere}, give etcd ${quota} in its manifest, which is now in ${stopped}.`] : []),
    `${nodes.length > 1 ? "Only when every node has got this far, start" : "Start"} the control plane${nodes.length > 1 ? " on each" : ""}:\nmv ${stopped}/* ${shellWord(folder)}/\nrmdir ${stopped}`,
    // With a raised revision, every watch is told to list afresh.
    ...(isRaised
      ? []
      : ["On every node of the cluster, restart the kubelet, whose cache is now wrong:\nsystemctl restart kubelet"]),
  ];
}
