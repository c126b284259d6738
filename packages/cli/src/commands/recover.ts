import type { RecoverOutput, RecoverResult } from "@etcdward/contracts";
import { inWords, recover } from "@etcdward/objects";
import { EXIT } from "../exit-codes.ts";
import { durationFlag } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { type SelectionOptions, warnOf } from "../looking.ts";
import { table } from "../output/terminal.ts";
import { withReading } from "../reading.ts";

interface Options extends SelectionOptions {
  beforeDeletion?: boolean;
  into?: string;
  toDir?: string;
  kubeconfig?: string;
  context?: string;
  timeout: string;
  dryRun?: boolean;
}

const WHY: Record<string, string | undefined> = {
  Selected: "it is selected",
  Needed: "the selection needs it",
  AlreadyThere: "it is the same",
};
const OUTCOMES = ["created", "exists", "skipped", "failed"] as const;

function forPeople({ results, dryRun }: RecoverOutput, isToFolder: boolean): string {
  const made = isToFolder ? (dryRun ? "would write" : "written") : dryRun ? "would create" : "created";
  const word = (outcome: RecoverResult["outcome"]) => (outcome === "created" ? made : outcome);
  // A namespace may have thousands of Events.
  const isListed = ({ reason }: RecoverResult) => dryRun || reason !== "Transient";
  const rows = results
    .filter(isListed)
    .map((result) => [
      inWords(result),
      word(result.outcome),
      result.message ?? (result.reason === "Selected" && !dryRun ? "" : (WHY[result.reason] ?? result.reason)),
    ]);
  const counts = OUTCOMES.map(
    (outcome) => `${word(outcome)}: ${results.filter((each) => each.outcome === outcome).length}`,
  );
  return `${table(["OBJECT", "OUTCOME", "WHY"], rows)}\n${counts.join(", ")}\n`;
}

export async function run(invocation: Invocation<Options>) {
  const { args, options, terminal } = invocation;
  const { into, toDir, kubeconfig, context } = options;
  const timeoutMs = durationFlag("--timeout", options.timeout) ?? 0;
  let done = 0;
  const output = await withReading(invocation, (reading, endProgress) =>
    recover(reading, {
      ...options,
      words: args.slice(1),
      into,
      toDir,
      kubeconfig,
      context,
      timeoutMs,
      beforeDeletion: options.beforeDeletion ?? false,
      showSecrets: options.showSecrets ?? false,
      tell(text) {
        endProgress();
        terminal.note(text);
      },
      onResult: (result) => terminal.overlay([`${++done}  ${inWords(result)}`]),
    }),
  );
  await terminal.result(output, () => forPeople(output, toDir !== undefined));
  for (const result of output.results)
    warnOf(
      terminal,
      result.warnings?.map((each) => ({ ...each, message: `${inWords(result)}: ${each.message}` })) ?? [],
    );
  warnOf(terminal, output.warnings);
  const failed = output.results.filter(({ outcome }) => outcome === "failed");
  for (const [remedy, same] of Map.groupBy(failed, (each) => each.remedy)) {
    const [first] = same as [RecoverResult];
    terminal.problem("error", {
      message: `${inWords(first)}${same.length > 1 ? ` and ${same.length - 1} more` : ""}: ${first.message}`,
      remedy,
    });
  }
  return failed.length > 0 ? EXIT.partial : EXIT.done;
}
