import { styleText } from "node:util";
import type { Difference } from "@etcdward/contracts";
import { Backup, diffBackups, inWords, Selection, Unread } from "@etcdward/objects";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { print, printList, type SelectionOptions, warnOf } from "../looking.ts";
import { printable } from "../output/terminal.ts";
import { withReading } from "../reading.ts";

const COLOURS = { "+": "green", "-": "red", "@": "cyan" } as const;

/** styleText colours only for a terminal, and heeds NO_COLOR and FORCE_COLOR. */
function forPeople(difference: Difference): string {
  const { change, diff, note } = difference;
  const lines = diff.split("\n").map((line) => {
    const colour = COLOURS[line[0] as keyof typeof COLOURS] as (typeof COLOURS)["+"] | undefined;
    const text = line.split("\t").map(printable).join("\t");
    return colour ? styleText(colour, text) : text;
  });
  return `${styleText("bold", printable(`${change} ${inWords(difference)}${note ? ` (${note})` : ""}`))}\n${lines.join("\n")}\n`;
}

export function run(invocation: Invocation<SelectionOptions & { all?: boolean }>) {
  const { args, options, terminal, signal } = invocation;
  const selection = new Selection({ ...options, words: args.slice(2) });
  const looking = { selection, showSecrets: options.showSecrets ?? false, unread: new Unread() };

  return withReading(invocation, async (reading, endProgress) => {
    await using pair = await Backup.openPair(reading, args[1] ?? "");
    const changes = await diffBackups(pair.backups, looking, options.all ?? false);
    const warnings = () => [...pair.backups.flatMap((backup) => backup.warnings), ...looking.unread.warnings];
    endProgress();
    let count = 0;
    if (terminal.format === "table") {
      const counts = { added: 0, modified: 0, deleted: 0 };
      for (const difference of changes) {
        counts[difference.change]++;
        count++;
        await print(terminal, forPeople(difference), signal);
      }
      await print(
        terminal,
        count
          ? `${counts.added} added, ${counts.modified} modified, ${counts.deleted} deleted.\n`
          : "No differences.\n",
        signal,
      );
    } else
      count = await printList(
        terminal,
        { name: "changes", items: changes, rest: () => ({ warnings: warnings() }) },
        signal,
      );
    warnOf(terminal, warnings());
    return count > 0 ? EXIT.partial : EXIT.done;
  });
}
