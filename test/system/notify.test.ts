import { expect, test } from "vitest";
import { Host, QUIET, startWebhook } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("notify --test tries each receiver, exits by how many accepted, and never shows a URL", async () => {
  const world = testWorld();
  const [plain, slack] = [await startWebhook(world), await startWebhook(world)];
  const host = new Host(world, QUIET);
  expect(await host.run("notify", "--test")).toMatchObject({ code: 2, error: { reason: "InvalidConfig" } });

  host.configure({ notifications: { plain: { url: plain.url }, slack: { url: slack.url, format: "slack" } } });
  expect(await host.run("notify", "--test", "--dry-run")).toMatchObject({ code: 0, dryRun: true });
  expect(await host.run("notify", "--test")).toMatchObject({
    code: 0,
    results: [{ outcome: "sent" }, { outcome: "sent" }],
  });
  expect(plain.bodies).toMatchObject([{ specversion: "1.0", type: "io.etcdward.notification.test" }]);
  expect(slack.bodies).toEqual([{ text: expect.stringContaining("Test from etcdward") }]);

  slack.status = 404;
  const partly = await host.run("notify", "--test");
  expect(partly).toMatchObject({
    code: 3,
    results: [{ outcome: "sent" }, { outcome: "failed", reason: "ReceiverRefused" }],
  });

  host.configure({ notifications: { plain: { url: `http://127.0.0.1:${await world.port()}/s3cr3t` } } });
  const failed = await host.text(["notify", "--test"], { ETCDWARD_LOG_LEVEL: "debug" });
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining("cannot notify plain: ECONNREFUSED") });
  expect(JSON.stringify([partly, failed])).not.toContain("s3cr3t");
});
