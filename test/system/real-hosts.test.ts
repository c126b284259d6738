// What people bring: etcd as they run it, and files that other tools made.
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createServer as createTls } from "node:https";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import {
  commandsOf,
  ETCDWARD,
  EtcdMember,
  Host,
  k3sStoreSettings,
  layOutK3s,
  listen,
  makeCertificates,
  merge,
  QUIET,
  startEtcd,
  startMinio,
  startNats,
  uploadAsK3s,
  writeAt,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({
  store: startMinio,
  async etcd(world) {
    const [member] = await startEtcd(world);
    await member.fill(1, "/registry/secrets/default/");
    const file = join(world.dir, "snapshot.db");
    await member.ctl("snapshot", "save", file);
    return { member, file };
  },
});
const hostOf = (world, settings = {}) => new Host(world, merge(QUIET, { node: "cp-1" }, settings));
const sh = (world, script, env = {}) =>
  world.must("/bin/sh", ["-ec", script], { PATH: `${dirname(ETCDWARD)}:${world.env.PATH}`, ...env });
const settingsOf = async (host) =>
  Object.fromEntries(Object.entries((await host.run("config")).settings).map(([key, { value }]) => [key, value]));

test("with --wal-dir, writes from after the snapshot stay gone; without it, the steps warn", async () => {
  const world = testWorld();
  const [oldLog, newLog] = [join(world.dir, "wal"), world.folder("new-wal")];
  const [member] = await startEtcd(world, { flags: [`--wal-dir=${oldLog}`] });
  const host = hostOf(world, { etcd: { endpoint: member.endpoint } });
  const [{ snapshot }] = (await host.run("save")).results;
  await member.ctl("put", "/later", "lost");
  await member.stop();
  const restore = (dataDir, ...flags) =>
    host.run(
      "restore",
      snapshot,
      "--data-dir",
      dataDir,
      "--name",
      "cp-1",
      "--initial-advertise-peer-urls",
      member.peerUrl,
      ...flags,
    );

  member.dataDir = join(world.dir, "restored");
  expect((await restore(member.dataDir, "--dry-run")).nextSteps.join()).toContain("--wal-dir");
  expect((await restore(member.dataDir, "--wal-dir", oldLog)).error.reason).toBe("DataDirNotEmpty");
  expect(commandsOf((await restore(member.dataDir, "--wal-dir", newLog)).nextSteps)).toContain(`--wal-dir ${newLog}`);
  member.options = { flags: [`--wal-dir=${newLog}`] };
  await member.launch().healthy();
  expect(await member.ctl("get", "/", "--prefix", "--keys-only")).toBe("/first\n\n");

  const inside = join(world.dir, "both");
  expect(await restore(inside, "--wal-dir", join(inside, "log"))).toMatchObject({ code: 0 });
  expect([readdirSync(join(inside, "member")), readdirSync(join(inside, "log"))[0]]).toEqual([
    ["snap"],
    expect.stringMatching(/wal$/),
  ]);
});

test("a stopped member's own file is named, inspected, and restored with --skip-hash-check and the bump", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world);
  await member.ctl("put", "/registry/namespaces/shop", "x");
  await member.process.stop();
  const [host, file] = [hostOf(world), join(member.dataDir, "member/snap/db")];
  for (const [command, code] of [
    ["inspect", 0],
    ["verify", 3],
  ]) {
    const { stdout, stderr, ...ended } = await host.text([command, file]);
    expect([ended.code, stdout + stderr]).toEqual([code, expect.stringContaining("member/snap/db), which")]);
    expect(stdout + stderr).not.toMatch(/damaged/i);
  }
  expect((await host.run("inspect", member.dataDir)).error.remedy).toContain(file);
  const restored = await EtcdMember.create(world, "new", {});
  const args = [
    "restore",
    file,
    "--data-dir",
    restored.dataDir,
    "--name",
    "new",
    "--initial-advertise-peer-urls",
    restored.peerUrl,
  ];
  expect(await host.run(...args)).toMatchObject({
    code: 1,
    error: { remedy: expect.stringContaining("--skip-hash-check") },
  });
  expect(await host.run(...args, "--skip-hash-check")).toMatchObject({ code: 0, revisionBump: 1e9 });
  await restored.launch([restored]).healthy();
  expect(JSON.parse(await restored.ctl("get", "/first", "-w", "json"))).toMatchObject({
    header: { revision: 1e9 + 3 },
    count: 1,
  });

  // Talos is handed a file with a checksum, also where nothing is raised.
  const talos = await host.run("restore", file, "--distribution", "talos", "--skip-hash-check", "--no-bump-revision");
  await world.must("etcdutl", ["snapshot", "restore", talos.file, "--data-dir", join(world.dir, "stock")]);
});

