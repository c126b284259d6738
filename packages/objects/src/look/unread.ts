// Gathers what went wrong with single objects into a few warnings.
import type { Failure, ObjectName } from "@etcdward/contracts";
import { type Decoded, unknownFieldsWarning } from "../encoding/decode.ts";

const MOST_NAMED = 3;

export const inWords = ({ key, kind, namespace, name }: ObjectName) =>
  kind === undefined ? key : `${kind} ${namespace ? `${namespace}/` : ""}${name}`;

export class Unread {
  /** Whether an object could not be read at all. */
  hasFailures = false;
  readonly #groups = new Map<string, { failure: Failure; names: string[]; count: number }>();

  note(name: ObjectName, { failure, unknownFields = [] }: Decoded) {
    const problem = failure ?? (unknownFields.length > 0 ? unknownFieldsWarning(unknownFields) : undefined);
    if (!problem) return;
    this.hasFailures ||= failure !== undefined;
    const group = this.#groups.get(problem.message) ?? { failure: problem, names: [], count: 0 };
    this.#groups.set(problem.message, group);
    if (++group.count <= MOST_NAMED) group.names.push(inWords(name));
  }

  get warnings(): Failure[] {
    return [...this.#groups.values()].map(({ failure, names, count }) => ({
      ...failure,
      message: `${names.join(", ")}${count > names.length ? ` and ${count - names.length} more` : ""}: ${failure.message}`,
    }));
  }
}
