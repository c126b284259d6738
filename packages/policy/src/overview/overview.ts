import { type Failure, type Headline, iso, type Overview, type StatusOutput, type Tone } from "@etcdward/contracts";
import { describeMember, etcdHeadline, etcdProblems } from "./etcd.ts";
import { backupProblems, lossHeadline } from "./loss.ts";
import type { Backups } from "./restore-points.ts";

/** Each part is the last that was read, however long ago, or undefined if none has been. */
export interface Knowledge {
  cluster: string;
  blind: boolean;
  /** How long an inventory or a list of events passes as current. */
  staleAfterMs: number;
  verdict: { status: StatusOutput; ageMs: number } | undefined;
  inventory: { backups: Backups; overdue: boolean; warnings: Failure[]; ageMs: number } | undefined;
  events: { list: NonNullable<Overview["events"]>; ageMs: number } | undefined;
}

const WORST_FIRST: Tone[] = ["bad", "warning", "unknown", "good"];

/** All that the page says. Old evidence is still shown, since it may be all that is left, but never as a verdict. */
export function describeOverview(known: Knowledge, nowMs: number): Overview {
  const { cluster, blind, staleAfterMs, verdict, inventory, events } = known;
  const oldSince = (part: { ageMs: number } | undefined, afterMs: number) =>
    part && (blind || part.ageMs > afterMs) ? iso(nowMs - part.ageMs) : null;
  const old = {
    members: oldSince(verdict, Infinity),
    timeline: oldSince(inventory, staleAfterMs),
    events: oldSince(events, staleAfterMs),
  };
  const inDoubt = old.timeline !== null || Boolean(inventory?.warnings.length);

  const last = verdict && etcdHeadline(verdict.status);
  const unknown: Headline = {
    tone: "unknown",
    label: "Unknown",
    detail: last ? `Last known: ${last.label}.` : "Nothing has been read from the bus yet.",
  };
  const warnings = [...(verdict?.status.warnings ?? []), ...(inventory?.warnings ?? [])];
  const problems = [
    ...(verdict ? etcdProblems(verdict.status) : []),
    ...(inventory ? backupProblems(inventory.backups, inventory.overdue, inDoubt, nowMs) : []),
    ...warnings.map(({ reason, message, remedy }) => ({ tone: "warning" as const, label: reason, message, remedy })),
  ];
  return {
    cluster,
    now: iso(nowMs),
    blind,
    oldSince: old,
    etcd: last && !blind ? last : unknown,
    loss: lossHeadline(inventory?.backups, inventory?.overdue ?? false, inDoubt),
    problems: problems.sort((a, b) => WORST_FIRST.indexOf(a.tone) - WORST_FIRST.indexOf(b.tone)),
    members: verdict?.status.members.map(describeMember) ?? [],
    timeline: inventory?.backups.timeline ?? null,
    events: events?.list ?? null,
  };
}
