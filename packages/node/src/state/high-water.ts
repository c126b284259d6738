// How far this node's member has been seen to get. It is what tells a wiped cluster from a healthy one.
import {
  Acknowledgement,
  HighWater,
  iso,
  type Manifest,
  type NodeFacts,
  type Observation,
  type Position,
} from "@etcdward/contracts";
import { isContinuous, wentBack } from "@etcdward/policy";
import { readDocument, writeDocument } from "@etcdward/runtime";
import type { Layout } from "./layout.ts";

/** The disk is often etcd's own, so a mark that only rises is not written at every look. */
const WRITE_EVERY_MS = 60_000;

export type Mark = Pick<HighWater, "position" | "at">;

const agoMs = (at: string) => Math.max(0, Date.now() - Date.parse(at));

export const markOf = ({ etcd: { clusterId, revision, raftIndex }, createdAt }: Manifest): Mark => ({
  position: { clusterId, revision, raftIndex },
  at: createdAt,
});

/** Undefined unless a quorum stands behind the member. */
export function positionOf({ confirmed, identity, status }: Observation): Position | undefined {
  if (!confirmed || !identity || !status) return undefined;
  return { clusterId: identity.clusterId, revision: status.revision, raftIndex: identity.raftIndex };
}

export const recordAcknowledgement = (layout: Layout, by: string) =>
  writeDocument(layout.acknowledgement, { version: 1, at: iso(Date.now()), by } satisfies Acknowledgement);

const readAcknowledgedAt = async (layout: Layout) =>
  (await readDocument(layout.acknowledgement, Acknowledgement).catch(() => undefined))?.at;

export class HighWaterMark {
  /** The last look showed a break, which the next will confirm or not. */
  isInDoubt = false;
  readonly #layout: Layout;
  readonly #endpoint: string;
  #state: HighWater | undefined;
  #written: { state: HighWater | undefined; at: number } = { state: undefined, at: 0 };
  #acknowledgedAt: string | undefined;
  /** Marks from elsewhere, to be checked once. */
  #toCheck: Mark[] = [];
  /** Of the looks by this process that found history whole: when the first ended, and the last began. */
  #whole: { from: number; to: number } | undefined;

  constructor(layout: Layout, endpoint: string) {
    this.#layout = layout;
    this.#endpoint = endpoint;
  }

  /** Says whether this node has a mark. A damaged one counts as none. */
  async load(): Promise<boolean> {
    this.#state = await readDocument(this.#layout.highWater, HighWater).catch(() => undefined);
    this.#written = { state: this.#state, at: performance.now() };
    this.#acknowledgedAt = await readAcknowledgedAt(this.#layout);
    return this.#state !== undefined;
  }

  /**
   * For a node without a mark of its own: etcd had once got this far. The newest counts, and the one that got
   * furthest, which a later backup of a wiped cluster does not displace.
   */
  expect(marks: readonly Mark[]) {
    const news = marks.filter(({ at }) => at >= (this.#acknowledgedAt ?? ""));
    const newest = news.sort((a, b) => Date.parse(b.at) - Date.parse(a.at)).slice(0, 1);
    this.#toCheck = [...newest, ...news.sort((a, b) => b.position.revision - a.position.revision).slice(0, 1)];
  }

  get #loss() {
    const loss = this.#state?.loss;
    return loss && loss.lastSeenAt >= (this.#acknowledgedAt ?? "") ? loss : null;
  }

  #isElsewhere = ({ clusterId }: Position) =>
    this.#state?.endpoint !== this.#endpoint && this.#state?.position.clusterId !== clusterId;

  get facts(): Pick<NodeFacts, "loss" | "whole" | "acknowledgedAgoMs"> {
    const [loss, whole] = [this.#loss, this.#whole];
    const since = (at: number) => Math.round(performance.now() - at);
    return {
      ...(loss && {
        loss: {
          from: loss.from,
          to: loss.to,
          lastSeenAgoMs: agoMs(loss.lastSeenAt),
          noticedAgoMs: agoMs(loss.noticedAt),
        },
      }),
      ...(whole && { whole: { fromAgoMs: since(whole.from), toAgoMs: since(whole.to) } }),
      ...(this.#acknowledgedAt && { acknowledgedAgoMs: agoMs(this.#acknowledgedAt) }),
    };
  }

  /** Is this snapshot of a cluster that has lost data, with nobody having said that they know? */
  isAfterLoss(manifest: Manifest): boolean {
    const [loss, state] = [this.#loss, this.#state];
    if (loss) return wentBack(loss) && manifest.createdAt > loss.lastSeenAt;
    // The snapshot may come before the look that notices.
    const isUnsettled = state && state.at >= (this.#acknowledgedAt ?? "") && manifest.createdAt > state.at;
    return Boolean(
      isUnsettled && !this.#isElsewhere(manifest.etcd) && wentBack({ from: state.position, to: manifest.etcd }),
    );
  }

  /**
   * Takes in one look. A member that is catching up may give its position before the quorum has answered, so a
   * break counts only at the second look in a row, unless the position is `certain`.
   */
  see(position: Position | undefined, lookAgeMs: number, certain = false) {
    const wasInDoubt = this.isInDoubt;
    this.isInDoubt = false;
    if (!position) return;
    const before = this.#state;
    const isElsewhere = this.#isElsewhere(position);
    const broken = [...(before && !isElsewhere ? [before] : []), ...this.#toCheck]
      .filter((mark) => mark.at >= (this.#acknowledgedAt ?? "") && !isContinuous({ from: mark.position, to: position }))
      .sort((a, b) => b.position.revision - a.position.revision)[0];
    this.isInDoubt = broken !== undefined && !wasInDoubt && !certain;
    if (this.isInDoubt) return;

    const at = iso(Date.now() - lookAgeMs);
    const found = broken && { from: broken.position, to: position, lastSeenAt: broken.at, noticedAt: at };
    const known = isElsewhere ? null : this.#loss;
    // A restore that mends a wipe does not hide it, and a wipe after a restore is not hidden by it.
    const loss = known && (!found || wentBack(known) || !wentBack(found)) ? known : (found ?? null);
    this.#state = { version: 1, endpoint: this.#endpoint, position, at, loss };
    this.#toCheck = [];
    const from = (broken ? undefined : this.#whole?.from) ?? performance.now();
    this.#whole = { from, to: performance.now() - lookAgeMs };
  }

  /** The other nodes show that the loss was this member's alone, or has been acknowledged. */
  settle() {
    if (this.#state) this.#state = { ...this.#state, loss: null };
  }

  /** Picks up an acknowledgement, and writes the mark if that is due. `atOnce` is for when there may be no next look. */
  async sync(atOnce: boolean) {
    this.#acknowledgedAt = await readAcknowledgedAt(this.#layout);
    const [state, written] = [this.#state, this.#written.state];
    if (!state || state === written) return;
    const isNews =
      !written ||
      state.loss !== written.loss ||
      written.at < (this.#acknowledgedAt ?? "") ||
      !isContinuous({ from: written.position, to: state.position }) ||
      state.position.revision >= 2 * written.position.revision;
    const hasRisen = state.position.revision > (written?.position.revision ?? 0);
    if (!isNews && !atOnce && !(hasRisen && performance.now() - this.#written.at > WRITE_EVERY_MS)) return;
    await writeDocument(this.#layout.highWater, state);
    this.#written = { state, at: performance.now() };
  }
}