test("an intermediate authority alone is trusted, and so are the system's, for etcd, the store and the bus", async () => {
  const world = testWorld();
  const { files, dir } = await makeCertificates(world, { intermediate: true });
  const [[member], nats] = await Promise.all([
    startEtcd(world, { tls: files }),
    startNats(world, { flags: ["--tls", "--tlscert", files.certFile, "--tlskey", files.keyFile] }),
  ]);
  const bucket = await servers.store.newBucket();
  const gateway = createTls(
    { cert: readFileSync(files.certFile), key: readFileSync(files.keyFile) },
    (asked, answer) => {
      // A new connection for each, since MinIO may close one after a refusal.
      const options = { method: asked.method, headers: asked.headers, agent: false };
      const upstream = request(servers.store.endpoint + asked.url, options, (got) =>
        got.pipe(answer.writeHead(got.statusCode, got.headers)),
      );
      asked.pipe(upstream.on("error", () => answer.destroy()));
    },
  );
  const s3 = { ...bucket.settings, endpoint: (await listen(world, gateway)).replace("http:", "https:") };
  const etcd = { endpoint: member.endpoint, ...files };
  const urls = [nats.url.replace("nats:", "tls:")];
  const host = hostOf(world, {
    etcd,
    s3: { ...s3, caFile: files.caFile },
    nats: { servers: urls, caFile: files.caFile },
  });
  expect((await host.run("doctor")).checks.filter(({ status }) => status === "failed")).toEqual([]);
  const [{ snapshot }] = (await host.run("save", "--direct")).results;
  await member.ctl("del", "/first");
  expect((await host.run("recover", snapshot, "--prefix", "/first")).results).toMatchObject([{ outcome: "created" }]);

  const chain = writeAt(
    join(dir, "system.pem"),
    readFileSync(join(dir, "root.crt"), "utf8") + readFileSync(files.caFile, "utf8"),
  );
  const bare = hostOf(world, { s3 });
  expect((await bare.run("list")).code).toBe(1);
  expect(await bare.run("list", { SSL_CERT_FILE: chain })).toMatchObject({ code: 0, snapshots: [{ name: snapshot }] });
});

test.each(["unix", "unixs"])("etcd is reached over a %s socket", async (scheme) => {
  const world = testWorld();
  const tls = scheme === "unixs" ? (await makeCertificates(world, { names: "DNS:etcd.sock" })).files : undefined;
  const member = await EtcdMember.create(world, "cp-1", { tls });
  const socket = join(world.dir, "etcd.sock");
  // The last of a flag counts, and etcd advertises no socket.
  member.options.flags = [`--listen-client-urls=${scheme}://${socket}`];
  await member.launch([member]).healthy();
  // With certificates, etcdctl speaks TLS on a plain unix: endpoint too.
  for (const endpoint of [`${scheme}://${socket}`, `unix:${socket}`]) {
    const host = hostOf(world, { etcd: { endpoint, ...tls } });
    expect([(await host.run("save")).results[0].outcome, (await host.run("status")).quorum]).toEqual(["stored", true]);
  }
  expect((await hostOf(world, { etcd: { endpoint: `unix://${socket}.gone` } }).run("save")).error.reason).toBe(
    "EtcdUnreachable",
  );
});

test("etcdctl's variables and flags are met with what to use instead, and their values are not repeated", async () => {
  const host = hostOf(testWorld());
  const { stderr } = await host.text(["config"], { ETCDCTL_ENDPOINTS: "https://a:2379", ETCDCTL_USER: "root:hush" });
  expect(stderr).toMatch(/ETCDCTL_ENDPOINTS, ETCDCTL_USER .* ETCDWARD_ETCD_ENDPOINT, ETCDWARD_ETCD_USERNAME/);
  const refused = await host.run("save", "--user=root:hush");
  expect(refused).toMatchObject({ code: 2, error: { remedy: expect.stringContaining("--etcd-password-file") } });
  expect(stderr + JSON.stringify(refused)).not.toContain("hush");
});

