// A k3s configuration as the etcdward one that takes over from it.
import { basename } from "node:path";
import { KEYS, type Layer, variableOf, withoutCredentials } from "@etcdward/config";
import type { Installation } from "./installation.ts";
import { s3LayerOf, type Store } from "./k3s-store.ts";

export const DEFAULT_SERIES = "etcd-snapshot";

/** k3s counts files, here as on disk. The same number of restore points never keeps less. */
export function retentionLayerOf({ settings }: Installation, store: Store): Layer {
  const local = {
    value: settings.count("etcd-snapshot-retention") ?? "5",
    source: settings.source("etcd-snapshot-retention"),
  };
  const ofStore = store.kind === "on" ? store.settings : settings;
  const stored = ofStore.count("etcd-s3-retention");
  return new Map([
    ["retention.keep", stored ? { value: stored, source: ofStore.source("etcd-s3-retention") } : local],
    ["retention.local", local],
  ]);
}

export function translate(installation: Installation, store: Store, { showSecrets }: { showSecrets: boolean }) {
  const { program, settings, configFile, dataDir, snapshotDir } = installation;
  settings.requireSupported();
  if (store.kind === "no-secret")
    throw settings.refuse(
      "etcd-s3-config-secret",
      `names the Secret kube-system/${store.secret}, which does not exist`,
    );
  const s3 = store.kind === "on" ? s3LayerOf(store.settings) : new Map();
  if (store.kind === "on" && !s3.has("s3.bucket"))
    throw settings.refuse("etcd-s3", "is on, and no bucket is set", "Set etcd-s3-bucket.");
  const [, zone, schedule] =
    /^(?:(?:CRON_)?TZ=(\S+)\s+)?(.*)$/s.exec(settings.text("etcd-snapshot-schedule-cron")?.trim() ?? "0 */12 * * *") ??
    [];
  const isDisabled = settings.isOn("etcd-disable-snapshots");
  const entry = (key: string, value: string | false | undefined, from = "") =>
    value ? [[key, { value, source: settings.source(from) }] as const] : [];
  const layer: Layer = new Map([
    ...entry(
      "cluster",
      basename(store.kind === "on" ? (store.settings.text("etcd-s3-folder") ?? "") : "")
        .replace(/^\.+/, "")
        .slice(0, 63) || program,
    ),
    ...entry("distribution", program),
    ...entry("host.configFile", configFile !== `/etc/rancher/${program}/config.yaml` && configFile),
    ...entry("host.dataDir", dataDir !== `/var/lib/rancher/${program}` && dataDir),
    ...entry("snapshot.schedule", isDisabled ? "off" : schedule, "etcd-snapshot-schedule-cron"),
    ...entry(
      "snapshot.timezone",
      zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC",
      "etcd-snapshot-schedule-cron",
    ),
    ...entry("snapshot.series", settings.text("etcd-snapshot-name") ?? DEFAULT_SERIES, "etcd-snapshot-name"),
    ...entry("snapshot.compression", settings.isOn("etcd-snapshot-compress") ? "zip" : "none"),
    ...retentionLayerOf(installation, store),
    ...entry(
      "reconcile.interval",
      settings.text("etcd-snapshot-reconcile-interval"),
      "etcd-snapshot-reconcile-interval",
    ),
    ...s3,
    ...entry("kubernetes.snapshotRecords", "true"),
  ]);

  const isSecret = ([key, { value }]: [string, { value: unknown }]) =>
    KEYS.get(key)?.secret || withoutCredentials(String(value)) !== String(value);
  const hidden = showSecrets ? [] : [...layer].filter(isSecret).map(([key]) => key);
  const notes = [
    isDisabled
      ? `${program}'s snapshots are disabled, so the schedule is off here too. Its own would be "${schedule}".`
      : `Set etcd-disable-snapshots: true on every server before this runs, or ${program} will prune etcdward's files.`,
    "`cluster` is a guess. Give it a name that no other cluster uses.",
    `New files go to <stateDir>/snapshots. Those in ${snapshotDir} stay there, and are listed.`,
    ...(hidden.length > 0
      ? [`Left out, unless --show-secrets is given: ${hidden.map((key) => `${key} (${variableOf(key)})`).join(", ")}.`]
      : []),
    ...(store.kind === "on" && store.warning ? [`As in ${program}, ${store.warning}.`] : []),
  ];
  return { layer, hidden, notes };
}
