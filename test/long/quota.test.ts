import { join } from "node:path";
import { expect, test } from "vitest";
import { growSnapshot, Host, merge, QUIET, startEtcd } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("a 3 GB snapshot meets the default quota: a drill sizes its scratch etcd, and restore says which quota is needed", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world);
  const rescuer = new Host(world, merge(QUIET, { etcd: { endpoint: member.endpoint } }));
  const [file, dataDir] = [join(world.dir, "large.db"), join(world.dir, "data")];
  await member.ctl("snapshot", "save", file);
  growSnapshot(file, 3e9);
  const needed = {
    code: 0,
    dbSize: expect.closeTo(3e9, -5),
    stderr: expect.stringContaining("--quota-backend-bytes=4294967296"),
  };
  expect(await rescuer.run("verify", file, "--drill")).toMatchObject({ ...needed, provenAt: expect.any(String) });
  expect(await rescuer.run("restore", file, "--data-dir", dataDir, "--dry-run")).toMatchObject(needed);
}, 300_000);
