// `get`, `diff` and `changes` on snapshots of a real kube-apiserver, and the same for plain etcd.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ChangesOutput, DiffOutput, RecoverOutput } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { parse } from "yaml";
import {
  Host,
  makeCertificates,
  PASSWORD,
  startControlPlane,
  startEtcd,
  until,
  WIDGETS,
  writeEncryptionConfig,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const NEW_PASSWORD = "another-long-secret";
const SECRETS = [PASSWORD, NEW_PASSWORD].flatMap((value) => [value, btoa(value)]);
const applied = (password) => ({
  "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify({ stringData: { password } }),
});

const shared = sharedServers({
  async stage(world) {
    const { api, host, save, member } = await startControlPlane(world);
    const shop = "/api/v1/namespaces/shop";
    await api.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", parse(WIDGETS));
    for (const name of ["shop", "shop-staging"]) {
      await api.call("POST", "/api/v1/namespaces", { metadata: { name } });
      await api.call("POST", `/api/v1/namespaces/${name}/configmaps`, {
        metadata: { name: "settings", labels: { app: "web" } },
        data: { colour: "red" },
      });
    }
    await api.call("POST", `${shop}/configmaps`, { metadata: { name: "old" } });
    await api.call("POST", `${shop}/secrets`, {
      metadata: { name: "db", annotations: applied(PASSWORD) },
      stringData: { password: PASSWORD, user: "admin" },
    });
    const widget = {
      apiVersion: "example.com/v1",
      kind: "Widget",
      metadata: { name: "gear" },
      spec: { size: JSON.rawJSON("9007199254740993") },
    };
    await until("a Widget", () => api.call("POST", "/apis/example.com/v1/namespaces/shop/widgets", widget));
    const before = await save();

    await api.call("PATCH", `${shop}/configmaps/settings`, { data: { colour: "\u001b[2Jblue" } });
    await api.call("PATCH", `${shop}/secrets/db`, {
      metadata: { annotations: applied(NEW_PASSWORD) },
      stringData: { password: NEW_PASSWORD },
    });
    await api.call("DELETE", `${shop}/configmaps/old`);
    await api.call("POST", "/apis/coordination.k8s.io/v1/namespaces/shop/leases", { metadata: { name: "lock" } });
    await api.call("POST", `${shop}/serviceaccounts`, { metadata: { name: "robot" } });
    const [after, served] = [await save(), await api.call("GET", `${shop}/configmaps/settings`)];
    await api.stop();

    // What a newer or differently set up cluster would store.
    const client = member.client();
    const robot = await client.get("/registry/serviceaccounts/shop/robot").buffer();
    await client.put("/registry/secrets/odd/kms").value("k8s:enc:kms:v2:vault:bytes");
    await client
      .put("/registry/gadgets/odd/new")
      .value(Buffer.from(robot.toString("latin1").replace("ServiceAccount", "FutureGadgetry"), "latin1"));
    await client.put("/registry/configmaps/odd/cut").value(`{"kind":"ConfigMap","data":${PASSWORD}`);
    client.close();
    const odd = await save();
    await member.stop();
    return { world, host, before, after, odd, served };
  },
});

const namesIn = ({ items }) =>
  items.map(({ metadata }) => [metadata.namespace, metadata.name].filter(Boolean).join("/"));
const listed = ({ changes }) =>
  changes.map(({ change, kind, name, key }) => (kind ? `${change} ${kind}/${name}` : `${change} ${key}`));

test.each([
  ["cm -n shop", ["shop/settings"]],
  ["ConfigMap,wd -n shop", ["shop/settings", "shop/gear"]],
  ["configmaps.v1 -A -l app=web", ["shop-staging/settings", "shop/settings"]],
  ["widgets.example.com/gear secret/db -n shop", ["shop/gear", "shop/db"]],
  ["-n shop-staging", ["shop-staging/settings"]],
  ["ns shop shop-staging", ["shop", "shop-staging"]],
  ["secrets", []],
])("get %s", async (words, names) => {
  const { host, after } = shared.stage;
  expect(namesIn(await host.run("get", after, ...words.split(" ")))).toEqual(names);
});

test("get gives the server's own answer with no etcd running, at any revision, and keeps every digit", async () => {
  const { host, after, served } = shared.stage;
  expect(parse((await host.text(["get", after, "cm/settings", "-n", "shop", "-o", "yaml"])).stdout)).toEqual(served);
  const earlier = await host.run("get", `${after}@${served.metadata.resourceVersion - 1}`, "cm/settings", "-n", "shop");
  expect(earlier.data).toEqual({ colour: "red" });
  for (const format of ["json", "yaml"])
    expect((await host.text(["get", after, "wd", "-A", "-o", format])).stdout).toMatch(/size"?: 9007199254740993\n/);
});

test.each([
  ["deploymnts", 2, "deployments"],
  ["cm/old -n shop", 1, "has no cm/old in namespace shop"],
  ["cm -l =", 2, "not a label selector"],
  ["cm --prefix /", 2, "goes with no KIND"],
  ["cm/a/b", 2, "is not KIND or KIND/NAME"],
])("get %s is refused", async (words, code, text) => {
  const { host, after } = shared.stage;
  expect(await host.run("get", after, ...words.split(" "))).toMatchObject({
    code,
    error: { message: expect.stringContaining(text) },
  });
});

test("a Secret's values show nowhere unless they are asked for", async () => {
  const { host, before, after, odd } = shared.stage;
  const showing = [
    ["get", after, "secret/db", "-n", "shop", "-o", "yaml"],
    ["diff", before, after],
    ["diff", before, after, "--json"],
  ];
  for (const args of [...showing, ["get", odd, "--json", "--log-level", "debug"], ["changes", after, "--all"]]) {
    const { stdout, stderr } = await host.text(args);
    expect([args, stdout.includes("db"), SECRETS.filter((value) => (stdout + stderr).includes(value))]).toEqual([
      args,
      true,
      [],
    ]);
  }
  for (const args of showing)
    expect((await host.text([...args, "--show-secrets"])).stdout).toContain(btoa(NEW_PASSWORD));
  expect((await host.run("get", after, "--prefix", "/registry/secrets/")).keys).toMatchObject([{ value: "(hidden)" }]);
});

test("what cannot be read is named with its cause, and the rest is shown", async () => {
  const { host, odd, world } = shared.stage;
  const output = await host.run("get", odd, "-n", "odd");
  expect([output.code, output.warnings.map(({ reason }) => reason)]).toEqual([
    3,
    ["UnknownEncoding", "UnknownKind", "EncryptedByKms"],
  ]);
  const keyless = new Host(world, { stateDir: host.settings.stateDir, node: "cp-1" });
  const { code, stdout, stderr } = await keyless.text(["get", odd, "-n", "shop"]);
  expect([code, stdout, stderr]).toEqual([
    3,
    expect.stringMatching(/Secret +db .*NoEncryptionKey\n.*robot/),
    expect.stringContaining("--encryption-config"),
  ]);

  const withKeys = (file) => keyless.run("get", odd, "cm,secrets,widgets", "-n", "shop", "--encryption-config", file);
  expect((await withKeys(writeEncryptionConfig(world))).warnings).toMatchObject(
    [1, 2, 3].map(() => ({ reason: "WrongEncryptionKey" })),
  );
  const [saved, text] = [join(world.dir, "keys.yaml"), readFileSync(host.settings.kubernetes.encryptionConfig, "utf8")];
  writeFileSync(saved, `\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  expect((await withKeys(saved)).items).toHaveLength(3);
  writeFileSync(saved, `${text}  bad: [`);
  const refusal = await withKeys(saved);
  expect([refusal.code, JSON.stringify(refusal).includes(/secret: (.*)/.exec(text)[1])]).toEqual([2, false]);
});

test("diff shows what changed and no bookkeeping, in colour only on request", async () => {
  const { host, before, after } = shared.stage;
  const output = await host.run("diff", before, after, "-n", "shop");
  expect([output.code, listed(DiffOutput.parse(output))]).toEqual([
    3,
    ["deleted ConfigMap/old", "modified ConfigMap/settings", "modified Secret/db", "added ServiceAccount/robot"],
  ]);
  expect(listed(await host.run("diff", before, after, "leases", "-n", "shop"))).toEqual(["added Lease/lock"]);
  const { stdout } = await host.text(["diff", before, after, "-n", "shop"]);
  expect(stdout).toContain("-  password: (hidden, before)\n+  password: (hidden, after)\n   user: (hidden)\n");
  expect(
    ["resourceVersion", "managedFields", "last-applied", "\u001b"].filter((text) => stdout.includes(text)),
  ).toEqual([]);
  expect((await host.text(["diff", before, after], { FORCE_COLOR: "1" })).stdout).toContain("\u001b[31m-  colour: red");
  expect(await host.run("diff", before, after, "-n", "shop-staging")).toMatchObject({ code: 0, changes: [] });
});

test("changes lists a snapshot's own history, each with a REF that shows the state before it", async () => {
  const { host, after } = shared.stage;
  const output = ChangesOutput.parse(await host.run("changes", after, "-n", "shop"));
  expect(listed(output).slice(-4)).toEqual([
    "modified ConfigMap/settings",
    "modified Secret/db",
    "deleted ConfigMap/old",
    "added ServiceAccount/robot",
  ]);
  const [deletion, ...others] = (await host.run("changes", after, "--deleted", "--since", "1h")).changes;
  expect([others, (await host.run("get", deletion.ref, "cm/old", "-n", "shop")).code]).toEqual([[], 0]);
  expect((await host.run("changes", after, "--until", "1h")).changes).toEqual([]);
  expect(await host.run("changes")).toMatchObject({
    code: 2,
    error: { remedy: expect.stringContaining("changes latest") },
  });
});

test("for plain etcd under TLS, --prefix shows keys and puts back only those that are absent", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world, { tls: (await makeCertificates(world)).files });
  const host = new Host(world, { node: "cp-1", etcd: { endpoint: member.endpoint, ...member.options.tls } });
  const save = async () => (await host.run("save")).results[0].snapshot;
  const [client, binary] = [member.client(), Buffer.from("/app/\xff", "latin1")];
  world.defer(() => client.close());
  for (const key of ["/app/a", "/app/b", "/app/empty", binary, "/other", "/registry/pods/default/web"])
    await client.put(key).value(key === "/app/empty" ? "" : key);
  await client
    .put("/app/lock")
    .value("held")
    .lease((await client.leaseClient.leaseGrant({ TTL: 600 })).ID);
  const before = await save();
  await client.delete().all();
  await client.put("/app/b").value("newer");
  const after = await save();

  expect((await host.run("get", before, "--prefix", "/app/")).keys).toMatchObject([
    { key: "/app/a", value: "/app/a" },
    {},
    { value: "" },
    {},
    { keyBase64: binary.toString("base64"), valueBase64: binary.toString("base64") },
  ]);
  expect((await host.run("diff", before, after, "--prefix", "/app/b")).changes).toMatchObject([
    { change: "modified", diff: expect.stringContaining("-/app/b\n+newer\n") },
  ]);
  expect(listed(await host.run("changes", after, "--prefix", "/app/b"))).toEqual([
    "added /app/b",
    "deleted /app/b",
    "added /app/b",
  ]);
  expect((await host.run("recover", before, "--prefix", "/registry/pods")).code).toBe(2);

  const recover = async (...flags) =>
    RecoverOutput.parse(await host.run("recover", after, "--prefix", "/", "--before-deletion", ...flags)).results;
  const planned = await recover("--dry-run");
  expect(await client.getAll().keys()).toEqual(["/app/b"]);
  expect(await recover()).toEqual(planned);
  expect(planned.filter(({ outcome }) => outcome !== "created").map(({ key, reason }) => `${key} ${reason}`)).toEqual([
    "/app/b Differs",
    "/app/lock Leased",
    "/registry/pods/default/web KubernetesKey",
  ]);
  expect([await client.get(binary).buffer(), await client.get("/app/b").string()]).toEqual([binary, "newer"]);
  await member.stop();
  expect(await host.run("recover", before, "--prefix", "/app/")).toMatchObject({
    code: 1,
    error: { reason: "EtcdUnreachable" },
  });
});