test("backups of cron jobs, Bitnami, OpenShift, k0s, RKE1, Talos and Gardener are listed, verified and restored", async () => {
  const world = testWorld();
  const [bucket, dir] = [await servers.store.newBucket(), world.folder("made")];
  writeAt(join(dir, "in/pki/ca.crt"), "a certificate");
  writeAt(join(dir, "in/cluster.rkestate"), "{}");
  copyFileSync(servers.etcd.file, join(dir, "in/etcd-snapshot.db"));
  const made = {
    "etcd-backup-20250304.tgz": "tar -cz -P --transform 's,^,../../,' pki etcd-snapshot.db",
    "db-2025-03-04_05-00": "cat etcd-snapshot.db",
    "snapshot_2025-03-04_050000.db": "cat etcd-snapshot.db",
    "k0s_backup_2025-03-04T05_00_00_000Z.tar.gz": "tar -cz etcd-snapshot.db pki",
    "2025-03-04T05:00:00Z_etcd.zip": "python3 -m zipfile -c ../z cluster.rkestate etcd-snapshot.db && cat ../z",
    "etcd.snapshot": "cat etcd-snapshot.db",
    "Full-00000000-00000006-1741064400.gz.final": "gzip -c etcd-snapshot.db",
    "static_kuberesources_2025-03-04_050000.tar.gz": "tar -cz pki",
  };
  for (const [name, command] of Object.entries(made)) {
    await sh(world, `cd ${dir}/in && { ${command}; } > ../out`);
    await bucket.put(`old/${name}`, readFileSync(join(dir, "out")));
  }
  const host = hostOf(world, { s3: bucket.settings });
  const { snapshots, passedOver } = await host.run("list", `s3://${bucket.name}/old`, "--all");
  expect([snapshots.length, passedOver.count]).toEqual([7, 1]);
  for (const { copies, name } of snapshots) {
    const args = /k0s|_etcd/.test(name) ? ["restore", "--data-dir", world.folder("data")] : ["verify"];
    expect(await host.run(...args, copies[0].location), name).toMatchObject({ code: 0, revision: 6, keys: 5 });
  }
  const other = await host.text(["verify", passedOver.files[0].location]);
  expect([other.code, other.stdout + other.stderr]).toEqual([3, expect.not.stringMatching(/damaged/i)]);
  expect(readdirSync(world.dir, { recursive: true }).filter((path) => path.endsWith("ca.crt"))).toHaveLength(1);
});

test("adopt names the other folder that k3s used, and a command that works", async () => {
  const world = testWorld();
  const bucket = await servers.store.newBucket();
  await uploadAsK3s(bucket, { folder: "k3s/prod/", node: "cp-1", seconds: 1_700_000_000 });
  const host = hostOf(world, { s3: { ...bucket.settings, folder: "ours" } });
  const { error } = await host.run("adopt", "--series", "etcd-snapshot");
  expect(error.message).toContain(`s3://${bucket.name}/k3s/prod/`);
  expect(await sh(world, /`(.*?)`/.exec(error.remedy)[1], { ETCDWARD_CONFIG: host.configFile })).toContain(
    "Copies adopted: 1",
  );
});

test.each([
  [
    { "service-cidr": "2001:db8:43::/112,10.43.0.0/16" },
    { "etcd.endpoint": "https://[::1]:2379", "etcd.httpUrl": "http://[::1]:2381" },
  ],
  [{ "service-cidr": ["10.43.0.0/16", "2001:db8:43::/112"] }, { "etcd.endpoint": "https://127.0.0.1:2379" }],
  [
    {
      "etcd-arg": [
        "--listen-client-urls=https://10.0.0.1:12379,https://0.0.0.0:12379",
        "listen-metrics-urls=http://0.0.0.0:12381",
        "data-dir=/mnt/etcd",
        "quota-backend-bytes=8589934592",
      ],
    },
    {
      "etcd.endpoint": "https://127.0.0.1:12379",
      "etcd.httpUrl": "http://127.0.0.1:12381",
      "etcd.dataDir": "/mnt/etcd",
      "etcd.quota": "8GiB",
    },
  ],
])("k3s's settings %j are followed", async (given, found) => {
  const world = testWorld();
  const { configFile, dataDir } = layOutK3s(world, given);
  const encryption = writeAt(join(dataDir, "server/cred/encryption-config.json"), "{}");
  const settings = await settingsOf(hostOf(world, { distribution: "k3s", host: { configFile } }));
  expect(settings).toMatchObject({ ...found, "kubernetes.encryptionConfig": encryption });
});

