// History files: one record to a line, each file of one cluster and one day. A file is named for its content and never
// changed, so any number of writers need no lock, and writing one twice does no harm.
import { hash } from "node:crypto";
import { hasReason } from "@etcdward/contracts";
import type { HistoryFile } from "@etcdward/policy";
import { type Destination, METADATA_FOLDER } from "./destination.ts";
import type { ObjectInfo } from "./object-store.ts";

/** Far above the largest merge. */
const MAX_FILE_BYTES = 256 * 1024 * 1024;
// Directly in .metadata/, as k3s takes the files of any subfolder for snapshots. The count comes before the digest, so
// a merged file sorts after its parts: a listing that runs during a merge finds the parts or the whole.
const FILE_NAME = /^history\.([\da-f]{12})\.(\d{4}-\d\d-\d\d)\.(\d{6})\.[\da-f]{32}\.jsonl$/;

export interface StoredHistoryFile extends HistoryFile {
  /** See `clusterTag`. */
  tag: string;
}

/** Stands for a cluster in a file's name, whatever the length and letters of its own. */
export const clusterTag = (cluster: string) => hash("sha256", cluster).slice(0, 12);

const digestOf = (text: string) => hash("sha256", text).slice(0, 32);
const keyOf = (destination: Destination, name: string) => destination.keyOf(METADATA_FOLDER + name);

/** Undefined for any other file of `.metadata/`. */
export function asHistoryFile(name: string, { storedAtMs }: ObjectInfo): StoredHistoryFile | undefined {
  const [, tag, day, records] = FILE_NAME.exec(name) ?? [];
  return tag && day ? { name, tag, day, records: Number(records), storedAtMs } : undefined;
}

export interface PackedHistory {
  name: string;
  text: string;
}

/** The same lines, in any order, give the same file. */
export function packHistory({ tag, day }: { tag: string; day: string }, lines: Iterable<string>): PackedHistory {
  const sorted = [...new Set(lines)].sort();
  const text = sorted.map((line) => `${line}\n`).join("");
  return { name: `history.${tag}.${day}.${String(sorted.length).padStart(6, "0")}.${digestOf(text)}.jsonl`, text };
}

export const writeHistoryFile = (destination: Destination, { name, text }: PackedHistory, signal: AbortSignal) =>
  destination.store.put(keyOf(destination, name), Buffer.from(text), { contentType: "application/x-ndjson" }, signal);

export const removeHistoryFile = (destination: Destination, name: string, signal: AbortSignal) =>
  destination.store.remove(keyOf(destination, name), signal);

/** Undefined if it is gone. One that is not `whole` differs from what was written, or is archived. */
export async function readHistoryFile(destination: Destination, name: string, signal: AbortSignal) {
  const found = await destination.store
    .readText(keyOf(destination, name), MAX_FILE_BYTES, signal)
    .catch((error: unknown) => (hasReason(error, "Archived") ? { text: "" } : Promise.reject(error)));
  if (!found) return undefined;
  return { lines: found.text.split("\n").filter(Boolean), whole: name.endsWith(`.${digestOf(found.text)}.jsonl`) };
}

/** The history files of every cluster, or those whose names start so. */
export async function listHistoryFiles(destination: Destination, signal: AbortSignal, start = "history.") {
  const skip = keyOf(destination, "").length;
  const pages = await Array.fromAsync(destination.store.list(keyOf(destination, start), signal));
  return pages.flat().flatMap((object) => asHistoryFile(object.key.slice(skip), object) ?? []);
}
