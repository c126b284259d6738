import { startEtcd } from "./etcd.ts";
import { Host, merge } from "./etcdward.ts";
import { startNats } from "./nats.ts";
import { until } from "./world.ts";

/** Nothing happens by itself unless a test asks for it. */
export const QUIET = {
  cluster: "test",
  snapshot: { schedule: "off", diskReserve: "1MiB" },
  maintenance: { onStartup: "never", schedule: "off" },
};

/**
 * The whole product: an agent for each etcd member, a reconciler and a health service, on a bus of their own.
 * `operator` is a machine that has only the CLI. `etcd` is a list of members, or the options to start some with.
 */
export async function startSystem(
  world,
  { etcd = {}, bus = {}, settings = {}, command = undefined, forNode = (_member) => ({}) } = {},
) {
  const [members, nats] = await Promise.all([
    Array.isArray(etcd) ? etcd : startEtcd(world, etcd),
    startNats(world, bus),
  ]);
  const shared = merge(QUIET, { nats: { servers: [nats.url] } }, settings);
  const hostWith = (own) => Object.assign(new Host(world, merge(shared, own)), command && { command });
  const nodes = members.map((member) =>
    hostWith(merge({ node: member.name, etcd: { endpoint: member.endpoint, ...member.options.tls } }, forNode(member))),
  );
  const [operator, control] = [hostWith({ node: "operator" }), hostWith({ node: "control" })];
  const [reconciler, health, ...agents] = await Promise.all([
    control.serve("reconciler"),
    control.serve("health"),
    ...nodes.map((node) => node.serve("agent")),
  ]);
  const system = { members, nats, nodes, operator, control, reconciler, health, agents, hostWith };
  /** What the health service lists, which costs no process. */
  system.inventory = () => system.health.json("/api/v1/snapshots");
  system.stored = async () =>
    (await system.inventory()).snapshots
      .filter(isInBucket)
      .map(({ name }) => name)
      .sort();
  await firstPass(health);
  return system;
}

/** Waits until a reconciler acts and a pass has ended, well or badly. */
export const firstPass = (health) =>
  until("the first pass", async () => {
    const { warnings = [] } = await health.json("/api/v1/snapshots");
    return warnings.every(({ reason }) => !/NotBuilt|NoReconciler/.test(reason));
  });

export const isInBucket = ({ copies }) => copies.some(({ location }) => location.startsWith("s3:"));
