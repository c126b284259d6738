// `recover`, against a real kube-apiserver with its controllers.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import {
  blocksBelow,
  ETCDWARD,
  PASSWORD,
  RECORDING,
  recordedUpTo,
  revisionOf,
  ROOT,
  startControlPlane,
  until,
  volume,
  WIDGETS,
  writeShopChart,
} from "../harness/index.ts";
import { sharedServers } from "../harness/vitest.ts";

const shared = sharedServers({
  async plane(world) {
    const settings = { ...RECORDING, destinations: { nas: { type: "directory", path: world.folder("nas") } } };
    const plane = await startControlPlane(world, { settings });
    plane.api.startControllers();
    await plane.host.serve("agent");
    await plane.apply(WIDGETS);
    await plane.kubectl("wait", "--for=condition=Established", "crd/widgets.example.com");
    await recordedUpTo(plane.host, await revisionOf(plane.member));
    return { ...plane, chart: writeShopChart(world) };
  },
});

const outcomes = ({ results }) =>
  Object.fromEntries(results.map(({ kind, name, outcome, reason }) => [`${kind}/${name}`, `${outcome} ${reason}`]));
const resultOf = ({ results }, kind, name) => results.find((each) => each.kind === kind && each.name === name);
const configMap = (name, namespace, more = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace, ...more },
  data: { name },
});
const namespaceOf = (name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
const claimOn = (namespace, name, volumeName) => ({
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  metadata: { name, namespace },
  spec: {
    volumeName,
    storageClassName: namespace,
    accessModes: ["ReadWriteOnce"],
    resources: { requests: { storage: "1Gi" } },
  },
});
const isBound = (namespace, claim) =>
  until(
    `${claim} being bound`,
    async () => (await shared.plane.read("-n", namespace, `pvc/${claim}`)).status.phase === "Bound",
  );

/** Everything in a namespace that should last, by kind and name. */
async function lastingIn(namespace) {
  const { items } = await shared.plane.read("-n", namespace, "secrets,cm,svc,deploy,sts,pvc,widgets,jobs");
  const lasting = items.filter(({ metadata }) => !["kube-root-ca.crt", "migrate"].includes(metadata.name));
  return new Map(lasting.map((each) => [`${each.kind}/${each.metadata.name}`, each]));
}

async function installShop(namespace) {
  const { apply, helm, chart, kubectl, read, api } = shared.plane;
  await apply([volume(`${namespace}-disk`, namespace, "Retain")]);
  await helm("install", "shop", chart, "-n", namespace, "--create-namespace");
  const { uid } = (await read("-n", namespace, "widget/gear")).metadata;
  const ownerReferences = [{ apiVersion: "example.com/v1", kind: "Widget", name: "gear", uid, controller: true }];
  await apply([configMap("of-gear", namespace, { ownerReferences })], "--server-side");
  await kubectl("wait", "-n", namespace, "--for=condition=Complete", "job/migrate");
  await until("the claim being bound and owned", async () => {
    const { status, metadata } = await api.call(
      "GET",
      `/api/v1/namespaces/${namespace}/persistentvolumeclaims/data-db-0`,
    );
    return status.phase === "Bound" && metadata.ownerReferences;
  });
  return lastingIn(namespace);
}

async function expectWhole(namespace, before, output) {
  const { read, helm, chart, apply, recover } = shared.plane;
  expect(output).toMatchObject({ code: 0, warnings: [{ reason: "NoVolumeData" }] });
  expect(output.results.filter(({ warnings }) => warnings)).toEqual([]);
  expect(outcomes(output)).toMatchObject({
    [`Namespace/${namespace}`]: "created Selected",
    "CustomResourceDefinition/widgets.example.com": "exists AlreadyThere",
    [`PersistentVolume/${namespace}-disk`]: "exists VolumeReleased",
    "Job/migrate": "skipped FinishedJob",
    "Job/pending": "created Selected",
    "Pod/db-0": "skipped MadeByController",
    "Endpoints/web": "skipped MadeByController",
  });
  await isBound(namespace, "data-db-0");
  const [after, recoveredAt] = [await lastingIn(namespace), Date.now()];
  const essence = (objects) =>
    [...objects].map(([name, { spec, data, metadata }]) => [
      name,
      name === "Job/pending" ? spec.suspend : spec,
      data,
      metadata.ownerReferences?.map((owner) => owner.name),
    ]);
  expect(essence(after)).toEqual(essence(before));
  expect(after.get("ConfigMap/of-gear").metadata.ownerReferences[0].uid).toBe(after.get("Widget/gear").metadata.uid);

  // The garbage collector, the volume controller and the namespace controller have each had their turns by then.
  const uids = (objects) =>
    [...objects].map(([name, { metadata }]) => [name, metadata.uid, metadata.deletionTimestamp]);
  let seen;
  await until(
    "a minute passing",
    async () => {
      seen = await lastingIn(namespace);
      return (
        Date.now() - recoveredAt > 60_000 ||
        seen.size !== after.size ||
        (await new Promise((done) => setTimeout(done, 5000)))
      );
    },
    90_000,
  );
  expect(uids(seen)).toEqual(uids(after));
  expect((await read("-n", namespace, "pods")).items).toHaveLength(3);

  const again = await recover(output.ref, "-n", namespace);
  expect([
    again.code,
    again.results.filter(({ outcome, reason }) => outcome === "created" || reason === "Differs"),
  ]).toEqual([0, []]);
  await helm("upgrade", "shop", chart, "-n", namespace, "--set", "tag=2");
  await apply([{ ...configMap("of-gear", namespace), data: { name: "changed" } }], "--server-side");
  expect((await read("-n", namespace, "widget/gear")).spec.size).toBe(2);
}

// One after the other up to the recovery, since the second compacts; the two minutes of waiting then overlap.
const firstRecovered = Promise.withResolvers();

test.concurrent("a namespace that Helm installed comes back from a snapshot taken after its deletion", async () => {
  const { kubectl, save, recover, host, member } = shared.plane;
  using _ = { [Symbol.dispose]: firstRecovered.resolve };
  const before = await installShop("shop");
  await kubectl("delete", "namespace", "shop");
  const snapshot = await save();
  expect((await recover(snapshot, "-n", "shop")).error).toMatchObject({
    reason: "NotFound",
    remedy: expect.stringContaining("--before-deletion"),
  });
  const { changes } = await host.run("changes", snapshot, "-n", "shop", "--deleted");
  expect(changes).toMatchObject([{ kind: "Namespace", name: "shop", change: "deleted" }]);
  expect(Math.abs(Date.parse(changes[0].time) - Date.now())).toBeLessThan(60_000);

  const planned = await recover(snapshot, "-n", "shop", "--before-deletion", "--dry-run");
  expect([planned.ref, await member.ctl("get", "/registry/namespaces/shop")]).toEqual([changes[0].ref, ""]);
  const output = await recover(snapshot, "-n", "shop", "--before-deletion");
  firstRecovered.resolve();
  expect(output.stderr).toContain(`into ${output.target} (context test)`);
  const settled = (result) => ({ ...outcomes(result), "ServiceAccount/default": "either" });
  expect(settled(output)).toEqual(settled(planned));
  await expectWhole("shop", before, output);
}, 400_000);

test.concurrent("and from the recording, once etcd has compacted its history", async () => {
  const { kubectl, save, recover, host, member } = shared.plane;
  const before = await installShop("store");
  await firstRecovered.promise;
  await kubectl("delete", "namespace", "store");
  const revision = await revisionOf(member);
  await recordedUpTo(host, revision);
  await member.ctl("compact", "--physical", String(revision));
  const refusal = await recover(await save(), "-n", "store", "--before-deletion");
  expect(refusal).toMatchObject({ code: 1, error: { reason: "NoDeletion", remedy: expect.stringContaining("@end") } });
  const { changes } = await host.run("changes", "--since", "10m", "-n", "store");
  expect(changes.at(-1)).toMatchObject({ kind: "Namespace", change: "deleted", ref: expect.stringMatching(/^@\d+$/) });
  expect(changes.filter(({ change, kind }) => change === "deleted" || kind === "Event")).toHaveLength(1);
  await expectWhole("store", before, await recover("@end", "-n", "store", "--before-deletion"));
}, 400_000);

test("the two commands that open the guide work as printed", async () => {
  const { apply, kubectl, read, host } = shared.plane;
  await apply([namespaceOf("printed"), configMap("lost", "printed")]);
  await kubectl("delete", "namespace", "printed");
  const [block] = blocksBelow(readFileSync(join(ROOT, "docs/objects.md"), "utf8"), "what was lost");
  const env = {
    PATH: `${dirname(ETCDWARD)}:${host.world.env.PATH}`,
    ETCDWARD_CONFIG: host.configFile,
    ...shared.plane.env,
  };
  await host.world.must("/bin/sh", ["-ec", block.replace("shop", "printed")], env);
  expect((await read("-n", "printed", "cm/lost")).data).toEqual({ name: "lost" });
});

test("what exists is left alone, a taken address gives way, and one refusal stops nothing else", async () => {
  const { apply, kubectl, save, recover, read } = shared.plane;
  const service = (namespace, spec = {}) => ({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: "web", namespace },
    spec: { type: "NodePort", ports: [{ port: 80, nodePort: 30_777 }], ...spec },
  });
  const secret = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "refused", namespace: "mixed" },
    stringData: { password: PASSWORD },
  };
  const token = {
    ...secret,
    type: "kubernetes.io/service-account-token",
    stringData: {},
    metadata: { name: "token", namespace: "mixed", annotations: { "kubernetes.io/service-account.name": "robot" } },
  };
  const robot = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "robot", namespace: "mixed" } };
  await apply([
    namespaceOf("mixed"),
    configMap("kept", "mixed"),
    configMap("lost", "mixed"),
    service("mixed"),
    secret,
    robot,
    token,
  ]);
  await until("the token", async () => (await read("-n", "mixed", "secret/token")).data);
  const { clusterIP } = (await read("-n", "mixed", "svc/web")).spec;
  await kubectl("delete", "-n", "mixed", "cm/lost", "svc/web", "secret/refused", "secret/token", "sa/robot");
  const snapshot = await save();
  await apply([{ ...configMap("kept", "mixed"), data: { name: "newer" } }, service("default", { clusterIP })]);
  await apply(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: telltale }
