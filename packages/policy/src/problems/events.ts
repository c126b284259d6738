import { type EventPayload, iso, type OpenProblem, type ProblemChange } from "@etcdward/contracts";

/** The same trouble gone further, as a full database that raises NOSPACE. It is worth a second word. */
export const hasWorsened = (before: OpenProblem, now: OpenProblem) =>
  now.reason !== before.reason && now.severity === "critical" && before.severity === "warning";

/** The same happening gets the same id, whichever replica sees it and however often it is sent. */
const problemOpened = (problem: OpenProblem): EventPayload => ({
  type: "problem.opened",
  key: `${problem.id} ${problem.since} ${problem.reason}`,
  data: problem,
});

const problemClosed = (problem: OpenProblem, closedAtMs: number): EventPayload => ({
  type: "problem.closed",
  key: `${problem.id} ${problem.since}`,
  data: { ...problem, closedAt: iso(closedAtMs) },
});

export const problemEvent = ({ problem, closedAtMs }: ProblemChange) =>
  closedAtMs === null ? problemOpened(problem) : problemClosed(problem, closedAtMs);

export function problemChanges(
  before: readonly OpenProblem[],
  now: readonly OpenProblem[],
  nowMs: number,
): ProblemChange[] {
  const isNews = (problem: OpenProblem) => {
    const known = before.find(({ id }) => id === problem.id);
    return !known || hasWorsened(known, problem);
  };
  return [
    ...before
      .filter(({ id }) => !now.some((each) => each.id === id))
      .map((problem) => ({ problem, closedAtMs: Math.round(nowMs) })),
    ...now.filter(isNews).map((problem) => ({ problem, closedAtMs: null })),
  ];
}
