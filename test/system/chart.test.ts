// What the chart renders. test/cluster installs it.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { KEYS, loadConfig } from "@etcdward/config";
import { expect, test } from "vitest";
import { chartSchema } from "../../scripts/chart-schema.ts";
import { CHART, merge, renderChart, ROOT } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const ROLES = ["agent", "reconciler", "health", "cli"];
const pair = { "ca.crt": "ca", "tls.crt": "cert", "tls.key": "key" };
const secrets = {
  "etcdward-s3": { accessKey: "shared", secretKey: "shared-secret" },
  deleter: { accessKey: "deleter", secretKey: "deleter-secret" },
  age: { identity: "identity" },
  creds: { agent: "a", reconciler: "r", health: "h", operator: "o" },
  "etcdward-etcd": pair,
  "etcd-etcd-client-cert": pair,
};

const render = (values, example = "") => renderChart(testWorld(), values, { example, secrets });

async function configOf(chart, role) {
  const env = { ...chart.variables(role, "cp-1"), ETCDWARD_CONFIG: join(chart.mountConfig(role), "config.yaml") };
  const { config, warnings } = await loadConfig({ env });
  expect(warnings).toEqual([]);
  return config;
}

/** As "path type mode". Each must be mounted under its own path. */
function hostPathsOf({ volumes, containers: [{ volumeMounts }] }) {
  return volumes.flatMap(({ name, hostPath }) => {
    if (!hostPath) return [];
    const { mountPath, readOnly } = volumeMounts.find((mount) => mount.name === name);
    expect(mountPath).toBe(hostPath.path);
    return `${mountPath} ${hostPath.type} ${readOnly ? "ro" : "rw"}`;
  });
}

const grantsOf = (chart) =>
  [...chart.all("ClusterRole"), ...chart.all("Role")]
    .flatMap(({ metadata, rules }) =>
      rules.map(({ verbs, resources, resourceNames = [] }) =>
        [metadata.name.split("-").at(-1), verbs, resources, ...resourceNames].join(" "),
      ),
    )
    .sort();

const STATE = "/var/lib/etcdward DirectoryOrCreate rw";
const k3sPaths = (server) => [
  STATE,
  ...["server-ca.crt", "client.crt", "client.key"].map((file) => `${server}/tls/etcd/${file} File ro`),
  `${server}/db/etcd Directory ro`,
  `${server}/db/snapshots DirectoryOrCreate rw`,
  `${server}/db/.metadata DirectoryOrCreate rw`,
];
const CONDITION = ["health get,list nodes", "health patch nodes/status"];
const stamp = (program) => [
  `agent get configmaps ${program}-etcd-snapshot-extra-metadata`,
  "agent get namespaces kube-system",
];
const EXAMPLES = {
  "kubeadm.yaml": {
    paths: [
      STATE,
      ...["ca.crt", "healthcheck-client.crt", "healthcheck-client.key"].map(
        (file) => `/etc/kubernetes/pki/etcd/${file} File ro`,
      ),
      "/var/lib/etcd Directory ro",
    ],
    grants: CONDITION,
    nodes: { "node-role.kubernetes.io/control-plane": "" },
  },
  "k3s.yaml": {
    paths: k3sPaths("/var/lib/rancher/k3s/server"),
    grants: [...stamp("k3s"), ...CONDITION],
    nodes: { "node-role.kubernetes.io/etcd": "true" },
  },
  "rke2.yaml": {
    paths: k3sPaths("/var/lib/rancher/rke2/server"),
    grants: [
      ...stamp("rke2"),
      ...CONDITION,
      "reconciler get configmaps rke2-etcd-snapshot-extra-metadata",
      "reconciler list,create,update,delete etcdsnapshotfiles",
    ],
    nodes: { "node-role.kubernetes.io/etcd": "true" },
  },
  "talos.yaml": {
    paths: [STATE, "/var/lib/etcd Directory ro"],
    grants: [],
    nodes: { "node-role.kubernetes.io/control-plane": "" },
  },
  "karmada.yaml": {
    paths: ["/var/lib/etcdward-karmada DirectoryOrCreate rw"],
    grants: [],
    nodes: { "etcdward.io/karmada-etcd": "true" },
  },
};

