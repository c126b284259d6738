import { randomInt } from "node:crypto";
import type { Pacer } from "../file/pacer.ts";

const SHARD_BITS = 8;
const MAX_LOAD = 0.75;
/** How much more room than its live keys need a shard gets, each time it is repacked. */
const HEADROOM = 1.3;
const MIN_BYTES = 1024;
const MIN_SLOTS = 32;
/** An entry is this header, and then the key. */
const AT = { hash: 0, keySize: 4, position: 8, lease: 14, key: 22 };
const POSITION_BYTES = 6;
const DELETED = 0;

/** Entries packed into one buffer, and an open-addressed index of them. A deleted one stays until the next repacking. */
class Shard {
  entries = Buffer.alloc(0);
  #used = 0;
  /** An entry's offset plus one, or 0 for a free slot. */
  #slots = new Uint32Array(MIN_SLOTS);
  #count = 0;

  /** The offset of the key's entry, or -1. */
  find(key: Uint8Array, hash: number): number {
    const [entries, slots] = [this.entries, this.#slots];
    for (let slot = (hash >>> SHARD_BITS) % slots.length; ; slot = (slot + 1) % slots.length) {
      const at = (slots[slot] ?? 0) - 1;
      if (at < 0) return at;
      if (entries.readUInt32LE(at) !== hash || entries.readUInt32LE(at + AT.keySize) !== key.length) continue;
      let same = 0;
      while (same < key.length && entries[at + AT.key + same] === key[same]) same++;
      if (same === key.length) return at;
    }
  }

  insert(key: Uint8Array, hash: number): number {
    const size = AT.key + key.length;
    if (this.#used + size > this.entries.length || this.#count >= this.#slots.length * MAX_LOAD) this.#repack(size);
    const at = this.#used;
    this.entries.writeUInt32LE(hash, at + AT.hash);
    this.entries.writeUInt32LE(key.length, at + AT.keySize);
    this.entries.set(key, at + AT.key);
    this.#index(size);
    return at;
  }

  /** The offsets of the entries that are not deleted. */
  live(): number[] {
    const offsets: number[] = [];
    for (let at = 0; at < this.#used; at += AT.key + this.entries.readUInt32LE(at + AT.keySize))
      if (this.entries.readUIntLE(at + AT.position, POSITION_BYTES) !== DELETED) offsets.push(at);
    return offsets;
  }

  /** Takes in the entry that has just been put behind the others. */
  #index(size: number): void {
    let slot = (this.entries.readUInt32LE(this.#used) >>> SHARD_BITS) % this.#slots.length;
    while (this.#slots[slot] !== 0) slot = (slot + 1) % this.#slots.length;
    this.#slots[slot] = this.#used + 1;
    this.#used += size;
    this.#count++;
  }

  #repack(extraBytes: number): void {
    const [old, oldSlots, live] = [this.entries, this.#slots, this.live()];
    const sizeAt = (at: number) => AT.key + old.readUInt32LE(at + AT.keySize);
    const bytes = live.reduce((sum, at) => sum + sizeAt(at), extraBytes);
    this.entries = Buffer.alloc(Math.ceil(bytes * HEADROOM) + MIN_BYTES);
    this.#slots = new Uint32Array(Math.ceil((live.length * HEADROOM) / MAX_LOAD) + MIN_SLOTS);
    this.#used = this.#count = 0;
    for (const at of live) this.#index(old.copy(this.entries, this.#used, at, at + sizeAt(at)));
    // Freed now. The collector would let tens of megabytes of these pile up.
    for (const { buffer } of [old, oldSlots]) buffer.transfer(0);
  }
}

/**
 * For each live key, its lease and the position of its newest record in the history, counted from 1. Keys are kept
 * whole, so none is mistaken for another. They lie outside the heap, in half the memory that a Map would take, and
 * in shards, so that growth neither stalls the event loop nor doubles that memory.
 */
export class LiveKeys {
  readonly #shards = Array.from({ length: 2 ** SHARD_BITS }, () => new Shard());
  readonly #seed = randomInt(2 ** 31);
  #size = 0;

  put(key: Uint8Array, position: number, lease: bigint): void {
    const hash = this.#hash(key);
    const shard = this.#shardOf(hash);
    const found = shard.find(key, hash);
    if (found < 0 || shard.entries.readUIntLE(found + AT.position, POSITION_BYTES) === DELETED) this.#size++;
    const at = found < 0 ? shard.insert(key, hash) : found;
    shard.entries.writeUIntLE(position, at + AT.position, POSITION_BYTES);
    shard.entries.writeBigInt64LE(lease, at + AT.lease);
  }

  delete(key: Uint8Array): void {
    const hash = this.#hash(key);
    const shard = this.#shardOf(hash);
    const at = shard.find(key, hash);
    if (at < 0 || shard.entries.readUIntLE(at + AT.position, POSITION_BYTES) === DELETED) return;
    shard.entries.writeUIntLE(DELETED, at + AT.position, POSITION_BYTES);
    this.#size--;
  }

  /** In rising order. */
  async positions(pacer: Pacer): Promise<Float64Array> {
    const positions = new Float64Array(this.#size);
    let count = 0;
    await this.#each(pacer, (entries, at) => {
      positions[count++] = entries.readUIntLE(at + AT.position, POSITION_BYTES);
    });
    return positions.sort();
  }

  /** Each lease once, unsigned and rising, which is the order of etcd's bucket. */
  async leases(pacer: Pacer): Promise<BigUint64Array> {
    const leases = new BigUint64Array(this.#size);
    let count = 0;
    await this.#each(pacer, (entries, at) => {
      const lease = entries.readBigUInt64LE(at + AT.lease);
      if (lease !== 0n) leases[count++] = lease;
    });
    let distinct = 0;
    for (const lease of leases.subarray(0, count).sort()) {
      if (distinct === 0 || lease !== leases[distinct - 1]) leases[distinct++] = lease;
    }
    return leases.slice(0, distinct);
  }

  async #each(pacer: Pacer, visit: (entries: Buffer, at: number) => void): Promise<void> {
    for (const shard of this.#shards) {
      if (pacer.due) await pacer.rest();
      for (const at of shard.live()) visit(shard.entries, at);
    }
  }

  #shardOf(hash: number): Shard {
    return this.#shards[hash & (this.#shards.length - 1)] as Shard;
  }

  /** 30 bits, so that it stays a small integer. */
  #hash(key: Uint8Array): number {
    let hash = this.#seed;
    for (let at = 0; at < key.length; at++) {
      hash = Math.imul(hash ^ (key[at] ?? 0), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return Math.imul(hash, 0x85ebca6b) >>> 2;
  }
}
