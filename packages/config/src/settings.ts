// Every setting, by the key that users write. Variables, `etcdward config` and the docs check derive from this table.
import { ClusterName, Compression, NodeName, SeriesName } from "@etcdward/contracts";
import { etcdEndpoint } from "./endpoints.ts";
import * as kind from "./values.ts";

export interface Setting<T = unknown> {
  kind: kind.Kind<T>;
  /** As a user would write it. */
  fallback?: string;
  /** Never shown, and also settable through a file named by `<key>File`. */
  secret?: boolean;
}

const optional = <T>(of: kind.Kind<T>) => ({ kind: of }) as Setting<T | undefined>;
const standard = <T>(of: kind.Kind<T>, fallback: string): Setting<T> => ({ kind: of, fallback });
const secret = (of: kind.Kind<string> = kind.text) => ({ ...optional(of), secret: true as const });

const DAY_MS = 86_400_000;
const web = ["https", "http"];
const tlsFiles = { caFile: optional(kind.path), certFile: optional(kind.path), keyFile: optional(kind.path) };

const bucket = (folderKey: string) =>
  optional(
    kind.matching(/^[A-Za-z0-9][\w.-]{0,254}$/, `must be a bucket's bare name; a path inside it goes in ${folderKey}`),
  );

const S3 = {
  bucket: bucket("s3.folder"),
  folder: standard(kind.bucketFolder, ""),
  endpoint: optional(kind.address(web, { path: true })),
  region: optional(kind.matching(/^[A-Za-z0-9]([\w-]{0,62})$/, "must be a region's name, such as eu-west-1")),
  accessKey: secret(),
  secretKey: secret(),
  sessionToken: secret(),
  caFile: optional(kind.path),
  caData: optional(kind.certificates),
  skipTlsVerify: standard(kind.yesNo, "false"),
  proxy: optional(kind.address(["http", "https"], { credentials: true })),
  addressing: standard(kind.oneOf(["auto", "path", "virtual-host"]), "auto"),
  idleTimeout: standard(kind.duration(100, DAY_MS), "30s"),
  serverSideEncryption: optional(kind.oneOf(["AES256", "aws:kms", "aws:kms:dsse"])),
  kmsKeyId: optional(kind.text),
  storageClass: optional(kind.matching(/^\w+$/, "must be a storage class, such as STANDARD_IA")),
};

export const COUNTS = {
  keep: optional(kind.countOrAll),
  hourly: optional(kind.count(0)),
  daily: optional(kind.count(0)),
  weekly: optional(kind.count(0)),
  monthly: optional(kind.count(0)),
};

/** The settings below `destinations.NAME`, by its type. */
export const DESTINATION_TYPES = {
  s3: { ...S3, bucket: bucket("folder") },
  azure: {
    account: optional(
      kind.matching(/^[a-z\d]{3,24}$/, "must be a storage account's name: 3 to 24 small letters and digits"),
    ),
    container: optional(
      kind.matching(
        /^[a-z\d][a-z\d-]{1,61}[a-z\d]$/,
        "must be a container's bare name; a path inside it goes in folder",
      ),
    ),
    folder: S3.folder,
    endpoint: optional(kind.azureEndpoint),
    accountKey: secret(),
    sasToken: secret(),
    clientId: optional(kind.text),
    idleTimeout: S3.idleTimeout,
  },
  directory: { path: optional(kind.mountedPath), idleTimeout: S3.idleTimeout },
};
export type DestinationType = keyof typeof DESTINATION_TYPES;

const EVERY_DESTINATION = {
  type: optional(kind.oneOf(["s3", "azure", "directory"])),
  retention: { ...COUNTS, formerLineages: optional(kind.duration()) },
};

/** The settings below `notifications.NAME`. */
const RECEIVER = {
  // Whoever knows a webhook's URL can post through it.
  url: secret(kind.address(web, { credentials: true, path: true })),
  format: standard(kind.oneOf(["json", "slack"]), "json"),
  after: standard(kind.duration(0, 7 * DAY_MS), "1m"),
};

