import { expect, test } from "vitest";
import { QUICK, releaseCommand, startSystem } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

test("beside a released agent and CLI, a dry run of defrag answers and defragments nothing", async () => {
  const released = await releaseCommand();
  const { operator, nodes, agents, members, hostWith } = await startSystem(testWorld(), {
    etcd: { size: 3 },
    settings: QUICK,
  });
  await agents[0].stop();
  await Object.assign(nodes[0], { command: released }).serve("agent");
  const oldOperator = Object.assign(hostWith({ node: "old-operator" }), { command: released });
  const answers = async (host, ...flags) =>
    (await host.run("defrag", "--force", ...flags)).results
      .map(({ node, outcome, reason = "", warning = "" }) =>
        `${node} ${outcome} ${reason}${warning.includes("too old") ? "(estimated)" : ""}`.trim(),
      )
      .sort();
  const others = ["cp-2 defragmented", "cp-3 defragmented"];
  await expect.poll(() => answers(operator, "--dry-run")).toEqual(["cp-1 defragmented (estimated)", ...others]);
  expect(await answers(oldOperator, "--dry-run")).toEqual(["cp-1 defragmented", ...others]);
  expect(await operator.events("maintenance")).toEqual([]);
  for (const host of [operator, oldOperator]) expect(await answers(host)).toEqual(["cp-1 defragmented", ...others]);

  await members[2].stop();
  await expect
    .poll(() => answers(operator, "--dry-run", "--node", "cp-1"))
    .toEqual(["cp-1 deferred Unreachable(estimated)"]);
}, 900_000);
