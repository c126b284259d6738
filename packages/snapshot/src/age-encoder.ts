import { NONCE_BYTES, PayloadCipher, PLAIN_CHUNK_BYTES } from "./age-payload.ts";

/** Turns one file's bytes into those of an age file. It holds that file's key, so it serves only once. */
export class AgeEncoder {
  readonly #cipher: PayloadCipher;
  readonly #chunk = Buffer.allocUnsafeSlow(PLAIN_CHUNK_BYTES);
  #filled = 0;
  readonly #ready: Buffer[];

  static async to(recipients: readonly string[]) {
    if (recipients.length === 0) throw new Error("an age file needs a recipient");
    const { wrapFileKey } = await import("./age-library.ts");
    const { fileKey, opening } = await wrapFileKey(recipients);
    return new AgeEncoder(fileKey, opening);
  }

  private constructor(fileKey: Uint8Array, opening: Buffer) {
    this.#cipher = new PayloadCipher(fileKey, opening.subarray(-NONCE_BYTES));
    this.#ready = [opening];
  }

  /** Returns the output that is ready, which may be none. Keeps no reference to `bytes`. */
  update(bytes: Buffer): Buffer {
    for (let at = 0; at < bytes.length;) {
      // A full chunk waits for the next byte, because the last chunk is sealed differently and must not be empty.
      if (this.#filled === PLAIN_CHUNK_BYTES) this.#seal(false);
      const copied = bytes.copy(this.#chunk, this.#filled, at);
      at += copied;
      this.#filled += copied;
    }
    return Buffer.concat(this.#ready.splice(0));
  }

  finish(): Buffer {
    this.#seal(true);
    return Buffer.concat(this.#ready.splice(0));
  }

  #seal(last: boolean) {
    this.#ready.push(...this.#cipher.seal(this.#chunk.subarray(0, this.#filled), last));
    this.#filled = 0;
  }
}
