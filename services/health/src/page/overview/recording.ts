// Continuous backup: what it leaves to be lost, and the command for a moment.
import {
  BASE_SERIES,
  type ChangeLogSummary,
  formatDuration,
  iso,
  type Overview,
  type RecordingView,
  type StatusOutput,
} from "@etcdward/contracts";
import { type Choice, circumstancesOf } from "./choice.ts";
import { isInDestination } from "./copies.ts";
import type { Inventory } from "./inventory.ts";
import { type Access, restoreCommand } from "./restore-command.ts";

const SNAPSHOTS_MARKED = 200;

/** After a wipe, what is being recorded is not the data that is wanted, so only the usual choice gives way. */
export function withRecording(
  loss: Overview["loss"],
  choice: Choice | undefined,
  status: StatusOutput | undefined,
): Overview["loss"] {
  const { recordedUntil, unrecordedSeconds: seconds } = status?.backup ?? {};
  if (!recordedUntil || choice?.why !== "Newest" || !loss.since) return loss;
  const lags = status?.problems.some(({ reason }) => reason === "RecordingLags");
  const isLive = typeof seconds === "number";
  if ((lags || !isLive) && Date.parse(recordedUntil) <= Date.parse(loss.since)) return loss;
  const verdict = lags
    ? ({ tone: "warning", label: "Recording lags" } as const)
    : isLive
      ? ({ tone: "good", label: "Recorded" } as const)
      : ({ tone: "warning", label: "Not recording" } as const);
  return {
    ...loss,
    ...(loss.tone === "good" && verdict),
    since: recordedUntil,
    amount: isLive ? (seconds < 60 ? `${seconds} s` : formatDuration(seconds * 1000)) : undefined,
    detail: "Changes that continuous backup has not stored yet.",
    location: null,
  };
}

/** The summary is as old as the reconciler's last pass, so the last window is taken to go on to what status knows. */
function windowsOf({ timelines }: ChangeLogSummary, recordedUntil: string | null | undefined) {
  const windows = timelines.flatMap(({ id, windows: own }) =>
    own.map(({ from, to, toRevision }) => ({ id, toRevision, fromMs: Date.parse(from), toMs: Date.parse(to) })),
  );
  const last = windows.at(-1);
  if (last && recordedUntil) last.toMs = Math.max(last.toMs, Date.parse(recordedUntil));
  return windows;
}

type Span = ReturnType<typeof windowsOf>[number];

function chooseMoment(windows: Span[], last: Span, askedMs: number | undefined, lostAtMs: number | undefined) {
  const endOf = (window: Span, advice: string) => ({
    window,
    atMs: window.toMs,
    ref: "@end",
    flag: ` --timeline ${window.id}`,
    advice,
  });
  const at = (window: Span, atMs: number, advice: string) => ({
    window,
    atMs,
    ref: `@${iso(atMs).replace(".000", "")}`,
    flag: "",
    advice,
  });
  const former = windows.findLast(({ id }) => id !== last.id);
  if (askedMs === undefined && former && lostAtMs !== undefined)
    return endOf(former, "The last change recorded before etcd lost its data.");
  if (askedMs === undefined || askedMs >= last.toMs) return { ...endOf(last, "The last change recorded."), flag: "" };
  const before = windows.findLast(({ fromMs }) => fromMs <= askedMs);
  if (!before) return at(windows[0] ?? last, (windows[0] ?? last).fromMs, "The oldest moment that can be restored.");
  return askedMs <= before.toMs
    ? at(before, askedMs, "etcd as it was then.")
    : at(before, before.toMs, "That time lies in a gap. This is the last moment before it.");
}

export function describeRecording(
  changes: ChangeLogSummary | undefined,
  inventory: Inventory | undefined,
  status: StatusOutput | undefined,
  askedMs: number | undefined,
  access: Access,
): RecordingView | null {
  const windows = changes ? windowsOf(changes, status?.backup.recordedUntil) : [];
  const [first, last] = [windows[0], windows.at(-1)];
  if (!changes || !inventory || !first || !last) return null;
  const { window, atMs, ref, flag, advice } = chooseMoment(windows, last, askedMs, circumstancesOf(status).lostAtMs);
  // The changes are wherever a base of their timeline is.
  const bases = inventory.snapshots.filter(
    (each) =>
      each.series === BASE_SERIES &&
      inventory.recordsOf(each).some(({ manifest }) => manifest?.base?.timeline === window.id),
  );
  const source = inventory.sourceAmong(bases);
  if (!source || !isInDestination(source.copy)) return null;
  const copy = { ...source.copy, location: source.copy.location.replace(/[^/]*$/, ref) };
  const restore = restoreCommand(
    { ...source.snapshot, createdAt: iso(atMs) },
    copy,
    inventory.recordsOf(source.snapshot),
    access,
  );
  return {
    windows: windows.map(({ fromMs, toMs }) => ({ fromMs, toMs })),
    activity: changes.activity,
    snapshotsAtMs: inventory.points
      .slice(0, SNAPSHOTS_MARKED)
      .map(({ snapshots }) => Date.parse(snapshots[0].createdAt))
      // The first base began a little before its window.
      .filter((each) => each >= first.fromMs - 60_000),
    chosen: { atMs, advice, restore: { ...restore, command: restore.command + flag } },
  };
}
