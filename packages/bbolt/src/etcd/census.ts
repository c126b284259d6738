import { crc32 } from "node:zlib";
import type { Database } from "../file/database.ts";
import { KeySet } from "./key-set.ts";
import { KUBERNETES_ROOT, PrefixTally, startOfKey } from "./prefixes.ts";
import { type KeyRecord, readRecord } from "./records.ts";

/** The most that a KeySet holds in 64 MiB. */
const MAX_KEYS_PER_PASS = 6_000_000;

/** k3s and RKE2 name the key of their bootstrap data after the token that opens it. */
const BOOTSTRAP_KEY = /^\/bootstrap\/[0-9a-f]{12}$/;
const MAX_TOKENS = 10;

/** Sums over the live keys, and what else a full pass over the file shows. */
class Census {
  keys = 0;
  liveBytes = 0;
  sizeInUse = 0;
  kubernetes = false;
  readonly tokenHashes: string[] = [];
  readonly prefixes = new PrefixTally();

  /** Takes the newest record of a key. */
  add({ key, deleted, valueSize }: KeyRecord): void {
    if (deleted || key.length === 0) return;
    const [start, bytes] = [startOfKey(key), key.length + valueSize];
    this.keys++;
    this.liveBytes += bytes;
    this.kubernetes ||= start.startsWith(KUBERNETES_ROOT);
    this.prefixes.add(start, bytes);
    if (BOOTSTRAP_KEY.test(start) && this.tokenHashes.length < MAX_TOKENS) this.tokenHashes.push(start.slice(-12));
  }
}

/**
 * Checks the file and counts its keys. Records come newest first, so the first one seen of a key decides its fate.
 * Keys too many to remember at once are split by checksum, and counted in several passes.
 */
export async function takeCensus(
  database: Database,
  signal: AbortSignal,
  maxKeysPerPass = MAX_KEYS_PER_PASS,
): Promise<Census> {
  let census = new Census();
  for (let pass = 0, passes = 1; pass < passes;) {
    const seen = new KeySet();
    let unseen = 0;
    const visit = (record: KeyRecord) => {
      if (passes > 1 && crc32(record.key) % passes !== pass) return;
      if (seen.size >= maxKeysPerPass) unseen++;
      else if (seen.add(record.key)) census.add(record);
    };
    census.sizeInUse = await database.check(signal, new Map([["key", (entry) => visit(readRecord(entry))]]));
    if (unseen === 0) pass++;
    else [census, pass, passes] = [new Census(), 0, passes * (1 + Math.ceil(unseen / maxKeysPerPass))];
  }
  return census;
}
