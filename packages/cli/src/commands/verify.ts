// `verify` and `inspect`: the same check, told briefly or in full.
import { formatSize, type SnapshotReport, toFailure, type VerifyOutput } from "@etcdward/contracts";
import { drillSnapshot, isDamage, type Source } from "@etcdward/recovery";
import { actor } from "../actor.ts";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { passEventsOn } from "../route.ts";
import { printable, table } from "../terminal.ts";
import { type Bench, withSnapshot } from "../with-snapshot.ts";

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
  const { name, options, terminal, signal } = invocation;
  const check = async ({ member, source, workspace, onProgress, open }: Bench): Promise<VerifyOutput> => {
    if (!options.drill || options.dryRun) return (await open()).report;
    return drillSnapshot(member, source, { by: actor(), workspace, onProgress }, signal).finally(() =>
      passEventsOn(invocation, member),
    );
  };
  const asDamage = (error: unknown, source: Source): VerifyOutput => {
    if (!isDamage(error)) throw error;
    return { name: source.name, location: source.location, ok: false, error: toFailure(error) };
  };
  const output = await withSnapshot(invocation, undefined, check, asDamage);

  await terminal.result(output, () => {
    if (!output.ok) return `${printable(output.location)} is DAMAGED.\n`;
    const drilled = output.provenAt ? "A scratch etcd booted from it, agreed, and took a write.\n" : "";
    return `${printable(output.location)} is whole: revision ${output.revision}, ${output.keys} keys.\n${drilled}${name === "inspect" ? details(output) : ""}`;
  });
  if (!output.ok) terminal.problem("error", output.error);
  else for (const warning of output.warnings) terminal.problem("warning", warning);
  return output.ok ? EXIT.done : EXIT.partial;
}
