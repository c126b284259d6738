import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Destination, scanFolder } from "@etcdward/store";
import { expect, test } from "vitest";
import { CONTENT, manifestOf } from "../harness/history.ts";

test("10,000 snapshots, 100 scans: no manifest is read twice, and nothing piles up", async () => {
  const manifests = new Map(
    Array.from({ length: 10_000 }, (_, index) => manifestOf({ atMs: 1.7e12 + index * 1000 })).map((each) => [
      `.metadata/${each.name}.manifest.json`,
      each,
    ]),
  );
  let reads = 0;
  const bucket = {
    nowMs: () => 1.8e12,
    async *list(prefix) {
      yield [...manifests].map(([key, { name }]) => ({
        key: prefix ? key : name,
        size: CONTENT.length,
        storedAtMs: 1.8e12,
        etag: "e",
      }));
    },
    readText: async (key) => ({ text: JSON.stringify(manifests.get(key)), etag: `${++reads}` }),
  };
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const [folder, { signal }, liveBytes] = [
    new Destination({ type: "s3", name: "s3", bucket: "b", folder: "" }, bucket),
    new AbortController(),
    [],
  ];
  let known = new Map();
  for (let pass = 1; pass <= 100; pass++) {
    known = (await scanFolder(folder, (name) => known.get(name), signal)).copies;
    if (pass !== 10 && pass !== 100) continue;
    collect();
    liveBytes.push(process.memoryUsage().heapUsed);
  }
  expect([reads, known.size]).toEqual([10_000, 10_000]);
  // Ten bytes kept for each snapshot and pass would be 9 MB.
  expect(liveBytes[1] - liveBytes[0]).toBeLessThan(9e6);
});
