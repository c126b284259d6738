import type { Config } from "@etcdward/config";
import {
  type Failure,
  formatDuration,
  formatSize,
  hasReason,
  type MemberVerdict,
  type StatusOutput,
  toFailure,
} from "@etcdward/contracts";
import { judgeFreshness, toStatus } from "@etcdward/policy";
import { readStatusDirectly } from "../direct-status.ts";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { askServices, busRoute, openLocalMember } from "../route.ts";
import { printable, table } from "../terminal.ts";

/** The same pure verdict as the health service's, from the same reports, so it needs no health service. */
function readOverBus(invocation: Invocation, route: Config): Promise<StatusOutput> {
  const { signal } = invocation;
  return askServices(invocation, route, async (bus, client) => {
    await client.rollCall(bus, signal);
    const [{ roster, warnings, last }, listed] = await Promise.all([
      client.readEvidence(bus),
      new client.CatalogReader(bus).list(signal),
    ]);
    const backup = judgeFreshness(
      listed.snapshots,
      route.cluster,
      roster.agents.map((agent) => agent.backup),
      roster.nowMs,
    );
    return toStatus(client.judgeRoster(bus, roster, last), backup, [...warnings, ...(listed.warnings ?? [])]);
  });
}

async function readStatus(invocation: Invocation): Promise<StatusOutput> {
  const route = await busRoute(invocation);
  const warnings: Failure[] = [];
  try {
    if (route) return await readOverBus(invocation, route);
  } catch (error) {
    if (!hasReason(error, "BusUnreachable", "UnknownCluster", "JetStreamDisabled")) throw error;
    warnings.push({
      ...toFailure(error),
      remedy: "Asking etcd and the bucket directly instead. Nodes that have no member are not shown.",
    });
  }
  await using member = await openLocalMember(invocation);
  return await readStatusDirectly(member, warnings, invocation.signal);
}

const yesNo = (known: boolean | null) => (known === null ? "unknown" : known ? "yes" : "no");

function memberRow({
  node,
  id,
  ready,
  reason,
  leader,
  learner,
  etcdVersion,
  dbSize,
  dbSizeInUse,
  quota,
}: MemberVerdict) {
  const role = id === null ? null : leader ? "leader" : learner ? "learner" : "voter";
  return [
    node,
    id,
    role,
    yesNo(ready),
    reason,
    etcdVersion,
    ...[dbSize, dbSizeInUse, quota].map((bytes) => bytes && formatSize(bytes)),
  ];
}

function forPeople({ healthy, quorum, writable, faultTolerance, backup, members, alarms }: StatusOutput): string {
  const age = backup.lastStoredAt && formatDuration(Math.max(1000, Date.now() - Date.parse(backup.lastStoredAt)));
  const summary = [
    `Healthy: ${yesNo(healthy)}. Quorum: ${yesNo(quorum)}. Writable: ${yesNo(writable)}. Further failures it can stand: ${faultTolerance ?? "unknown"}.`,
    `Last backup: ${age ? `${age} ago` : "none"}${backup.overdue ? ", which is OVERDUE" : ""}.`,
  ];
  const findings = [
    ...members.filter(({ ready }) => !ready).map(({ node, message, remedy }) => [`${node}: ${message}`, remedy]),
    ...alarms.map(({ alarm, node, memberId, orphaned, remedy }) => [
      `${orphaned ? "Orphaned alarm" : "Alarm"} ${alarm} of ${node ?? `member ${memberId}`}`,
      remedy,
    ]),
  ].map(([what = "", remedy = ""]) => `\n${printable(what)}\n  ${remedy}\n`);
  const headings = ["NODE", "MEMBER", "ROLE", "READY", "REASON", "ETCD", "SIZE", "IN USE", "QUOTA"];
  return `${summary.join("\n")}\n\n${table(headings, members.map(memberRow))}${findings.join("")}`;
}

export async function run(invocation: Invocation) {
  const status = await readStatus(invocation);
  await invocation.terminal.result(status, () => forPeople(status));
  for (const warning of status.warnings) invocation.terminal.problem("warning", warning);
  return status.healthy ? EXIT.done : EXIT.partial;
}