test.each(readdirSync(join(CHART, "examples")))("%s lints, loads, and gets only what it needs", async (example) => {
  const { paths, grants, nodes } = EXAMPLES[example];
  await testWorld().must("helm", ["lint", "--strict", CHART, "--values", join(CHART, "examples", example)]);
  const chart = await render({}, example);
  expect(hostPathsOf(chart.pod("agent"))).toEqual(paths);
  expect(chart.pod("agent").nodeSelector).toEqual(nodes);
  expect(grantsOf(chart)).toEqual(grants);
  for (const role of ROLES) {
    const pod = chart.pod(role);
    const account = pod.serviceAccountName.split("-").at(-1);
    expect(pod.automountServiceAccountToken, role).toBe(grants.some((grant) => grant.startsWith(account)));
    expect(pod.enableServiceLinks).toBe(false);
    expect(pod.containers[0].securityContext).toEqual({
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"] },
    });
    if (role !== "agent") expect([pod.securityContext.runAsNonRoot, hostPathsOf(pod)]).toEqual([true, []]);
    const { nats, s3, etcd } = await configOf(chart, role);
    expect(nats.user).toBe(role === "cli" ? "operator" : role);
    expect(nats.password()).toBe(chart.secret("etcdward-bus", nats.user));
    expect(s3.secretKey?.()).toBe(role === "health" ? undefined : "shared-secret");
    expect(etcd.keyFile !== undefined, role).toBe(role === "agent");
  }
});

test("the schema is what scripts/chart-schema.ts writes, and the chart names this version", () => {
  expect(JSON.parse(readFileSync(join(CHART, "values.schema.json"), "utf8"))).toEqual(chartSchema());
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect(readFileSync(join(CHART, "Chart.yaml"), "utf8")).toContain(`appVersion: ${version}\n`);
});

test.each([
  { values: { config: { s3: { buckett: "b" } } }, says: "buckett" },
  { values: { agent: { nodeSelecter: {} } }, says: "nodeSelecter" },
  { values: { config: { s3: { bucket: "b" } } }, says: "config.cluster is required" },
  { values: { config: { node: "cp-1" } }, says: "config.node cannot be set" },
  { values: { config: { stateDir: "/etc/kubernetes" } }, says: "would expose etcd's CA key" },
  { values: { config: { distribution: "k3s", etcd: { dataDir: "/var/lib/rancher/k3s/" } } }, says: "CA key" },
  { values: { nats: { replicas: 2 } }, says: "replicas" },
  { values: { nats: { enabled: false } }, says: "config.nats.servers is required" },
  { values: { nats: { subscriberConsumers: ["etcdward-reconciler"] } }, says: "subscriberConsumers" },
])("values are refused, naming $says", ({ values, says }) => expect(render(values)).rejects.toThrow(says));

test("by default the agent shares its host's network, listens on loopback and takes its Node's name", async () => {
  const chart = await render({});
  const pod = chart.pod("agent");
  expect(pod).toMatchObject({ hostNetwork: true, dnsPolicy: "ClusterFirstWithHostNet" });
  expect(pod.terminationGracePeriodSeconds).toBeGreaterThanOrEqual(600);
  expect(pod.containers[0].livenessProbe.httpGet).toEqual({ host: "127.0.0.1", port: "http", path: "/livez" });
  expect(await configOf(chart, "agent")).toMatchObject({ node: "cp-1", http: { listen: { host: "127.0.0.1" } } });
  expect((await configOf(chart, "reconciler")).snapshot.hostDir).toBe("/var/lib/etcdward/snapshots");
  expect(grantsOf(chart)).toEqual([]);
});

test("mounts follow a custom data-dir and snapshot folder, and the token is there only if asked for", async () => {
  const config = { distribution: "k3s", host: { dataDir: "/mnt/k3s/" }, snapshot: { dir: "/srv/etcd/snapshots" } };
  const chart = await render({ config, agent: { mountServerToken: true } });
  expect(hostPathsOf(chart.pod("agent")).sort()).toEqual(
    [
      ...k3sPaths("/mnt/k3s/server"),
      "/mnt/k3s/server/token File ro",
      "/srv/etcd/snapshots DirectoryOrCreate rw",
      "/srv/etcd/.metadata DirectoryOrCreate rw",
    ].sort(),
  );
  expect((await configOf(chart, "reconciler")).snapshot.hostDir).toBe("/srv/etcd/snapshots");
  const kubeadm = await render({ config: { host: { dataDir: "/mnt/etcd" } } });
  expect(hostPathsOf(kubeadm.pod("agent"))).toContain("/mnt/etcd Directory ro");
});

test("where etcd runs as pods, an agent reaches only the one on its own node", async () => {
  const chart = await render({}, "karmada.yaml");
  expect(chart.pod("agent").hostNetwork).toBeUndefined();
  expect((await configOf(chart, "agent")).etcd.endpoint).toBe("https://etcdward-member.backup.svc:2379");
  expect(chart.named("Service", "etcdward-member").spec).toMatchObject({
    selector: { app: "etcd" },
    internalTrafficPolicy: "Local",
  });
});

