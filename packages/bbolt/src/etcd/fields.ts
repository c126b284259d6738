const MAX_VARINT_BYTES = 10;

/**
 * Takes the fields of a protobuf message in the order in which etcd writes them. One that is left out gives 0.
 * Unlike protobufjs it allocates nothing for a number, and never rounds a 64-bit id.
 */
export class Fields {
  at = 0;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** Whether the fields taken so far were well formed, and nothing follows them. */
  get isWhole(): boolean {
    return this.at === this.#bytes.length;
  }

  number(tag: number): number {
    if (this.#bytes[this.at] !== tag) return 0;
    const last = this.at++ + MAX_VARINT_BYTES;
    for (let value = 0, scale = 1; this.at <= last; scale *= 0x80) {
      const byte = this.#bytes[this.at++] ?? 0;
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    return (this.at = NaN);
  }

  /** A signed 64-bit number. */
  id(tag: number): bigint {
    const start = this.at;
    let value = 0n;
    if (!this.number(tag)) return value;
    for (let at = this.at - 1; at > start; at--) value = (value << 7n) | BigInt((this.#bytes[at] ?? 0) & 0x7f);
    return BigInt.asIntN(64, value);
  }

  /** Passes over a field of bytes, and returns its length. */
  skip(tag: number): number {
    const length = this.number(tag);
    this.at += length;
    return length;
  }
}