export const SETTINGS = {
  cluster: standard(kind.checked(ClusterName), "default"),
  node: optional(kind.checked(NodeName)),
  distribution: standard(kind.oneOf(["none", "k3s", "rke2", "kubeadm", "talos"], "none"), "none"),
  host: {
    configFile: optional(kind.path),
    dataDir: optional(kind.path),
    tokenFile: optional(kind.path),
    snapshotDir: optional(kind.path),
  },
  stateDir: optional(kind.path),
  history: standard(kind.duration(1000), "90d"),
  log: { level: standard(kind.oneOf(["debug", "info", "warn", "error"]), "info") },
  etcd: {
    endpoint: optional(etcdEndpoint),
    ...tlsFiles,
    serverName: optional(kind.text),
    username: optional(kind.text),
    password: secret(),
    httpUrl: optional(etcdEndpoint),
    dataDir: optional(kind.path),
    quota: optional(kind.size),
    idleTimeout: standard(kind.duration(100, DAY_MS), "30s"),
  },
  nats: {
    servers: standard(kind.listOf(kind.address(["nats", "tls"], { credentials: true })), ""),
    user: optional(kind.text),
    password: secret(),
    credsFile: optional(kind.path),
    ...tlsFiles,
    replicas: standard(kind.count(1, 5), "1"),
  },
  s3: S3,
  snapshot: {
    schedule: standard(kind.schedule, "0 */12 * * *"),
    timezone: standard(kind.timezone, "UTC"),
    series: standard(kind.checked(SeriesName), "scheduled"),
    dir: optional(kind.path),
    hostDir: optional(kind.path),
    compression: standard(kind.oneOf(Compression.options, "none"), "zstd"),
    diskReserve: standard(kind.size, "1GiB"),
    overdueAfter: standard(kind.duration(), "1h"),
    // Whoever knows a heartbeat URL can silence the monitor behind it.
    heartbeatUrl: secret(kind.address(web, { credentials: true, path: true })),
  },
  encryption: { recipients: standard(kind.listOf(kind.ageRecipient), ""), identityFile: optional(kind.identityPath) },
  upload: { retryInterval: standard(kind.duration(100), "5m"), attempts: standard(kind.count(1), "3") },
  retention: {
    ...COUNTS,
    local: optional(kind.countOrAll),
    formerLineages: standard(kind.duration(), "30d"),
  },
  reconcile: { interval: standard(kind.duration(10), "10m"), grace: standard(kind.duration(), "1m") },
  maintenance: {
    onStartup: standard(kind.oneOf(["whenNeeded", "always", "never"], "never"), "whenNeeded"),
    schedule: standard(kind.schedule, "@hourly"),
    onNoSpace: standard(kind.oneOf(["defrag", "compact", "off"], "off"), "defrag"),
    minFreeRatio: standard(kind.ratio, "0.45"),
    minSize: standard(kind.size, "100MiB"),
    pause: standard(kind.duration(), "30s"),
  },
  continuous: {
    enabled: standard(kind.yesNo, "false"),
    flushInterval: standard(kind.duration(50, 3_600_000), "1s"),
    window: standard(kind.duration(1000), "7d"),
    folder: optional(kind.bucketFolder),
    spoolLimit: standard(kind.size, "1GiB"),
  },
  drill: { schedule: standard(kind.schedule, "off") },
  health: {
    interval: standard(kind.duration(50, DAY_MS), "2s"),
    staleAfter: standard(kind.duration(100, 7 * DAY_MS), "15s"),
    joinGrace: standard(kind.duration(), "10m"),
  },
  kubernetes: {
    kubeconfig: optional(kind.path),
    encryptionConfig: optional(kind.path),
    nodeSelector: optional(kind.text),
    nodeCondition: standard(kind.yesNo, "false"),
    snapshotRecords: standard(kind.yesNo, "false"),
  },
  tools: { etcd: optional(kind.text), etcdutl: optional(kind.text), natsServer: optional(kind.text) },
  http: { listen: optional(kind.listenAddress) },
};

/** Reads a secret's present value, from its file if it has one, so that rotation needs no restart. */
export type Secret = () => string;

type Values<T> = T extends { secret: true }
  ? Secret | undefined
  : T extends Setting<infer Value>
    ? Value
    : { [Key in keyof T]: Values<T[Key]> };

/** The settings as written, before the defaults that depend on other settings. Durations are in milliseconds. */
export type Written = Values<typeof SETTINGS>;

export type WrittenDestination = {
  [Type in DestinationType]: { type: Type } & Values<(typeof DESTINATION_TYPES)[Type]>;
}[DestinationType] & { retention: Values<typeof EVERY_DESTINATION.retention> };

export type WrittenReceiver = Values<typeof RECEIVER>;

function flatten(tree: object, prefix = ""): [string, Setting][] {
  return Object.entries(tree).flatMap(([name, entry]: [string, object]): [string, Setting][] => {
    if (!("kind" in entry)) return flatten(entry, `${prefix}${name}.`);
    const setting: [string, Setting] = [prefix + name, entry as Setting];
    return "secret" in entry ? [setting, [`${prefix}${name}File`, { kind: kind.path }]] : [setting];
  });
}

/** Every dotted key, the `…File` twins of secrets included. */
export const KEYS: ReadonlyMap<string, Setting> = new Map(flatten(SETTINGS));

/** The keys below `destinations.NAME.` that a destination of this type takes. */
export const destinationKeys = (type: DestinationType): ReadonlyMap<string, Setting> =>
  new Map(flatten({ ...EVERY_DESTINATION, ...DESTINATION_TYPES[type] }));

/** Those of all types together. */
export const DESTINATION_KEYS: ReadonlyMap<string, Setting> = new Map(
  (["s3", "azure", "directory"] as const).flatMap((type) => [...destinationKeys(type)]),
);

export const RECEIVER_KEYS: ReadonlyMap<string, Setting> = new Map(flatten(RECEIVER));

/** The sections whose entries the user names, each with the keys below such a name. */
export const NAMED_SECTIONS = { destinations: DESTINATION_KEYS, notifications: RECEIVER_KEYS };
export type NamedSection = keyof typeof NAMED_SECTIONS;

/** Splits `destinations.NAME.rest` or `notifications.NAME.rest`. */
export function splitNamedKey(key: string): { section: NamedSection; name: string; rest: string } | undefined {
  const [, section, name, rest = ""] = /^(destinations|notifications)\.([^.]+)(?:\.(.+))?$/s.exec(key) ?? [];
  return name === undefined ? undefined : { section: section as NamedSection, name, rest };
}

/** Of any key, those below a name included. */
export function settingOf(key: string): Setting | undefined {
  const named = splitNamedKey(key);
  return named ? NAMED_SECTIONS[named.section].get(named.rest) : KEYS.get(key);
}

export const variableOf = (key: string) =>
  `ETCDWARD_${key
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .toUpperCase()}`;
