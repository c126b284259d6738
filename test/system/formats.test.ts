// What a release wrote must open in every later one. The samples are frozen: add to them, never regenerate them.
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import * as contracts from "@etcdward/contracts";
import { expect, test } from "vitest";
import { readFile } from "../exact/answers.ts";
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
  Unpin: /\.unpin\.json$/,
  LineageNumber: /\.ordinal\.json$/,
  Archived: /\.archived\.json$/,
  UploadState: /\.delivery\.json$/,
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
  NotificationState: /^bus\/notified/,
  HighWater: /^documents\/high-water/,
  Acknowledgement: /^requests\/acknowledge\./,
  GapAcknowledgement: /^requests\/acknowledge-gap/,
  SegmentHeader: /^documents\/segment-header/,
  RecorderState: /^documents\/recorder-/,
  Replacement: /^documents\/replacement/,
  Turn: /^bus\/turn/,
  Release: /^bus\/released\./,
  DeferralRecord: /^bus\/deferral/,
  Adoption: /\.adoption\.json$/,
  KeptProvenance: /\.provenance\.json$/,
  StandaloneBus: /^documents\/standalone-bus/,
  SaveRequest: /^requests\/save/,
  ChangeRequest: /^requests\/change/,
  PruneRequest: /^requests\/prune/,
  AdoptRequest: /^requests\/adopt/,
  DefragDryRun: /^requests\/defrag-dry-run/,
  DefragRequestChange: /^requests\/wish/,
};

test("no sample has changed, gone, or come without a checksum", () => {
  const folder = join(SAMPLES, "..");
  const sha256 = (file) =>
    createHash("sha256")
      .update(readFileSync(join(folder, file)))
      .digest("hex");
  const found = filesIn(folder).flatMap((file) => (file === "SHA256SUMS" ? [] : `${sha256(file)}  ${file}`));
  const frozen = readFileSync(join(folder, "SHA256SUMS"), "utf8").trimEnd().split("\n");
  expect(found.sort()).toEqual(frozen.sort());
});

test("every versioned format has a sample", () => {
  const versioned = Object.keys(contracts).filter((name) => contracts[name]?.shape?.version?.def.type === "literal");
  const sampled = new Set(Object.keys(SCHEMAS).map((name) => contracts[name]));
  expect([...versioned, "CloudEvent"].filter((name) => !sampled.has(contracts[name]))).toEqual([]);
});

test("every event type has a sample", () => {
  const folder = join(SAMPLES, "events");
  const types = filesIn(folder).map((file) =>
    contracts.shortType(JSON.parse(readFileSync(join(folder, file), "utf8"))),
  );
  expect(new Set(types)).toEqual(new Set(Object.keys(contracts.EVENT_DATA)));
});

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

test("a frozen recording still gives the keys that etcd held at each moment", async () => {
  const world = testWorld();
  const folder = world.folder("recording");
  cpSync(join(SAMPLES, "recording"), folder, { recursive: true });
  const host = new Host(world, { encryption: { identityFile: join(SAMPLES, "sample-identity.txt") } });
  const answers = JSON.parse(readFileSync(join(SAMPLES, "recording-keys.json"), "utf8"));
  for (const [ref, revision] of Object.entries({ "@65": 65, "@end": 67 })) {
    const file = join(world.dir, `${revision}.db`);
    expect(await host.run("fetch", `file://${folder}/${ref}`, file)).toMatchObject({ code: 0, revision });
    const { keys, ttls } = await readFile(file);
    expect([keys, Object.fromEntries(ttls)]).toEqual([answers[revision], { 7: 3600, 8: 900 }]);
  }
});
