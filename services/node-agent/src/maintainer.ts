import { type Bus, busError } from "@etcdward/bus";
import { scheduleOf } from "@etcdward/config";
import {
  type DefragResult,
  type Failure,
  type MaintenanceReport,
  toFailure,
  type DefragRequestChange,
} from "@etcdward/contracts";
import { conclude, defragment, type NodeContext, memberIdle, requireDefragSpace } from "@etcdward/node";
import { type Figures, isCorrupt, isOutOfSpace, isWorthDefragmenting, reasonToSkip, wantsCure } from "@etcdward/policy";
import { lock, repeat, traced } from "@etcdward/runtime";
import { claimTurn, turnLost } from "./turn-taking.ts";
import type { MemberMonitor } from "./member-monitor.ts";
import { DefragRequests } from "./defrag-requests.ts";

const WANTING_POLL_MS = 250;
/** After its own checks refused a turn, the agent asks again this much later. */
const ASK_AGAIN_MS = 10_000;
/** A turn may still come, or need ending, for this long after a wish or a new connection. Later it is seldom looked for. */
const TURN_LIKELY_MS = 10_000;

const INTERRUPTED: Failure = {
  reason: "Interrupted",
  message: "the agent stopped during a defragmentation, so etcd's answer is lost; it is not sent again",
  remedy: "Compare the sizes. etcd normally finishes by itself.",
};
const NO_BUS: Failure = {
  reason: "NoBus",
  message: "the cluster has several voters, and without a bus they cannot take turns",
  remedy: "Give all agents one nats.servers, or run `etcdward defrag --direct` on one node at a time.",
};

interface Surroundings {
  context: NodeContext;
  monitor: MemberMonitor;
  /** Undefined when there is none at all; a function giving undefined while it is down. */
  bus: (() => Bus | undefined) | undefined;
  /** Asks for a report to be sent now. */
  onChange: () => void;
}

/** Decides when this member wants defragmenting, waits for its turn, and takes it. */
export class Maintainer {
  phase: MaintenanceReport["phase"] = "starting";
  readonly #around: Surroundings;
  readonly #wishes: DefragRequests;

  #obstacle: Failure | null = null;
  #askingSince: number | undefined;
  #notBefore = 0;
  /** When the member's figures last changed under us. Older looks say nothing of it. */
  #changedAt = 0;
  #startupDue = true;
  #nextSlotMs: number;
  #judgedAtMs = Date.now();
  #lastEnding: "finished" | "returned" = "finished";
  #turnWatch: { bus: Bus; likelyUntil: number; lookedAt: number } | undefined;

  constructor(around: Surroundings) {
    this.#around = around;
    this.#wishes = new DefragRequests(around.context);
    this.#nextSlotMs = this.#slotAfterNow();
  }

