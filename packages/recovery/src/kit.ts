// `kit`: all that a person needs to restore on a bare machine, but for the secrets themselves.
import { hash, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Config, type DestinationSettings, locationOfDestination, variableOf } from "@etcdward/config";
import { type Failure, iso, type KitOutput, shellWord, toFailure } from "@etcdward/contracts";
import { isProgram, tokenHashOf } from "@etcdward/distribution";
import { toInitialCluster } from "./membership.ts";
import { Reader, type Reading } from "./reading.ts";

type Settings = Record<string, string | false | undefined>;

/** As the only destination, since any one is enough, and one that is down should not be waited for. */
function variablesFor({ cluster, continuous, encryption }: Config, place: DestinationSettings) {
  const below = (section: string, settings: Settings) =>
    Object.entries(settings).map(([key, value]) => [`${section}.${key}`, value] as const);
  const own =
    place.type === "s3"
      ? below("s3", {
          bucket: place.bucket,
          folder: place.folder,
          endpoint: place.endpoint,
          region: place.region,
          addressing: place.addressing !== "auto" && place.addressing,
          skipTlsVerify: place.skipTlsVerify && "true",
          caFile: (place.caFile ?? place.caData) && "YOUR_CA_FILE",
          accessKey: "YOUR_ACCESS_KEY",
          secretKey: "YOUR_SECRET_KEY",
        })
      : place.type === "azure"
        ? below("destinations.azure", {
            type: place.type,
            account: place.account,
            container: place.container,
            folder: place.folder,
            endpoint: place.endpoint,
            ...(place.sasToken ? { sasToken: "YOUR_SAS_TOKEN" } : { accountKey: "YOUR_ACCOUNT_KEY" }),
          })
        : below("destinations.share", { type: place.type, path: place.path });
  const shared: Settings = {
    "continuous.folder": continuous.folder,
    "encryption.identityFile": encryption.recipients.length > 0 && "YOUR_AGE_KEY_FILE",
  };
  const all = [["cluster", cluster] as const, ...own, ...Object.entries(shared)];
  return Object.fromEntries(all.flatMap(([key, value]) => (value ? [[variableOf(key), value]] : [])));
}

/** From etcd, or where that cannot be reached, from the newest snapshot. */
async function readCluster(reading: Reading) {
  const { context, signal } = reading;
  try {
    using etcd = context.connect();
    const [{ version }, peers] = [await etcd.status(signal), await etcd.peers(signal)];
    return { version, members: peers, warnings: [] };
  } catch (unreached) {
    signal.throwIfAborted();
    const warning = (rest: string): Failure => ({
      ...toFailure(unreached),
      message: `${rest}: ${toFailure(unreached).message}`,
    });
    try {
      await using reader = await Reader.start({ ...reading, ref: "latest" });
      const { clusterVersion, members, name } = (await reader.open()).report;
      return {
        version: clusterVersion?.replace(/\.0$/, "") ?? null,
        members,
        warnings: [warning(`the members are those of ${name}`)],
      };
    } catch {
      signal.throwIfAborted();
      return { version: null, members: [], warnings: [warning("the members are not known")] };
    }
  }
}

function fingerprintsOf({ encryption, etcd, host, kubernetes }: Config): KitOutput["fingerprints"] {
  const files: [what: string, path: string | undefined, digest: (content: Buffer) => string][] = [
    ["etcd's CA certificate, SHA-256", etcd.caFile, (pem) => new X509Certificate(pem).fingerprint256],
    ["The server token", host.tokenFile, (token) => tokenHashOf(token.toString().trim())],
    ["The EncryptionConfiguration, as sha256sum gives it", kubernetes.encryptionConfig, (file) => hash("sha256", file)],
  ];
  const ofFiles = files.flatMap(([what, path, digest]) => {
    try {
      return path ? { what, fingerprint: digest(readFileSync(path)) } : [];
    } catch {
      return { what, fingerprint: `unknown, since ${path} cannot be read here` };
    }
  });
  return [
    ...encryption.recipients.map((fingerprint) => ({ what: "An age key, as `age-keygen -y` gives it", fingerprint })),
    ...ofFiles,
  ];
}

