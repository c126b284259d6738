// What one look at a member finds out beyond its Status.
import { X509Certificate } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { Observer } from "@etcdward/etcd";
import { expect, test } from "vitest";
import { makeCertificates, startEtcd } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

async function look(settings) {
  using observer = new Observer(settings);
  return (await observer.look(new AbortController().signal))();
}

test.each(["etcd", "etcd-3.4"])("near its quota, %s's live keys are told from its history", async (binary) => {
  const [member] = await startEtcd(testWorld(), { binary, flags: ["--quota-backend-bytes=16000000"] });
  const settings = { endpoint: member.endpoint };
  expect((await look(settings)).status).not.toHaveProperty("liveBytes");

  // A few large keys between many small ones, which a uniform sample would miss.
  const client = member.client();
  for (let batch = 0; batch < 40; batch++) {
    const keys = Array.from({ length: 100 }, (_, at) => `/registry/${batch % 2 ? "events" : "pods"}/ns-${batch}/${at}`);
    const puts = keys.map((key) => client.put(key).value("x".repeat(batch % 2 ? 300 : 700)));
    await client
      .if("none", "Version", "==", 0)
      .then(...puts)
      .commit();
  }
  client.close();
  await member.fill(3, "/registry/leases/large/");
  const rewrite = () => member.fill(1, "/registry/leases/large/").then(() => look(settings));
  await expect.poll(async () => (await rewrite()).status.liveBytes).toBeDefined();
  const { liveBytes, revision, quota } = (await look(settings)).status;
  expect(quota).toBe(16_000_000);

  await member.ctl("compact", "--physical", String(revision));
  await member.ctl("defrag");
  const { dbSize } = (await look(settings)).status;
  expect(Math.abs(liveBytes / dbSize - 1)).toBeLessThan(0.15);
});

test("each certificate's expiry is known, and the quota even though etcd.httpUrl is wrong", async () => {
  const world = testWorld();
  const [{ files }, other] = await Promise.all([makeCertificates(world), makeCertificates(world)]);
  const [member] = await startEtcd(world, { tls: files });
  const expiryOf = (file) => new X509Certificate(readFileSync(file)).validToDate.toISOString();
  // The bundle's other authority lasts longer, and does not help.
  const key = `${other.dir}/ca.key`;
  appendFileSync(
    files.caFile,
    await world.must("openssl", ["req", "-x509", "-key", key, "-subj", "/CN=b", "-days", "9"]),
  );

  const seen = await look({ endpoint: member.endpoint, ...files, httpUrl: `http://127.0.0.1:${await world.port()}` });
  expect(seen.status.quota).toBe(2 * 1024 ** 3);
  expect(seen.certificates).toEqual([
    { what: "etcd's serving certificate", expiresAt: expiryOf(files.certFile) },
    { what: `the client certificate ${files.certFile}`, expiresAt: expiryOf(files.certFile) },
    { what: `the CA certificate ${files.caFile}`, expiresAt: expiryOf(files.caFile) },
  ]);
});
