import { formatSize, OperatorError } from "@etcdward/contracts";
import { Backup, type Found, type FoundKey, getKeys, getObjects, inWords, Selection, Unread } from "@etcdward/objects";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { inFormat, print, printList, type SelectionOptions, warnOf } from "../looking.ts";
import { table } from "../output/terminal.ts";
import { withReading } from "../reading.ts";

const MAX_CELL_LENGTH = 80;

function objectTable(found: Iterable<Found>): string {
  const rows = Array.from(found, ({ namespace, kind, name, revision, object, failure }) => [
    namespace,
    kind,
    name,
    object?.metadata.creationTimestamp,
    revision,
    failure ? `cannot be read: ${failure.reason}` : object?.metadata.deletionTimestamp ? "being deleted" : "",
  ]);
  const hasNotes = rows.some((row) => row.at(-1));
  return rows.length > 0
    ? table(["NAMESPACE", "KIND", "NAME", "CREATED", "REVISION", ...(hasNotes ? ["NOTES"] : [])], rows)
    : "";
}

function keyTable(found: Iterable<FoundKey>): string {
  // A copy, since a mere slice would keep each whole value in memory.
  const short = (value: string) =>
    value.length > MAX_CELL_LENGTH ? `${Buffer.from(value.slice(0, MAX_CELL_LENGTH)).toString()}…` : value;
  const rows = Array.from(found, ({ key, revision, size, value }) => [
    key,
    revision,
    formatSize(size),
    short(value ?? "(binary)"),
  ]);
  return rows.length > 0 ? table(["KEY", "REVISION", "SIZE", "VALUE"], rows) : "";
}

export function run(invocation: Invocation<SelectionOptions>) {
  const { args, options, terminal, signal } = invocation;
  const selection = new Selection({ ...options, words: args.slice(1) }, "default");
  const looking = { selection, showSecrets: options.showSecrets ?? false, unread: new Unread() };
  const [first, second] = selection.targets;
  const isOne = first?.name !== undefined && !second && selection.namespace !== undefined && !selection.hasLabels;

  return withReading(invocation, async (reading, endProgress) => {
    await using backup = await Backup.open(reading);
    const warnings = () => [...backup.warnings, ...looking.unread.warnings];
    const keys = selection.prefix === undefined ? undefined : await getKeys(backup, looking);
    const objects = keys ? [] : await getObjects(backup, looking);
    endProgress();
    if (terminal.format === "table") {
      const text = keys ? keyTable(keys) : objectTable(objects);
      await print(terminal, text, signal);
      const where = selection.namespace === undefined ? "" : ` in namespace ${selection.namespace}`;
      if (!text)
        terminal.note(
          `Nothing found${where} in ${backup.refAt(backup.last).ref}.${keys ? "" : where ? " -A looks in all." : " For plain etcd, use --prefix."}`,
        );
    } else if (keys) {
      await printList(terminal, { name: "keys", items: keys, rest: () => ({ revision: backup.last }) }, signal);
    } else if (isOne) {
      const [found] = objects;
      if (found?.failure) throw new OperatorError(`${inWords(found)} is ${found.failure.message}`, found.failure);
      await print(terminal, inFormat(terminal, found?.object), signal);
    } else {
      const items = Iterator.from(objects).flatMap(({ object }) => (object ? [object] : []));
      const rest = () => ({
        apiVersion: "v1",
        kind: "List",
        metadata: { resourceVersion: String(backup.last) },
        ...(warnings().length > 0 && { warnings: warnings() }),
      });
      await printList(terminal, { name: "items", items, rest }, signal);
    }
    warnOf(terminal, warnings());
    return looking.unread.hasFailures ? EXIT.partial : EXIT.done;
  });
}
