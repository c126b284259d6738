// The files that k3s leaves on a host and in a bucket. k3s itself is not run.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "yaml";

export const TOKEN = "K10aaaa::server:secret";
export const TOKEN_HASH = "2bb80d537b1d";

export function writeAt(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** A data folder with a token, and a config.yaml that names it. `env` points a command at that file. */
export function layOutK3s(world, settings = {}, program = "k3s") {
  const dir = world.folder(program);
  const [dataDir, configFile] = [join(dir, "data"), join(dir, "config.yaml")];
  const snapshotDir = join(dataDir, "server/db/snapshots");
  mkdirSync(snapshotDir, { recursive: true });
  writeAt(join(dataDir, "server/token"), `${TOKEN}\n`);
  const configure = (more) =>
    writeAt(configFile, stringify({ "data-dir": dataDir, "node-name": "cp-1", ...settings, ...more }));
  configure({});
  return { dataDir, snapshotDir, configFile, configure, env: { [`${program.toUpperCase()}_CONFIG_FILE`]: configFile } };
}

export const k3sStoreSettings = ({ settings: { bucket, endpoint, accessKey, secretKey } }, folder = "") => ({
  "etcd-s3": true,
  "etcd-s3-bucket": bucket,
  "etcd-s3-folder": folder,
  "etcd-s3-endpoint": new URL(endpoint).host,
  "etcd-s3-insecure": true,
  "etcd-s3-access-key": accessKey,
  "etcd-s3-secret-key": secretKey,
});

export async function uploadAsK3s(
  bucket,
  { folder = "", series = "etcd-snapshot", node, seconds, suffix = "", clusterId = "uid-1", body = "snapshot" },
) {
  const name = `${series}-${node}-${seconds}${suffix}`;
  const Metadata = { "k3s-node-name": node, "k3s-cluster-id": clusterId, "k3s-token-hash": TOKEN_HASH };
  await bucket.send("PutObject", { Key: folder + name, Body: body, Metadata });
  await bucket.send("PutObject", { Key: `${folder}.metadata/${name}`, Body: '{"spec":"x"}', Metadata });
  return name;
}
