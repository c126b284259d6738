// What is left to a person when a member is replaced, for plain etcd and under each distribution.
import { join } from "node:path";
import type { Config } from "@etcdward/config";
import { listenUrlsFor, shellWord } from "@etcdward/contracts";
import { isProgram } from "./installation.ts";
import { moveAside } from "./kubeadm-restore.ts";
import { TALOS_WIPE, talosAddressOf, talosctl } from "./talos.ts";

interface Peer {
  id: string;
  name: string;
  peerUrls: readonly string[];
}

const CHECK = "etcdward status";
const unitOf = (program: string) => (program === "k3s" ? "k3s" : "rke2-server");
const serverData = ({ host, distribution }: Config) =>
  join(host.dataDir ?? `/var/lib/rancher/${distribution}`, "server/db");

/** For plain etcd, once the learner is among `members`. */
export function startLearnerSteps({ etcd }: Config, node: string, learner: Peer, members: readonly Peer[]): string[] {
  const cluster = members
    .map((each) => (each.id === learner.id ? learner : each))
    .flatMap(({ name, peerUrls }) => peerUrls.map((url) => `${name}=${url}`));
  const urls = learner.peerUrls.join(",");
  const flags = [
    `--name ${shellWord(learner.name)}`,
    etcd.dataDir && `--data-dir ${shellWord(etcd.dataDir)}`,
    `--initial-advertise-peer-urls ${shellWord(urls)}`,
    `--listen-peer-urls ${shellWord(listenUrlsFor(urls))}`,
    `--initial-cluster ${shellWord(cluster.join(","))}`,
    "--initial-cluster-state existing",
  ];
  const aside = `On ${node}, make sure that etcd is stopped, and move its old data aside, with any --wal-dir`;
  return [
    etcd.dataDir ? `${aside}:\n${moveAside(join(etcd.dataDir, "member"), "replace")}` : `${aside}.`,
    `Start it empty, with its usual ${etcd.dataDir ? "" : "--data-dir, "}client and TLS flags, and these:\netcd ${flags.filter(Boolean).join(" ")}`,
  ];
}

/** A distribution adds the member itself. `old` is set while the dead one is still listed. */
export function rejoinSteps(config: Config, node: string, old: Peer | undefined, survivor: Peer): string[] {
  const { distribution, etcd } = config;
  const dropNode = `kubectl delete node ${shellWord(node)} --ignore-not-found`;
  if (isProgram(distribution))
    return [
      `On ${node}, if it still runs, stop ${distribution} and move its old data aside:\nsystemctl stop ${unitOf(distribution)}\n${moveAside(serverData(config), "replace")}`,
      `Delete its Node, upon which ${distribution} removes its member:\n${dropNode}`,
      `On ${node}, or its successor, set \`server\` to reach another server, remove \`cluster-init\`, keep the same token, and start it. It joins by itself:\nsystemctl start ${unitOf(distribution)}`,
      `Check it:\n${CHECK}`,
    ];
  if (distribution === "talos")
    return [
      ...(old
        ? [
            `Remove its member. A node that comes back under the same name does this by itself:\n${talosctl([talosAddressOf(survivor)], `etcd remove-member ${old.id}`)}`,
          ]
        : []),
      `If ${node} still runs, wipe its data. Otherwise boot its successor with a control plane's configuration. Either joins by itself:\n${talosctl([talosAddressOf(old ?? { peerUrls: [] })], TALOS_WIPE)}`,
      `Check it:\n${talosctl([talosAddressOf(survivor)], "etcd members")}`,
    ];
  const dataDir = etcd.dataDir ?? "/var/lib/etcd";
  return [
    `On ${node}, if it still runs, move its old data out of the folder that a reset empties, and reset it:\nsystemctl stop kubelet\n${moveAside(join(dataDir, "member"), "replace", dataDir)}\nkubeadm reset`,
    `On ${survivor.name}, delete its Node, and get a certificate key and a join command:\n${dropNode}\nkubeadm init phase upload-certs --upload-certs\nkubeadm token create --print-join-command`,
    `On ${node}, or its successor, run that \`kubeadm join\` command with \`--control-plane --certificate-key KEY\` added. It adds the member, and promotes it.`,
    `Check it:\n${CHECK}`,
  ];
}

/** The way back from one survivor without quorum, for when the others are gone for good. */
export function regainQuorumSteps(config: Config, survivor: Peer, lost: readonly Peer[]): string[] {
  const { distribution } = config;
  const names = lost.map(({ name, id }) => name || id).join(" and ");
  const first = [
    `If ${names} can be started on ${lost.length > 1 ? "their" : "its"} old data, do that instead: it loses nothing.`,
    `Do not restart ${survivor.name} yet, since it gives no snapshot afterwards. Take one there, which may lack the newest writes:\netcdward save --direct --force`,
    `Fence ${names}: power off each machine, or stop etcd there and move its data aside. Old members that come back can form a second cluster, and take writes.`,
  ];
  if (distribution === "talos")
    return [...first, "Restore that snapshot, which prints the rest:\netcdward restore SNAPSHOT --distribution talos"];
  if (isProgram(distribution)) {
    const unit = unitOf(distribution);
    return [
      ...first,
      `On ${survivor.name}, remove any \`server\` from its configuration, and make it a cluster of one:\nsystemctl stop ${unit}\n${distribution} server --cluster-reset\nsystemctl start ${unit}`,
      `On each other server, in turn, move its old data aside and rejoin:\n${moveAside(serverData(config), "reset")}\nsystemctl start ${unit}`,
    ];
  }
  const isKubeadm = distribution === "kubeadm";
  const replace = ({ name, peerUrls }: Peer) =>
    `etcdward member replace ${shellWord(name || "NAME")}${isKubeadm ? "" : ` --peer-url ${shellWord(peerUrls.join(","))}`}`;
  return [
    ...first,
    `Restart etcd on ${survivor.name} with --force-new-cluster added to its flags${isKubeadm ? ", in /etc/kubernetes/manifests/etcd.yaml" : ""}.`,
    `As soon as this shows quorum, take the flag out and restart etcd again: left in, it would expel the new members. If any member but ${survivor.name} is still listed, remove it with \`etcdctl member remove ID\`:\netcdward status --direct`,
    `Add the others, one at a time:\n${lost.map(replace).join("\n")}`,
  ];
}
