import { randomInt } from "node:crypto";

const SHARDS = 256;
const FIRST_SLOTS = 16;
const MAX_LOAD = 0.75;

function scramble(hash: number): number {
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** Open addressing over pairs of words. A first word of zero marks a free slot. */
class Shard {
  #words = new Int32Array(FIRST_SLOTS * 2);
  #size = 0;

  add(high: number, low: number): boolean {
    if (!place(this.#words, high, low)) return false;
    if (++this.#size > (this.#words.length / 2) * MAX_LOAD) {
      const old = this.#words;
      this.#words = new Int32Array(old.length * 2);
      for (let at = 0; at < old.length; at += 2) if (old[at]) place(this.#words, old[at] ?? 0, old[at + 1] ?? 0);
    }
    return true;
  }
}

function place(words: Int32Array, high: number, low: number): boolean {
  const mask = words.length - 1;
  let at = (low << 1) & mask;
  for (; words[at] !== 0; at = (at + 2) & mask) if (words[at] === high && words[at + 1] === low) return false;
  words[at] = high;
  words[at + 1] = low;
  return true;
}

/**
 * Remembers keys by a 64-bit hash, in 11 to 22 bytes each. It grows a shard at a time, so that growth neither
 * stalls the event loop nor doubles the memory in use.
 */
export class KeySet {
  size = 0;
  readonly #shards: Shard[] = [];
  // Seeded afresh, so that two keys which collide in one run do not collide in the next.
  readonly #highSeed = randomInt(2 ** 31);
  readonly #lowSeed = randomInt(2 ** 31);

  /** True if the key is new. */
  add(key: Uint8Array): boolean {
    let high = this.#highSeed;
    let low = this.#lowSeed;
    for (let at = 0; at < key.length; at++) {
      const byte = key[at] ?? 0;
      high = Math.imul(high ^ byte, 0x9e3779b1);
      high ^= high >>> 15;
      low = Math.imul(low ^ byte, 0xcc9e2d51);
      low ^= low >>> 13;
    }
    high = scramble(high) || 1;
    const added = (this.#shards[high & (SHARDS - 1)] ??= new Shard()).add(high, scramble(low));
    if (added) this.size++;
    return added;
  }
}
