import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { checkSecrets, effectiveSettings, loadConfig } from "./index.ts";

const dir = mkdtempSync(join(tmpdir(), "etcdward-"));
const file = join(dir, "config.yaml");
afterAll(() => rmSync(dir, { recursive: true }));

function load(receivers, env = {}) {
  writeFileSync(file, `notifications: ${receivers}`, { mode: 0o600 });
  return loadConfig({ file, env });
}

const URL = "https://hooks.test/s3cr3t";

test.each([
  [`{ ops: { url: "${URL}" } }`, {}, { name: "ops", format: "json", after: 60_000 }],
  [`{ ops: { url: "${URL}", format: Slack, after: 0s } }`, {}, { format: "slack", after: 0 }],
  ["{ ops: { format: slack } }", { ETCDWARD_NOTIFICATIONS_OPS_URL: URL }, { name: "ops", format: "slack" }],
  ["{}", { ETCDWARD_NOTIFICATIONS_ON_CALL_URL: URL }, { name: "on-call" }],
])("%s with the variables %o", async (text, env, expected) => {
  const loaded = await load(text, env);
  expect([loaded.config.notifications, loaded.warnings]).toMatchObject([[expected], []]);
  expect(loaded.config.notifications[0].url()).toBe(URL);
  expect(JSON.stringify(effectiveSettings(loaded))).not.toContain("s3cr3t");
});

test.each([
  ['{ ops: { url: "ftp://hooks.test/s3cr3t" } }', "notifications.ops.url must be an address"],
  ['{ ops: { url: "https://hooks.test/s3cr3t and more" } }', "notifications.ops.url must be an address"],
  [`{ ops: { url: ["${URL}"] } }`, "notifications.ops.url"],
  [`{ ops: { url: "${URL}", urlFile: /x } }`, "notifications.ops.url"],
  [`{ ops: { url: "${URL}", format: teams } }`, "notifications.ops.format must be"],
  [`{ ops: { url: "${URL}", after: soon } }`, "notifications.ops.after must be"],
  [`{ ops: { url: "${URL}", after: 8d } }`, "notifications.ops.after must be"],
  [`{ ops: { uri: "${URL}" } }`, "notifications.ops.uri"],
  [`{ url: "${URL}" }`, "is not below a receiver's name"],
  [`{ ops: "${URL}" }`, "notifications.ops"],
  [`[{ url: "${URL}" }]`, "notifications"],
  [`{ "o p": { url: "${URL}" } }`, "a receiver's name"],
  [`{ o.p: { url: "${URL}" } }`, "cannot hold a dot"],
  ["{ on-call: { after: 1m }, on_call: { after: 1m } }", "would have the same variables"],
  [`{ ${Array.from({ length: 33 }, (_, n) => `r${n}: { after: 1m }`).join(", ")} }`, "more than the limit of 32"],
])("%s is refused, without showing the URL", async (text, says) => {
  const error = await load(text).catch((thrown) => thrown);
  expect(error).toMatchObject({ reason: "InvalidConfig", message: expect.stringContaining(says) });
  expect(`${error.message} ${error.remedy}`).not.toContain("s3cr3t");
});

test("a URL's file is needed only by whoever sends, and is read afresh each time", async () => {
  const path = join(dir, "url");
  const loaded = await load(`{ ops: { urlFile: ${path} } }`);
  checkSecrets(loaded, ["nats"]);
  expect(() => checkSecrets(loaded, ["notifications"])).toThrow("cannot read notifications.ops.urlFile");
  for (const url of [URL, `${URL}2`]) {
    writeFileSync(path, `${url}\n`);
    expect(loaded.config.notifications[0].url()).toBe(url);
  }
});
