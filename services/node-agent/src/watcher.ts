import { isDeepStrictEqual } from "node:util";
import { Identity, type Observation } from "@etcdward/contracts";
import { Observer } from "@etcdward/etcd";
import type { Member } from "@etcdward/member";
import { Bell, readDocument, repeat, writeDocument } from "@etcdward/runtime";

/** A member in trouble is looked at again this soon, so that its recovery shows at once. */
const TROUBLE_INTERVAL_MS = 500;

/** Keeps looking at this node's member, and remembers on disk who it was. */
export class Watcher {
  /** Ring it to look again now. */
  readonly bell = new Bell();
  readonly #member: Member;
  readonly #onLook: () => void;
  #latest: (() => Observation) | undefined;

  constructor(member: Member, onLook: () => void) {
    this.#member = member;
    this.#onLook = onLook;
  }

  get observation(): Observation | null {
    return this.#latest?.() ?? null;
  }

  async run(stop: AbortSignal) {
    const { config, layout, log } = this.#member;
    let stored = (await readDocument(layout.identity, Identity).catch(() => undefined)) ?? null;
    using observer = new Observer(config.etcd, stored);
    await repeat(
      stop,
      { what: "remembering the member", log, everyMs: config.health.interval, bell: this.bell },
      async () => {
        const before = this.observation?.failure?.reason;
        this.#latest = await observer.look(stop);
        this.#onLook();
        const { identity, confirmed, contact, failure } = this.#latest();
        if (failure && failure.reason !== before && contact !== "busy")
          log.warn({ reason: failure.reason, remedy: failure.remedy }, failure.message);
        else if (before && !failure) log.info({}, "the member answers again");
        // Not for every step of the raft index: the disk is etcd's too.
        if (identity && !isDeepStrictEqual({ ...identity, raftIndex: 0 }, { ...stored, raftIndex: 0 }))
          await writeDocument(layout.identity, (stored = identity));
        return confirmed ? config.health.interval : Math.min(config.health.interval, TROUBLE_INTERVAL_MS);
      },
    );
  }
}
