import { expect, test } from "vitest";
import { alarmsOf, identify, setAlarm, startWatchedSystem } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const QUOTA = 20_000_000;

test("all members are nearly full and one raises NOSPACE: each has room before the alarm goes", async () => {
  const sizeOf = async (member) => JSON.parse(await member.ctl("endpoint", "status", "-w", "json"))[0].Status.dbSize;
  const prepare = async (members) => {
    while ((await sizeOf(members[0])) < QUOTA * 0.82) await members[0].fill(1, "/same/");
    const { revision } = JSON.parse(await members[0].ctl("put", "last", "write", "-w", "json")).header;
    await members[0].ctl("compact", "--physical", String(revision));
  };
  const { members, proxies, defrags } = await startWatchedSystem(testWorld(), {
    etcd: { flags: [`--quota-backend-bytes=${QUOTA}`] },
    settings: { maintenance: { onNoSpace: "defrag" } },
    prepare,
  });
  // The follower that would otherwise go first.
  const identities = await Promise.all(members.map(identify));
  const holder = identities.findIndex(({ leads }) => !leads);
  await setAlarm(members[0], identities[holder].decimalId, "Nospace");
  await expect.poll(() => proxies[holder].count("Alarm")).toBe(1);
  expect([defrags().length, defrags().at(-1).node]).toEqual([3, members[holder].name]);
  await expect.poll(() => alarmsOf(members[0])).toEqual([]);
  for (const member of members) await member.fill(3, `/${member.name}/`);
});
