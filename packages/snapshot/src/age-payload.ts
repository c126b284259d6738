// The payload of an age file (age-encryption.org/v1): chunks sealed with ChaCha20-Poly1305, each under its number
// and a flag for the last. OpenSSL does this many times faster than the library's JavaScript.
import { createCipheriv, createDecipheriv, hkdfSync } from "node:crypto";

export const NONCE_BYTES = 16;
export const PLAIN_CHUNK_BYTES = 64 * 1024;
const TAG_BYTES = 16;
export const SEALED_CHUNK_BYTES = PLAIN_CHUNK_BYTES + TAG_BYTES;

/** Seals or opens the chunks of one file, in order. */
export class PayloadCipher {
  readonly #key: Buffer;
  #chunks = 0;

  constructor(fileKey: Uint8Array, nonce: Uint8Array) {
    this.#key = Buffer.from(hkdfSync("sha256", fileKey, nonce, "payload", 32));
  }

  #nextNonce(last: boolean) {
    const nonce = Buffer.alloc(12);
    nonce.writeUIntBE(this.#chunks++, 5, 6);
    nonce[11] = Number(last);
    return nonce;
  }

  seal(plain: Buffer, last: boolean): Buffer[] {
    const cipher = createCipheriv("chacha20-poly1305", this.#key, this.#nextNonce(last), { authTagLength: TAG_BYTES });
    return [cipher.update(plain), cipher.final(), cipher.getAuthTag()];
  }

  /** Returns undefined for a chunk that is not authentic in this place. */
  open(sealed: Buffer, last: boolean): Buffer | undefined {
    if (sealed.length < TAG_BYTES) return undefined;
    const nonce = this.#nextNonce(last);
    const cipher = createDecipheriv("chacha20-poly1305", this.#key, nonce, { authTagLength: TAG_BYTES });
    cipher.setAuthTag(sealed.subarray(-TAG_BYTES));
    const plain = cipher.update(sealed.subarray(0, -TAG_BYTES));
    try {
      cipher.final();
      return plain;
    } catch {
      return undefined;
    }
  }
}
