// Loaded on the first use of a key, so that commands which never need one do not pay for the library.
import { Decrypter, Encrypter } from "age-encryption";

/** The start of a new age file, up to its payload's first chunk, and the file key that it wraps. */
export async function wrapFileKey(recipients: readonly string[]) {
  const encrypter = new Encrypter();
  for (const recipient of recipients) encrypter.addRecipient(recipient);
  // The library offers no header by itself. A recipient that adds no stanza learns the key of an empty file,
  // whose only chunk, a bare tag, is dropped.
  let fileKey: Uint8Array = new Uint8Array();
  encrypter.addRecipient({
    wrapFileKey(key) {
      fileKey = Uint8Array.from(key);
      return [];
    },
  });
  const empty = await encrypter.encrypt(new Uint8Array());
  return { fileKey, opening: Buffer.from(empty.subarray(0, -16)) };
}

/** Resolves to undefined if no identity matches. Throws if the header is malformed or fails its MAC. */
export async function unwrapFileKey(header: Uint8Array, identities: readonly string[]) {
  const decrypter = new Decrypter();
  for (const identity of identities) decrypter.addIdentity(identity);
  // Identities are tried in order, so this one is reached only when none has matched.
  let unmatched = false;
  decrypter.addIdentity({
    unwrapFileKey() {
      unmatched = true;
      return null;
    },
  });
  return decrypter.decryptHeader(header).catch((error: unknown) => {
    if (!unmatched) throw error;
    return undefined;
  });
}
