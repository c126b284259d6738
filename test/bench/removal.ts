// From the removal of a member, whose agent is dead, to a False condition on its Node, at default settings.
import { identify, startApiServer, startEtcd, startSystem, until, World } from "../harness/index.ts";
import { printTable, target } from "./measuring.ts";

async function timeOneRemoval(api, run) {
  await using world = new World();
  const members = await startEtcd(world, { size: 3 });
  const forNode = ({ name }) => ({ node: `run-${run}-${name}` });
  for (const member of members) await api.call("POST", "/api/v1/nodes", { metadata: { name: forNode(member).node } });
  const { agents } = await startSystem(world, {
    etcd: members,
    forNode,
    settings: { kubernetes: { kubeconfig: api.kubeconfig, nodeCondition: true } },
  });
  const identities = await Promise.all(members.map(identify));
  // Every other run removes the leader, which adds an election.
  const index = identities.findIndex(({ leads }) => leads === (run % 2 === 1));
  const reads = async (status, reason) => {
    const node = await api.call("GET", `/api/v1/nodes/${forNode(members[index]).node}`);
    return node.status.conditions?.some((each) => each.status === status && each.reason === reason);
  };
  await until("a True condition", () => reads("True", "Ready"));
  await agents[index].stop("SIGKILL");
  await until("the removal", () => members[(index + 1) % 3].ctl("member", "remove", identities[index].id));
  const removedAt = performance.now();
  await until("a False condition", () => reads("False", "NotAMember"));
  return (performance.now() - removedAt) / 1000;
}

export async function benchRemoval(world, { runs }) {
  const api = await startApiServer(world, await startEtcd(world));
  const seconds = [];
  for (let run = 0; run < runs; run++) seconds.push(await timeOneRemoval(api, run));
  const of = (parity) =>
    seconds
      .filter((_, run) => run % 2 === parity)
      .map((each) => each.toFixed(1))
      .join(", ");
  printTable(
    ["Member removed", "Seconds, each run"],
    [
      ["A follower", of(0)],
      ["The leader", of(1)],
    ],
  );
  target("slowest", Math.max(...seconds), 5, " s");
}
