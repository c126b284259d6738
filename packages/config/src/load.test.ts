import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { effectiveSettings, loadConfig } from "./index.ts";

const dir = mkdtempSync(join(tmpdir(), "etcdward-"));
afterAll(() => rmSync(dir, { recursive: true }));

function load(text, env = {}, flags = undefined) {
  writeFileSync(join(dir, "config.yaml"), text);
  return loadConfig({ file: join(dir, "config.yaml"), env, flags });
}
const valuesOf = async (text) =>
  Object.entries(effectiveSettings(await load(text))).map(([key, { value }]) => [key, value]);

const CLEAN =
  "cluster: '007'\nsnapshot:\n  schedule: off\nretention:\n  keep: 20\nmaintenance:\n  onStartup: never\n  onNoSpace: off\n";

test.each([
  ["a byte-order mark", `\uFEFF${CLEAN}`],
  ["UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["a quoted number", CLEAN.replace("20", '"20"')],
  ["a name that looks like a number", CLEAN.replace("'007'", "007")],
  ["false for off", CLEAN.replace(/off|never/g, "false")],
  ["a quoted boolean", `${CLEAN}kubernetes:\n  nodeCondition: "False"\n`],
  ["empty sections and values", `${CLEAN}s3:\n  bucket: ""\n  region:\netcd:\nnats: {}\nupload: ~\n`],
  ["document markers", `---\n${CLEAN}---\n`],
  ["dotted keys", CLEAN.replace("retention:\n  keep", "retention.keep")],
  ["an anchor", CLEAN.replace("schedule: off", "schedule: &o off").replace("onNoSpace: off", "onNoSpace: *o")],
  [
    "JSON with tabs",
    JSON.stringify(
      {
        cluster: "007",
        snapshot: { schedule: false },
        retention: { keep: 20 },
        maintenance: { onStartup: "never", onNoSpace: "off" },
      },
      null,
      "\t",
    ),
  ],
])("a file with %s gives the clean file's result", async (_, text) => {
  expect(await valuesOf(text)).toEqual(await valuesOf(CLEAN));
});

test.each([
  ["s3:\n  bukket: b\n", 'config.yaml:2: unknown setting "s3.bukket"; did you mean "s3.bucket"?'],
  ["s3:\nbucket: b\n", 'config.yaml:2: unknown setting "bucket"; did you mean "s3.bucket"?'],
  ["s3:\n  access_key: a\n", 'did you mean "s3.accessKey"?'],
  ["s3:\n\tbucket: b\n", "config.yaml:2: Tabs are not allowed"],
  ["cluster: a\ncluster: b\n", "config.yaml:2: Map keys must be unique"],
  ["cluster: a\n---\nnode: b\n", "config.yaml:2: a second YAML document"],
  ["snapshot:\n  schedule: */5 * * * *\n", "config.yaml:2:"],
  ["snapshot:\n  schedule: 0 0 30 2 *\n", "no date ever matches it"],
  ["snapshot:\n  schedule: 0 0 * *\n", "it has 4 fields"],
  ["snapshot:\n  timezone: Mars/Olympus\n", "config.yaml:2: snapshot.timezone must be an IANA time zone"],
  ["retention:\n  keep: 0\n", "config.yaml:2: retention.keep must be a whole number of at least 1"],
  ["retention:\n  daily: 0\n", "no other rule keeps anything"],
  ["retention: 5\n", "config.yaml:1: retention is a section"],
  [
    "reconcile:\n  grace: 60\n",
    'reconcile.grace must be a duration with a unit, such as 90s, 1h30m or 30d, but is "60"',
  ],
  ["s3:\n  bucket: s3://b/x\n", "s3.folder"],
  ["s3:\n  accessKey: a\n", "config.yaml:2: s3.accessKey is set without s3.secretKey"],
  ["etcd:\n  endpoint: a:2379,b:2379\n", "must name one address"],
  ["node: ../x\n", "config.yaml:1: node must not"],
  ["- a\n", "config.yaml:1: expected settings"],
  [`a: ${"[".repeat(5000)}`, "brackets"],
  [`# ${"x".repeat(2 ** 20)}`, "larger than the limit of 1.0 MiB"],
])("bad file %# is refused with its place and cause", async (text, message) => {
  await expect(load(text)).rejects.toMatchObject({
    reason: "InvalidConfig",
    message: expect.stringContaining(message),
  });
});

test.each([
  "s3:\n  secretKey: 'hunter2\n",
  "s3:\n  bucket: b\n  secretKey:hunter2: x\n",
  "s3:\n  secretKey: *hunter2\n",
  "nats:\n  servers: [ftp://u:hunter2@x]\n",
])("an error never quotes the secret in %j", async (text) => {
  await expect(load(text)).rejects.toMatchObject({
    reason: "InvalidConfig",
    message: expect.not.stringContaining("hunter2"),
  });
});

test("a flag beats a variable, which beats the file, and each setting names its source", async () => {
  const env = {
    ETCDWARD_NODE: "env",
    ETCDWARD_CLUSTER: "env",
    ETCDWARD_NATS_SERVERS: "a:1, nats://u:p@b:2",
    ETCDWARD_S3_BUKET: "x",
  };
  const loaded = await load(
    "cluster: file\nnode: file\nhistory: 1d\n",
    env,
    new Map([["cluster", { value: "flag", source: "--cluster" }]]),
  );
  expect(effectiveSettings(loaded)).toMatchObject({
    cluster: { value: "flag", source: "--cluster" },
    node: { value: "env", source: "ETCDWARD_NODE" },
    history: { value: "1d", source: join(dir, "config.yaml:3") },
    "nats.servers": { value: ["a:1", "nats://***@b:2"] },
    "retention.keep": { value: 5, source: "default" },
  });
  expect(loaded.warnings).toEqual([expect.stringContaining("did you mean ETCDWARD_S3_BUCKET?")]);
});

test("a secret file is trimmed, read afresh each time, and hidden", async () => {
  const path = join(dir, "key");
  const loaded = await load("s3:\n  accessKey: a\n  secretKey: inline\n", { ETCDWARD_S3_SECRET_KEY_FILE: path });
  for (const secret of ["first", "second"]) {
    writeFileSync(path, `\uFEFF${secret}\r\n`);
    expect(loaded.config.s3.secretKey()).toBe(secret);
  }
  expect(effectiveSettings(loaded)["s3.secretKey"]).toEqual({
    value: "<hidden>",
    source: "ETCDWARD_S3_SECRET_KEY_FILE",
  });
});

test.each([
  ["", { keep: 5, daily: 7, local: 5 }],
  ["retention: { keep: 20 }", { keep: 20, daily: 0, local: 20 }],
  ["retention: { keep: all }", { keep: "all", daily: 0, local: 5 }],
  ["retention: { weekly: 4 }", { keep: 0, daily: 0, weekly: 4, local: 5 }],
])("the retention defaults of %j", async (text, retention) => {
  expect((await load(text)).config.retention).toMatchObject(retention);
});
