// What `get`, `diff`, `changes` and `recover` share.
import { once } from "node:events";
import type { Failure } from "@etcdward/contracts";
import { type Asked, toJson, toManifest } from "@etcdward/objects";
import type { Terminal } from "./output/terminal.ts";

export interface SelectionOptions extends Omit<Asked, "words"> {
  showSecrets?: boolean;
  timeline?: string;
}

/** Waits for a slow reader, so that a whole cluster's objects never pile up in memory. */
export async function print(terminal: Terminal, text: string, signal: AbortSignal) {
  terminal.overlay([]);
  signal.throwIfAborted();
  if (!process.stdout.write(text)) await once(process.stdout, "drain", { signal });
}

export const inFormat = ({ format }: Terminal, value: unknown) =>
  format === "json" ? `${toJson(value, 2)}\n` : toManifest(value);

/** Prints a JSON or YAML document whose one list is made as it goes. Returns the number of items. */
export async function printList(
  terminal: Terminal,
  { name, items, rest }: { name: string; items: Iterable<unknown>; rest: () => object },
  signal: AbortSignal,
) {
  const isJson = terminal.format === "json";
  let count = 0;
  for (const item of items) {
    const opening = isJson ? (count ? ",\n" : `{\n  "${name}": [\n`) : count ? "" : `${name}:\n`;
    await print(
      terminal,
      opening + (isJson ? `    ${toJson(item, 2).replaceAll("\n", "\n    ")}` : toManifest([item])),
      signal,
    );
    count++;
  }
  const end = inFormat(terminal, count ? rest() : { [name]: [], ...rest() });
  await print(terminal, count && isJson ? `\n  ],${end.slice(1)}` : end, signal);
  return count;
}

export function warnOf(terminal: Terminal, warnings: readonly Failure[]) {
  for (const warning of warnings) terminal.problem("warning", warning);
}
