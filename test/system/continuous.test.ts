import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  fetchAndRead,
  Host,
  keysAt,
  merge,
  makeAgeKey,
  QUIET,
  recordedUpTo,
  RECORDING,
  revisionOf,
  startEtcd,
  startMinio,
  until,
} from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("an agent records with no bus, and a new host restores any moment with only the keys", async () => {
  const world = testWorld();
  const [[member], minio, key] = await Promise.all([startEtcd(world), startMinio(world), makeAgeKey(world)]);
  const bucket = await minio.newBucket();
  const own = { node: "cp-1", etcd: { endpoint: member.endpoint }, encryption: { recipients: [key.recipient] } };
  const host = new Host(world, merge(QUIET, RECORDING, own, { s3: { ...bucket.settings, folder: "prod" } }));
  const agent = await host.serve("agent");
  await recordedUpTo(host, 2);

  const lease = (await member.ctl("lease", "grant", "600")).split(" ")[1];
  await member.ctl("put", "/shop/a", "secret-value", `--lease=${lease}`);
  await member.ctl("put", "/shop/b", "2");
  const before = await revisionOf(member);
  // A time that the recorder has seen pass, so that no write is near it.
  const [{ windows }] = await recordedUpTo(host, before);
  await until("the next millisecond", () => Date.now() > Date.parse(windows[0].to));
  await member.ctl("del", "/shop/", "--prefix");
  const end = await revisionOf(member);
  await recordedUpTo(host, end);
  expect(await agent.metric("changes_recorded_until_timestamp_seconds")).toBeGreaterThan(
    Date.parse(windows[0].from) / 1000,
  );

  const { bucket: name, ...access } = bucket.settings;
  const [atBoot, etcd] = [join(world.dir, "databases"), join(world.dir, "etcd")];
  writeFileSync(etcd, `#!/bin/sh\n[ "$1" = --version ] || echo *.db >> ${atBoot}\nexec etcd "$@"\n`, { mode: 0o755 });
  const rescuer = new Host(world, { s3: access, encryption: { identityFile: key.file }, tools: { etcd } });
  const url = `s3://${name}/prod`;
  for (const [moment, revision] of [
    [windows[0].to, before],
    [before - 1, before - 1],
    ["end", end],
  ])
    expect(await fetchAndRead(world, rescuer, `${url}/@${moment}`)).toMatchObject({
      revision,
      moment: { revision },
      keys: await keysAt(member, revision),
    });

  expect(await rescuer.run("verify", `${url}/@${end + 5}`)).toMatchObject({
    code: 1,
    error: { reason: "OutsideWindow", remedy: expect.stringContaining(`${url}/@${end}`) },
  });
  expect((await rescuer.run("verify", `${url}/latest`)).stderr).toContain(`${url}/@end`);
  const listed = await rescuer.run("list", `s3://${name}`);
  expect([listed.snapshots.map(({ series }) => series), listed.passedOver]).toEqual([["base"], undefined]);
  expect(await host.run("delete", listed.snapshots[0].name)).toMatchObject({
    code: 1,
    error: { reason: "NeededBase" },
  });
  await expect
    .poll(() => rescuer.run("verify", `${url}/@end`, "--drill"))
    .toMatchObject({ code: 0, provenRevision: end });
  // A base that is kept beside the rebuilt file would cost the drill its size in disk once more.
  expect(new Set(readFileSync(atBoot, "utf8").trim().split("\n"))).toEqual(new Set(["moment.db"]));

  const [{ snapshot }] = (await host.run("save")).results;
  const within = await fetchAndRead(world, rescuer, `${url}/${snapshot}@${before}`);
  expect(within.keys).toEqual(await keysAt(member, before));
});
