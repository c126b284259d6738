import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { adviseOn, checkSecrets, effectiveSettings, loadConfig, locationOfDestination } from "./index.ts";

const dir = mkdtempSync(join(tmpdir(), "etcdward-"));
const file = join(dir, "config.yaml");
afterAll(() => rmSync(dir, { recursive: true }));

function load(text, env = {}, mode = 0o600) {
  writeFileSync(file, text);
  chmodSync(file, mode);
  return loadConfig({ file, env });
}
const first = async (text, env = {}) => (await load(text, env)).config.destinations[0];

const S3 = "type: s3, bucket: b";
const AZURE = "type: azure, account: acme, container: etcd";
const NAS = "type: directory, path: /mnt/b";
/** The destinations are named dr, then dr2, and start on line 2. */
const having = (...all) => `destinations:\n${all.map((keys, at) => `  dr${at ? at + 1 : ""}: { ${keys} }\n`).join("")}`;

test("the s3 section comes first, then the others as written", async () => {
  const { config } = await load(
    `${having(`${AZURE}, folder: /prod/`, "type: Directory, path: /mnt/my backups/", `${S3}, endpoint: dr.test`)}s3: { bucket: b }`,
  );
  expect(config.destinations.map((each) => [each.name, locationOfDestination(each), each.endpoint])).toEqual([
    ["s3", "s3://b/", undefined],
    ["dr", "azure://etcd/prod/", undefined],
    ["dr2", "file:///mnt/my%20backups/", undefined],
    ["dr3", "s3://b/", "https://dr.test"],
  ]);
});

test("a destination takes nothing from the s3 section", async () => {
  const { config } = await load(`${having(S3)}s3: { bucket: a, endpoint: a.test, accessKey: k, secretKey: s }`);
  expect(config.destinations[1]).toMatchObject({ endpoint: undefined, accessKey: undefined, secretKey: undefined });
});

describe("variables", () => {
  const variables = (values) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [`ETCDWARD_DESTINATIONS_${name}`, value]));
  test.each([
    ["make a destination", "", { OFFSITE_TYPE: "s3", OFFSITE_BUCKET: "x" }, { name: "offsite", bucket: "x" }],
    ["make one of two words", "", { MY_NAS_TYPE: "directory", MY_NAS_PATH: "/x" }, { name: "my-nas", path: "/x" }],
    ["beat the file", having(S3), { DR_BUCKET: "x" }, { name: "dr", bucket: "x" }],
    ["count as unset when empty", having(S3), { DR_BUCKET: "" }, { bucket: "b" }],
    ["set retention", having(S3), { DR_RETENTION_MONTHLY: "3" }, { retention: { monthly: 3, keep: 0 } }],
    ...["offSite", "off_site", "off-site"].map((name) => [
      `find ${name}`,
      `destinations: { ${name}: { ${S3} } }`,
      { OFF_SITE_KMS_KEY_ID: "k" },
      { name, kmsKeyId: "k" },
    ]),
  ])("%s", async (_, text, values, expected) => {
    const { config, warnings } = await load(text, variables(values));
    expect([config.destinations, warnings]).toMatchObject([[expected], []]);
  });

  test("a mistyped one warns, and names the right one", async () => {
    const { warnings } = await load(having(S3), variables({ DR_BUKET: "x" }));
    expect(warnings).toEqual([expect.stringContaining("did you mean ETCDWARD_DESTINATIONS_DR_BUCKET?")]);
  });

  test("one with a mistyped name is refused", () =>
    expect(load(having(S3), variables({ RD_BUCKET: "x" }))).rejects.toThrow(
      "ETCDWARD_DESTINATIONS_RD_BUCKET: destinations.rd.type must be",
    ));
});

