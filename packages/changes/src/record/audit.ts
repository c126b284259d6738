// Checks that each destination can reach the newest change from the newest base.
import { type Copy, type Gap, iso, type RecorderState } from "@etcdward/contracts";
import { destinationsWith, type NodeContext } from "@etcdward/node";
import { findRuns } from "@etcdward/policy";
import { listSegments, lookUpCopy, type StoredSegment } from "@etcdward/store";
import type { Position } from "./segment-file.ts";
import type { Shipment, Spool } from "./spool.ts";

/** A long listing is made less often. */
const [EVERY_MS, PER_SEGMENT_MS] = [20_000, 20];

type Base = NonNullable<RecorderState["base"]>;

interface Look {
  copies: Copy[];
  segments: StoredSegment[];
  /** The revision that its listing should reach. */
  expected: number;
  nowMs: number;
}

interface Verdict {
  /** Some destination needs a new base. */
  isStranded: boolean;
  isRestorable: boolean;
  /** Where the changes begin that no destination has. */
  lost: Pick<Gap, "afterRevision" | "from"> | undefined;
}

const runOf = (looks: Look[]) =>
  findRuns(
    looks.flatMap(({ segments }) => segments),
    looks.flatMap(({ copies }) => copies),
    looks[0]?.nowMs ?? 0,
  ).find(({ bases }) => bases.length > 0);

export class Audit {
  readonly #context: NodeContext;
  readonly #shipments: Shipment[];
  readonly #from: Position;
  #dueAt = performance.now() + EVERY_MS;
  /** How far each destination had got, and when. A listing may lag, but not by a whole round. */
  readonly #reached = new Map<Shipment, { revision: number; at: number }>();
  /** Each destination's losses at its last look. */
  readonly #losses = new Map<Shipment, number>();

  /** `from` is where this process took up the timeline. */
  constructor(context: NodeContext, { shipments }: Spool, from: Position) {
    this.#context = context;
    this.#shipments = shipments;
    this.#from = from;
  }

  /** The last revision of what it has been sent since, in order. */
  #sentTo({ stored }: Shipment) {
    return stored?.timeline === this.#from.timeline && stored.untilMs !== this.#from.untilMs ? stored.last : undefined;
  }

  #isLevel = (shipment: Shipment) =>
    !shipment.failure && shipment.needed.length === 0 && this.#sentTo(shipment) !== undefined;

  /** A destination that is new to this process, or is back from losing segments, does not wait for the next round. */
  get isDue() {
    const isDoubted = (each: Shipment) => this.#isLevel(each) && this.#losses.get(each) !== each.losses;
    return performance.now() >= this.#dueAt || this.#shipments.some(isDoubted);
  }

  /** Undefined if no destination could be judged. */
  async run(base: Base, signal: AbortSignal): Promise<Verdict | undefined> {
    const working = this.#shipments.filter(({ failure }) => !failure);
    const looks = await Promise.allSettled(working.map((each) => this.#look(each, base, signal)));
    const seen = looks.flatMap((look) => (look.status === "fulfilled" && look.value) || []);
    const longest = Math.max(0, ...seen.map(({ segments }) => segments.length));
    this.#dueAt = performance.now() + EVERY_MS + PER_SEGMENT_MS * longest;
    if (seen.length === 0) return undefined;

    const isWhole = (look: Look) =>
      look.copies.length > 0 && (look.expected < base.revision || (runOf([look])?.last ?? -1) >= look.expected);
    const run = runOf(seen);
    const isLost = run && seen.length === this.#shipments.length && seen.every(({ expected }) => run.last < expected);
    return {
      isStranded: !seen.every(isWhole),
      isRestorable: run !== undefined,
      lost: isLost ? { afterRevision: run.last, from: iso(run.untilMs) } : undefined,
    };
  }

  /** Undefined while the base is still on its way there. */
  async #look(shipment: Shipment, { name }: Base, signal: AbortSignal): Promise<Look | undefined> {
    const { config, disk } = this.#context;
    const { timeline } = this.#from;
    const { destination } = shipment;
    if (this.#isLevel(shipment)) this.#losses.set(shipment, shipment.losses);
    const [sent, before] = [this.#sentTo(shipment) ?? -1, this.#reached.get(shipment)];
    const isSettled = before !== undefined && performance.now() - before.at >= EVERY_MS;
    if (isSettled || !before) this.#reached.set(shipment, { revision: sent, at: performance.now() });
    const isSent = (await destinationsWith(disk, name, [destination])).length > 0;
    const [copy, segments] = await Promise.all([
      lookUpCopy(destination, name, { needsPin: false }, signal),
      listSegments(destination, [config.continuous.folder], { timeline }, signal),
    ]);
    if (!copy && !isSent && (await disk.has(name))) return undefined;
    // A hole below a segment that is listed is no lag.
    const listed = segments.reduce((highest, { last }) => Math.max(highest, last), -1);
    const expected = Math.max(isSettled ? before.revision : -1, Math.min(sent, listed));
    return { copies: copy ? [copy] : [], segments, expected, nowMs: destination.store.nowMs() };
  }
}
