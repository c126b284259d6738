// A control plane without nodes, for tests that look at objects and bring them back.
import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { startEtcd } from "./etcd.ts";
import { Host, merge } from "./etcdward.ts";
import { startApiServer } from "./kubernetes.ts";
import { QUIET } from "./system.ts";

/** Each provider that etcdward can open has a resource of its own. */
export function writeEncryptionConfig(world) {
  const file = join(world.folder("encryption"), "config.yaml");
  const providers = { secrets: "aescbc", configmaps: "aesgcm", "widgets.example.com": "secretbox" };
  const resources = Object.entries(providers).map(([resource, provider]) => ({
    resources: [resource],
    providers: [
      { [provider]: { keys: [{ name: "one", secret: randomBytes(32).toString("base64") }] } },
      { identity: {} },
    ],
  }));
  writeFileSync(
    file,
    stringify({ apiVersion: "apiserver.config.k8s.io/v1", kind: "EncryptionConfiguration", resources }),
  );
  return file;
}

export async function startControlPlane(world, { settings = {}, ...options } = {}) {
  const [[member], encryptionConfig] = [await startEtcd(world), writeEncryptionConfig(world)];
  const flags = [`--encryption-provider-config=${encryptionConfig}`, "--etcd-compaction-interval=0"];
  const api = await startApiServer(world, [member], { ...options, flags });
  const own = { node: "cp-1", etcd: { endpoint: member.endpoint }, kubernetes: { encryptionConfig } };
  const host = new Host(world, merge(QUIET, own, settings));
  const env = { KUBECONFIG: api.kubeconfig };
  const kubectl = (...args) => world.must("kubectl", args, env);
  return {
    world,
    member,
    api,
    host,
    env,
    kubectl,
    helm: (...args) => world.must("helm", args, env),
    apply: async (objects, ...args) => {
      const file = join(world.folder("manifests"), "objects.yaml");
      writeFileSync(file, typeof objects === "string" ? objects : objects.map((each) => stringify(each)).join("---\n"));
      return kubectl("apply", "-f", file, ...args);
    },
    read: async (...args) => JSON.parse(await kubectl("get", "-o", "json", "--show-managed-fields", ...args)),
    save: async () => (await host.run("save")).results[0].snapshot,
    recover: (...args) => host.run("recover", ...args, env),
  };
}

export const WIDGETS = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { plural: widgets, singular: widget, kind: Widget, shortNames: [wd] }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      additionalPrinterColumns: [{ name: Size, type: integer, jsonPath: .spec.size }]
      schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } }
`;

export const PASSWORD = "correct-horse-battery";

const pod = (app, restartPolicy = "Always") =>
  `{ metadata: { labels: { app: ${app} } }, spec: { restartPolicy: ${restartPolicy}, automountServiceAccountToken: false, containers: [{ name: c, image: "example:${restartPolicy === "Never" ? 1 : "{{ .Values.tag }}"}" }] } }`;

const SHOP = `
{ apiVersion: v1, kind: Secret, metadata: { name: db }, stringData: { password: ${PASSWORD} } }
---
{ apiVersion: v1, kind: ConfigMap, metadata: { name: settings, labels: { app: web } }, data: { tag: "{{ .Values.tag }}", "on": "off" } }
---
{ apiVersion: v1, kind: Service, metadata: { name: web }, spec: { type: NodePort, selector: { app: web }, ports: [{ port: 80 }] } }
---
{ apiVersion: v1, kind: Service, metadata: { name: db }, spec: { clusterIP: None, selector: { app: db } } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: { app: web } }
spec: { replicas: 2, selector: { matchLabels: { app: web } }, template: ${pod("web")} }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: idle }
spec: { replicas: 0, selector: { matchLabels: { app: idle } }, template: ${pod("idle")} }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: db
  selector: { matchLabels: { app: db } }
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Delete }
  template: ${pod("db")}
  volumeClaimTemplates:
    - { metadata: { name: data }, spec: { storageClassName: {{ .Release.Namespace }}, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } }
---
{ apiVersion: batch/v1, kind: Job, metadata: { name: pending }, spec: { suspend: true, template: ${pod("job", "Never")} } }
---
{ apiVersion: batch/v1, kind: Job, metadata: { name: migrate }, spec: { completions: 0, template: ${pod("job", "Never")} } }
---
{ apiVersion: example.com/v1, kind: Widget, metadata: { name: gear }, spec: { size: {{ .Values.tag }} } }
`;

/** Returns the folder of a chart, whose one value is `tag`. Its claims want a storage class named as the namespace. */
export function writeShopChart(world) {
  const chart = world.folder("chart");
  mkdirSync(join(chart, "templates"));
  writeFileSync(join(chart, "Chart.yaml"), "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
  writeFileSync(join(chart, "values.yaml"), "tag: 1\n");
  // Helm takes a document that starts with a brace for JSON.
  writeFileSync(join(chart, "templates/shop.yaml"), SHOP.replaceAll(/^\{/gm, "# flow\n{"));
  return chart;
}

export const volume = (name, storageClassName, persistentVolumeReclaimPolicy) => ({
  apiVersion: "v1",
  kind: "PersistentVolume",
  metadata: { name },
  spec: {
    storageClassName,
    persistentVolumeReclaimPolicy,
    accessModes: ["ReadWriteOnce"],
    capacity: { storage: "1Gi" },
    csi: { driver: "disks.example.com", volumeHandle: name },
  },
});