test.each([
  [`${S3}, accessKey: a`, "secretKey", "SECRET_KEY"],
  [`${S3}, accessKey: a, secretKey: s`, "sessionToken", "SESSION_TOKEN"],
  [AZURE, "accountKey", "ACCOUNT_KEY"],
  [AZURE, "sasToken", "SAS_TOKEN"],
])("with %s, %s is hidden, and its file displaces it", async (others, key, variable) => {
  const text = having(`${others}, ${key}: hunter2`);
  const inline = await load(text);
  expect(inline.config.destinations[0][key]()).toBe("hunter2");
  expect(effectiveSettings(inline)[`destinations.dr.${key}`]).toEqual({ value: "<hidden>", source: `${file}:2` });

  const path = join(dir, key);
  const fromFile = await load(text, { [`ETCDWARD_DESTINATIONS_DR_${variable}_FILE`]: path });
  expect(() => checkSecrets(fromFile, ["destinations"])).toThrow(`cannot read destinations.dr.${key}File`);
  for (const secret of ["hunter3", "hunter4"]) {
    writeFileSync(path, `${secret}\n`);
    expect(fromFile.config.destinations[0][key]()).toBe(secret);
  }
  expect(JSON.stringify(effectiveSettings(fromFile))).not.toContain("hunter");
});

test("the effective settings are those of each destination's type, without a proxy's password", async () => {
  const shown = effectiveSettings(await load(having(`${S3}, proxy: "http://me:hunter2@p.test"`, NAS)));
  expect(shown).toMatchObject({
    "destinations.dr.proxy": { value: "http://***@p.test" },
    "destinations.dr2.retention.daily": { value: 7, source: "default" },
  });
  expect(shown).not.toHaveProperty(["destinations.dr2.bucket"]);
});

test.each([
  ["", "", { keep: 5, daily: 7, monthly: 0 }],
  ["keep: 9, weekly: 2", "", { keep: 9, daily: 0, weekly: 2 }],
  ["keep: 9, weekly: 2", "monthly: 12", { keep: 0, daily: 0, weekly: 0, monthly: 12 }],
  ["", "keep: all", { keep: "all", daily: 0 }],
  ["keep: 9", "formerLineages: 1s", { keep: 9, formerLineages: 1000 }],
  ["formerLineages: 2s", "keep: 1", { keep: 1, formerLineages: 2000 }],
])("the general retention {%s} and its own {%s}", async (general, own, expected) => {
  const { retention } = await first(`${having(`${NAS}, retention: { ${own} }`)}retention: { ${general} }`);
  expect(retention).toMatchObject(expected);
});

test.each([
  [having("bucket: b"), "config.yaml:2: destinations.dr.type must be s3, azure or directory"],
  [having("type: gcs, bucket: b"), "destinations.dr.type must be s3, azure or directory"],
  [having("type: s3"), "destinations.dr has no bucket"],
  [having("type: azure, account: acme"), "destinations.dr has no container"],
  [having("type: directory"), "destinations.dr has no path"],
  [having(`${NAS}, folder: x`), "destinations.dr.folder is no setting of the type directory"],
  [having(`${S3}, regoin: x`), 'did you mean "destinations.dr.region"?'],
  [having(`${S3}, retention: { local: 3 }`), 'unknown setting "destinations.dr.retention.local"'],
  [having(`${S3}, retention: 3`), "destinations.dr.retention is a section"],
  [having(`${S3}, retention: { daily: 0 }`), "config.yaml:2: destinations.dr.retention.daily is 0"],
  [having(`${S3}, accessKey: a`), "destinations.dr.accessKey is set without destinations.dr.secretKey"],
  [having(`${AZURE}, accountKey: a, sasTokenFile: /t`), "sasToken is set beside destinations.dr.accountKey"],
  [having(`${AZURE}, sasToken: hunter2, sasTokenFile: /t`), "both destinations.dr.sasToken and"],
  [having("type: azure, account: Acme, container: etcd"), "must be a storage account's name"],
  [having("type: s3, bucket: b/prod"), "a path inside it goes in folder"],
  [having(`${AZURE}, endpoint: "https://acme.test/?sv=1&sig=hunter2"`), "a SAS token goes in sasToken"],
  [having('type: directory, path: "file:///mnt/b"'), "destinations.dr.path must be a folder's path, not a URL"],
  [having('type: directory, path: "nas:/export"'), "mount a share first"],
  [having("type: directory, path: '\\\\nas\\share'"), "mount a share first"],
  [`destinations: { local: { ${NAS} } }`, "local is the name of each node's own disk"],
  [`destinations: { s3: { ${S3} } }`, "s3 is the name of the s3 section"],
  [`destinations: { my nas: { ${NAS} } }`, "a destination's name must be"],
  [`destinations: { nas.example: { ${NAS} } }`, "destinations.nas.example: a destination's name cannot hold a dot"],
  [`destinations: { a-b: { ${NAS} }, a_b: { ${S3} } }`, "would have the same variables"],
  [`destinations: [{ ${NAS} }]`, "destinations is a section"],
  [`destinations: { ${NAS} }`, "destinations.type is not below a destination's name"],
  ["destinations:\n  nas:\n  path: /mnt/b", "config.yaml:3: destinations.path is not below a destination's name"],
  [having(...Array.from({ length: 33 }, (_, at) => `${NAS}${at}`)), "more than the limit of 32"],
  [`${having(S3)}s3: { bucket: b }`, "s3 and destinations.dr are the same place"],
  [having(NAS, `${NAS}/`), "are the same place"],
  [having(`${S3}, endpoint: a.test`, `${S3}, endpoint: "https://A.test:443/"`), "are the same place"],
  [having(S3, `${S3}, endpoint: s3.eu-west-1.amazonaws.com`), "are the same place"],
  [having(AZURE, `${AZURE}, endpoint: acme.blob.core.windows.net`), "are the same place"],
  [`${having(NAS)}snapshot: { dir: /mnt/b }`, "is the same folder as snapshot.dir"],
  [`${having(NAS)}stateDir: /mnt/b`, "is the same folder as stateDir"],
])("bad destinations %# are refused: %s", async (text, message) => {
  const error = await load(text).catch((refusal) => refusal);
  expect(error).toMatchObject({
    reason: "InvalidConfig",
    message: expect.stringContaining(message),
    remedy: expect.any(String),
  });
  expect(error.message).not.toContain("hunter2");
});

