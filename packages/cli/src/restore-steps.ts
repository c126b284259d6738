import { type Failure, shellWord, type SnapshotReport } from "@etcdward/contracts";
import type { Membership } from "@etcdward/recovery";
import { type CommonOptions, optionOf } from "./flags.ts";
import { printable, type Terminal } from "./terminal.ts";

const DEFAULT_PEER_URL = "http://localhost:2380";

/** The members of an --initial-cluster, each with its peer URLs. */
export function membersOf(initialCluster = ""): Map<string, string> {
  const pairs = initialCluster.split(",").flatMap((pair) => (pair.includes("=") ? [pair.trim().split(/=(.*)/s)] : []));
  return new Map(
    [...Map.groupBy(pairs, ([name = ""]) => name)].map(([name, urls]) => [name, urls.map(([, url]) => url).join(",")]),
  );
}

/** The flags that got this command to the snapshot. No flag holds a secret. */
export const accessFlags = (options: CommonOptions) =>
  ["config", "s3-endpoint", "s3-region", "s3-ca-file", "identity-file"].flatMap((flag) => {
    const value = options[optionOf(flag)];
    return typeof value === "string" ? [`--${flag}`, value] : [];
  });

/** etcd listens on addresses only, not on host names. */
const toListenUrls = (urls: string) => urls.replace(/\/\/(?!localhost:|\[|[\d.]+:)[^:,]+/g, "//0.0.0.0");

/** What to do after a restore, with the commands filled in. */
export function nextSteps(report: SnapshotReport, dataDir: string, membership: Membership, flags: string[]): string[] {
  const {
    name = "default",
    initialCluster,
    initialClusterToken,
    initialAdvertisePeerUrls: peerUrls = DEFAULT_PEER_URL,
  } = membership;
  const restoreOn = (member: string, urls: string, cluster: string) =>
    [
      "etcdward restore",
      shellWord(report.location),
      "--data-dir",
      shellWord(dataDir),
      "--name",
      shellWord(member),
      "--initial-cluster",
      shellWord(cluster),
      "--initial-advertise-peer-urls",
      shellWord(urls),
      initialClusterToken && `--initial-cluster-token ${shellWord(initialClusterToken)}`,
      ...flags.map(shellWord),
    ]
      .filter(Boolean)
      .join(" ");
  const others = [...membersOf(initialCluster)].filter(([member]) => member !== name);
  const quota = /--quota-backend-bytes=\d+/.exec(report.warnings.map(({ remedy }) => remedy).join())?.[0];
  const start = [
    "etcd --name",
    shellWord(name),
    "--data-dir",
    shellWord(dataDir),
    "--listen-peer-urls",
    shellWord(toListenUrls(peerUrls)),
    quota,
  ]
    .filter(Boolean)
    .join(" ");
  const example = [1, 2, 3].map((n) => `NAME${n}=https://ADDRESS${n}:2380`).join(",");
  return [
    `Make sure that every old member is stopped${report.kubernetes ? ", and every kube-apiserver" : ""}.`,
    ...others.map(
      ([member, urls]) =>
        `On ${member}, restore this same snapshot, with the same S3 and key settings:\n${restoreOn(member, urls, initialCluster ?? "")}`,
    ),
    `Start ${others.length > 0 ? "every member" : "etcd"} on its new data directory, with its usual client and TLS flags. Here:\n${start}`,
    ...(report.alarms.length > 0 ? ["Clear the alarm that came with the snapshot:\netcdctl alarm disarm"] : []),
    `Check it${report.kubernetes ? ", then start kube-apiserver, and restart the controller manager, the scheduler and the kubelets" : ""}:\netcdward status --direct`,
    ...(others.length > 0
      ? []
      : [
          `That is a cluster of one member. For three, add the others with \`etcdctl member add\`; or instead restore this same snapshot on each, under its own name and address:\n${restoreOn("NAME1", "https://ADDRESS1:2380", example)}`,
        ]),
  ];
}

const numbered = (steps: readonly string[]) =>
  steps.flatMap((step, index) =>
    step.split("\n").map((line, part) => (part === 0 ? `${index + 1}. ${line}` : `     ${line}`)),
  );

/** How either kind of restore ends: what was done, what to do next, and its warnings. */
export async function reportRestore(
  terminal: Terminal,
  output: { nextSteps: string[]; warnings: Failure[] },
  summary: string[],
) {
  const lines = [...summary, "", "Next:", ...numbered(output.nextSteps)];
  await terminal.result(output, () => `${lines.map(printable).join("\n")}\n`);
  for (const warning of output.warnings) terminal.problem("warning", warning);
}
