import { existsSync } from "node:fs";
import { type ChangesOutput, hasReason, OperatorError, shellWord } from "@etcdward/contracts";
import { Backup, isBuiltInKind, listChanges, Selection } from "@etcdward/objects";
import { EXIT } from "../exit-codes.ts";
import { momentFlag } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { type SelectionOptions, warnOf } from "../looking.ts";
import { table } from "../output/terminal.ts";
import { withReading } from "../reading.ts";

type Options = SelectionOptions & { since?: string; until?: string; deleted?: boolean; all?: boolean };

function forPeople(
  { changes, since, fromRevision, toRevision, timeline, timesAreEstimates }: ChangesOutput,
  hasObjects: boolean,
) {
  const span = since ? `since ${since}` : `from revision ${fromRevision} to ${toRevision}`;
  if (changes.length === 0) return `No changes ${span}.\n`;
  const rows = changes.map(({ time, change, key, kind, namespace, name, objects, unfinished, ref }) => [
    time && (timesAreEstimates ? `~${time.replace(/\.\d+/, "")}` : time),
    unfinished ? "deleting" : change,
    ...(hasObjects
      ? [namespace, `${kind}/${name}${objects ? `, with ${objects} object${objects > 1 ? "s" : ""}` : ""}`]
      : [key]),
    ref === null ? "(it began earlier)" : `${shellWord(ref)}${timeline ? ` --timeline ${timeline}` : ""}`,
  ]);
  return table(["TIME", "CHANGE", ...(hasObjects ? ["NAMESPACE", "OBJECT"] : ["KEY"]), "JUST BEFORE"], rows);
}

export async function run(invocation: Invocation<Options>) {
  const { options, config, terminal } = invocation;
  const [first] = invocation.args;
  const hasRef = first !== undefined && (existsSync(first) || !isBuiltInKind(first));
  const args = hasRef ? invocation.args : ["@end", ...invocation.args];
  const selection = new Selection({ ...options, words: args.slice(1) });
  const [sinceMs, untilMs] = (["since", "until"] as const).map((flag) =>
    momentFlag(`--${flag}`, options[flag], config.snapshot.timezone),
  );

  const output = await withReading({ ...invocation, args }, async (reading) => {
    await using backup = await Backup.open(reading).catch((error: unknown) => {
      if (hasRef || config.continuous.enabled || !hasReason(error, "NotFound", "InvalidConfig")) throw error;
      const remedy =
        "For the last few minutes, run `etcdward save` and then `etcdward changes latest`. To record all changes, set continuous.enabled.";
      throw new OperatorError(error.message, { reason: error.reason, remedy });
    });
    const tracing = { selection, all: options.all ?? false, onlyDeletions: options.deleted ?? false };
    return await listChanges(backup, tracing, { sinceMs, untilMs });
  });
  await terminal.result(output, () => forPeople(output, selection.prefix === undefined));
  warnOf(terminal, output.warnings);
  return EXIT.done;
}