test.each([
  ["there is none", "", { NoBucket: "s3.bucket" }],
  ["there is only a directory", having(NAS), {}],
  ["the s3 section lacks its bucket", `${having(NAS)}s3: { folder: x }`, { UnusedS3Settings: "s3.folder" }],
  ["the cluster has no name", having(NAS), { NoClusterName: "cluster" }, ""],
  ["S3 is plain HTTP", having(`${S3}, endpoint: "http://a.test"`), { PlainHttp: "destinations.dr.endpoint" }],
  ["Azure is plain HTTP", having(NAS, `${AZURE}, endpoint: "http://a.test"`), { PlainHttp: "destinations.dr2." }],
  ["plain HTTP stays on loopback", having(`${S3}, endpoint: "http://127.0.0.1:9000"`), {}],
  ["TLS is not verified", having(`${S3}, skipTlsVerify: true`), { UnverifiedTls: "destinations.dr.skipTlsVerify" }],
  ["the s3 section's is not", "s3: { bucket: b, skipTlsVerify: true }", { UnverifiedTls: "s3.skipTlsVerify" }],
  ["storage is cold", having(`${S3}, storageClass: GLACIER`), { ColdStorage: "destinations.dr.storageClass" }],
  ["one keeps little", having(S3, `${NAS}, retention: { keep: 1 }`), { ShortRetention: "destinations.dr2.retention" }],
  ["two inherit little", `${having(S3, NAS)}retention: { keep: 1 }`, { ShortRetention: "retention reaches" }],
  ["none inherits it", `${having(`${NAS}, retention: { daily: 7 }`)}retention: { keep: 1 }`, {}],
  [
    "a tier is finer than the schedule",
    having(`${NAS}, retention: { hourly: 48 }`),
    { TierFinerThanSchedule: "destinations.dr.retention.hourly" },
  ],
  ["all can read a key", having(`${AZURE}, accountKey: k`), { ReadableSecret: "destinations.dr.accountKey" }],
])("the advice when %s", async (_, text, expected, cluster = "prod") => {
  const advice = adviseOn(await load(text, { ETCDWARD_CLUSTER: cluster }, 0o644), Date.now());
  expect(advice.map(({ reason, message }) => [reason, message])).toEqual(
    Object.entries(expected).map(([reason, names]) => [reason, expect.stringContaining(names)]),
  );
});
