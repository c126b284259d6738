// What a release wrote must open in every later one. The samples are frozen: add to them, never regenerate them.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import * as contracts from "@etcdward/contracts";
import { expect, test } from "vitest";
import { Host, merge, QUIET, ROOT, startMinio } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const SAMPLES = join(ROOT, "test/samples/v1");
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)));

const SCHEMAS = {
  Manifest: /\.manifest\.json$/,
  Pin: /\.pin\.json$/,
  Tombstone: /\.tombstone\.json$/,
  Proof: /\.proof\.json$/,
  LineageEnd: /\.lineage\.json$/,
  Delivery: /\.delivery\.json$/,
  JournalEntry: /^state\/journal\//,
  OpenUpload: /^state\/open-uploads\//,
  CloudEvent: /^(state\/outbox|events)\//,
  LastName: /^state\/last-name/,
  ScheduleState: /^state\/schedule/,
  Identity: /^state\/identity/,
  MaintenanceState: /^state\/maintenance/,
  InventoryRecord: /^bus\/(s3|local)\./,
  Presence: /^bus\/agent\./,
  LeaseRecord: /^bus\/lease/,
  PassRecord: /^bus\/pass/,
  VerdictRecord: /^bus\/verdict/,
  Turn: /^bus\/turn/,
  Release: /^bus\/released\./,
};

test.each(Object.entries(SCHEMAS))("each frozen %s is read whole", (schema, pattern) => {
  const files = filesIn(SAMPLES).filter((file) => pattern.test(file));
  expect(files.length).toBeGreaterThan(0);
  for (const file of files) {
    const text = readFileSync(join(SAMPLES, file), "utf8");
    const parsed = contracts.parseDocument(contracts[schema], text, file);
    expect(parsed).toMatchObject(JSON.parse(text));
    if (schema === "CloudEvent") expect(parsed.data).toMatchObject(contracts.happeningOf(parsed).data);
  }
});

test("a frozen bucket and stateDir still list, verify, and remember their pins and requests", async () => {
  const world = testWorld();
  const bucket = await (await startMinio(world)).newBucket();
  for (const key of filesIn(join(SAMPLES, "bucket"))) await bucket.put(key, readFileSync(join(SAMPLES, "bucket", key)));
  const settings = {
    node: "cp-1",
    etcd: { endpoint: `127.0.0.1:${await world.port()}` },
    s3: bucket.settings,
    encryption: { identityFile: join(SAMPLES, "sample-identity.txt") },
  };
  const host = new Host(world, merge(QUIET, settings));
  cpSync(join(SAMPLES, "state"), host.settings.stateDir, { recursive: true });

  const { snapshots } = await host.run("list");
  const summary = snapshots.map(({ name, sound, pinned, provenAt, copies }) => [
    name.replace(/^.*\d/, ""),
    sound,
    pinned,
    provenAt !== null,
    copies.length,
  ]);
  expect(summary).toEqual([
    [".zst", true, true, true, 2],
    [".zip", true, false, false, 2],
    [".zst.age", true, false, false, 2],
    ["", true, false, false, 2],
  ]);
  for (const { name, revision } of snapshots)
    expect(await host.run("verify", name)).toMatchObject({ code: 0, revision });
  expect(await host.run("save", "--request-id", "first")).toMatchObject({
    code: 0,
    results: [{ snapshot: snapshots[0].name }],
  });
});
