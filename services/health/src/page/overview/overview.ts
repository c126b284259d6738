import {
  type ChangeLogSummary,
  type Failure,
  iso,
  type OpenProblem,
  type Overview,
  type StatusOutput,
} from "@etcdward/contracts";
import type { Choice } from "./choice.ts";
import { describeMember, etcdHeadline } from "./etcd.ts";
import type { Inventory } from "./inventory.ts";
import { lossHeadline, restoreAdvice } from "./loss.ts";
import { describeRecording, withRecording } from "./recording.ts";
import type { Access } from "./restore-command.ts";
import { describeTimeline, type Position } from "./restore-points.ts";

/** Each part is the last that was read, however long ago, or undefined if none has been. */
export interface Knowledge {
  cluster: string;
  access: Access;
  blind: boolean;
  /** How long an inventory or a list of events passes as current. */
  staleAfterMs: number;
  /** The one list, as of now. It is current even while the service is blind. */
  problems: OpenProblem[];
  verdict: { status: StatusOutput; ageMs: number } | undefined;
  backups:
    | { inventory: Inventory; choice: Choice | undefined; overdue: boolean; warnings: Failure[]; ageMs: number }
    | undefined;
  changes?: ChangeLogSummary | undefined;
  events: { list: NonNullable<Overview["events"]>; ageMs: number } | undefined;
}

/** All that the page says. Old evidence is still shown, since it may be all that is left, but never as a verdict. */
export function describeOverview(known: Knowledge, position: Position, nowMs: number): Overview {
  const { cluster, access, blind, staleAfterMs, problems, verdict, events } = known;
  const oldSince = (part: { ageMs: number } | undefined, afterMs: number) =>
    part && (blind || part.ageMs > afterMs) ? iso(nowMs - part.ageMs) : null;
  const old = {
    members: oldSince(verdict, Infinity),
    timeline: oldSince(known.backups, staleAfterMs),
    events: oldSince(events, staleAfterMs),
  };
  // One destination out of reach says nothing against a copy that was found in another, and its own are marked.
  const doubt = known.backups?.warnings.find(({ reason }) => reason !== "DestinationUnreachable");
  const { inventory, choice, warnings: unread = [] } = known.backups ?? {};
  const mayHideOne = unread.length > 0 && !(choice && inventory?.isStored(choice.snapshot));
  const backups = known.backups && { ...known.backups, inDoubt: Boolean(old.timeline ?? doubt) || mayHideOne };
  const timeline = backups && describeTimeline(backups.inventory, backups.choice, position, access);
  if (backups?.inDoubt)
    for (const point of timeline?.points ?? [])
      if (point.state.tone === "good") point.state = { tone: "unknown", label: "Unconfirmed" };

  const last = verdict && etcdHeadline(verdict.status);
  const detail = last ? `Last known: ${last.label}.` : "Nothing has been read from the bus yet.";
  const warnings = blind ? [] : (verdict?.status.warnings ?? []);
  return {
    cluster,
    now: iso(nowMs),
    blind,
    oldSince: old,
    etcd: {
      ...(last && !blind ? last : { tone: "unknown", label: "Unknown", detail }),
      facts: warnings.map(({ message, remedy }) => `Note: ${message}. ${remedy}`),
    },
    loss: withRecording(
      lossHeadline(backups, blind ? [] : problems, nowMs),
      choice,
      blind ? undefined : verdict?.status,
    ),
    restore: backups ? restoreAdvice(backups, verdict?.status, access) : null,
    problems,
    members: verdict?.status.members.map((member) => describeMember(member, verdict.status.quorum)) ?? [],
    timeline: timeline ? { ...timeline, doubt: doubt?.message ?? null } : null,
    recording: describeRecording(known.changes, inventory, verdict?.status, position.momentMs, access),
    events: events?.list ?? null,
  };
}