  get report(): MaintenanceReport {
    const { answers, impasse } = this.#wishes.state;
    const [first] = this.#wishes.pending;
    const since = this.#askingSince;
    const wish =
      first && since !== undefined
        ? { trigger: first.trigger, forMs: Math.round(performance.now() - since), traceparent: first.traceparent }
        : null;
    return { phase: this.phase, wish, obstacle: this.#obstacle ?? impasse?.failure ?? null, answers };
  }

  async load() {
    await this.#wishes.load();
    if (this.#wishes.state.underWay) this.phase = "defragmenting";
  }

  /** A wish that is being carried out cannot be withdrawn. */
  handle = async ({ action, wish }: DefragRequestChange) => {
    if (action === "ask") await this.#wishes.request(wish);
    else if (!this.#wishes.state.underWay?.wishIds.includes(wish.id)) await this.#wishes.settle([wish.id]);
    // The thresholds are judged on figures from after the request.
    this.#notBefore = 0;
    this.#lookAfresh();
    return { version: 1 as const };
  };

  /** A stop waits for a Defragment that has been sent. */
  run(stop: AbortSignal) {
    const { config, log } = this.#around.context;
    return repeat(stop, { what: "maintenance", log, everyMs: Math.min(config.health.interval, 1000) }, async () => {
      if (this.#wishes.state.underWay) await this.#recover(stop);
      await this.#round(stop);
      return this.#askingSince === undefined && this.phase === "idle" ? undefined : WANTING_POLL_MS;
    });
  }

  #slotAfterNow = () => scheduleOf(this.#around.context.config, "maintenance")?.next(Date.now()) ?? Infinity;

  #lookAfresh() {
    this.#changedAt = performance.now();
    this.#around.monitor.bell.ring();
  }

  #enter(phase: MaintenanceReport["phase"]) {
    if (phase === this.phase) return;
    this.phase = phase;
    this.#around.onChange();
  }

  /** etcd goes on defragmenting without the agent that asked it to. */
  async #recover(stop: AbortSignal) {
    const { context } = this.#around;
    const { wishIds = [], sizeBefore = 0 } = this.#wishes.state.underWay ?? {};
    using _ = await lock(context.layout.locks.member, stop);
    await memberIdle(context, stop);
    const result = await conclude(context, { trigger: "Startup", sizeBefore, failure: INTERRUPTED });
    this.#startupDue = false;
    this.#lookAfresh();
    // If the defragmentation is what took the node down, a standing NOSPACE must not repeat it at every boot.
    const { alarmCleared } = result;
    const impasse =
      alarmCleared === false
        ? { failure: INTERRUPTED, dbSizeInUse: 0, quota: null, revision: 0, atMs: Date.now() }
        : null;
    await this.#wishes.settle(wishIds, result, { underWay: null, impasse });
  }

  async #round(stop: AbortSignal) {
    const { context, monitor, bus } = this.#around;
    const { identity, status, ageMs = 0, contact } = monitor.observation ?? {};
    if (!contact || performance.now() - ageMs < this.#changedAt) return;
    const figures = identity && status ? { ...status, memberId: identity.memberId } : undefined;
    if (figures && !identity?.learner) await this.#judgeNeed(figures);
    const wanting = await this.#sift(figures, identity?.learner ?? false, stop);
    if (wanting !== (this.#askingSince !== undefined)) {
      this.#askingSince = wanting ? performance.now() : undefined;
      this.#around.onChange();
    }
    this.#enter("idle");

    const isLone = identity?.members.filter(({ learner }) => !learner).length === 1;
    const connected = bus?.();
    if (wanting && isLone) await this.#act(figures, undefined, stop);
    else if (connected) await this.#takeTurn(connected, figures, wanting, stop);
    else if (wanting && !bus) await this.#defer({ node: context.config.node, outcome: "deferred", ...NO_BUS });
  }

  async #judgeNeed(figures: Figures) {
    const { maintenance } = this.#around.context.config;
    const wishes = this.#wishes;
    const worthIt = isWorthDefragmenting(figures, maintenance);
    const always = maintenance.onStartup === "always";
    if (this.#startupDue)
      wishes.hold("Startup", always || (maintenance.onStartup === "whenNeeded" && worthIt), { force: always });
    this.#startupDue = false;
    const nowMs = Date.now();
    const isDue = nowMs >= this.#nextSlotMs;
    if (isDue) wishes.hold("Schedule", worthIt);
    // A clock that is set back must not silence the schedule. Working out a slot is too dear for every round.
    if (isDue || nowMs < this.#judgedAtMs) this.#nextSlotMs = this.#slotAfterNow();
    this.#judgedAtMs = nowMs;
    if (wishes.state.impasse && !isOutOfSpace(figures)) await wishes.update({ impasse: null });
    const compact = maintenance.onNoSpace === "compact";
    const isWaiting = wishes.pending.some(({ trigger }) => trigger === "NoSpace");
    wishes.hold("NoSpace", wantsCure(figures, maintenance.onNoSpace, wishes.state.impasse, Date.now(), isWaiting), {
      force: true,
      compact,
    });
  }

  /** Answers the wishes that need no turn to be answered, and says whether any is left that could use one. */
  async #sift(figures: Figures | undefined, learner: boolean, stop: AbortSignal): Promise<boolean> {
    const { context } = this.#around;
    const { node, maintenance } = context.config;
    for (const { id, ...wish } of this.#wishes.pending) {
      const reason = reasonToSkip({ learner, figures }, maintenance, wish);
      if (reason) await this.#wishes.settle([id], { node, outcome: "skipped", ...reason }).then(this.#around.onChange);
    }
    const { pending } = this.#wishes;
    if (pending.length === 0) this.#obstacle = null;
    if (pending.length === 0 || performance.now() < this.#notBefore) return false;
    try {
      // CORRUPT is the graver reason to defer, and the reconciler gives it once for all.
      if (figures && !isCorrupt(figures))
        await requireDefragSpace(
          context,
          figures.dbSizeInUse,
          pending.some(({ compact }) => compact),
        );
      return true;
    } catch (error) {
      stop.throwIfAborted();
      await this.#defer({ node, outcome: "deferred", ...toFailure(error) }, 0);
      return false;
    }
  }

  async #takeTurn(bus: Bus, figures: Figures | undefined, wanting: boolean, stop: AbortSignal) {
    const now = performance.now();
    if (wanting || this.#turnWatch?.bus !== bus) this.#turnWatch = { bus, likelyUntil: Infinity, lookedAt: now };
    const watch = this.#turnWatch;
    // It counts from the first round without a wish, which comes only after a long defragmentation has ended.
    if (!wanting) watch.likelyUntil = Math.min(watch.likelyUntil, now + TURN_LIKELY_MS);
    if (now > watch.likelyUntil && now - watch.lookedAt < TURN_LIKELY_MS) return;
    watch.lookedAt = now;
    const confirmTurn = await claimTurn(bus, {
      wanting,
      lastEnding: this.#lastEnding,
      onClaiming: () => this.#enter("busy"),
    }).catch((error: unknown) => Promise.reject(busError(error, bus.config)));
    if (confirmTurn) await this.#act(figures, confirmTurn, stop);
  }

  /** One defragmentation answers every wish that is waiting. */
  async #act(figures: Figures | undefined, confirmTurn: (() => Promise<void>) | undefined, stop: AbortSignal) {
    const { context } = this.#around;
    const wishes = this.#wishes;
    const { pending } = wishes;
    const wishIds = pending.map(({ id }) => id);
    const { trigger = "Requested", traceparent } =
      pending.find((wish) => wish.trigger === "Requested") ?? pending[0] ?? {};
    const beforeSending = async (sizeBefore: number, otherVoters: number) => {
      if (!confirmTurn && otherVoters > 0) throw turnLost("another voter has joined");
      await wishes.update({ underWay: { wishIds, sizeBefore } });
      await confirmTurn?.();
      this.#enter("defragmenting");
    };
    const defrag = {
      trigger,
      force: pending.some(({ force }) => force),
      compact: pending.some(({ compact }) => compact),
      beforeSending,
    };
    this.#enter("busy");
    const result = await traced("defragment", { parent: traceparent, trigger }, () =>
      defragment(context, defrag, stop),
    );
    const sent = result.outcome === "defragmented" || result.outcome === "failed";
    this.#lastEnding = sent ? "finished" : "returned";
    this.#askingSince = undefined;
    if (result.outcome === "deferred") {
      // A disk that refuses this may be the very reason for deferring.
      await wishes.update({ underWay: null }).catch(() => {});
      await this.#defer(result);
    } else {
      const { reason, message = "", remedy = "", sizeAfter } = result;
      const stuck = sent && reason && figures && isOutOfSpace(figures);
      const impasse = stuck
        ? {
            failure: { reason, message, remedy },
            dbSizeInUse: Math.min(sizeAfter ?? Infinity, figures.dbSizeInUse),
            quota: figures.quota,
            revision: figures.revision,
            atMs: Date.now(),
          }
        : null;
      this.#obstacle = null;
      await wishes.settle(wishIds, result, { underWay: null, impasse });
    }
    this.#lookAfresh();
  }

  /** A person who asked is told now. The agent's own wishes wait, and each new reason is published once. */
  async #defer(result: DefragResult, pauseMs = ASK_AGAIN_MS) {
    const { log, outbox } = this.#around.context;
    const { reason = "Deferred", message = "", remedy = "" } = result;
    const requests = this.#wishes.pending.filter(({ trigger }) => trigger === "Requested");
    if (reason !== this.#obstacle?.reason || requests.length > 0) {
      log.warn({ reason, remedy }, `defragmentation deferred: ${message}`);
      await outbox.add({ type: "maintenance.deferred", data: { reason, message, remedy } });
    }
    if (reason === "TurnLost") return;
    this.#obstacle = { reason, message, remedy };
    this.#notBefore = performance.now() + pauseMs;
    if (requests.length > 0)
      await this.#wishes
        .settle(
          requests.map(({ id }) => id),
          result,
        )
        .then(this.#around.onChange);
  }
}
