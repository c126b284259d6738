import {
  type Failure,
  formatDuration,
  formatSize,
  hasReason,
  type MemberVerdict,
  type OpenProblem,
  type StatusOutput,
  toFailure,
} from "@etcdward/contracts";
import { readStatusDirectly } from "../direct-status.ts";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { askServices, busRoute, openLocalNode } from "../route.ts";
import { printable, table } from "../output/terminal.ts";

/** These warnings say what a problem says better. */
const SAID_BY_PROBLEM: Record<string, string> = {
  PassFailed: "DestinationFailing",
  DestinationUnreachable: "DestinationFailing",
  NoReconciler: "NoReconciler",
};

export async function readDirectly(invocation: Invocation, busFailure?: Failure) {
  await using context = await openLocalNode(invocation);
  return await readStatusDirectly(context, invocation.loaded.sources.has("cluster"), busFailure, invocation.signal);
}

export async function readStatus(invocation: Invocation): Promise<StatusOutput> {
  const route = await busRoute(invocation);
  if (!route) return readDirectly(invocation);
  try {
    return await askServices(invocation, route, (bus, client) => client.readStatus(bus, invocation.signal));
  } catch (error) {
    if (!hasReason(error, "BusUnreachable", "UnknownCluster", "JetStreamDisabled")) throw error;
    return readDirectly(invocation, toFailure(error));
  }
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

const ago = (time: string) => `${formatDuration(Math.max(1000, Date.now() - Date.parse(time)))} ago`;

function problemLines({ id, reason, severity, since, message, remedy }: OpenProblem) {
  const heading = `${severity === "critical" ? "CRITICAL" : "Warning"}: ${reason} (${id}), began ${ago(since)}`;
  return `${printable(heading)}\n  ${printable(message)}\n  ${printable(remedy)}\n\n`;
}

function forPeople({ healthy, quorum, writable, faultTolerance, problems, backup, members }: StatusOutput): string {
  const summary = [
    `Healthy: ${yesNo(healthy)}. Quorum: ${yesNo(quorum)}. Writable: ${yesNo(writable)}. Further failures it can stand: ${faultTolerance ?? "unknown"}.`,
    `Last backup: ${backup.lastStoredAt ? ago(backup.lastStoredAt) : "none"}${backup.overdue ? ", which is OVERDUE" : ""}.`,
    ...(backup.recordedUntil
      ? [
          `Changes are recorded until ${ago(backup.recordedUntil)}${backup.unrecordedSeconds === 0 ? ", and there have been none since" : ""}.`,
        ]
      : []),
  ];
  const isExplained = ({ node }: MemberVerdict) => problems.some(({ message }) => message.includes(node));
  const passing = members
    .filter((member) => !member.ready && !isExplained(member))
    .map(({ node, message, remedy = "" }) => `\n${printable(`${node}: ${message}`)}\n  ${remedy}\n`);
  const headings = ["NODE", "MEMBER", "ROLE", "READY", "REASON", "ETCD", "SIZE", "IN USE", "QUOTA"];
  const list = problems.map(problemLines).join("");
  return `${summary.join("\n")}\n\n${list}${table(headings, members.map(memberRow))}${passing.join("")}`;
}

export async function run(invocation: Invocation) {
  const status = await readStatus(invocation);
  await invocation.terminal.result(status, () => forPeople(status));
  for (const warning of status.warnings)
    if (!status.problems.some(({ reason }) => reason === SAID_BY_PROBLEM[warning.reason]))
      invocation.terminal.problem("warning", warning);
  return status.healthy ? EXIT.done : EXIT.partial;
}
