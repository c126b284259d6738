import { join } from "node:path";
import { loadConfig } from "@etcdward/config";
import { expect, test } from "vitest";
import { writeAt } from "../../../test/harness/k3s.ts";
import { testWorld } from "../../../test/harness/vitest.ts";
import { examineInstallation } from "./conflicts.ts";
import { withDistribution } from "./defaults.ts";
import { readInstallation, readServiceFlags, readServiceVariables } from "./installation.ts";
import { chooseStore, s3LayerOf } from "./k3s-store.ts";
import { tokenHashOf } from "./token.ts";
import { translate } from "./translation.ts";

const layerOf = (values) => new Map(Object.entries(values).map(([key, value]) => [key, { value, source: "test" }]));
function hostWith(files) {
  const { dir } = testWorld();
  for (const [name, text] of Object.entries(files)) writeAt(join(dir, name), text);
  return join(dir, "config.yaml");
}
const installed = (files, env = {}, flags = {}) =>
  readInstallation("k3s", { configFile: hostWith(files) }, env, layerOf(flags));
const load = async (values) =>
  (
    await loadConfig({
      file: null,
      env: {},
      flags: layerOf(values),
      complete: async (written, { config }) => withDistribution(written, config, {}),
    })
  ).config;

test.each(["secret", "K10abcdef::server:secret", "K10:::secret"])("the fingerprint of the token %s", (token) => {
  expect(tokenHashOf(token)).toBe("2bb80d537b1d");
});

test.each([
  {
    rule: "drop-ins come in name order",
    files: {
      "config.yaml": "data-dir: /a",
      "config.yaml.d/2.YML": "data-dir: /c",
      "config.yaml.d/1.yaml": "data-dir: /b",
    },
    want: "/c",
  },
  { rule: "drop-ins need no base file", files: { "config.yaml.d/1.yaml": "data-dir: /b" }, want: "/b" },
  {
    rule: "other files and subfolders are no drop-ins",
    files: {
      "config.yaml": "data-dir: /a",
      "config.yaml.d/1.yaml.bak": "data-dir: /b",
      "config.yaml.d/x.yaml/2.yaml": "data-dir: /c",
    },
    want: "/a",
  },
  {
    rule: "of an appended list the last counts",
    files: { "config.yaml": "data-dir: /a", "config.yaml.d/1.yaml": "data-dir+: [/b]" },
    want: "/b",
  },
  {
    rule: "a file beats a variable",
    files: { "config.yaml": "data-dir: /a" },
    env: { K3S_DATA_DIR: "/e" },
    want: "/a",
  },
  { rule: "a variable fills a gap", files: { "config.yaml": "# nothing\n" }, env: { K3S_DATA_DIR: "/e" }, want: "/e" },
  {
    rule: "a flag beats a file",
    files: { "config.yaml": "\ufeff---\r\ndata-dir: /a\r\n" },
    flags: { "data-dir": "/f" },
    want: "/f",
  },
])("$rule", ({ files, env, flags, want }) => {
  expect(installed(files, env, flags).dataDir).toBe(want);
});

test("K3S_CONFIG_FILE beats --config, and a named file must exist", () => {
  const env = { K3S_CONFIG_FILE: hostWith({ "config.yaml": "data-dir: /e" }) };
  expect(readInstallation("k3s", {}, env, layerOf({ config: "/absent" })).dataDir).toBe("/e");
  expect(() => installed({})).toThrow(/no such file/);
});

test("the installer's flags are read from the unit", () => {
  const unit =
    "[Service]\nExecStartPre=-/bin/true\nExecStart=/usr/local/bin/k3s \\\n    server \\\n\t'--cluster-init' \\\n\t'--data-dir' \\\n\t'/srv/k 3s' \\\n\t'--etcd-s3' \\\n\t'--etcd-s3-folder=prod' \\\n\n";
  const flags = readServiceFlags(hostWith({ "config.yaml": unit }));
  expect(["data-dir", "etcd-s3", "etcd-s3-folder"].map((name) => flags.get(name).value)).toEqual([
    "/srv/k 3s",
    "true",
    "prod",
  ]);
});

test("the installer's variables are read from the unit's file", () => {
  const file = hostWith({ "config.yaml": "# k3s\nK3S_DATA_DIR='/srv/k 3s'\nK3S_NODE_NAME=cp-9\nOTHER=x\n" });
  expect(Object.fromEntries(readServiceVariables("k3s", ["/absent", file]))).toEqual({
    "data-dir": { value: "/srv/k 3s", source: `K3S_DATA_DIR in ${file}` },
    "node-name": { value: "cp-9", source: `K3S_NODE_NAME in ${file}` },
  });
});

test.each([
  [
    "etcd-snapshot-restrictions: x",
    /config.yaml:1: etcd-snapshot-restrictions is not a setting that etcdward supports/,
  ],
  ["etcd-s3-buket: x", /etcd-s3-buket is not/],
  ["datastore-endpoint: mysql://u:p@h", /no etcd of its own/],
  ["etcd-s3: true\netcd-s3-bucket-lookup-type: x", /auto, dns or path/],
  ["etcd-s3-insecure: maybe", /true or false/],
  ["- a", /key: value/],
  ["etcd-s3:\n  bucket: b", /config.yaml:1: etcd-s3 takes a plain value/],
])("%j is refused", (text, message) => {
  expect(() => {
    const { settings } = installed({ "config.yaml": text });
    settings.requireSupported();
    s3LayerOf(settings);
  }).toThrow(message);
});

