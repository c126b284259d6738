// Checks age keys without loading the library. They are Bech32 (BIP 173), with no limit on length.
import { configError } from "@etcdward/contracts";

const ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
const GENERATORS = [0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3];
const CHECKSUM_LETTERS = 6;

/** The bytes of key that follow each prefix: X25519, and its post-quantum hybrid with ML-KEM-768. */
const RECIPIENTS = { age: 32, age1pq: 1216 };
const IDENTITIES = { "AGE-SECRET-KEY-": 32, "AGE-SECRET-KEY-PQ-": 32 };

function checksum(values: number[]) {
  let sum = 1;
  for (const value of values) {
    const top = sum >> 25;
    sum = ((sum & 0x1ffffff) << 5) ^ value;
    for (const [bit, generator] of GENERATORS.entries()) if ((top >> bit) & 1) sum ^= generator;
  }
  return sum;
}

function isKey(text: string, kinds: Record<string, number>) {
  if (text !== text.toLowerCase() && text !== text.toUpperCase()) return false;
  return Object.entries(kinds).some(([prefix, keyBytes]) => {
    const data = Array.from(text.slice(prefix.length + 1).toLowerCase(), (letter) => ALPHABET.indexOf(letter));
    if (!text.startsWith(`${prefix}1`) || data.includes(-1)) return false;
    if (data.length !== Math.ceil((keyBytes * 8) / 5) + CHECKSUM_LETTERS) return false;
    const codes = [...Buffer.from(prefix.toLowerCase())];
    return checksum([...codes.map((code) => code >> 5), 0, ...codes.map((code) => code & 31), ...data]) === 1;
  });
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