spec:
  matchConstraints: { resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets] }] }
  validations: [{ expression: "object.metadata.name != 'refused'", messageExpression: "'no ' + string(object.data.password)" }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: telltale }
spec: { policyName: telltale, validationActions: [Deny] }`);
  const isRefused = () =>
    apply([secret], "--dry-run=server").then(
      () => false,
      () => true,
    );
  await until("the policy", isRefused);

  const output = await recover(snapshot, "-n", "mixed", "--before-deletion");
  expect([output.code, outcomes(output)]).toMatchObject([
    3,
    {
      "ConfigMap/kept": "exists Differs",
      "ConfigMap/lost": "created Selected",
      "Secret/refused": "failed KubernetesRefused",
      "Secret/token": "created Selected",
    },
  ]);
  expect(resultOf(output, "ConfigMap", "kept").differs).toEqual(["data.name"]);
  expect(resultOf(output, "Service", "web").warnings).toMatchObject([
    { reason: "AddressChanged" },
    { reason: "AddressChanged" },
  ]);
  expect(resultOf(output, "Secret", "refused").message).toContain("telltale");
  for (const value of [PASSWORD, btoa(PASSWORD)]) expect(JSON.stringify(output)).not.toContain(value);
  expect((await read("-n", "mixed", "cm/kept")).data).toEqual({ name: "newer" });
  await until("a new token", async () => (await read("-n", "mixed", "secret/token")).data.token);

  await kubectl("delete", "validatingadmissionpolicybinding/telltale");
  await until("the policy going", async () => !(await isRefused()));
  const again = await recover(snapshot, "-n", "mixed", "--before-deletion");
  expect([again.code, again.results.filter(({ outcome }) => outcome === "created")]).toMatchObject([
    0,
    [{ name: "refused" }],
  ]);
});

test("volumes and CRDs that are gone come along, and a volume that another claim holds is not touched", async () => {
  const { apply, kubectl, save, recover, read } = shared.plane;
  await apply(WIDGETS.replaceAll("idget", "adget").replace("[wd]", "[]"));
  await kubectl("wait", "--for=condition=Established", "crd/wadgets.example.com");
  await apply([
    namespaceOf("disks"),
    volume("gone", "disks", "Delete"),
    volume("taken", "disks", "Retain"),
    claimOn("disks", "a", "gone"),
    claimOn("disks", "b", "taken"),
  ]);
  await apply(
    "apiVersion: example.com/v1\nkind: Wadget\nmetadata: { name: big, namespace: disks }\nspec: { size: 9007199254740993 }",
  );
  await Promise.all([isBound("disks", "a"), isBound("disks", "b")]);
  const snapshot = await save();
  await kubectl("delete", "-n", "disks", "pvc/a", "pvc/b", "crd/wadgets.example.com", "pv/gone");
  await kubectl("patch", "pv/taken", "--type=merge", "-p", '{"spec":{"claimRef":{"name":"other","uid":null}}}');
  await apply([claimOn("disks", "other", "taken")]);
  await isBound("disks", "other");
  const taken = await read("pv/taken");

  const output = await recover(snapshot, "-n", "disks");
  expect([output.code, outcomes(output)]).toMatchObject([
    0,
    {
      "PersistentVolume/gone": "created Needed",
      "PersistentVolume/taken": "exists VolumeInUse",
      "CustomResourceDefinition/wadgets.example.com": "created Needed",
    },
  ]);
  await isBound("disks", "a");
  expect([(await read("pv/gone")).spec.persistentVolumeReclaimPolicy, await read("pv/taken")]).toEqual([
    "Retain",
    taken,
  ]);
  expect(await kubectl("get", "--raw", "/apis/example.com/v1/namespaces/disks/wadgets/big")).toContain(
    '"size":9007199254740993',
  );

  const copied = await recover(snapshot, "-n", "disks", "--into", "trial");
  expect([copied.code, copied.results.filter(({ kind }) => kind === "PersistentVolume")]).toEqual([0, []]);
  expect((await read("-n", "trial", "pvc,wadgets")).items.map(({ spec }) => spec.volumeName)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test("a run that is killed is finished by the next, which waits for a namespace that is still being deleted", async () => {
  const { apply, kubectl, save, recover, read, host, env, member } = shared.plane;
  const many = Array.from({ length: 60 }, (_, index) => configMap(`c${index}`, "slow"));
  await apply(
    [namespaceOf("slow"), ...many, configMap("held", "slow", { finalizers: ["example.com/hold"] })],
    "--server-side",
  );
  await kubectl("delete", "namespace", "slow", "--wait=false");
  await until("all but one going", async () => (await read("-n", "slow", "cm")).items.length === 1);
  const args = [await save(), "-n", "slow", "--before-deletion"];
  const stuck = await recover(...args, "--timeout", "1s");
  expect([stuck.code, outcomes(stuck)]).toMatchObject([
    3,
    { "Namespace/slow": "failed Terminating", "ConfigMap/c0": "skipped DependencyFailed" },
  ]);

  const running = host.start(["recover", ...args], env);
  await running.until("it waited", () => running.stderr.includes("Waiting for the deletion of Namespace slow"));
  await kubectl("patch", "-n", "slow", "cm/held", "--type=merge", "-p", '{"metadata":{"finalizers":null}}');
  const client = member.client();
  const watcher = await client.watch().key("/registry/configmaps/slow/c2").create();
  await new Promise((created) => watcher.on("put", created));
  await running.stop("SIGKILL");
  client.close();
  const output = await recover(...args);
  expect([output.code, outcomes(output)]).toMatchObject([
    0,
    { "ConfigMap/c2": "exists AlreadyThere", "ConfigMap/c9": "created Selected" },
  ]);
  await apply(
    many.map((each) => ({ ...each, data: { name: "changed" } })),
    "--server-side",
  );
});

test("--to-dir writes private manifests that kubectl applies, whatever the objects are called", async () => {
  const { apply, kubectl, save, host, read, world } = shared.plane;
  const role = {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "Role",
    metadata: { name: "..\\odd name?#:é", namespace: "files" },
    rules: [],
  };
  const data = {
    a: "on",
    b: "0123",
    c: "1e3",
    d: " lead\n\ttab\n\n",
    e: "~",
    f: "2026-12-26",
    g: "1_000",
    h: "=",
    i: "0o17",
    y: "1:30",
  };
  await apply([namespaceOf("files"), role]);
  await shared.plane.api.call("POST", "/api/v1/namespaces/files/configmaps", { metadata: { name: "odd" }, data });
  await kubectl("create", "secret", "generic", "db", "-n", "files", `--from-literal=password=${PASSWORD}`);
  const [snapshot, folder] = [await save(), join(world.folder("out"), "new")];
  await kubectl("delete", "namespace", "files");

  // No kubeconfig is given: it needs no cluster.
  expect(await host.run("recover", snapshot, "-n", "files", "--to-dir", folder)).toMatchObject({
    code: 0,
    warnings: [{ reason: "SecretsWritten" }],
  });
  expect(new Set(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777))).toEqual(
    new Set([0o600]),
  );
  expect((await host.run("recover", snapshot, "-n", "files", "--to-dir", folder)).code).toBe(2);
  await kubectl("apply", "-f", folder);
  expect([(await read("-n", "files", "cm/odd")).data, (await read("-n", "files", "secret/db")).data]).toEqual([
    data,
    { password: btoa(PASSWORD) },
  ]);
  expect(outcomes(await shared.plane.recover(snapshot, "roles", "-n", "files"))).toMatchObject({
    [`Role/${role.metadata.name}`]: "exists AlreadyThere",
  });
});

test("it finds the cluster as kubectl does, and needs rights only for what it creates", async () => {
  const { apply, kubectl, save, host, api, world } = shared.plane;
  await apply([namespaceOf("team"), configMap("mine", "team")]);
  await kubectl("create", "rolebinding", "edit", "-n", "team", "--clusterrole=edit", "--user=limited");
  const [snapshot, folder] = [await save(), world.folder("kube")];
  await kubectl("delete", "-n", "team", "cm/mine");
  const plugin = `#!/bin/sh\ncase $KUBERNETES_EXEC_INFO in *ExecCredential*) echo '{"status":{"token":"limited-token"}}';; *) exit 1;; esac\n`;
  writeFileSync(join(folder, "plugin"), plugin, { mode: 0o700 });
  const users = [
    { name: "plugged", user: { exec: { apiVersion: "client.authentication.k8s.io/v1", command: "./plugin" } } },
    { name: "broken", user: { exec: { command: "./missing" } } },
  ];
  const contexts = users.map(({ name }) => ({ name, context: { cluster: "test", user: name } }));
  writeFileSync(
    join(folder, "mine"),
    JSON.stringify({ users, contexts, clusters: JSON.parse(readFileSync(api.kubeconfig, "utf8")).clusters }),
  );
  const run = (...args) =>
    host.run("recover", snapshot, "cm/mine", "-n", "team", ...args, {
      KUBECONFIG: `${folder}/none:${folder}/mine:${api.kubeconfig}`,
    });

  expect(await host.run("recover", snapshot, "-n", "team")).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining(".kube/config") },
  });
  expect(await run("--context", "nope")).toMatchObject({
    code: 2,
    error: { remedy: expect.stringContaining("plugged") },
  });
  expect(await run("--context", "broken")).toMatchObject({
    code: 1,
    error: { message: expect.stringContaining("missing") },
  });
  const output = await run("--context", "plugged");
  expect([output.code, output.context, outcomes(output)]).toMatchObject([
    0,
    "plugged",
    { "ConfigMap/mine": "created Selected" },
  ]);
  expect((await run()).context).toBe("test");
});