test("RKE2's files are found below a custom data-dir, and its snapshot folder is not shared", async () => {
  const config = await load({
    distribution: "rke2",
    stateDir: "/state",
    "host.configFile": hostWith({ "config.yaml": "data-dir: /srv\nnode-name: Node-1\ntls-san: [a]" }),
  });
  expect(config).toMatchObject({
    node: "node-1",
    etcd: {
      endpoint: "https://127.0.0.1:2379",
      httpUrl: "http://127.0.0.1:2381",
      caFile: "/srv/server/tls/etcd/server-ca.crt",
      keyFile: "/srv/server/tls/etcd/client.key",
      dataDir: "/srv/server/db/etcd",
    },
    host: { snapshotDir: "/srv/server/db/snapshots" },
    snapshot: { dir: "/state/snapshots" },
    maintenance: { onNoSpace: "compact" },
  });
});

test("kubeadm's data folder is followed through its volume, and what is written stands", async () => {
  const pod = {
    spec: {
      containers: [
        {
          name: "etcd",
          command: [
            "etcd",
            "--name=cp-7",
            "--data-dir=/var/lib/etcd",
            "--listen-client-urls=https://10.0.0.7:2479,https://127.0.0.1:2479",
            "--trusted-ca-file=/pki/etcd/ca.crt",
          ],
          volumeMounts: [{ name: "data", mountPath: "/var/lib/etcd" }],
        },
      ],
      volumes: [{ name: "data", hostPath: { path: "/var/lib/etcd-restored" } }],
    },
  };
  const given = { distribution: "kubeadm", "host.configFile": hostWith({ "config.yaml": JSON.stringify(pod) }) };
  expect(await load(given)).toMatchObject({
    node: "cp-7",
    etcd: {
      endpoint: "https://127.0.0.1:2479",
      dataDir: "/var/lib/etcd-restored",
      certFile: "/pki/etcd/healthcheck-client.crt",
    },
  });
  expect((await load({ ...given, "etcd.endpoint": "http://127.0.0.1:1" })).etcd).toMatchObject({
    caFile: undefined,
    certFile: undefined,
    httpUrl: undefined,
  });
});

const S3 = "etcd-s3: true\netcd-s3-bucket: b\n";
test.each([
  { when: "nothing is shared", k3s: `${S3}etcd-s3-folder: k3s`, ours: { "s3.folder": "ward" }, want: [] },
  {
    when: "our folder is inside theirs",
    k3s: "",
    ours: { "snapshot.dir": "/k/server/db/snapshots/ward" },
    want: ["WouldBeListed"],
  },
  {
    when: "our series starts like theirs",
    k3s: "etcd-snapshot-dir: /s",
    ours: { "snapshot.dir": "/s", "snapshot.series": "etcd-snapshot-x" },
    want: ["WouldBePruned"],
  },
  { when: "their folder is the bucket's root", k3s: S3, ours: { "s3.folder": "ward" }, want: ["WouldBeListed"] },
  {
    when: "their folder is the start of ours",
    k3s: `${S3}etcd-s3-folder: prod`,
    ours: { "s3.folder": "prod-ward" },
    want: ["WouldBeListed"],
  },
  {
    when: "our folder starts like their names",
    k3s: S3,
    ours: { "s3.folder": "etcd-snapshots" },
    want: ["WouldBePruned"],
  },
  {
    when: "their folder is the start of our names at the root",
    k3s: `${S3}etcd-s3-folder: etcd`,
    ours: { "snapshot.series": "etcd-snapshot" },
    want: ["WouldBeListed"],
  },
  { when: "the bucket is at another store", k3s: `${S3}etcd-s3-endpoint: elsewhere.example`, ours: {}, want: [] },
  {
    when: "their snapshots are disabled",
    k3s: `${S3}etcd-disable-snapshots: true`,
    ours: { "snapshot.series": "etcd-snapshot" },
    want: [],
  },
])("doctor's failures, when $when", async ({ k3s, ours, want }) => {
  const config = await load({
    distribution: "k3s",
    stateDir: "/state",
    "s3.bucket": "b",
    "host.configFile": hostWith({ "config.yaml": `data-dir: /k\n${k3s}` }),
    ...ours,
  });
  const installation = readInstallation("k3s", config.host, {});
  const checks = examineInstallation(
    config,
    installation,
    await chooseStore(installation.settings, undefined, undefined),
  );
  expect(checks.filter(({ status }) => status === "failed").map(({ reason }) => reason)).toEqual(want);
});

test("a translation leaves out credentials, and keeps a schedule that starts with @", () => {
  const installation = installed({
    "config.yaml": `${S3}etcd-snapshot-schedule-cron: "@every 6h"\netcd-s3-proxy: http://u:p@proxy`,
  });
  const { hidden } = translate(installation, { kind: "on", settings: installation.settings }, { showSecrets: false });
  expect(hidden).toEqual(["s3.proxy"]);
});
