import { expect, test } from "vitest";
import { KEYS, QUICK, recordedUpTo, RECORDING, startMinio, startSystem, until } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";
import { overflowingViews, paste, startChromium, visit } from "./browser.ts";

test("the loss reads in seconds, and a moment chosen by key or mouse is restored by its command", async () => {
  const world = testWorld();
  const [browser, store] = await Promise.all([startChromium(world), startMinio(world)]);
  const s3 = { ...(await store.newBucket("backups")).settings, folder: "prod" };
  const { members, nodes, operator, health } = await startSystem(world, { settings: { ...QUICK, ...RECORDING, s3 } });
  const [{ windows }] = await recordedUpTo(nodes[0], 2);
  await until("some seconds to choose from", () => Date.now() > Date.parse(windows[0].from) + 6000);
  await members[0].ctl("put", "key", "value");
  await recordedUpTo(nodes[0], 3);
  await operator.run("reconcile");
  const { page, text, errors } = await visit(browser, `${health.url}/`);
  const shows = (selector, wanted) => expect.poll(() => text(selector)).toMatch(wanted);
  const keys = { ETCDWARD_S3_ACCESS_KEY: KEYS.accessKey, ETCDWARD_S3_SECRET_KEY: KEYS.secretKey };
  const restore = async () =>
    (await paste(world, page, "#recording", { ...keys, ETCDWARD_STATE_DIR: world.folder("state") })).output;

  await shows("#loss.good .verdict", /^[\d.]+ s\s*Recorded/);
  await shows("#recording", /No gaps.*prod\/@end/s);
  expect(await restore()).toContain("prod/@3 into");
  await page.locator("#moment").press("Home");
  await shows("#recording", /oldest moment/);
  await page.keyboard.press("ArrowRight");
  await shows("#recording", /as it was then/);
  expect(await restore()).toContain("prod/@2 into");
  const byKey = await text("#recording .command code");
  await page.locator("#moment").click();
  await expect.poll(() => text("#recording .command code")).not.toBe(byKey);
  expect(await restore()).toMatch(/It is the state at/);
  expect([await overflowingViews(page, "recording"), errors]).toEqual([[], []]);
});
