// REFs that name a moment, and which recorded run can give it.
import { iso, OperatorError, shellWord, usageError, type Window } from "@etcdward/contracts";
import { parseMoment } from "../schedule/moments.ts";
import { numberOfTimeline, type Run, type Segment, windowOf } from "./timelines.ts";

export type Target =
  | { kind: "end" }
  | { kind: "revision"; revision: number }
  /** `timezone` is set if the REF named none, and `isRelative` if it counts back from now. */
  | { kind: "time"; atMs: number; timezone: string | undefined; isRelative: boolean };

export type MomentRef =
  /** `folder` is a URL or a path, or empty for the destinations of the settings. */
  { kind: "recorded"; folder: string; target: Target } | { kind: "within"; snapshot: string; revision: number };

function parseTarget(text: string, timezone: string, nowMs: number): Target {
  if (text.toLowerCase() === "end") return { kind: "end" };
  if (/^\d{1,15}$/.test(text)) return { kind: "revision", revision: Number(text) };
  const atMs = parseMoment(text, timezone, nowMs);
  if (atMs === undefined || atMs < 0)
    throw usageError(
      `${JSON.stringify(`@${text.slice(0, 100)}`)} is not a moment`,
      'Write it as @end, @4711, @10m, @2026-12-26T14:06:59Z or "@2026-12-26 14:06".',
    );
  const isRelative = !/^\d{4}-/.test(text);
  const hasZone = isRelative || /:\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)$|(Z|UTC)$/i.test(text);
  return { kind: "time", atMs, timezone: hasZone ? undefined : timezone, isRelative };
}

/** Undefined for a REF that names a whole snapshot. */
export function parseMomentRef(ref: string, timezone: string, nowMs: number): MomentRef | undefined {
  const [, folder = "", moment] = /^(?:(.*)\/)?@([^/]*)$/s.exec(ref) ?? [];
  if (moment !== undefined) return { kind: "recorded", folder, target: parseTarget(moment.trim(), timezone, nowMs) };
  if (/^[a-z\d]+:\/\/.+@end$/is.test(ref))
    throw usageError("a moment follows its folder after a slash", `Use \`${shellWord(`${ref.slice(0, -4)}/@end`)}\`.`);
  const [, snapshot, revision] = /^(.+)@(\d{1,15})$/s.exec(ref) ?? [];
  return snapshot ? { kind: "within", snapshot, revision: Number(revision) } : undefined;
}

/** Would it name another moment if it were given again later? */
export const isMoving = (ref: MomentRef | undefined) =>
  ref?.kind === "recorded" && (ref.target.kind === "end" || (ref.target.kind === "time" && ref.target.isRelative));

/** A segment or a base that is known to be damaged. */
export type Damage = Pick<Segment, "timeline" | "after" | "last" | "untilMs"> & { location: string };

export interface Recorded<S extends Segment = Segment> {
  /** Oldest first. */
  runs: readonly Run<S>[];
  damaged: readonly Damage[];
  /** What stood before the `@`. */
  prefix: string;
}

interface Candidate<S extends Segment = Segment> {
  run: Run<S>;
  window: Window;
}

const candidatesIn = <S extends Segment>(runs: readonly Run<S>[], timeline: string | undefined) =>
  runs.flatMap((run): Candidate<S> | [] => {
    const window = windowOf(run);
    return window && (timeline ?? run.timeline) === run.timeline ? { run, window } : [];
  });

/** How far a target lies outside a window: negative before it, positive after it, and 0 within. */
function distance({ from, to, fromRevision, toRevision }: Window, target: Exclude<Target, { kind: "end" }>): number {
  const [at, first, last] =
    target.kind === "time"
      ? [target.atMs, Date.parse(from), Date.parse(to)]
      : [target.revision, fromRevision, toRevision];
  return at < first ? at - first : Math.max(0, at - last);
}

/** The windows on either side of a target. Of two that are as near, the newer. */
function around(all: readonly Candidate[], target: Target): { earlier?: Candidate; later?: Candidate } {
  if (target.kind === "end") return { earlier: all.at(-1) };
  const nearest = (sign: number) =>
    all
      .filter(({ window }) => Math.sign(distance(window, target)) === sign)
      .sort((a, b) => sign * (distance(b.window, target) - distance(a.window, target)))
      .at(-1);
  return { earlier: nearest(1), later: nearest(-1) };
}

/** A sentence with the REFs of the nearest moments, each complete as it stands. Undefined if there are none. */
export function nearestMoments({ runs, prefix }: Omit<Recorded, "damaged">, target: Target, timeline?: string) {
  const { earlier, later } = around(candidatesIn(runs, timeline), target);
  const named = ({ run }: Candidate, revision: number, time: string) => {
    const isAlone = runs.every((each) => each.timeline === run.timeline);
    return `\`${shellWord(`${prefix}@${revision}`)}${isAlone ? "" : ` --timeline ${run.timeline}`}\` (${time})`;
  };
  const options = [
    ...(earlier ? [named(earlier, earlier.window.toRevision, earlier.window.to)] : []),
    ...(later ? [named(later, later.window.fromRevision, later.window.from)] : []),
  ];
  if (options.length === 0) return undefined;
  return `The nearest ${options.length > 1 ? "moments that work are" : "moment that works is"} ${options.join(" and ")}.`;
}

