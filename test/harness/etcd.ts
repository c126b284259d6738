import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Etcd3 } from "etcd3";
import pMap from "p-map";
import { until } from "./world.ts";

export class EtcdMember {
  static async create(world, name, options) {
    const [client, peer, metrics] = [await world.port(), await world.port(), await world.port()];
    return Object.assign(new EtcdMember(), {
      world,
      name,
      options,
      dataDir: join(world.folder(name), "data"),
      endpoint: `${options.tls ? "https" : "http"}://127.0.0.1:${client}`,
      peerUrl: `http://127.0.0.1:${peer}`,
      httpUrl: `http://127.0.0.1:${metrics}`,
    });
  }

  /** `peers` is the initial cluster. It is remembered for restarts. */
  launch(peers = this.peers, state = "new") {
    const { tls, flags = [], binary = "etcd", durable } = this.options;
    this.peers = peers;
    this.process = this.world.start(binary, [
      `--name=${this.name}`,
      `--data-dir=${this.dataDir}`,
      `--listen-client-urls=${this.endpoint}`,
      `--advertise-client-urls=${this.endpoint}`,
      `--listen-peer-urls=${this.peerUrl}`,
      `--initial-advertise-peer-urls=${this.peerUrl}`,
      `--listen-metrics-urls=${this.httpUrl}`,
      `--initial-cluster=${peers.map(({ name, peerUrl }) => `${name}=${peerUrl}`).join(",")}`,
      `--initial-cluster-state=${state}`,
      "--logger=zap",
      ...(durable ? [] : ["--unsafe-no-fsync"]),
      ...(tls
        ? [
            "--client-cert-auth",
            `--trusted-ca-file=${tls.caFile}`,
            `--cert-file=${tls.certFile}`,
            `--key-file=${tls.keyFile}`,
          ]
        : []),
      ...flags,
    ]);
    return this;
  }

  healthy() {
    return this.process.until(
      "it was healthy",
      async () => (await fetch(`${this.httpUrl}/health`, { signal: AbortSignal.timeout(2000) })).ok,
    );
  }

  /** How often a snapshot has been asked for, by the member's own count. */
  async snapshotCalls() {
    const metrics = await (await fetch(`${this.httpUrl}/metrics`)).text();
    return Number(/^grpc_server_started_total\{grpc_method="Snapshot".* (\d+)$/m.exec(metrics)[1]);
  }

  stop = () => this.process.stop("SIGKILL");

  async wipe() {
    await this.stop();
    rmSync(this.dataDir, { recursive: true });
  }

  ctl(...args) {
    const { tls } = this.options;
    const secure = tls ? [`--cacert=${tls.caFile}`, `--cert=${tls.certFile}`, `--key=${tls.keyFile}`] : [];
    return this.world.must("etcdctl", [`--endpoints=${this.endpoint}`, "--command-timeout=30s", ...secure, ...args]);
  }

  /** For key-value work. */
  client() {
    const { tls } = this.options;
    const credentials = tls && {
      rootCertificate: readFileSync(tls.caFile),
      certChain: readFileSync(tls.certFile),
      privateKey: readFileSync(tls.keyFile),
    };
    return new Etcd3({
      hosts: this.endpoint.replace("https://127.0.0.1", "https://localhost"),
      ...(credentials && { credentials }),
    });
  }

  /** Writes about `megabytes` that do not compress, the same on every run. */
  async fill(megabytes, prefix = "/fill/") {
    const client = this.client();
    const value = (index) => createHash("shake256", { outputLength: 250_000 }).update(`${prefix}${index}`).digest();
    try {
      await pMap(
        Array.from({ length: megabytes * 4 }),
        (_, index) => client.put(`${prefix}${index}`).value(value(index)).exec(),
        { concurrency: 4 },
      );
    } finally {
      client.close();
    }
  }
}

/** Members are named cp-1, cp-2 and so on, as their nodes are. */
export async function startEtcd(world, { size = 1, ...options } = {}) {
  const members = [];
  for (let index = 1; index <= size; index++) members.push(await EtcdMember.create(world, `cp-${index}`, options));
  for (const member of members) member.launch(members);
  await Promise.all(members.map((member) => member.healthy()));
  await until("a first write", () => members[0].ctl("put", "/first", "write"));
  return members;
}

/** Opens a snapshot with stock tools alone, and returns what `etcdutl snapshot status` says of it. */
export async function restoreWithStockTools(world, path) {
  const dir = world.folder("restore");
  let plain = join(dir, "snapshot.db");
  if (path.endsWith(".zst")) await world.must("zstd", ["-d", path, "-o", plain]);
  else if (!path.endsWith(".zip")) plain = path;
  else plain = await world.must("unzip", [path, "-d", dir]).then(() => join(dir, path.split("/").at(-1).slice(0, -4)));
  await world.must("etcdutl", ["snapshot", "restore", plain, "--data-dir", join(dir, "data")]);
  return JSON.parse(await world.must("etcdutl", ["snapshot", "status", plain, "-w", "json"]));
}
