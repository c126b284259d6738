// What a node can know of continuous backup without recording itself.
import { GapAcknowledgement, RECORDING_GAP, type RecorderState, type RecordingFacts } from "@etcdward/contracts";
import { LONGEST_IDLE_MS, recordingFactsOf } from "@etcdward/policy";
import { readDocument, Scope, sleep, writeDocument } from "@etcdward/runtime";
import { readRecorderState } from "@etcdward/store";
import type { NodeContext } from "../context.ts";
import { recordAcknowledgement } from "./high-water.ts";
import type { Layout } from "./layout.ts";

const READ_TIMEOUT_MS = 5000;
const LONGEST_WAIT_MS = 30_000;

export const acknowledgeGap = (layout: Layout, untilRevision: number) =>
  writeDocument(layout.acknowledgedGap, { version: 1, untilRevision } satisfies GapAcknowledgement);

export const readAcknowledgedGap = async (layout: Layout) =>
  (await readDocument(layout.acknowledgedGap, GapAcknowledgement).catch(() => undefined))?.untilRevision;

/** Of the destination that has got furthest with the newest timeline. */
async function furthestState({ destinations }: NodeContext, cluster: string, signal: AbortSignal) {
  using patience = new Scope(signal, READ_TIMEOUT_MS);
  const read = await Promise.allSettled(destinations.map((each) => readRecorderState(each, cluster, patience.signal)));
  const states = read.flatMap((each): RecorderState | [] => (each.status === "fulfilled" && each.value) || []);
  return states.sort((a, b) => b.term - a.term || Date.parse(b.until) - Date.parse(a.until))[0];
}

/** For direct mode. `revision` is etcd's, if that is known. Undefined where nothing is or was recorded. */
export async function recordedFacts(
  context: NodeContext,
  cluster: string,
  revision: number | undefined,
  signal: AbortSignal,
): Promise<RecordingFacts | undefined> {
  const { config, layout } = context;
  const state = await furthestState(context, cluster, signal);
  if (!state) return undefined;
  const isBehind = config.continuous.enabled && revision !== undefined && revision > state.last;
  const facts = recordingFactsOf(state, config.continuous, Date.now());
  return {
    ...facts,
    isRecorder: false,
    behindForMs: isBehind ? Math.max(0, Date.now() - Date.parse(state.until)) : 0,
    // One look cannot tell a write of just now, after an idle minute, from one that has waited that long.
    patienceMs: facts.patienceMs + LONGEST_IDLE_MS,
    acknowledgedGap: await readAcknowledgedGap(layout),
  };
}

/** A compaction would leave a gap in the recording, so it waits for the recorder. It may be what cures NOSPACE, so not for long. */
export async function waitForRecorder(context: NodeContext, revision: number, signal: AbortSignal) {
  if (!context.config.continuous.enabled) return;
  for (const deadline = performance.now() + LONGEST_WAIT_MS; performance.now() < deadline; await sleep(500, signal)) {
    signal.throwIfAborted();
    if (((await furthestState(context, context.config.cluster, signal))?.last ?? 0) >= revision) return;
  }
  context.log.warn(
    { reason: "RecordingLags", tell: true },
    `compacting although revision ${revision} is in no destination yet, which may leave a gap in continuous backup`,
  );
}

/** Closes on this node one of the problems that a person has to close. */
export async function acknowledgeHere(context: NodeContext, id: string, by: string, signal: AbortSignal) {
  const { config, layout } = context;
  if (id !== RECORDING_GAP) return recordAcknowledgement(layout, by);
  const gap = (await furthestState(context, config.cluster, signal))?.gap;
  if (gap) await acknowledgeGap(layout, gap.untilRevision);
}