/** The timeline on which a target was recorded, though no window holds it. */
function timelineAt({ runs, damaged }: Recorded, target: Target, timeline: string | undefined) {
  const pieces = [...runs, ...damaged].filter((each) => (timeline ?? each.timeline) === each.timeline);
  const spans = ([id, own]: [string, typeof pieces]) =>
    target.kind === "end" ||
    (target.kind === "time"
      ? numberOfTimeline(id) <= target.atMs && own.some(({ untilMs }) => untilMs >= target.atMs)
      : own.some(({ after }) => after <= target.revision) && own.some(({ last }) => last >= target.revision));
  const untilMsOf = (own: typeof pieces) => own.reduce((latest, { untilMs }) => Math.max(latest, untilMs), 0);
  const [id, own = []] =
    [...Map.groupBy(pieces, (each) => each.timeline)]
      .filter(spans)
      .sort(([, a], [, b]) => untilMsOf(a) - untilMsOf(b))
      .at(-1) ?? [];
  return id === undefined ? undefined : { id, last: own.reduce((highest, { last }) => Math.max(highest, last), 0) };
}

/** Why no window gives the target. */
function refusal(recorded: Recorded, target: Target, timeline: string | undefined): OperatorError {
  const home = timelineAt(recorded, target, timeline);
  const { earlier, later } = around(candidatesIn(recorded.runs, timeline), target);
  const own = home ? around(candidatesIn(recorded.runs, home.id), target) : {};
  const nearest = nearestMoments(recorded, target, own.earlier ? home?.id : timeline);
  const refuse = (reason: string, message: string) =>
    new OperatorError(message, {
      reason,
      remedy: nearest
        ? `${nearest} \`etcdward timeline${recorded.prefix && ` ${shellWord(recorded.prefix)}`}\` shows them all.`
        : `Use a snapshot from \`etcdward list\`.${home ? "" : " To record changes, set continuous.enabled."}`,
    });
  const what =
    target.kind === "end"
      ? `the last recorded revision, ${home?.last},`
      : target.kind === "time"
        ? iso(target.atMs)
        : `revision ${target.revision}`;

  const [after, before] = [own.earlier?.window.toRevision ?? -1, own.later?.window.fromRevision ?? Infinity];
  const [damage] = recorded.damaged
    .filter((each) => each.timeline === home?.id && each.last > after && each.after < before)
    .sort((a, b) => a.after - b.after);
  if (damage) return refuse("Damaged", `${what} cannot be restored: ${damage.location} is damaged`);
  if (own.earlier)
    return refuse("Gap", `${what} cannot be restored: the changes just after revision ${after} are missing`);
  if (!earlier && !later)
    return refuse(
      "NotFound",
      recorded.runs.length > 0
        ? "changes were recorded, but no whole base snapshot goes with them"
        : `no changes have been recorded${recorded.prefix && ` in ${recorded.prefix}`}`,
    );
  if (!earlier) return refuse("OutsideWindow", `${what} is before the oldest moment that can be restored`);
  if (home && !own.later)
    return refuse("Gap", `${what} is on the timeline ${home.id}, which has no whole base snapshot`);
  if (later) return refuse("Gap", `${what} lies in a gap of the recording`);
  return refuse("OutsideWindow", `${what} is after the last moment that has been recorded`);
}

const inWords = ({ run, window }: Candidate) =>
  `${run.timeline} (revisions ${window.fromRevision} to ${window.toRevision}, until ${window.to})`;

/**
 * The one run that holds the target, among those of one cluster. It refuses to guess between timelines, and at `@end`
 * also where a former one got further: the newest may then be the recording of a wiped cluster.
 */
export function chooseRun<S extends Segment>(recorded: Recorded<S>, target: Target, timeline?: string): Run<S> {
  const { runs, damaged } = recorded;
  const all = candidatesIn(runs, timeline);
  const newest = all.at(-1);
  const restorable = new Set(candidatesIn(runs, undefined).map(({ run }) => run.timeline));
  if (
    timeline !== undefined &&
    restorable.size > 0 &&
    ![...runs, ...damaged].some((each) => each.timeline === timeline)
  )
    throw usageError(
      `there is no timeline ${timeline.slice(0, 200)} that can be restored`,
      `Choose one of: ${[...restorable].join(", ")}.`,
    );
  if (!newest) throw refusal(recorded, target, timeline);
  const matches =
    target.kind === "end"
      ? [...all.filter(({ window }) => window.toRevision > newest.window.toRevision), newest]
      : all.filter(({ window }) => distance(window, target) === 0);
  const match = matches.at(-1);
  if (!match) throw refusal(recorded, target, timeline);
  if (matches.some(({ run }) => run.timeline !== match.run.timeline))
    throw usageError(
      `${target.kind === "end" ? "etcd was wiped or restored, and a former timeline holds a higher revision than the newest" : "several timelines hold that moment"}: ${matches.map(inWords).join(", ")}`,
      "Choose one with --timeline ID.",
    );
  // What was recorded after a lost segment, or on a later timeline that has lost its base, is the true end.
  const isLater = (each: Pick<Damage, "timeline" | "last" | "untilMs">) =>
    each.timeline === match.run.timeline
      ? each.last > match.run.last
      : timeline === undefined &&
        numberOfTimeline(each.timeline) > numberOfTimeline(match.run.timeline) &&
        each.untilMs > match.run.untilMs;
  if (target.kind === "end" && [...runs, ...damaged].some(isLater)) throw refusal(recorded, target, timeline);
  return match.run;
}
