// The settings of one etcd-snapshot command: k3s's word first, and etcdward's where k3s has none.
import { existsSync } from "node:fs";
import { type Config, type Layer, loadConfig, mergeLayers } from "@etcdward/config";
import { configError } from "@etcdward/contracts";
import {
  chooseStore,
  fillIn,
  programMeant,
  type Installation,
  isProgram,
  k3sSettings,
  readInstallation,
  retentionLayerOf,
  s3LayerOf,
  type Store,
} from "@etcdward/distribution";
import type { Arguments } from "./arguments.ts";

const without = (layer: Layer, prefix: string): Layer => new Map([...layer].filter(([key]) => !key.startsWith(prefix)));

function requireThisNode({ settings }: Installation) {
  const server = settings.text("etcd-server");
  if (server && !/^(127\.[\d.]+|localhost|\[::1\])$/.test(URL.parse(server)?.hostname ?? ""))
    throw settings.refuse(
      "etcd-server",
      "names another host, and etcdward does not call k3s's supervisor",
      "Run this on that server, or use `etcdward save --node`.",
    );
}

/** k3s ignores these without --s3. Falling back on etcdward's bucket would act on another place than they name. */
function idlePlaceFlags({ theirs }: Arguments, { settings }: Installation) {
  const places = ["etcd-s3-bucket", "etcd-s3-folder", "etcd-s3-endpoint", "etcd-s3-config-secret"];
  return settings.text("etcd-s3") === undefined ? places.flatMap((name) => theirs.get(name)?.source ?? []) : [];
}

/** A bucket of k3s's comes with its own folder, and with etcdward's endpoint and keys only if they are for that bucket. */
function withStore(all: Layer, { settings }: Installation, store: Store, { s3 }: Config): Layer {
  if (store.kind !== "on" && settings.text("etcd-s3") === undefined) return all;
  const written = without(all, "destinations.");
  if (store.kind !== "on") return without(written, "s3.");
  const theirs = s3LayerOf(store.settings);
  const bucket = store.settings.text("etcd-s3-bucket");
  if (!bucket && !s3.bucket)
    throw settings.refuse("etcd-s3", "is on, but the s3 bucket name was not set", "Give --s3-bucket.");
  if (!bucket || !s3.bucket) return mergeLayers([written, theirs]);
  const hostOf = (endpoint: unknown) => URL.parse(String(endpoint))?.host;
  const isSame =
    bucket === s3.bucket && hostOf(theirs.get("s3.endpoint")?.value ?? s3.endpoint) === hostOf(s3.endpoint);
  return mergeLayers([without(written, isSame ? "s3.folder" : "s3."), theirs]);
}

function withFiles(written: Layer, { settings, dataDir, snapshotDir }: Installation, { action }: Arguments): Layer {
  const layer = new Map(written);
  const set = (key: string, value: string, name: string) => layer.set(key, { value, source: settings.source(name) });
  if (settings.text("etcd-snapshot-dir") && action === "save" && !existsSync(snapshotDir))
    throw settings.refuse(
      "etcd-snapshot-dir",
      `names ${snapshotDir}, which does not exist`,
      "Create it first, as k3s demands.",
    );
  // On a host without k3s, nobody would look for the files in its folder.
  if (settings.text("etcd-snapshot-dir") ?? settings.text("data-dir") ?? existsSync(dataDir)) {
    set("snapshot.dir", snapshotDir, "etcd-snapshot-dir");
    layer.delete("snapshot.hostDir");
  }
  set("snapshot.compression", settings.isOn("etcd-snapshot-compress") ? "zip" : "none", "etcd-snapshot-compress");
  if (settings.text("node-name")) layer.delete("node");
  for (const key of ["host.dataDir", "host.snapshotDir"]) layer.delete(key);
  return layer;
}

function withRetention(written: Layer, installation: Installation, store: Store): Layer {
  const theirs = retentionLayerOf(installation, store);
  const isOurs =
    [...theirs.values()].every(({ source }) => source === "default") &&
    without(written, "retention.").size < written.size;
  // k3s's prune is immediate, and scripts count on that.
  const grace: Layer = new Map([["reconcile.grace", { value: "0s", source: "etcd-snapshot" }]]);
  const stated = [...written].filter(([key]) => isOurs || !/^retention\.(?!formerLineages)/.test(key));
  return new Map([...grace, ...stated, ...(isOurs ? [] : theirs)]);
}

export async function settingsFor(args: Arguments, env: NodeJS.ProcessEnv, signal: AbortSignal) {
  const given = { file: args.ownConfig, flags: args.ours, env };
  const own = await loadConfig(given);
  const { distribution, host, kubernetes, encryption } = own.config;
  const program = isProgram(distribution) ? distribution : programMeant(env, args.theirs);
  const installation = readInstallation(program, host, env, args.theirs);
  installation.settings.requireSupported();
  requireThisNode(installation);
  if (args.action === "save" && encryption.recipients.length > 0) {
    throw configError(
      `${own.sources.get("encryption.recipients")}: encryption is set up, and ${program} cannot restore an encrypted snapshot`,
      "Use `etcdward save`. For a plain snapshot, give --config a file of etcdward's without encryption.recipients.",
    );
  }

  const found = k3sSettings(installation, env);
  const store = await chooseStore(
    installation.settings,
    kubernetes.kubeconfig ?? found["kubernetes.kubeconfig"],
    signal,
  ).catch((error: unknown) => {
    // The local snapshot matters most when the API server is down.
    if (args.action !== "save" || signal.aborted || !installation.settings.text("etcd-s3-config-secret")) throw error;
    return { kind: "unreadable", error } as const;
  });
  const usable: Store = store.kind === "unreadable" ? { kind: "off" } : store;
  const idle = idlePlaceFlags(args, installation);
  const loaded = await loadConfig({
    ...given,
    async complete(written) {
      const layer = withRetention(
        withFiles(
          withStore(
            idle.length > 0 ? without(without(written, "s3."), "destinations.") : written,
            installation,
            usable,
            own.config,
          ),
          installation,
          args,
        ),
        installation,
        usable,
      );
      return fillIn(layer.set("distribution", { value: program, source: "etcd-snapshot" }), program, found);
    },
  });
  if (idle.length > 0) loaded.warnings.push(`S3 is left out, because ${idle.join(", ")} came without --s3.`);
  return { loaded, installation, store };
}
