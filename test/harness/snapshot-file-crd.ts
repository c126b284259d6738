// ETCDSnapshotFile as k3s and RKE2 define it: cluster-scoped, and without a status subresource.
const [text, flag, time] = [{ type: "string" }, { type: "boolean" }, { type: "string", format: "date-time" }];
const object = (properties, required = []) => ({ type: "object", properties, required });

const s3 = object({
  endpoint: text,
  endpointCA: text,
  skipSSLVerify: flag,
  bucket: text,
  bucketLookup: text,
  region: text,
  prefix: text,
  insecure: flag,
});
const metadata = { type: "object", additionalProperties: text };
const openAPIV3Schema = object({
  spec: object({ snapshotName: text, nodeName: text, location: text, metadata, s3 }, [
    "snapshotName",
    "nodeName",
    "location",
  ]),
  status: object({
    size: { "x-kubernetes-int-or-string": true },
    creationTime: time,
    readyToUse: flag,
    error: object({ time, message: text }),
  }),
});

export const SNAPSHOT_FILES = "/apis/k3s.cattle.io/v1/etcdsnapshotfiles";

export const defineSnapshotFiles = (api) =>
  api.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
    metadata: { name: "etcdsnapshotfiles.k3s.cattle.io" },
    spec: {
      group: "k3s.cattle.io",
      scope: "Cluster",
      names: { kind: "ETCDSnapshotFile", plural: "etcdsnapshotfiles" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  });
