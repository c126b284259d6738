import * as z from "zod";

const utf8 = new TextEncoder();
const isPlain = (text: string) => /^[\w.-]*$/.test(text);
// Names are checked by the hundred thousand, and nearly all are plain.
const byteLength = (text: string) => (isPlain(text) ? text.length : utf8.encode(text).length);

/** Makes any name one subject or key token: bytes outside A-Za-z0-9- become `_` and two hex digits. */
export const toToken = (name: string) =>
  name.replace(/[^A-Za-z0-9-]+/g, (run) =>
    Array.from(utf8.encode(run), (byte) => `_${byte.toString(16).padStart(2, "0")}`).join(""),
  );

export const fromToken = (token: string) => decodeURIComponent(token.replaceAll("_", "%"));

const NOT_A_PATH = /^[^./\\\p{Cc}][^/\\\p{Cc}]*$/u;

// The limits keep `<series>-<node>-<seconds>` and its suffixes within a file name's 255 bytes, and tokens within NATS's.
const name = (maxBytes: number) =>
  z
    .string()
    .regex(NOT_A_PATH, "must not be empty, start with a dot, or hold a slash or a control character")
    .refine(
      (text) => byteLength(text) <= maxBytes && (byteLength(text) <= 66 || toToken(text).length <= 200),
      `must fit in ${maxBytes} bytes`,
    );

export const ClusterName = name(63);
export const NodeName = name(140);
export const SeriesName = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,62}$/,
    "must be up to 63 letters, digits, dots, dashes and underscores, a letter or digit first",
  );
export const DestinationName = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w-]{0,39}$/,
    "must be up to 40 letters, digits, dashes and underscores, a letter or digit first",
  );
export const RequestId = z.string().regex(/^\P{Cc}{1,200}$/u, "must be 1 to 200 characters, none a control character");
export const SnapshotName = z
  .string()
  .regex(NOT_A_PATH, "must be a bare name, as `etcdward list` shows it")
  .refine((text) => byteLength(text) <= 235, "must fit in 235 bytes");

export const Compression = z.enum(["zstd", "zip", "none"]);
export type Compression = z.infer<typeof Compression>;

const SUFFIXES = { zstd: ".zst", zip: ".zip", none: "" };

export const snapshotName = (
  series: string,
  node: string,
  seconds: number,
  compression: Compression,
  encrypted = false,
) => `${series}-${node}-${seconds}${SUFFIXES[compression]}${encrypted ? ".age" : ""}`;

/** The time in a snapshot's name, or undefined for a name that is not a snapshot's. */
export function secondsInName(name: string): number | undefined {
  const seconds = /.-(\d{9,11})(?:\.zst|\.zip|\.gz|\.zlib)?(?:\.age)?$/.exec(name)?.[1];
  return seconds && SnapshotName.safeParse(name).success ? Number(seconds) : undefined;
}

/** How other tools name their snapshots. */
const OTHERS_NAMES = [
  // etcdctl's examples, OpenShift, talosctl and talos-backup
  /\.(db|snap|snapshot)(\.tar)?(\.(zst|zip|gz|tgz))?(\.age)?$/,
  // Bitnami
  /^db-\d{4}-\d\d-\d\d_\d\d-\d\d$/,
  // RKE1, by itself and under Rancher
  /^(.+_)?\d{4}-\d\d-\d\dT[\d:+-]+Z?(_etcd|_etcd\.zip|\.zip)$/,
  // Gardener's full snapshots
  /^Full-\d{8,}-\d{8,}-\d+(\.(gz|zlib|Z))?(\.final)?$/,
  // k0s, and the dated archives of cron jobs
  /^(?=.*(etcd|snapshot|k0s_backup))(?=.*\d{4}).*\.(tar|tgz|zip|gz|zst)(\.age)?$/i,
];

/** Ours, k3s's and other tools'. Only the content says whether it is one. */
export const looksLikeSnapshot = (name: string) =>
  secondsInName(name) === undefined
    ? SnapshotName.safeParse(name).success && OTHERS_NAMES.some((pattern) => pattern.test(name))
    : !/^Incr-\d{8}/.test(name);

/** A name without the endings that say how the file is packed. */
export const plainName = (name: string) => name.replace(/(\.tar)?(\.(zst|zip|gz|tgz|zlib|Z))?(\.age|\.final)?$/, "");

/** The names of one cluster's streams, buckets and subjects. */
export function busNames(cluster: string) {
  const token = toToken(cluster);
  const root = `etcdward.v1.${token}`;
  return {
    eventStream: `ETCDWARD_EVENTS_${token}`,
    requestStream: `ETCDWARD_REQUESTS_${token}`,
    inventoryBucket: `ETCDWARD_INVENTORY_${token}`,
    stateBucket: `ETCDWARD_STATE_${token}`,
    allEvents: `${root}.event.>`,
    allRequests: `${root}.request.>`,
    event: (node: string | null, type: string) => `${root}.event.${node === null ? "_" : toToken(node)}.${type}`,
    saveRequest: (node: string) => `${root}.request.${toToken(node)}.save`,
    reply: (id: string) => `${root}.reply.${toToken(id)}`,
    agentCall: (node: string, verb: string) => `${root}.agent.${toToken(node)}.${verb}`,
    reconcilerCall: (verb: string) => `${root}.reconciler.${verb}`,
  };
}

/** Names from a bucket end up in lines that someone pastes into a shell. */
export const shellWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** etcd listens on addresses only, not on host names. */
export const listenUrlsFor = (urls: string) => urls.replace(/\/\/(?!localhost:|\[|[\d.]+:)[^:,]+/g, "//0.0.0.0");
