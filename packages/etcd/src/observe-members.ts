// One look at every member, from one machine.
import type { Config } from "@etcdward/config";
import type { EtcdMember, Identity, Observation } from "@etcdward/contracts";
import { Observer } from "./observer.ts";

type Settings = Config["etcd"];
type Look = () => Observation;

async function lookAt(settings: Settings, remembered: Identity | null, signal: AbortSignal): Promise<Look> {
  using observer = new Observer(settings, remembered);
  return await observer.look(signal);
}

/** Its own first. One that others advertise too leads to any of them, or through loopback to this node's. */
function urlsOf(member: EtcdMember, all: readonly EtcdMember[]): string[] {
  const advertisers = (url: string) => all.filter(({ clientUrls }) => clientUrls.includes(url)).length;
  return member.clientUrls.toSorted((a, b) => advertisers(a) - advertisers(b));
}

const answeredByAnother = (endpoint: string, other: EtcdMember): Observation => ({
  contact: "denied",
  failure: {
    reason: "SharedAddress",
    message: `${endpoint} is answered by ${other.name || other.id}, not by this member`,
    remedy: "Give each member an address of its own in etcd's --advertise-client-urls.",
  },
  identity: null,
  reachedBefore: false,
  live: null,
  confirmed: false,
  status: null,
  ageMs: 0,
  troubleForMs: null,
});

/** Tries each URL until the member itself answers. Another member's answer never counts for it. */
async function lookAtMember(settings: Settings, member: EtcdMember, cluster: Identity, signal: AbortSignal) {
  let first: Look | undefined;
  for (const endpoint of urlsOf(member, cluster.members)) {
    const look = await lookAt({ ...settings, endpoint, httpUrl: undefined }, null, signal);
    const { identity } = look();
    if (identity?.memberId === member.id) return look;
    const other = cluster.members.find(({ id }) => id === identity?.memberId);
    first ??= other ? () => answeredByAnother(endpoint, other) : look;
  }
  return first;
}

/** The member at `etcd.endpoint`, under this node's name, and every member that it names. */
export async function observeMembers(
  { node, etcd }: Pick<Config, "node" | "etcd">,
  remembered: Identity | null,
  signal: AbortSignal,
): Promise<{ node: string; observation: Observation }[]> {
  const own = await lookAt(etcd, remembered, signal);
  const { identity } = own();
  if (!identity) return [{ node, observation: own() }];
  const nameOf = ({ name, id }: EtcdMember) => name || id;
  const others = identity.members.filter(({ id }) => id !== identity.memberId);
  const looks = await Promise.all(
    others.map(async (member) => ({ node: nameOf(member), look: await lookAtMember(etcd, member, identity, signal) })),
  );
  // etcd.endpoint may be the shared address, and have led to another node's member.
  const reached = identity.members.find(({ id }) => id === identity.memberId);
  const ownName = reached && others.some(({ name }) => name === node) ? nameOf(reached) : node;
  return [{ node: ownName, look: own }, ...looks].flatMap(({ node: name, look }) =>
    look ? { node: name, observation: look() } : [],
  );
}
