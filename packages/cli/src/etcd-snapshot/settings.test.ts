import { join } from "node:path";
import { expect, test } from "vitest";
import { writeAt } from "../../../../test/harness/k3s.ts";
import { testWorld } from "../../../../test/harness/vitest.ts";
import { readArguments } from "./arguments.ts";
import { settingsFor } from "./settings.ts";

const OWN = "s3: { bucket: b, folder: ward, endpoint: 'http://127.0.0.1:1', accessKey: a, secretKey: s }";

test.each([
  { flags: "", want: ["b", "ward", true] },
  { flags: "--s3", want: ["b", "ward", true] },
  { flags: "--s3 --s3-bucket=b", want: ["b", "", true] },
  { flags: "--s3 --s3-bucket=b --s3-folder=k3s", want: ["b", "k3s", true] },
  { flags: "--s3 --s3-bucket=b --s3-endpoint=127.0.0.1:2", want: ["b", "", false] },
  { flags: "--s3-bucket=other", want: [undefined, "", false], warning: /--s3-bucket came without --s3/ },
])("the bucket, the folder and whether etcdward's keys are used, given $flags", async ({ flags, want, warning }) => {
  const { dir } = testWorld();
  const files = [writeAt(join(dir, "own.yaml"), OWN), writeAt(join(dir, "k3s.yaml"), `data-dir: ${dir}`)];
  const args = ["etcd-snapshot", "ls", ...files.map((file) => `--config=${file}`), ...(flags.match(/\S+/g) ?? [])];
  const { config, warnings } = (await settingsFor(readArguments(args), {}, AbortSignal.timeout(5000))).loaded;
  expect([config.s3.bucket, config.s3.folder, config.s3.accessKey !== undefined]).toEqual(want);
  expect(warnings.join()).toMatch(warning ?? /^$/);
});