test("every secret under config reaches the agent, and stands in no object but a Secret", async () => {
  const keys = [...KEYS].flatMap(([key, { secret }]) => (secret && key !== "nats.password" ? [key.split(".")] : []));
  const config = merge(...keys.map(([section, name]) => ({ [section]: { [name]: `https://hush.test/${name}` } })), {
    etcd: { username: "root" },
    s3: { proxy: "http://me:hush@proxy.test:3128" },
    nats: { servers: ["nats://me:hush@a.test", "nats://b.test"] },
  });
  const chart = await render({ config, nats: { enabled: false } });
  expect(JSON.stringify(chart.objects.filter(({ kind }) => kind !== "Secret"))).not.toContain("hush");
  const loaded = await configOf(chart, "agent");
  for (const [section, name] of keys) expect(loaded[section][name]()).toBe(config[section][name]);
  expect([loaded.s3.proxy, loaded.nats.servers]).toEqual([config.s3.proxy, config.nats.servers]);
  expect((await configOf(chart, "reconciler")).etcd.password).toBeUndefined();
});

test("credentials, variables and scrape hooks go to the roles that they are for", async () => {
  const collector = { name: "OTEL_EXPORTER_OTLP_ENDPOINT", value: "http://collector.test:4318" };
  const identity = { "eks.amazonaws.com/role-arn": "arn:aws:iam::1:role/agent" };
  const chart = await render({
    config: { nats: { servers: "tls://nats.test" } },
    nats: { enabled: false, auth: { kind: "creds", existingSecret: "creds" } },
    agent: { serviceAccountAnnotations: identity },
    reconciler: { s3Secret: "deleter" },
    encryption: { identitySecret: { name: "age" } },
    env: [collector],
    metrics: { annotations: true, podMonitor: { enabled: true, labels: { release: "prometheus" } } },
  });
  const [agent, reconciler] = [await configOf(chart, "agent"), await configOf(chart, "reconciler")];
  expect([agent.s3.accessKey, reconciler.s3.accessKey()]).toEqual([undefined, "deleter"]);
  expect(chart.named("ServiceAccount", "etcdward-agent").metadata.annotations).toEqual(identity);
  expect(readFileSync(agent.encryption.identityFile, "utf8")).toBe("identity");
  expect(reconciler.encryption.identityFile).toBeUndefined();
  expect(readFileSync(reconciler.nats.credsFile, "utf8")).toBe("r");
  expect([...chart.all("StatefulSet"), ...chart.all("Secret")]).toEqual([]);
  for (const role of ROLES) expect(chart.pod(role).containers[0].env).toContainEqual(collector);
  expect(agent.http.listen).toEqual({ host: "0.0.0.0", port: 9379 });
  expect(chart.template("agent").metadata.annotations["prometheus.io/port"]).toBe("9379");
  expect(chart.all("PodMonitor")).toMatchObject([{ metadata: { labels: { release: "prometheus" } } }]);
});

test("a changed setting rolls etcdward's pods and leaves the bus alone", async () => {
  const [before, after] = [await render({}), await render({ config: { retention: { keep: 9 } } })];
  for (const role of ROLES) expect(after.template(role)).not.toEqual(before.template(role));
  expect(after.template("nats")).toEqual(before.template("nats"));
});

test("three replicas with TLS give a configuration that nats-server accepts, and streams to match", async () => {
  const chart = await render({ nats: { replicas: 3, tls: { enabled: true }, auth: { prefix: "eu-1-" } } });
  const file = join(chart.mountConfig("nats"), "nats.conf");
  const variables = chart.variables("nats", "nats-0");
  await testWorld().must("nats-server", ["--config", file, "-t"], variables);
  expect(readFileSync(file, "utf8")).toMatch(/sync_interval: always[^]*cluster \{[^]*authorization \{[^]*tls \{/);
  expect(JSON.parse(variables.ROUTES).map((route) => new URL(route).password)).toEqual(
    Array(3).fill(chart.secret("etcdward-bus", "route")),
  );
  const { nats } = await configOf(chart, "health");
  expect(nats).toMatchObject({ replicas: 3, user: "eu-1-health" });
  expect(readFileSync(nats.caFile, "utf8")).toContain("CERTIFICATE");
});

test("NATS's liveness probe fails a cluster that has settled on two of its three servers", async () => {
  const world = testWorld();
  const [name, flag, script] = (await render({ nats: { replicas: 3 } })).pod("nats").containers[0].livenessProbe.exec
    .command;
  const port = await world.port();
  const sizes = [3, 2];
  const monitor = createServer((_, response) =>
    response.end(JSON.stringify({ meta_cluster: { cluster_size: sizes.shift() } })),
  );
  await once(monitor.listen(port, "127.0.0.1"), "listening");
  world.defer(() => monitor.close());
  const probe = async () => (await world.run(name, [flag, script.replace(":8222/", `:${port}/`)])).code;
  expect([await probe(), await probe()]).toEqual([0, 1]);
});
