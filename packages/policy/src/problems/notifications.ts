// When one receiver is told of a problem, and when of its end.
import type { OpenProblem, ReceiverState } from "@etcdward/contracts";
import { hasWorsened } from "./events.ts";

const [SHORTEST_CALM_MS, USUAL_CALM_MS, LONGEST_CALM_MS] = [10_000, 60_000, 3_600_000];
/** A problem that is back within this time of its all-clear is flapping. */
const FLAP_WINDOW_MS = 2 * 3_600_000;
export const MAX_UNSENT = 50;

export const NOTHING_SENT: ReceiverState = { followed: [], cleared: [], unsent: [] };

export interface ProblemsNow {
  open: readonly OpenProblem[];
  /** False while the bus is down. A problem that is not among the open ones may then still be there. */
  isWhole: boolean;
  nowMs: number;
}

/** How long a problem must stay away before the all-clear. It triples each time that an all-clear proved early. */
const calmMs = (afterMs: number, returns: number) =>
  Math.min(LONGEST_CALM_MS, Math.min(USUAL_CALM_MS, Math.max(SHORTEST_CALM_MS, afterMs)) * 3 ** returns);

type Followed = ReceiverState["followed"][number];

const spellMs = ({ since }: OpenProblem, untilMs: number) => Math.max(0, Math.round(untilMs - Date.parse(since)));

/** Spells of one problem with only short breaks between them count as one. */
export function planNotifications(before: ReceiverState, { open, isWhole, nowMs }: ProblemsNow, afterMs: number) {
  const unsent = [...before.unsent];
  const cleared = before.cleared.filter(({ atMs }) => nowMs - atMs < FLAP_WINDOW_MS);

  const present = open.map((problem): Followed => {
    const known = before.followed.find((each) => each.problem.id === problem.id);
    const { lastedMs = 0, told = null } = known ?? {};
    const returns = known?.returns ?? (cleared.find(({ id }) => id === problem.id)?.returns ?? -1) + 1;
    const isNews = told ? hasWorsened(told, problem) : lastedMs + spellMs(problem, nowMs) >= afterMs;
    if (isNews) unsent.push({ problem, atMs: nowMs, closed: false });
    // Its figures may change at every look, and the state is written whenever it changes.
    const isSameSpell = known?.problem.since === problem.since;
    return {
      problem: isSameSpell ? known.problem : problem,
      told: isNews ? problem : told,
      lastedMs,
      goneAtMs: null,
      returns,
    };
  });

  const absent = before.followed
    .filter(({ problem }) => !open.some(({ id }) => id === problem.id))
    .flatMap((each): Followed[] => {
      const { problem, told, lastedMs, goneAtMs, returns } = each;
      if (!isWhole) return [each];
      if (goneAtMs === null) return [{ ...each, goneAtMs: nowMs, lastedMs: lastedMs + spellMs(problem, nowMs) }];
      if (Math.abs(nowMs - goneAtMs) < calmMs(afterMs, told ? returns : 0)) return [each];
      if (told) {
        unsent.push({ problem: told, atMs: goneAtMs, closed: true });
        cleared.unshift({ id: problem.id, atMs: nowMs, returns });
      }
      return [];
    });

  const latest = cleared.filter(({ id }, index) => cleared.findIndex((each) => each.id === id) === index);
  const state: ReceiverState = {
    followed: [...present, ...absent],
    cleared: latest,
    unsent: unsent.slice(-MAX_UNSENT),
  };
  return { state, dropped: Math.max(0, unsent.length - MAX_UNSENT) };
}

/** The problems that were open when these receivers' states were last planned. */
export function lastKnownOpen(receivers: readonly ReceiverState[]): OpenProblem[] {
  const open = receivers
    .flatMap(({ followed }) => followed)
    .filter(({ goneAtMs }) => goneAtMs === null)
    .map(({ problem, told }) => (told?.since === problem.since ? told : problem));
  return [...new Map(open.map((problem) => [problem.id, problem])).values()];
}

/** Joins two accounts that share no past, so that whatever either has told gets its all-clear, and is not told again. */
export function joinReceiverStates(older: ReceiverState, newer: ReceiverState): ReceiverState {
  const isToldIn = ({ followed }: ReceiverState, id: string) =>
    followed.some(({ problem, told }) => problem.id === id && told);
  const added = newer.followed.filter(({ problem, told }) => told && !isToldIn(older, problem.id));
  return {
    followed: [
      ...older.followed.filter(({ problem }) => !added.some((each) => each.problem.id === problem.id)),
      ...added,
    ],
    cleared: [...newer.cleared, ...older.cleared],
    unsent: [...older.unsent, ...newer.unsent],
  };
}