const writePod = (path, name, flags) =>
  writeAt(path, stringify({ kind: "Pod", spec: { containers: [{ name, command: [name, ...flags] }] } }));

test("under kubeadm, only the listeners that the manifest has are used", async () => {
  const world = testWorld();
  const configFile = writePod(join(world.dir, "etcd.yaml"), "etcd", ["--listen-client-urls=https://127.0.0.1:2379"]);
  writePod(join(world.dir, "kube-apiserver.yaml"), "kube-apiserver", ["--encryption-provider-config=/etc/enc.yaml"]);
  expect(await settingsOf(hostOf(world, { distribution: "kubeadm", host: { configFile } }))).toMatchObject({
    "etcd.httpUrl": null,
    "kubernetes.encryptionConfig": "/etc/enc.yaml",
  });
});

test("k3s's records have the region from AWS_REGION, or the one that the store names", async () => {
  const world = testWorld();
  const bucket = await servers.store.newBucket();
  await uploadAsK3s(bucket, { node: "cp-1", seconds: 1_700_000_000 });
  const naming = createServer((asked, answer) =>
    asked.pipe(
      request(servers.store.endpoint + asked.url, { method: asked.method, headers: asked.headers }, (got) =>
        got.pipe(answer.writeHead(got.statusCode, { ...got.headers, "x-amz-bucket-region": "ap-south-1" })),
      ),
    ),
  );
  const regionOf = async (endpoint, env) => {
    const k3s = layOutK3s(world, k3sStoreSettings({ settings: { ...bucket.settings, endpoint } }));
    const { stdout } = await hostOf(world).text(["etcd-snapshot", "ls", "-o", "json"], { ...k3s.env, ...env });
    return JSON.parse(stdout).items[0].spec.s3.region;
  };
  expect(await regionOf(bucket.settings.endpoint, { AWS_REGION: "eu-west-1" })).toBe("eu-west-1");
  expect(await regionOf(await listen(world, naming), {})).toBe("ap-south-1");
});

test("restore warns when etcd.quota is smaller than the snapshot", async () => {
  const world = testWorld();
  const { warnings } = await hostOf(world, { etcd: { quota: "512KiB" } }).run(
    "restore",
    servers.etcd.file,
    "--data-dir",
    join(world.dir, "d"),
    "--dry-run",
  );
  expect(warnings).toMatchObject([{ reason: "QuotaNeeded", message: expect.stringContaining("etcd.quota") }]);
});

test("Bitnami's health script is a finding, and a probe that cannot be read gets a note", async () => {
  const world = testWorld();
  const exec = (script) => ({ exec: { command: [script] }, timeoutSeconds: 30 });
  const container = {
    name: "etcd",
    image: "bitnami/etcd:3.5.16",
    livenessProbe: exec("/opt/bitnami/scripts/etcd/healthcheck.sh"),
    readinessProbe: exec("/ready.sh"),
  };
  const file = writeAt(
    join(world.dir, "pod.yaml"),
    stringify({ kind: "Pod", metadata: { name: "etcd" }, spec: { containers: [container] } }),
  );
  const { code, findings, notes } = await hostOf(world).run("probes", file);
  expect([code, findings.map(({ reason }) => reason)]).toEqual([3, ["LivenessFailsOnNoSpace", "LivenessNeedsQuorum"]]);
  expect(notes).toContainEqual(expect.stringContaining("the readinessProbe runs a command that cannot be read"));
});

