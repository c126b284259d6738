// `verify` and `inspect`: the same check, told briefly or in full.
import { formatSize, type SnapshotReport } from "@etcdward/contracts";
import { drillReference, inspectSnapshot, verifySnapshot } from "@etcdward/recovery";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { momentLines } from "../output/moment.ts";
import { printable, table } from "../output/terminal.ts";
import { withReading } from "../reading.ts";

const VERDICTS: Record<string, string | undefined> = {
  NotASnapshot: "is not an etcd snapshot",
  TooLarge: "is too large to open",
  NoChecksum: "has no checksum to verify",
};
const verdictOn = (reason: string) => VERDICTS[reason] ?? "is DAMAGED";

function details(report: SnapshotReport): string {
  const facts = [
    ["Format", report.formats.join(", ") || "plain"],
    ["etcd series", report.clusterVersion?.replace(/\.0$/, "")],
    ["Compacted at", report.compactedRevision],
    [
      "Database",
      `${formatSize(report.dbSize)}, with ${formatSize(report.dbSizeInUse)} in use and ${formatSize(report.liveBytes)} of live data`,
    ],
    ...(report.tokenHashes ? [["Server token", report.tokenHashes.join(", ")]] : []),
    ["Authentication", report.authEnabled ? "on" : "off"],
    ["Alarms", report.alarms.map(({ alarm, memberId }) => `${alarm} of ${memberId}`).join(", ") || "none"],
  ];
  return [
    "",
    table(["FACT", "VALUE"], facts),
    table(
      ["MEMBER", "NAME", "PEER URLS"],
      report.members.map(({ id, name, learner, peerUrls }) => [
        id,
        `${name}${learner ? " (learner)" : ""}`,
        peerUrls.join(","),
      ]),
    ),
    table(
      ["PREFIX", "KEYS", "SIZE"],
      report.prefixes.map(({ prefix, keys, bytes }) => [prefix, keys, formatSize(bytes)]),
    ),
  ].join("\n");
}

export async function run(invocation: Invocation<{ drill?: boolean; dryRun?: boolean }>) {
  const { name, options, terminal } = invocation;
  const operation =
    name === "inspect" ? inspectSnapshot : options.drill && !options.dryRun ? drillReference : verifySnapshot;
  const output = await withReading(invocation, operation);

  const { copies = [] } = output;
  const told = copies.find(({ location }) => location === output.location);
  const others = copies
    .filter((copy) => copy !== told && copy.outcome !== "unread")
    .map(({ location, reason }) => `${printable(location)} ${reason ? verdictOn(reason) : "is whole"}.\n`)
    .join("");
  await terminal.result(output, () => {
    if (!output.ok) return `${printable(output.location)} ${verdictOn(output.error.reason)}.\n${others}`;
    const moment = momentLines(output)
      .map((line) => `${printable(line)}\n`)
      .join("");
    const hashed = output.provenRevision
      ? `Revision ${output.provenRevision}, rebuilt in the same way, has the hash that etcd gave at the time.\n`
      : "";
    const drilled = output.provenAt ? "A scratch etcd booted from it, agreed, and took a write.\n" : "";
    const isUnchecked = output.warnings.some(({ reason }) => reason === "NoChecksum");
    return `${printable(output.location)} is ${isUnchecked ? "a member's database file" : "whole"}: revision ${output.revision}, ${output.keys} keys.\n${moment}${others}${drilled}${hashed}${name === "inspect" ? details(output) : ""}`;
  });
  if (!output.ok) terminal.problem("error", output.error);
  else for (const warning of output.warnings) terminal.problem("warning", warning);
  return output.ok ? EXIT.done : EXIT.partial;
}
