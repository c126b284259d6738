import { randomUUID } from "node:crypto";
import {
  type DefragResult,
  isUnreadable,
  MaintenanceState,
  OperatorError,
  type Trigger,
  type DefragRequest,
} from "@etcdward/contracts";
import type { NodeContext } from "@etcdward/node";
import { readDocument, Serial, writeDocument } from "@etcdward/runtime";

const MAX_WISHES = 32;
/** A request whose asker was killed is not carried out days later. */
const REQUEST_LIFE_MS = 86_400_000;

/** What this agent wants defragmented and what it is in the middle of, kept on disk across restarts. */
export class DefragRequests {
  state: MaintenanceState = { version: 1, wishes: [], underWay: null, answers: [], impasse: null };
  readonly #context: NodeContext;
  readonly #writes = new Serial();

  constructor(context: NodeContext) {
    this.#context = context;
  }

  /** Only requests are taken up again: the agent's own reasons are judged afresh. */
  async load() {
    const { layout, log } = this.#context;
    const stored = await readDocument(layout.maintenance, MaintenanceState).catch((error: unknown) => {
      if (!isUnreadable(error)) throw error;
      log.warn({ reason: error.reason }, `starting maintenance afresh: ${error.message}`);
    });
    if (stored) this.state = { ...stored, wishes: stored.wishes.filter(({ trigger }) => trigger === "Requested") };
  }

  get pending() {
    return this.state.wishes.filter(
      ({ trigger, atMs }) => trigger !== "Requested" || Math.abs(Date.now() - atMs) < REQUEST_LIFE_MS,
    );
  }

  update(changes: Partial<MaintenanceState>) {
    this.state = { ...this.state, ...changes };
    return this.#writes.run(() => writeDocument(this.#context.layout.maintenance, this.state));
  }

  /** A repeated id changes nothing. */
  async request(wish: DefragRequest) {
    const { pending } = this;
    if ([...pending.map(({ id }) => id), ...this.state.answers.map(({ wishId }) => wishId)].includes(wish.id)) return;
    if (pending.length >= MAX_WISHES)
      throw new OperatorError(`${MAX_WISHES} requests to defragment are already waiting`, {
        reason: "Busy",
        remedy: "See `etcdward status`.",
      });
    await this.update({ wishes: [...pending, { ...wish, atMs: Date.now() }] });
  }

  /** Holds a wish of the agent's own for as long as its reason lasts. */
  hold(trigger: Trigger, wanted: boolean, { force = false, compact = false } = {}) {
    const { wishes } = this.state;
    if (wanted === wishes.some((wish) => wish.trigger === trigger)) return;
    const others = wishes.filter((wish) => wish.trigger !== trigger);
    this.state = {
      ...this.state,
      wishes: wanted ? [...others, { id: randomUUID(), trigger, force, compact, atMs: Date.now() }] : others,
    };
  }

  /** Takes wishes off the list, with their result if they have one. */
  settle(ids: readonly string[], result?: DefragResult, changes: Partial<MaintenanceState> = {}) {
    const requests = this.state.wishes.filter(({ id, trigger }) => ids.includes(id) && trigger === "Requested");
    const answers = result ? requests.map(({ id }) => ({ wishId: id, result })) : [];
    return this.update({
      wishes: this.state.wishes.filter(({ id }) => !ids.includes(id)),
      answers: [...this.state.answers, ...answers].slice(-MAX_WISHES),
      ...changes,
    });
  }
}
