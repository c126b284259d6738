import { isDeepStrictEqual } from "node:util";
import { Scope } from "@etcdward/runtime";

/** Work that is begun on a guess. Its result, or its failure, counts only if the guess proves right. */
export class HeadStart<Input, Result> implements AsyncDisposable {
  readonly #work: (input: Input, signal: AbortSignal) => Promise<Result>;
  readonly #signal: AbortSignal;
  readonly #undo: (() => Promise<void>) | undefined;
  #begun: { input: Input; scope: Scope; result: Promise<Result> } | undefined;

  constructor(
    work: (input: Input, signal: AbortSignal) => Promise<Result>,
    signal: AbortSignal,
    undo?: () => Promise<void>,
  ) {
    this.#work = work;
    this.#undo = undo;
    this.#signal = signal;
  }

  #begin(input: Input) {
    const scope = new Scope(this.#signal);
    this.#begun = { input, scope, result: this.#work(input, scope.signal) };
    return this.#begun.result;
  }

  /** Abandon any earlier guess first. */
  guess(input: Input) {
    this.#begin(input).catch(() => {});
  }

  async finish(input: Input): Promise<Result> {
    if (this.#begun && isDeepStrictEqual(this.#begun.input, input)) return this.#begun.result;
    await this.abandon();
    return this.#begin(input);
  }

  /** Returns once the work has stopped, and is undone. */
  async abandon() {
    if (!this.#begun) return;
    this.#begun.scope.abort();
    await this.#begun.result.catch(() => {});
    this.#begun = undefined;
    await this.#undo?.();
  }

  [Symbol.asyncDispose] = () => this.abandon();
}
