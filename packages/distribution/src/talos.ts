// Talos keeps etcd in fixed places, and restores it by itself from a plain file.
import { shellWord, type SnapshotReport } from "@etcdward/contracts";

const SECRETS = "/system/secrets/etcd";

export const TALOS_SETTINGS = {
  "etcd.endpoint": "https://127.0.0.1:2379",
  "etcd.caFile": `${SECRETS}/ca.crt`,
  "etcd.certFile": `${SECRETS}/admin.crt`,
  "etcd.keyFile": `${SECRETS}/admin.key`,
  "etcd.dataDir": "/var/lib/etcd",
};

/** Talos's API answers on the address that the member's peers use. */
export const talosAddressOf = ({ peerUrls }: { peerUrls: readonly string[] }) =>
  URL.parse(peerUrls[0] ?? "")?.hostname.replace(/^\[|\]$/g, "") || "ADDRESS";

export const talosctl = (addresses: readonly string[], command: string) =>
  `talosctl --nodes ${shellWord(addresses.join(","))} ${command}`;

export const TALOS_WIPE = "reset --graceful=false --reboot --system-labels-to-wipe=EPHEMERAL";

export function talosSteps(file: string, { members }: Pick<SnapshotReport, "members">): string[] {
  const nodes =
    members.length > 0
      ? members.toSorted((a, b) => (a.name < b.name ? -1 : 1))
      : [{ name: "the control-plane node", peerUrls: [] }];
  const addresses = nodes.map(talosAddressOf);
  const first = addresses.slice(0, 1);
  return [
    `Run these where you have talosctl, with ${file} there too. The next step wipes /var on each node, with any snapshot that is kept only there.`,
    ...nodes.map(
      (node) =>
        `Wipe etcd's data on ${node.name || "the member that never started"}:\n${talosctl([talosAddressOf(node)], TALOS_WIPE)}`,
    ),
    `Repeat this until etcd's state is Preparing on every node:\n${talosctl(addresses, "service etcd")}`,
    `Restore on one node only. The others join by themselves:\n${talosctl(first, `bootstrap --recover-from=${shellWord(file)}`)}`,
    `Check that it lists every member, then remove the plain file, which holds every Secret:\n${talosctl(first, "etcd members")}\nrm ${shellWord(file)}`,
  ];
}