function secretsOf({ destinations, encryption, distribution, host, etcd, kubernetes }: Config): KitOutput["secrets"] {
  const secrets = [
    ...destinations.map(({ type, name, section }) => ({
      what: type === "directory" ? `A way to mount ${name}` : `Keys that can read ${name}`,
      where: `the settings of ${section}`,
    })),
    encryption.recipients.length > 0 && {
      what: "The secret half of an age key, and those of earlier ones. Without it no backup opens",
      where: encryption.identityFile ?? "wherever you made it",
    },
    isProgram(distribution) && {
      what: `The server token. Without it ${distribution} cannot use a backup`,
      where: host.tokenFile ?? "",
    },
    distribution === "talos" && {
      what: "The secrets bundle, the machine configurations and the talosconfig",
      where: "wherever you ran `talosctl gen`",
    },
    distribution === "kubeadm" && {
      what: "The cluster's CA keys, its service account key, and the manifests",
      where: "/etc/kubernetes",
    },
    distribution === "none" &&
      etcd.caFile && { what: "etcd's certificates, and its CA's key", where: dirname(etcd.caFile) },
    etcd.username && { what: `The password of etcd's user ${etcd.username}`, where: "etcd.password" },
    !isProgram(distribution) &&
      distribution !== "talos" && {
        what: "The API server's EncryptionConfiguration, if it has one. Without it the restored Secrets cannot be read",
        where: kubernetes.encryptionConfig ?? "its --encryption-provider-config",
      },
  ];
  return secrets.filter((each) => typeof each === "object");
}

function restoreSteps({ distribution, etcd }: Config, members: KitOutput["members"]): string[] {
  const restore = 'etcdward restore "$SNAPSHOT"';
  if (distribution !== "none") {
    const where =
      distribution === "talos"
        ? "Where you have talosctl"
        : `On ${members[0]?.name ?? "one control-plane node"}, as root`;
    return [
      `${where}, prepare the restore, and follow the steps that it prints for each node:\n${restore} --distribution ${distribution}`,
    ];
  }
  const all = members.length > 0 ? members : [{ name: "NAME", peerUrls: ["https://ADDRESS:2380"] }];
  const cluster = toInitialCluster(all.map(({ name, peerUrls }) => [name, peerUrls.join(",")]));
  const dataDir = shellWord(etcd.dataDir ? `${etcd.dataDir}-restored` : "etcd-restored");
  return [
    "Stop every kube-apiserver and every old member. Leave their data where it is.",
    ...all.map(
      ({ name }, index) =>
        `On ${name}${index > 0 ? ", with the same variables and the very same SNAPSHOT" : ""}, build the data directory${index > 0 ? ". It must report the same revision as on the first" : ""}:\n${restore} --data-dir ${dataDir} --name ${shellWord(name)} --initial-cluster ${shellWord(cluster)}`,
    ),
    "Start each member on its new data directory, with the command that its restore printed and its usual client and TLS flags.",
  ];
}

export async function makeKit(reading: Reading, version: string): Promise<KitOutput> {
  const { config } = reading.context;
  const cluster = await readCluster(reading);
  const members = cluster.members
    .flatMap(({ id, name, peerUrls }) => (name ? { id, name, peerUrls } : []))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const newest = config.continuous.enabled ? "@end" : "latest";
  const noDestination = {
    reason: "NoBucket",
    message: `no destination is set, so the only snapshots are in ${config.snapshot.dir} on each node`,
    remedy: "Set s3.bucket or another destination, and make this page again.",
  };
  return {
    cluster: config.cluster,
    createdAt: iso(Date.now()),
    distribution: config.distribution,
    versions: { etcdward: version, etcd: cluster.version },
    destinations: config.destinations.map((place) => ({
      name: place.name,
      location: locationOfDestination(place),
      variables: variablesFor(config, place),
    })),
    members,
    fingerprints: fingerprintsOf(config),
    secrets: secretsOf(config),
    steps: [
      `See what there is:\netcdward list${config.continuous.enabled ? "\netcdward timeline" : ""}`,
      `Check the newest. It must say "is whole", with key counts like your cluster's. If the damage is older, put an earlier name${config.continuous.enabled ? " or @TIME" : ""} in place of ${newest}:\netcdward inspect ${newest}\nSNAPSHOT=$(etcdward inspect ${newest} | sed -n '1s/ is whole.*//p'); echo "$SNAPSHOT"`,
      ...restoreSteps(config, members),
    ],
    warnings: [...cluster.warnings, ...(config.destinations.length > 0 ? [] : [noDestination])],
  };
}
