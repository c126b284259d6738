import type { ChangeOutput, CopyResult } from "@etcdward/contracts";
import { EXIT } from "../exit-codes.ts";
import type { Terminal } from "./terminal.ts";

export const isDone = ({ outcome }: CopyResult) =>
  ["deleted", "hidden", "pinned", "unpinned", "adopted", "copied"].includes(outcome);

export const outcomeCell = (result: CopyResult, { dryRun }: ChangeOutput) =>
  dryRun && isDone(result) ? `would be ${result.outcome}` : result.outcome;

/** The exit code. Where nothing went as asked, the output gets its `error`. */
export function conclude(output: ChangeOutput, isAsAsked: (result: CopyResult) => boolean = isDone) {
  const { results } = output;
  if (results.every(isAsAsked)) return EXIT.done;
  const refusal = results.find(({ reason }) => reason === "PinsUnknown");
  // A place that is out of reach may be only one of several.
  if (results.some((result) => isAsAsked(result) || (result.outcome === "unreachable" && !refusal)))
    return EXIT.partial;
  const { reason = "Failed", message = "nothing was changed", remedy = "" } = refusal ?? results[0] ?? {};
  output.error = { reason, message, remedy };
  return EXIT.failed;
}

/** Explains each copy that has something to explain. Copies with the same reason share one message. */
export function explainCopies(terminal: Terminal, { results }: ChangeOutput) {
  const explained = results.filter(({ message }) => message);
  for (const [first, ...others] of Map.groupBy(explained, ({ reason, location, destination, message }) =>
    location ? `${destination} ${reason}` : message,
  ).values()) {
    if (!first) continue;
    const subject =
      first.location === null ? "" : ` for ${first.location}${others.length > 0 ? ` and ${others.length} more` : ""}`;
    terminal.problem(`${isDone(first) ? "note" : "error"}${subject}`, first);
  }
}
