import { DeferralRecord, type Failure, Release, toToken, Turn } from "@etcdward/contracts";
import type { Bus } from "./connection.ts";
import { KeyValue } from "./key-value.ts";

const TURN_KEY = "turn";
const DEFERRAL_KEY = "deferral";
const releasedKey = (node: string) => `released.${toToken(node)}`;

export type HeldTurn = Turn & { ageMs: number; revision: number };

/** The turn to defragment, and what is recorded around it. */
export class Turns {
  readonly #state: KeyValue;

  constructor(bus: Bus) {
    this.#state = new KeyValue(bus, bus.names.stateBucket);
  }

  /** `revision` is what a write must name, also when there is no readable turn. `released` gives each release's age. */
  async read(): Promise<{ turn: HeldTurn | undefined; revision: number; released: Map<string, number> }> {
    const { nowMs, keys } = await this.#state.inspect("released.*");
    const { value, revision = 0, writtenAtMs = 0 } = (await this.#state.get(TURN_KEY, Turn)) ?? {};
    const released = new Map<string, number>();
    for (const key of keys) {
      const entry = await this.#state.get(key, Release);
      if (entry?.value) released.set(entry.value.node, nowMs - entry.writtenAtMs);
    }
    return { turn: value && { ...value, revision, ageMs: Math.max(0, nowMs - writtenAtMs) }, revision, released };
  }

  /** The node that has the turn now, if any. Unlike `read`, it is one small request. */
  async holder() {
    const turn = (await this.#state.get(TURN_KEY, Turn))?.value;
    return turn?.state === "granted" || turn?.state === "claimed" ? turn.node : undefined;
  }

  /** Undefined when somebody else changed the turn first. */
  write = ({ state, node, memberId, replacing }: Omit<Turn, "version">, overRevision: number) =>
    this.#state.compareAndSet(TURN_KEY, { version: 1, state, node, memberId, replacing } satisfies Turn, overRevision);

  /** An operator's word that a silent node is not defragmenting. It holds until that node's agent speaks again. */
  vouchFor = (node: string) => this.#state.put(releasedKey(node), { version: 1, node });
  stopVouching = (node: string) => this.#state.remove(releasedKey(node));

  readDeferral = async () => (await this.#state.get(DEFERRAL_KEY, DeferralRecord))?.value?.deferral ?? null;
  writeDeferral = (deferral: Failure | null) => this.#state.put(DEFERRAL_KEY, { version: 1, deferral });
}
