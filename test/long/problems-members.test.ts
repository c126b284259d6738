// Each test breaks members or agents, and sees exactly one problem open and close.
import { describe, expect, test } from "vitest";
import { identify, until, VERSIONS } from "../harness/index.ts";
import { commandsOf, eventually, runAsPrinted, serveAsPrinted, startScene } from "../harness/problems.ts";
import { testWorld } from "../harness/vitest.ts";

const LONG = 420_000;
const onNode = (node, reason, says) => ({ id: `node/${node}`, reason, severity: "critical", says });
const statusOf = (scene) => scene.health.json("/api/v1/status");
const allReady = (scene) => until("every member to be ready", async () => (await statusOf(scene)).healthy);

describe.each(VERSIONS)("on etcd $version", ({ binary }) => {
  test(
    "an agent dies; a whole node dies, which leaves two voters; it joins again empty, and no data is lost",
    { timeout: LONG },
    async () => {
      const scene = await startScene(testWorld(), { etcd: { size: 3, binary } });
      const { members, nodes, agents, host } = scene;
      await allReady(scene);
      await agents[1].stop("SIGKILL");
      const silent = await scene.opens(onNode("cp-2", "AgentDown", "The other members still reach it"));
      await serveAsPrinted(nodes[1], silent);
      await scene.closes();

      const { id } = await identify(members[2]);
      await Promise.all([agents[2].stop("SIGKILL"), members[2].wipe()]);
      const dead = await scene.opens(onNode("cp-3", "MemberDown", /cannot reach its member.*no more failures/));
      expect(commandsOf(dead)).toEqual(["etcdward member replace cp-3"]);
      // members.test.ts follows it to its end. Here the member goes by hand, so that two voters stay for a while.
      await eventually(() => runAsPrinted(nodes[0], `${commandsOf(dead)[0]} --dry-run`));
      await eventually(() => members[0].ctl("member", "remove", id));
      await runAsPrinted(host, "etcdward forget cp-3");
      await scene.opens({ id: "fault-tolerance", reason: "NoFaultTolerance", severity: "warning", says: "two voters" });

      await eventually(() => members[0].ctl("member", "add", "cp-3", `--peer-urls=${members[2].peerUrl}`));
      members[2].launch(members, "existing");
      await nodes[2].serve("agent");
      await scene.allClear();
      expect(await statusOf(scene)).toMatchObject({ faultTolerance: 1 });
    },
  );
});

test(
  "a defragmentation and a rolling restart are no problem; a dead member is one, and so is a lost quorum",
  { timeout: LONG },
  async () => {
    const scene = await startScene(testWorld(), { etcd: { size: 3 }, settings: { maintenance: { pause: "0s" } } });
    const { members, nodes, agents, control, host } = scene;
    await allReady(scene);
    const { results } = await host.run("defrag", "--force");
    expect(results.map(({ outcome }) => outcome)).toEqual(["defragmented", "defragmented", "defragmented"]);
    for (const [index, member] of members.entries()) {
      await member.process.stop();
      await member.launch().healthy();
      await allReady(scene);
      await agents[index].stop();
      await nodes[index].serve("agent");
      await allReady(scene);
    }
    await scene.reconciler.stop();
    await control.serve("reconciler");
    await scene.health.stop();
    scene.health = await control.serve("health");
    await scene.allClear();

    await members[1].stop();
    await scene.opens(onNode("cp-2", "MemberDown", "can bear no more failures"));
    await members[1].launch().healthy();
    await scene.closes();

    await Promise.all([members[1].stop(), members[2].stop()]);
    const says = "cp-2 and cp-3 cannot be reached";
    const lost = await scene.opens({ id: "quorum", reason: "NoQuorum", severity: "critical", says });
    // The last resort that it names must work without a quorum.
    expect(lost.remedy).toContain("on cp-1, which still runs");
    await runAsPrinted(nodes[0], commandsOf(lost)[0]);
    await Promise.all([members[1].launch().healthy(), members[2].launch().healthy()]);
    await scene.allClear();
  },
);
