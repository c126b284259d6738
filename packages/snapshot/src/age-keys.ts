// Checks age keys without loading age's library. They are Bech32 (BIP 173), with no limit on length.
import { configError } from "@etcdward/contracts";
import { bech32 } from "@scure/base";

/** The bytes of key that follow each prefix: X25519, and its post-quantum hybrid with ML-KEM-768. */
const RECIPIENTS = { age: 32, age1pq: 1216 };
const IDENTITIES = { "AGE-SECRET-KEY-": 32, "AGE-SECRET-KEY-PQ-": 32 };

function isKey(text: string, kinds: Record<string, number>) {
  const decoded = bech32.decodeUnsafe(text, false);
  if (!decoded) return false;
  // As written, since the decoder gives the prefix in lower case.
  const keyBytes = kinds[text.slice(0, decoded.prefix.length)];
  return keyBytes !== undefined && bech32.fromWordsUnsafe(decoded.words)?.length === keyBytes;
}

export const isRecipient = (text: string) => isKey(text, RECIPIENTS);

function describe(line: string) {
  if (/^AGE-SECRET-KEY-/i.test(line)) return "is an age secret key with a wrong or missing character";
  if (line.startsWith("age1")) return "is a public key, which cannot decrypt";
  if (line.startsWith("AGE-PLUGIN-")) return "needs an age plugin, which etcdward does not run";
  if (/^(age-encryption\.org|-----BEGIN AGE)/.test(line)) return "starts an encrypted file, not a key";
  return "is not an age secret key";
}

/** The secret keys in an identity file's text. `what` names the file in errors, which never quote its content. */
export function parseIdentities(text: string, what: string): string[] {
  const remedy = "Give a file as age-keygen writes it, with one AGE-SECRET-KEY-… on each line that is not a comment.";
  const identities = text.split("\n").flatMap((written, index) => {
    const line = written.trim();
    if (line === "" || line.startsWith("#")) return [];
    if (!isKey(line, IDENTITIES)) throw configError(`${what}: line ${index + 1} ${describe(line)}`, remedy);
    return [line];
  });
  if (identities.length === 0) throw configError(`${what} holds no age secret key`, remedy);
  return identities;
}
