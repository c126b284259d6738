// What the chart renders. test/cluster installs it.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { DESTINATION_KEYS, KEYS, loadConfig } from "@etcdward/config";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { chartSchema } from "../../scripts/chart-schema.ts";
import { chartShapes } from "../../scripts/chart-shapes.ts";
import { CHART, merge, renderChart, ROOT } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const ROLES = ["agent", "reconciler", "health", "cli"];
const pair = { "ca.crt": "ca", "tls.crt": "cert", "tls.key": "key" };
const secrets = {
  "etcdward-s3": { accessKey: "shared", secretKey: "shared-secret" },
  deleter: { accessKey: "deleter", secretKey: "deleter-secret" },
  "offsite-writer": { accessKey: "writer", secretKey: "writer-secret", token: "writer-token" },
  "offsite-deleter": { accessKey: "remover", secretKey: "remover-secret", token: "remover-token" },
  blob: { accountKey: "account-key", sas: "sas-token" },
  hooks: { url: "https://hooks.test/ops", pager: "https://hooks.test/pager" },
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
    .filter(({ metadata }) => metadata.name !== "etcdward-passwords")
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
const KUBEADM_PATHS = [
  STATE,
  ...["ca.crt", "healthcheck-client.crt", "healthcheck-client.key"].map(
    (file) => `/etc/kubernetes/pki/etcd/${file} File ro`,
  ),
  "/var/lib/etcd Directory ro",
];
const EXAMPLES = {
  "destinations.yaml": {
    paths: KUBEADM_PATHS,
    grants: [],
    nodes: { "node-role.kubernetes.io/control-plane": "" },
    asRoot: ["reconciler", "cli"],
  },
  "kubeadm.yaml": {
    paths: KUBEADM_PATHS,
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
    paths: [
      "/var/lib/etcdward undefined rw",
      ...["ca.crt", "admin.crt", "admin.key"].map((file) => `/system/secrets/etcd/${file} undefined ro`),
      "/var/lib/etcd undefined ro",
    ],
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
  const { paths, grants, nodes, asRoot = [] } = EXAMPLES[example];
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
    if (role !== "agent")
      expect([pod.securityContext.runAsNonRoot, hostPathsOf(pod)]).toEqual([!asRoot.includes(role), []]);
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
  { values: { config: { snapshot: { schedule: "every day" } } }, says: "config.snapshot.schedule must be a cron" },
  { values: { config: { drill: { schedule: "0 25 * * *" } } }, says: "config.drill.schedule must be a cron" },
  { values: { config: { history: 90 } }, says: "config.history must be a duration" },
  { values: { config: { snapshot: { compression: "gzip" } } }, says: "must be one of zstd" },
  { values: { config: { encryption: { recipients: ["me"] } } }, says: "config.encryption.recipients must" },
  {
    values: { config: { drill: { schedule: "@daily" }, encryption: { recipients: [`age1${"q".repeat(58)}`] } } },
    says: "encryption.identitySecret",
  },
  { values: { config: { cluster: "c", s3: { bucket: "b", caFile: "/etc/minio/ca.crt" } } }, says: "config.s3.caData" },
  { values: { config: { nats: { caFile: "/ca.crt" } } }, says: "which nothing mounts" },
  { values: { nats: { replicas: 2 } }, says: "replicas" },
  { values: { nats: { enabled: false } }, says: "config.nats.servers is required" },
  { values: { nats: { subscriberConsumers: ["etcdward-reconciler"] } }, says: "subscriberConsumers" },
])("values are refused, naming $says", ({ values, says }) => expect(render(values)).rejects.toThrow(says));

test("no value that the loader takes is refused for its shape, and shapes.json is current", () => {
  const shapes = chartShapes();
  expect(JSON.parse(readFileSync(join(CHART, "files/shapes.json"), "utf8"))).toEqual(shapes);
  const field = fc.constantFrom(
    ..."* ? 0 07 5 12 23 31 59 */15 0/5 1-5 1,15 1-10/2 L LW 15W 5L 1#2 FRI#L +MON mon-FRI JAN jan-mar".split(" "),
  );
  const texts = [
    ..."off False NO 0 1 yes 7 +5 5.0 007 all ALL 45% 0.45 .5 90s 1h30m 1.5d 100MiB 1gb 1073741824 zstd NONE aws:kms UTC Etc/GMT+3 +02:00 @daily @Hourly @midnight".split(
      " ",
    ),
    ..."@every 6h|@every  1h 30m|10 GiB|30 s|45 %|0  */12 * * *".split("|"),
    ...Array.from(fc.sample(fc.array(field, { minLength: 5, maxLength: 6 }), { seed: 16, numRuns: 3000 }), (each) =>
      each.join(" "),
    ),
  ];
  let taken = 0;
  for (const [key, { kind }] of [...KEYS].filter(
    ([key]) => shapes[key] && !/^(drill|maintenance)\.schedule/.test(key),
  )) {
    const pattern = new RegExp(shapes[key].pattern.replace("(?i)", ""), "i");
    for (const text of texts) {
      try {
        kind.parse(text);
      } catch {
        continue;
      }
      expect(pattern.test(text), `${key}: ${text}`).toBe(true);
      taken++;
    }
  }
  expect(taken).toBeGreaterThan(200);
});

test("a file that is mounted or provided is accepted, and so are large numbers", async () => {
  const mounts = {
    extraVolumes: [{ name: "ca", secret: { secretName: "ca" } }],
    extraVolumeMounts: [{ name: "ca", mountPath: "/etc/minio/" }],
  };
  const config = {
    cluster: "c",
    s3: { bucket: "b", caFile: "/etc/minio/ca.crt" },
    nats: { caFile: "/etc/ssl/bus.pem" },
    etcd: { quota: 8_589_934_592 },
  };
  expect((await configOf(await render({ config, agent: mounts, reconciler: mounts }), "agent")).etcd.quota).toBe(
    2 ** 33,
  );
});

test("rendered without a cluster, as by Argo CD, it is the same each time, and its Job may touch one Secret", async () => {
  const [first, second] = [await render({}), await render({})];
  expect(first.objects).toEqual(second.objects);
  expect(first.named("Role", "etcdward-passwords").rules).toEqual([
    { apiGroups: [""], resources: ["secrets"], resourceNames: ["etcdward-bus"], verbs: ["get", "patch"] },
  ]);
  expect((await render({ nats: { auth: { existingSecret: "creds" } } })).all("Job")).toEqual([]);
});

test("on Talos the agent runs as etcd's user, and is given its state folder", async () => {
  const { securityContext, initContainers } = (await render({}, "talos.yaml")).pod("agent");
  expect(securityContext).toMatchObject({ runAsUser: 60, runAsGroup: 60, fsGroup: 60 });
  expect(initContainers).toMatchObject([{ command: ["chown", "60", "/var/lib/etcdward"] }]);
});

test("the network policies leave each pod only the ports that others need, and all share the priority class", async () => {
  const portsOf = (chart) =>
    chart
      .all("NetworkPolicy")
      .map(({ metadata, spec: { ingress = [] } }) =>
        [metadata.name, ...ingress.map(({ ports, from }) => `${ports[0].port} from ${from?.length ?? "all"}`)].join(
          " ",
        ),
      );
  expect(portsOf(await render({}))).toEqual([]);
  expect(portsOf(await render({ networkPolicy: { enabled: true } }))).toContain(
    "etcdward-nats 4222 from all 6222 from 1",
  );
  const networkPolicy = { enabled: true, nodeCidrs: ["10.0.0.0/24"], httpClients: [{ namespaceSelector: {} }] };
  const chart = await render({ networkPolicy, priorityClass: { enabled: true }, cli: { priorityClassName: "low" } });
  expect(portsOf(chart)).toEqual([
    "etcdward-reconciler 9380 from 2",
    "etcdward-health 9381 from 2",
    "etcdward-cli",
    "etcdward-nats 4222 from 2 6222 from 1",
  ]);
  const [
    {
      metadata: { name },
      value,
    },
  ] = chart.all("PriorityClass");
  expect([value, ...[...ROLES, "nats"].map((role) => chart.pod(role).priorityClassName)]).toEqual([
    1e9,
    name,
    name,
    name,
    "low",
    name,
  ]);
});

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

describe("destinations", () => {
  const S3 = { type: "s3", bucket: "dr" };
  const AZURE = { type: "azure", account: "acme", container: "etcd" };
  const NAS = { type: "directory", path: "/mnt/nas/prod" };
  const nfs = { nfs: { server: "nas.test", path: "/etcd" } };
  const having = (settings, own = {}) => ({
    config: { cluster: "prod", destinations: { dr: settings } },
    destinations: { dr: own },
  });
  const onHost = (hostPath) => having(NAS, { volume: { hostPath }, anyUser: true });
  const credentialsOf = async (chart, role, name) => {
    const settings = (await configOf(chart, role)).destinations.find((each) => each.name === name);
    return Object.values(settings).flatMap((value) => (typeof value === "function" ? value() : []));
  };
  const directoriesOf = ({ volumes, containers: [{ volumeMounts }] }) =>
    volumes
      .filter(({ name }) => name.startsWith("destination"))
      .map((volume) => ({ ...volume, ...volumeMounts.find(({ name }) => name === volume.name), name: undefined }));

  test("the example gives each role its own keys, identity and volume, and the health service none", async () => {
    const chart = await render({}, "destinations.yaml");
    const keys = { agent: "writer", cli: "writer", reconciler: "remover" };
    for (const role of ROLES) {
      const reads = role !== "health";
      expect(await credentialsOf(chart, role, "offsite")).toEqual(reads ? [keys[role], `${keys[role]}-secret`] : []);
      expect(await credentialsOf(chart, role, "azure")).toEqual([]);
      expect(chart.template(role).metadata.labels["azure.workload.identity/use"]).toBe(reads ? "true" : undefined);
      expect(directoriesOf(chart.pod(role))).toEqual(
        reads ? [{ mountPath: "/mnt/nas", persistentVolumeClaim: { claimName: "etcd-backups" } }] : [],
      );
    }
    for (const role of ["agent", "reconciler"])
      expect(chart.named("ServiceAccount", `etcdward-${role}`).metadata.annotations).toHaveProperty([
        "azure.workload.identity/client-id",
      ]);
    expect(chart.pod("reconciler").securityContext).not.toHaveProperty("fsGroup");
  });

  test.each([
    [AZURE, { existingSecret: "blob" }, ["account-key"]],
    [{ ...AZURE, accountKey: "written" }, { existingSecret: "blob", keys: { sasToken: "sas" } }, ["sas-token"]],
    [
      S3,
      { existingSecret: "offsite-writer", keys: { sessionToken: "token" } },
      ["writer", "writer-secret", "writer-token"],
    ],
    [S3, { reconcilerSecret: "deleter" }, []],
  ])("with %j and %j, the agent has %j", async (settings, own, expected) => {
    expect(await credentialsOf(await render(having(settings, own)), "agent", "dr")).toEqual(expected);
  });

  test("every written secret reaches the agent, and stands in no object but a Secret", async () => {
    const destinations = {
      "offSite-2": {
        ...S3,
        accessKey: "hush1",
        secretKey: "hush2",
        sessionToken: "hush3",
        proxy: "http://me:hush@p.test",
      },
      keyed: { ...AZURE, accountKey: "hush4" },
      signed: { ...AZURE, folder: "other", sasToken: "hush5" },
      removed: null,
    };
    const chart = await render({ config: { cluster: "prod", destinations } });
    expect(JSON.stringify(chart.objects.filter(({ kind }) => kind !== "Secret"))).not.toContain("hush");
    const loaded = (await configOf(chart, "agent")).destinations;
    for (const [key] of [...DESTINATION_KEYS].filter(([, { secret }]) => secret)) {
      const { name, [key]: read } = loaded.find((each) => each[key]);
      expect(read()).toBe(destinations[name][key]);
    }
    expect(loaded.flatMap(({ proxy }) => proxy ?? [])).toEqual(["http://me:hush@p.test"]);
    expect(JSON.stringify(chart.pod("health"))).not.toContain("destinations");
  });

  test("a host's folder is never made by the kubelet", async () => {
    expect(directoriesOf((await render(onHost({ path: "/srv/nas" }))).pod("reconciler"))).toEqual([
      { mountPath: NAS.path, mountPropagation: "HostToContainer", hostPath: { path: "/srv/nas", type: "Directory" } },
    ]);
  });

  test.each([
    { values: { config: { destinations: { dr: S3 } } }, says: "config.cluster is required" },
    { values: { config: { cluster: "prod", destinations: { local: S3 } } }, says: "local" },
    { values: having({ bucket: "dr" }), says: "type" },
    { values: having({ ...S3, buckett: "b" }), says: "buckett" },
    { values: having({ ...AZURE, secretKey: "s" }), says: "secretKey" },
    { values: { destinations: { dr: { existingSecret: "blob" } } }, says: "but config.destinations.dr is not" },
    { values: having(S3, { volume: nfs }), says: "destinations.dr.volume does not apply to the type s3" },
    { values: having(S3, { keys: { sasToken: "sas" } }), says: "keys.sasToken does not apply" },
    { values: having(AZURE, { keys: { sasToken: "a", accountKey: "b" } }), says: "both accountKey and sasToken" },
    { values: having(NAS), says: "has no volume: set destinations.dr.volume" },
    { values: having({ ...NAS, path: "nas" }, { volume: nfs }), says: "must be an absolute path" },
    { values: having(NAS, { volume: { emptyDir: {} } }), says: "lost with its pod" },
    { values: having(NAS, { volume: nfs, mountPath: "/mnt/n" }), says: "is not inside" },
    { values: having(NAS, { volume: nfs }), says: "reconciler.podSecurityContext to run as user 0" },
    { values: onHost({ path: "/srv", type: "DirectoryOrCreate" }), says: "must be Directory" },
    { values: onHost({ path: "/etc" }), says: "would expose etcd's CA key" },
    {
      values: merge(having(NAS, { volume: nfs, anyUser: true }), {
        config: { destinations: { other: { ...NAS, path: `${NAS.path}/b` } } },
        destinations: { other: { volume: nfs, mountPath: NAS.path } },
      }),
      says: "are both mounted at",
    },
  ])("values are refused, naming $says", ({ values, says }) => expect(render(values)).rejects.toThrow(says));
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

test("each receiver's URL reaches the health service alone, and no ConfigMap", async () => {
  const chart = await render({
    config: { notifications: { ops: { format: "slack" }, written: { url: "https://hooks.test/written" }, gone: null } },
    notifications: { ops: { existingSecret: "hooks" }, pager: { existingSecret: "hooks", key: "pager" } },
  });
  const { notifications, stateDir } = await configOf(chart, "health");
  expect(notifications.map(({ name, format, url }) => `${name} ${format} ${url()}`)).toEqual([
    "ops slack https://hooks.test/ops",
    "pager json https://hooks.test/pager",
    "written json https://hooks.test/written",
  ]);
  expect(JSON.stringify(chart.objects.filter(({ kind }) => kind !== "Secret"))).not.toContain("hooks.test");
  for (const role of ["agent", "reconciler", "cli"]) {
    expect(JSON.stringify(chart.pod(role))).not.toMatch(/hooks|notifications/);
    expect((await configOf(chart, role)).notifications).toEqual([]);
  }
  // What has been sent is kept there, and the root file system is read-only.
  const { containers, volumes } = chart.pod("health");
  const mount = containers[0].volumeMounts.find(({ mountPath }) => stateDir.startsWith(`${mountPath}/`));
  expect([mount.readOnly, volumes.find(({ name }) => name === mount.name).emptyDir]).toEqual([undefined, {}]);
});

test.each([
  [{ ops: { format: "slack" } }, { opps: { existingSecret: "hooks" } }, "the receiver ops has no URL"],
  [{ ops: { url: "https://hooks.test" } }, { ops: { existingSecret: "hooks" } }, "the receiver ops has several URLs"],
  [{ ops: { uri: "https://hooks.test" } }, {}, "uri"],
])("a receiver that could not work is refused: %j", (settings, notifications, says) =>
  expect(render({ config: { notifications: settings }, notifications })).rejects.toThrow(says),
);

test("the PrometheusRule has the rules of alerts.yaml, and those on symptoms only when asked", async () => {
  const { groups } = parse(readFileSync(join(ROOT, "deploy/prometheus/alerts.yaml"), "utf8"));
  const rulesWith = async (prometheusRule) => (await render({ metrics: { prometheusRule } })).all("PrometheusRule");
  expect(await rulesWith({})).toEqual([]);
  expect((await rulesWith({ enabled: true, symptoms: true }))[0].spec).toEqual({ groups });
  const [usual] = await rulesWith({ enabled: true, labels: { release: "p" }, runbookPrefix: "https://git.test/" });
  expect(usual.metadata.labels.release).toBe("p");
  expect(usual.spec.groups.flatMap(({ rules }) => rules.map(({ annotations }) => annotations.runbook_url))).toEqual(
    ["problemcritical", "problemwarning", "notificationsunsent", "retentionblocked", "healthsilent"].map(
      (name) => `https://git.test/docs/runbook.md#etcdward${name}`,
    ),
  );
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
