import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { DOWN, saveOn, startBucket, startEtcd, startMinio } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("with no agent, saves go on after two failed uploads over a link that needs 11 s for each", async () => {
  const world = testWorld();
  const [store, [member]] = await Promise.all([startMinio(world), startEtcd(world)]);
  const { bucket, proxy, node } = await startBucket(world, store, member);
  proxy.fault = DOWN;
  const names = [await saveOn(node), await saveOn(node, "--force")];

  proxy.fault = ({ method, isSidecar }) => (method === "PUT" && !isSidecar ? pause(11_000) : undefined);
  const { results } = await node.run("save");
  expect(results).toMatchObject([{ outcome: "stored" }]);
  expect(await bucket.snapshots()).toEqual([...names, results[0].snapshot]);
});
