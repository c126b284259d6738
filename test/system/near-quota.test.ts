import { expect, test } from "vitest";
import { Host, merge, QUIET, startEtcd } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("near its quota a small database is defragmented, and each remedy works as printed", async () => {
  const world = testWorld();
  const [member] = await startEtcd(world);
  const host = new Host(world, merge(QUIET, { etcd: { endpoint: member.endpoint } }));
  for (let round = 0; round < 2; round++) await member.fill(4);
  await member.process.stop();
  member.options.flags = ["--quota-backend-bytes=9500000"];
  await member.launch().healthy();
  const near = (message, remedy) => ({
    code: 3,
    results: [
      {
        outcome: "defragmented",
        reason: "NearQuota",
        message: expect.stringContaining(message),
        remedy: expect.stringContaining(remedy),
      },
    ],
  });
  const cured = { code: 0, results: [{ outcome: "defragmented", sizeAfter: expect.toSatisfy((size) => size < 5e6) }] };

  expect(await host.run("defrag")).toMatchObject(near("is history", "Run `etcdward defrag --compact`"));
  expect(await host.run("defrag", "--compact")).toMatchObject(cured);
  expect((await host.text(["defrag"])).stdout).toContain(
    "the database is under 100 MiB (maintenance.minSize). Use --force to defragment it anyway.",
  );

  await member.fill(4, "/more/");
  await expect.poll(() => host.run("defrag", "--compact")).toMatchObject(near("live data fills it", "delete keys"));

  // Only free space is left to gain.
  const { revision } = JSON.parse(await member.ctl("del", "--prefix", "/more/", "-w", "json")).header;
  await member.ctl("compact", "--physical", String(revision));
  expect(await host.run("defrag")).toMatchObject(cured);
});
