import { expect, test } from "vitest";
import { identify, startApiServer, startEtcd, startSystem, until } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("a removed member's Node turns False although its agent is dead; a newcomer and a stopped bus give Unknown", async () => {
  const world = testWorld();
  const members = await startEtcd(world, { size: 3 });
  const api = await startApiServer(world, members.slice(0, 2));
  const kubelet = { type: "Ready", status: "True", reason: "KubeletReady" };
  for (const name of ["cp-1", "cp-2", "cp-3", "cp-4", "worker"]) {
    await api.call("POST", "/api/v1/nodes", {
      metadata: { name, labels: name === "worker" ? {} : { etcd: "true" } },
      status: { conditions: [kubelet] },
    });
  }
  const kubernetes = { kubeconfig: api.kubeconfig, nodeSelector: "etcd=true", nodeCondition: true };
  const { agents, nats, health, control, operator } = await startSystem(world, {
    etcd: members,
    settings: { kubernetes },
  });
  const conditions = async (type = "EtcdMemberReady") =>
    (await api.call("GET", "/api/v1/nodes")).items.map(({ status }) =>
      status.conditions.find((each) => each.type === type),
    );
  const summary = async () => (await conditions()).map((each) => each && `${each.status} ${each.reason}`);
  await expect.poll(summary).toEqual(["True Ready", "True Ready", "True Ready", "Unknown NotAMember", undefined]);
  expect((await operator.run("status")).members.at(-1)).toMatchObject({ node: "cp-4", reason: "NotAMember" });

  const { id } = await identify(members[2]);
  await agents[2].stop("SIGKILL");
  await until("the removal", () => members[0].ctl("member", "remove", id));
  await expect.poll(summary).toEqual(["True Ready", "True Ready", "False NotAMember", "Unknown NotAMember", undefined]);

  const before = await conditions();
  await health.stop("SIGKILL");
  await control.configure({ health: { joinGrace: "0s" } }).serve("health");
  await expect.poll(async () => (await summary())[3]).toBe("False NotAMember");
  expect((await conditions()).slice(0, 3).map((each) => each.lastTransitionTime)).toEqual(
    before.slice(0, 3).map((each) => each.lastTransitionTime),
  );

  await nats.stop();
  await expect.poll(summary).toEqual([...Array(4).fill("Unknown Stale"), undefined]);
  expect(await conditions("Ready")).toMatchObject(Array.from({ length: 5 }, () => kubelet));
});
