// What the maintenance and health tests share.
import { startEtcdProxy } from "./etcd-proxy.ts";
import { EtcdMember, startEtcd } from "./etcd.ts";
import { merge } from "./etcdward.ts";
import { startSystem } from "./system.ts";
import { until } from "./world.ts";

export const VERSIONS = [
  { version: "3.5", binary: "etcd" },
  { version: "3.4", binary: "etcd-3.4" },
];
export const QUICK = { health: { interval: "500ms", staleAfter: "5s" }, maintenance: { pause: "0s" } };

/** The ids are read as text: as JSON numbers they would lose digits. */
export async function identify(member) {
  const fields = await member.ctl("endpoint", "status", "-w", "fields");
  const [id, leader] = ["MemberID", "Leader"].map((name) => BigInt(new RegExp(`"${name}" : (\\d+)`).exec(fields)[1]));
  return { id: id.toString(16), decimalId: id.toString(), leads: id === leader };
}

export async function setAlarm(member, decimalId, alarm) {
  const client = member.client();
  await client.maintenance.alarm({ action: "Activate", memberID: decimalId, alarm }).finally(() => client.close());
}

export const alarmsOf = async (member) => (await member.ctl("alarm", "list")).split("\n").filter(Boolean).sort();

/** Writes the same keys over and over until etcd raises NOSPACE. */
export async function exhaust(member) {
  for (let round = 0; round < 100; round++) {
    if (
      await member.fill(1, "/same/").then(
        () => false,
        (error) => /space exceeded/.test(error.message),
      )
    )
      return;
  }
  throw new Error("etcd never ran out of space");
}

export async function addLearner(world, members, name) {
  const learner = await EtcdMember.create(world, name, members[0].options);
  await until("etcd to accept a learner", () =>
    members[0].ctl("member", "add", name, "--learner", `--peer-urls=${learner.peerUrl}`),
  );
  return learner.launch([...members, learner], "existing");
}

/** A system whose agents reach their members through proxies, which record every call. */
export async function startWatchedSystem(world, { etcd, settings = {}, prepare = async (_members) => {} }) {
  const members = await startEtcd(world, { size: 3, ...etcd });
  await prepare(members);
  const proxies = await Promise.all(members.map((member) => startEtcdProxy(world, member)));
  const forNode = (member) => ({
    etcd: { endpoint: proxies[members.indexOf(member)].endpoint, httpUrl: member.httpUrl, dataDir: member.dataDir },
  });
  const system = await startSystem(world, { etcd: members, settings: merge(QUICK, settings), forNode });
  const status = () => system.health.json("/api/v1/status");
  return Object.assign(system, {
    proxies,
    status,
    reasons: async () => Object.fromEntries((await status()).members.map(({ node, reason }) => [node, reason])),
    /** Every Defragment sent, in order. */
    defrags: () =>
      proxies
        .flatMap(({ calls }, index) =>
          calls.filter(({ method }) => method === "Defragment").map((call) => ({ ...call, node: members[index].name })),
        )
        .sort((a, b) => a.startedAt - b.startedAt),
  });
}
