// The segments in a destination, and the state of whoever records them.
import { DAMAGE_SUFFIX, isTimelineOf, parseSegmentKey, RecorderState, toToken, tryDocument } from "@etcdward/contracts";
import type { Segment } from "@etcdward/policy";
import { type Destination, METADATA_FOLDER } from "./destination.ts";
import type { ObjectInfo } from "./object-store.ts";

const MAX_STATE_BYTES = 16 * 1024;

export interface StoredSegment extends Segment {
  destination: Destination;
  object: ObjectInfo;
}

/** `folder` is `continuous.folder`, if that is set. */
export const changesPrefix = ({ prefix }: Destination, folder: string | undefined) =>
  folder ? `${folder}/` : `${prefix}changes/`;

/** The segments in these folders: all, a cluster's, or one timeline's. It throws unless the listings are complete. */
export async function listSegments(
  destination: Destination,
  folders: Iterable<string | undefined>,
  { cluster, timeline }: { cluster?: string | undefined; timeline?: string },
  signal: AbortSignal,
): Promise<StoredSegment[]> {
  const segments = new Map<string, StoredSegment>();
  const damaged: string[] = [];
  for (const root of new Set([...folders].map((folder) => changesPrefix(destination, folder)))) {
    const prefix = timeline ? `${root}${timeline}/` : root;
    for await (const page of destination.store.list(prefix, signal, { recursive: true })) {
      for (const object of page) {
        if (object.key.endsWith(DAMAGE_SUFFIX)) damaged.push(object.key.slice(0, -DAMAGE_SUFFIX.length));
        const name = parseSegmentKey(object.key);
        const isOurs =
          name &&
          object.key.startsWith(`${root}${name.timeline}/`) &&
          (!cluster || isTimelineOf(cluster, name.timeline));
        if (isOurs)
          segments.set(object.key, { ...name, storedAtMs: object.storedAtMs, damaged: false, destination, object });
      }
    }
  }
  for (const segment of damaged.map((key) => segments.get(key))) if (segment) segment.damaged = true;
  return [...segments.values()];
}

export const markSegmentDamaged = ({ destination, object }: StoredSegment, signal: AbortSignal) =>
  destination.store.put(object.key + DAMAGE_SUFFIX, new Uint8Array(), { contentType: "text/plain" }, signal);

export async function unmarkSegment({ store }: Destination, key: string, signal: AbortSignal) {
  await store.remove(key + DAMAGE_SUFFIX, signal);
}

export async function removeSegment({ destination, object, damaged }: StoredSegment, signal: AbortSignal) {
  await destination.store.remove(object.key, signal);
  if (damaged) await unmarkSegment(destination, object.key, signal);
}

/** A segment's name holds its checksum, so to write over one is to write the same bytes again. */
export const putSegment = ({ store }: Destination, key: string, bytes: Buffer, signal: AbortSignal) =>
  store.put(key, bytes, { contentType: "application/octet-stream" }, signal);

const stateKey = ({ prefix }: Destination, cluster: string) =>
  `${prefix}${METADATA_FOLDER}recorder-${toToken(cluster)}.json`;

/** Undefined where there is none, or none that can be read. */
export async function readRecorderState(destination: Destination, cluster: string, signal: AbortSignal) {
  const found = await destination.store.readText(stateKey(destination, cluster), MAX_STATE_BYTES, signal);
  return tryDocument(RecorderState, found?.text);
}

export function writeRecorderState(
  destination: Destination,
  cluster: string,
  state: RecorderState,
  signal: AbortSignal,
) {
  const body = Buffer.from(`${JSON.stringify(state)}\n`);
  return destination.store.put(stateKey(destination, cluster), body, { contentType: "application/json" }, signal);
}
