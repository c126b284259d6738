// etcd's "lease" bucket: an id as the key, and a protobuf leasepb.Lease as the value.
import type { Entry } from "../file/bucket.ts";
import type { Pacer } from "../file/pacer.ts";
import type { TreeWriter } from "../file/tree-writer.ts";
import { Fields } from "./fields.ts";

const ID_BYTES = 8;
const TAG = { id: 0x08, ttl: 0x10 };
const MAX_LEASE_BYTES = 64;
/** For a lease that was gone before anybody asked about it. Without an entry, its keys would never expire. */
const UNKNOWN_TTL_SECONDS = 60;

/** The id, signed as etcd's API gives it, and the granted TTL in seconds. */
export function readLease(entry: Entry): [bigint, number] {
  const fields = new Fields(entry.read(0, MAX_LEASE_BYTES));
  const [id, ttl] = [fields.id(TAG.id), fields.number(TAG.ttl)];
  if (entry.isBucket || entry.key.length !== ID_BYTES || entry.key.readBigInt64BE() !== id || Number.isNaN(ttl))
    throw entry.damaged("a malformed lease");
  return [id, ttl];
}

function varint(value: bigint): number[] {
  return value < 0x80n ? [Number(value)] : [Number(value & 0x7fn) | 0x80, ...varint(value >> 7n)];
}

function addLease(tree: TreeWriter, id: bigint, ttl: number): void {
  const key = Buffer.allocUnsafe(ID_BYTES);
  key.writeBigUInt64BE(id);
  tree.add(key, Buffer.from([TAG.id, ...varint(id), TAG.ttl, ...varint(BigInt(ttl))]));
}

/** The leases that live keys have. It hears of every TTL that was recorded, and remembers only theirs. */
export class NeededLeases {
  readonly #ids: BigUint64Array;
  readonly #ttls: Float64Array;

  /** `ids` are distinct and rising. */
  constructor(ids: BigUint64Array) {
    this.#ids = ids;
    this.#ttls = new Float64Array(ids.length);
  }

  /** A TTL below 1 is etcd's answer for a lease that is gone, and says nothing. */
  note(signedId: bigint, ttl: number): void {
    const id = BigInt.asUintN(64, signedId);
    let [low, high] = [0, this.#ids.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#ids[middle] as bigint) < id) low = middle + 1;
      else high = middle;
    }
    if (this.#ids[low] === id && ttl >= 1) this.#ttls[low] = Math.floor(ttl);
  }

  /**
   * Writes these leases and the stored ones. A stored lease without keys stays, since its holder may be about to use
   * it, and it expires harmlessly. A checkpoint of its remaining time holds only for the snapshot's own moment:
   * at any other, the lease may have been renewed.
   */
  async write(tree: TreeWriter, stored: Iterable<Entry>, keepCheckpoints: boolean, pacer: Pacer): Promise<void> {
    let next = 0;
    const addBelow = async (limit: bigint) => {
      for (let id = this.#ids[next]; id !== undefined && id < limit; id = this.#ids[++next]) {
        if (pacer.due) await pacer.rest();
        addLease(tree, id, this.#ttls[next] || UNKNOWN_TTL_SECONDS);
      }
    };
    for (const entry of stored) {
      if (pacer.due) await pacer.rest();
      const [signedId, ttl] = readLease(entry);
      const id = BigInt.asUintN(64, signedId);
      await addBelow(id);
      const recorded = this.#ids[next] === id ? this.#ttls[next++] : 0;
      if (keepCheckpoints) tree.add(entry.key, entry.read());
      else addLease(tree, id, recorded || ttl);
    }
    await addBelow(2n ** 64n);
  }
}
