// Each fault gives one clear error, with the documented exit code and no stack trace.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ErrorOutput } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { ETCDWARD, Host, makeCertificates, merge, QUIET, startEtcd, startMinio, startNats } from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({
  members: startEtcd,
  nats: (world) => startNats(world, { flags: ["--user", "u", "--pass", "right"] }),
  closed: async (world) => `127.0.0.1:${await world.port()}`,
  async secure(world) {
    const certificates = await makeCertificates(world);
    const bucket = await (await startMinio(world, { certificates })).newBucket();
    return { untrusted: bucket.settings, settings: { ...bucket.settings, caFile: certificates.files.caFile } };
  },
});

const s3 = (changes) => () => ({ s3: { ...servers.secure.settings, ...changes } });
const busDown = () => ({ nats: { servers: [`nats://u:hunter2@${servers.closed}`] } });

test.each([
  {
    when: "etcd is unreachable",
    args: "save",
    settings: () => ({ etcd: { endpoint: servers.closed } }),
    code: 1,
    reason: "EtcdUnreachable",
    says: "ECONNREFUSED",
  },
  { when: "NATS is unreachable", args: "save", settings: busDown, code: 1, reason: "BusUnreachable", says: "--direct" },
  {
    when: "NATS is unreachable",
    args: "events --follow",
    settings: busDown,
    code: 1,
    reason: "BusUnreachable",
    says: "127.0.0.1",
  },
  {
    when: "the NATS password is wrong",
    args: "reconcile",
    settings: () => ({ nats: { servers: [servers.nats.url], user: "u", password: "hunter2" } }),
    code: 1,
    reason: "BusAccessDenied",
    says: "nats.password",
  },
  {
    when: "no service has connected",
    args: "save",
    settings: () => ({ nats: { servers: [servers.nats.url], user: "u", password: "right" } }),
    code: 1,
    reason: "UnknownCluster",
    says: '"test"',
  },
  {
    when: "S3 is unreachable",
    args: "list",
    settings: () => s3({ endpoint: `http://${servers.closed}` })(),
    code: 1,
    reason: "StoreUnreachable",
    says: "s3.endpoint",
  },
  {
    when: "S3 is unreachable",
    args: "save",
    settings: () => s3({ endpoint: `http://${servers.closed}` })(),
    code: 3,
    reason: "StoreUnreachable",
    says: "ECONNREFUSED",
  },
  {
    when: "S3's certificate is unknown",
    args: "save",
    settings: () => ({ s3: servers.secure.untrusted }),
    code: 3,
    reason: "BadCertificate",
    says: "s3.caFile",
  },
  {
    when: "S3 speaks no TLS",
    args: "list",
    settings: () => s3({ endpoint: servers.members[0].httpUrl.slice(7) })(),
    code: 1,
    reason: "WrongProtocol",
    says: "http://",
  },
  {
    when: "the bucket is missing",
    args: "save",
    settings: s3({ bucket: "no-such" }),
    code: 3,
    reason: "NoSuchBucket",
    says: "no-such",
  },
  {
    when: "the secret key is wrong",
    args: "list",
    settings: s3({ secretKey: "hunter2" }),
    code: 1,
    reason: "SignatureDoesNotMatch",
    says: "s3.secretKey",
  },
  {
    when: "there are no credentials",
    args: "list",
    settings: s3({ accessKey: undefined, secretKey: undefined }),
    code: 1,
    reason: "NoCredentials",
    says: "s3.accessKey",
  },
  {
    when: "a key is mistyped",
    args: "save",
    settings: () => ({ snapshot: { compresion: "zip" } }),
    code: 2,
    reason: "InvalidConfig",
    says: 'did you mean "snapshot.compression"',
  },
  {
    when: "a value is bad",
    args: "serve agent",
    settings: () => ({ reconcile: { grace: 60 } }),
    code: 2,
    reason: "InvalidConfig",
    says: "config.yaml:",
  },
  {
    when: "a certificate is missing",
    args: "serve agent",
    settings: () => ({ etcd: { caFile: "/no/such" } }),
    code: 2,
    reason: "InvalidConfig",
    says: "/no/such",
  },
  {
    when: "a service has a bucket and no cluster",
    args: "serve agent",
    settings: () => ({ ...s3({})(), cluster: undefined }),
    code: 2,
    reason: "InvalidConfig",
    says: "cluster",
  },
  {
    when: "the reconciler has no bus",
    args: "serve reconciler",
    code: 2,
    reason: "InvalidConfig",
    says: "nats.servers",
  },
  {
    when: "the port is taken",
    args: "serve agent",
    settings: () => ({ http: { listen: servers.nats.url.slice(7) } }),
    code: 1,
    reason: "ListenFailed",
    says: "http.listen",
  },
  { when: "the command is mistyped", args: "svae", code: 2, reason: "InvalidUsage", says: "save" },
  { when: "the series is a path", args: "save --series ../x", code: 2, reason: "InvalidUsage", says: "--series" },
  { when: "a duration has no unit", args: "save --timeout 30", code: 2, reason: "InvalidUsage", says: "90s" },
])("$args, when $when", async ({ args, settings = () => ({}), code, reason, says }) => {
  const host = new Host(testWorld(), merge(QUIET, { etcd: { endpoint: servers.members[0].endpoint } }, settings()));
  const output = await host.run(...args.split(" "));
  const { error } = ErrorOutput.parse({ error: output.error ?? output.results[0] });
  expect({ code: output.code, reason: error.reason }).toEqual({ code, reason });
  expect(output.stderr).toBe(`error: ${error.message}\n  ${error.remedy}\n`);
  expect(output.stderr).toContain(says);
  expect(output.stderr).not.toContain("hunter2");
});

test("a stateDir that cannot be made is named", async () => {
  const world = testWorld();
  writeFileSync(join(world.dir, "file"), "");
  const host = new Host(world, {
    stateDir: join(world.dir, "file/state"),
    etcd: { endpoint: servers.members[0].endpoint },
  });
  expect(await host.run("save")).toMatchObject({
    code: 1,
    error: { reason: "BadPath", message: expect.stringContaining("file/state") },
  });
});

test("output that cannot be written is a failure", async () => {
  const { code, stderr } = await testWorld().run("/bin/sh", ["-c", `${ETCDWARD} version >/dev/full`]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("cannot write the output") });
});
