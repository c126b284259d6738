import type { ChangeOutput, CopyResult } from "@etcdward/contracts";
import type { Terminal } from "./terminal.ts";

export const isDone = ({ outcome }: CopyResult) =>
  ["deleted", "hidden", "pinned", "unpinned", "adopted"].includes(outcome);

export const outcomeCell = (result: CopyResult, { dryRun }: ChangeOutput) =>
  dryRun && isDone(result) ? `would be ${result.outcome}` : result.outcome;

/** Explains each copy that has something to explain. Copies with the same reason share one message. */
export function explainCopies(terminal: Terminal, { results }: ChangeOutput) {
  const explained = results.filter(({ message }) => message);
  for (const [first, ...others] of Map.groupBy(explained, ({ reason, location, message }) =>
    location ? reason : message,
  ).values()) {
    if (!first) continue;
    const subject =
      first.location === null ? "" : ` for ${first.location}${others.length > 0 ? ` and ${others.length} more` : ""}`;
    terminal.problem(`${isDone(first) ? "note" : "error"}${subject}`, first);
  }
}