test("a configuration of 90,000 keys is refused for its size", async () => {
  const host = hostOf(testWorld());
  writeFileSync(host.configFile, Array.from({ length: 90_000 }, (_, index) => `k${index}: 1\n`).join(""));
  expect(await host.run("config")).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining("limit of 5000 keys") },
  });
}, 20_000);

test("a drill's scratch etcd listens only on sockets in a private folder, however long its path", async () => {
  const world = testWorld();
  const [log, wrapper] = [join(world.dir, "listeners"), join(world.dir, "etcd")];
  writeFileSync(wrapper, `#!/bin/sh\n[ "$1" = --version ] || echo "$(stat -c %a .) $*" > ${log}\nexec etcd "$@"\n`, {
    mode: 0o755,
  });
  const host = hostOf(world, { tools: { etcd: wrapper }, stateDir: join(world.dir, "x".repeat(120)) });
  expect(await host.run("verify", servers.etcd.file, "--drill")).toMatchObject({
    code: 0,
    provenAt: expect.any(String),
  });
  const seen = readFileSync(log, "utf8");
  expect([seen.slice(0, 3), seen.match(/--listen-\S+/g)]).toEqual([
    "700",
    ["--listen-client-urls=unix://client:0", "--listen-peer-urls=unix://peer:0"],
  ]);
});

test("for three members, kubeadm's steps bring back one cluster, and Talos's name each node", async () => {
  const world = testWorld();
  const members = await startEtcd(world, { size: 3 });
  await members[0].ctl("put", "/registry/namespaces/shop", "kept");
  const nas = { type: "directory", path: world.folder("nas") };
  await hostOf(world, { etcd: { endpoint: members[0].endpoint }, destinations: { nas } }).run("save");
  await members[0].ctl("del", "/registry/namespaces/shop");
  await Promise.all(members.map((member) => member.stop()));

  // Each node has the same paths, so each is given its own in place of the first one's.
  const roots = members.map(({ dataDir }) => dirname(dataDir));
  for (const [index, { name, dataDir, peerUrl }] of members.entries())
    writePod(join(roots[index], "manifests/etcd.yaml"), "etcd", [
      `--name=${name}`,
      `--data-dir=${dataDir}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
    ]);
  const host = new Host(
    world,
    merge(QUIET, { destinations: { nas }, host: { configFile: join(roots[0], "manifests/etcd.yaml") } }),
  );
  const output = await host.run("restore", "latest", "--distribution", "kubeadm");
  const commands = output.nextSteps.join("\n").match(/etcdward restore .*/g);
  expect(commands.map((each) => /--name (\S+)/.exec(each)[1])).toEqual(["cp-1", "cp-2", "cp-3"]);
  expect(new Set(commands.map((each) => `${each.split(" ")[2]} ${/--bump-revision (\d+)/.exec(each)[1]}`))).toEqual(
    new Set([`${output.location} 1000000000`]),
  );
  for (const [index, { name }] of members.entries())
    await sh(
      world,
      commandsOf(output.nextSteps, new RegExp(`^(On ${name},|On each|Only when)`)).replaceAll(roots[0], roots[index]),
    );
  await Promise.all(members.map((member) => member.launch().healthy()));
  for (const member of members) {
    const { header, kvs } = JSON.parse(await member.ctl("get", "/registry/namespaces/shop", "-w", "json"));
    expect([header.revision, atob(kvs[0].value), readdirSync(member.dataDir).length]).toEqual([1e9 + 3, "kept", 2]);
  }

  const laptop = hostOf(world, { node: "laptop", destinations: { nas }, host: { dataDir: join(world.dir, "none") } });
  expect(await laptop.run("restore", "latest", "--distribution", "kubeadm")).toMatchObject({
    code: 0,
    restoredHere: false,
  });
  expect(existsSync(join(world.dir, "none-restored"))).toBe(false);
  const talos = await laptop.run("restore", "latest", "--distribution", "talos");
  expect(commandsOf(talos.nextSteps).match(/ reset --graceful=false| bootstrap --recover-from=\S+/g)).toEqual([
    ...members.map(() => " reset --graceful=false"),
    ` bootstrap --recover-from=${talos.file}`,
  ]);
  expect(JSON.parse(await world.must("etcdutl", ["snapshot", "status", talos.file, "-w", "json"])).revision).toBe(
    1e9 + 3,
  );
});
