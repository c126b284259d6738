import { expect, test } from "vitest";
import { ownerLabels, recordsOfCopies, whyUnmirrored } from "./wanted.ts";

const NAME = "daily-cp-1-1700000000";
const K3S_DIR = "/var/lib/rancher/k3s/server/db/snapshots";
const manifest = {
  cluster: "test",
  node: "cp-1",
  size: 5,
  createdAt: "2023-11-14T22:13:20Z",
  etcd: { alarms: [], quorum: true },
};
const local = {
  name: NAME,
  holder: "cp-1",
  location: `file:///state/${NAME}`,
  size: 5,
  storedAt: manifest.createdAt,
  manifest,
};
const stored = { ...local, holder: null, location: `s3://b/${NAME}` };
const byK3s = { manifest: null, provenance: { distribution: "k3s", node: "old", tokenHash: "2bb80d537b1d" } };

const setting = ({ inPod = false, ca = undefined, ...config } = {}) => ({
  config: {
    cluster: "test",
    distribution: "none",
    host: {},
    snapshot: {},
    s3: { bucket: "b", addressing: "auto" },
    ...config,
  },
  inPod,
  ca,
});

test.each([
  { when: "its manifest is another cluster's", copy: { ...stored, manifest: { cluster: "x" } }, want: "OtherCluster" },
  {
    when: "another cluster adopted it",
    copy: { ...stored, ...byK3s, adoption: { cluster: "x" } },
    want: "OtherCluster",
  },
  { when: "its node's name would mean the bucket", copy: { ...local, holder: "s3" }, want: "NotANodeName" },
  { when: "its node's name fits no label", copy: { ...local, holder: "a".repeat(64) }, want: "NotANodeName" },
  { when: "its path may be a pod's", copy: local, inPod: true, want: "HostPathUnknown" },
  { when: "its location is no path", copy: { ...local, location: "nonsense" }, want: "HostPathUnknown" },
])("a copy gets no record when $when", ({ copy, inPod, want }) => {
  expect([whyUnmirrored(copy, setting({ inPod })), recordsOfCopies([copy], setting({ inPod }))]).toEqual([want, []]);
});

const [mounted, theirs] = [{ inPod: true, snapshot: { hostDir: "/srv" } }, `file://${K3S_DIR}/${NAME}`];
test.each([
  { when: "it runs on the host", copy: { ...local, location: `file:///a%20b/${NAME}` }, given: {}, want: "/a b" },
  { when: "hostDir is set", copy: local, given: mounted, want: "/srv" },
  { when: "k3s wrote it", copy: { ...local, ...byK3s, location: theirs }, given: mounted, want: K3S_DIR },
  {
    when: "it is in k3s's folder",
    copy: { ...local, location: theirs },
    given: { ...mounted, host: { snapshotDir: K3S_DIR } },
    want: K3S_DIR,
  },
])("a local record has the host's path when $when", ({ copy, given, want }) => {
  expect(recordsOfCopies([copy], setting(given))).toMatchObject([{ spec: { location: `file://${want}/${NAME}` } }]);
});

test.each([
  [true, {}],
  [true, { name: `${NAME}.zip` }],
  [false, { name: `${NAME}.zst` }],
  [false, { name: `${NAME}.zip.age` }],
  [false, { size: 4 }],
  [false, { proof: { result: "damaged" } }],
])("readyToUse is %s with %j", (readyToUse, changes) => {
  expect(recordsOfCopies([{ ...stored, ...changes }], setting())).toMatchObject([{ status: { readyToUse } }]);
});

test.each([
  [false, "etcdward's own folder", { snapshot: { hostDir: "/var/lib/etcdward/snapshots" } }],
  [true, "the default folder", { snapshot: { hostDir: K3S_DIR } }],
  [false, "the other distribution's folder", { distribution: "rke2", snapshot: { hostDir: K3S_DIR } }],
  [false, "a moved etcd-snapshot-dir", { host: { snapshotDir: "/state" } }],
  [true, "a moved data-dir", { host: { dataDir: "/mnt" }, snapshot: { hostDir: "/mnt/server/db/snapshots" } }],
  [false, "the default folder of a moved data-dir", { host: { dataDir: "/mnt" }, snapshot: { hostDir: K3S_DIR } }],
])("readyToUse is %s for a local file in %s", (readyToUse, _where, given) => {
  expect(recordsOfCopies([local], setting(given))).toMatchObject([{ status: { readyToUse } }]);
});

test("an S3 record has the distribution's label, the token's hash, the node that took it and the CA in base64", () => {
  expect(recordsOfCopies([{ ...stored, ...byK3s }], setting({ distribution: "rke2", ca: "PEM" }))).toMatchObject([
    {
      metadata: {
        labels: { "etcd.rke2.cattle.io/snapshot-storage-node": "s3", "etcdward.io/cluster": "test" },
        annotations: { "etcd.rke2.cattle.io/snapshot-token-hash": "2bb80d537b1d" },
      },
      spec: { nodeName: "old", s3: { endpoint: "s3.amazonaws.com", endpointCA: "UEVN" } },
    },
  ]);
});

test("a cluster's name that no label can hold is hashed", () => {
  expect(ownerLabels("prod eu")["etcdward.io/cluster"]).toMatch(/^[0-9a-f]{32}$/);
});
