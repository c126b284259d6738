// Who records, where it goes on from, and when it takes a base.
import type { RecorderState, RecordingFacts } from "@etcdward/contracts";

/** A recorder rewrites its state at most this often, and only when it has stored something. */
export const STATE_EVERY_MS = 3000;
/** With nothing to record, it still stores proof of that this often. */
export const LONGEST_IDLE_MS = 60_000;
/** Past this many revisions, a watch that catches up stalls etcd's writes, and a snapshot is the lighter way. */
export const LONGEST_CATCH_UP = 30_000;
const REVISIONS_PER_BASE = 1_000_000;
const BYTES_PER_BASE = 4 * 1024 ** 3;
const LONGEST_BASE_AGE_MS = 86_400_000;

/** Of two recorders, the one that does not outrank the other stops. */
export const outranks = (a: Pick<RecorderState, "term" | "holder">, b: Pick<RecorderState, "term" | "holder">) =>
  a.term > b.term || (a.term === b.term && a.holder < b.holder);

export interface StandbyView {
  /** The state is that of this node's last recorder, which is known to have stopped. */
  isOwn: boolean;
  flushIntervalMs: number;
  /** The agent beside the leader goes first, so that two seldom start at once. */
  isBesideLeader: boolean;
  /** The newest in any destination. Undefined if none has one. */
  state: RecorderState | undefined;
  /** For how long that has been as it is, or has been missing. */
  unchangedForMs: number;
  /** For how long etcd has been known to be at another revision than it says. */
  behindForMs: number;
  /** For how long no destination could be read, and whether the bus shows a recorder at work all the same. */
  blindForMs: number;
  isOtherRecording: boolean;
}

const STAGGER_MS = 3000;
const LONGEST_BLIND_MS = 30_000;

export type Takeover = "First" | "Restarted" | "Released" | "Behind" | "Silent" | "Blind";

/** Why this agent should start to record now, or undefined if it should not. */
export function reasonToRecord(view: StandbyView): Takeover | undefined {
  const { state, unchangedForMs, behindForMs, blindForMs, flushIntervalMs } = view;
  const staggerMs = view.isBesideLeader ? 0 : STAGGER_MS;
  if (view.isOwn && unchangedForMs >= (state?.released ? staggerMs : 0)) return "Restarted";
  if (blindForMs > 0)
    return state && !view.isOtherRecording && blindForMs >= LONGEST_BLIND_MS + staggerMs ? "Blind" : undefined;
  if (!state || state.released) return unchangedForMs >= staggerMs ? (state ? "Released" : "First") : undefined;
  const patienceMs = flushIntervalMs + 2 * STATE_EVERY_MS + staggerMs;
  if (Math.min(unchangedForMs, behindForMs) >= patienceMs) return "Behind";
  return unchangedForMs >= 2 * LONGEST_IDLE_MS + patienceMs ? "Silent" : undefined;
}

export interface BaseView {
  base: RecorderState["base"];
  revision: number;
  /** Recorded by this process since that base. */
  bytes: number;
  authRevision: string | undefined;
  /** Some destination cannot reach the newest change from any base that it has. */
  isStranded: boolean;
  windowMs: number;
  nowMs: number;
}

export type BaseReason = "NoBase" | "Stranded" | "UsersChanged" | "ManyChanges" | "Old";

export function reasonForBase({ base, revision, bytes, authRevision, ...view }: BaseView): BaseReason | undefined {
  if (!base) return "NoBase";
  if (view.isStranded) return "Stranded";
  if (authRevision !== undefined && authRevision !== base.authRevision) return "UsersChanged";
  if (revision - base.revision >= REVISIONS_PER_BASE || bytes >= BYTES_PER_BASE) return "ManyChanges";
  // Old segments can go only once a newer base is at the window's start.
  const isOld = Math.abs(view.nowMs - Date.parse(base.at)) >= Math.min(LONGEST_BASE_AGE_MS, view.windowMs / 2);
  return isOld && revision > base.revision ? "Old" : undefined;
}

/** A gap stays a problem for this long, unless somebody acknowledges it or it leaves the window. */
const GAP_NOTICE_MS = 86_400_000;
const USUAL_PATIENCE_MS = 30_000;

export function recordingFactsOf(
  state: RecorderState | undefined,
  { flushInterval, window }: { flushInterval: number; window: number },
  nowMs: number,
): Pick<RecordingFacts, "recordedUntil" | "patienceMs" | "gap"> {
  const gap = state?.gap;
  return {
    recordedUntil: state?.isRestorable ? state.until : null,
    patienceMs: USUAL_PATIENCE_MS + flushInterval,
    gap: gap && nowMs - Date.parse(gap.until) < Math.min(GAP_NOTICE_MS, window) ? gap : undefined,
  };
}
