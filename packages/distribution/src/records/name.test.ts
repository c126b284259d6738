import { expect, test } from "vitest";
import { recordName } from "./name.ts";

const nameOf = (snapshotName, nodeName, location) =>
  recordName({
    spec: { snapshotName, nodeName, location, s3: location.startsWith("s3:") ? {} : undefined },
    status: { creationTime: "2023-11-14T22:13:20Z" },
  });

test.each([
  [
    "server-0",
    "s3://test-bucket/test-folder/etcd-snapshot-server-0-1754906881",
    "s3-etcd-snapshot-server-0-1754906881-e1e196",
  ],
  [
    "k3s-server-1",
    "file:///var/lib/rancher/k3s/server/db/snapshots/on-demand-k3s-server-1-1730308816",
    "local-on-demand-k3s-server-1-1730308816-3e9290",
  ],
])("the example of k3s's docs from %s", (node, location, want) => {
  expect(nameOf(location.split("/").at(-1), node, location)).toBe(want);
});

test.each([
  { when: "it has capitals", file: "Nightly-a.b-1700000000.zip", stem: "nightly-a.b-1700000000.zip" },
  { when: "it just fits", file: "a".repeat(240), stem: "a".repeat(240) },
  { when: "it is too long", file: "a".repeat(241), stem: "etcd-snapshot-a-1700000000" },
  { when: "it has an underscore", file: "pre_upgrade-a.b-1700000000", stem: "etcd-snapshot-a-1700000000" },
  { when: "it is such a zip", file: "pre_upgrade-a.b-1700000000.zip", stem: "etcd-snapshot-a-1700000000.zip" },
  { when: "a dash follows a dot", file: "v1.-a.b-1700000000", stem: "etcd-snapshot-a-1700000000" },
  { when: "no Node has such a name", file: "x-Cp_1-1700000000", node: "Cp_1", stem: "etcd-snapshot-cp-1-1700000000" },
])("the middle of the name, when $when", ({ file, node = "a.b", stem }) => {
  expect(nameOf(file, node, `file:///s/${file}`).slice(0, -7)).toBe(`local-${stem}`);
});
