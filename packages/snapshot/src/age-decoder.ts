import { formatSize, messageOf, OperatorError } from "@etcdward/contracts";
import { NONCE_BYTES, PayloadCipher, SEALED_CHUNK_BYTES } from "./age-payload.ts";
import type { Chunks, Lookahead } from "./chunks.ts";
import { cutShort, damaged, tooLarge } from "./unpack-errors.ts";

/** Room for about 2,500 X25519 recipients, or 160 post-quantum ones. */
const MAX_HEADER_BYTES = 256 * 1024;

export const isAge = (head: Buffer) => head.toString("latin1").startsWith("age-encryption.org/");

async function takeHeader(input: Lookahead) {
  const ahead = await input.peek(MAX_HEADER_BYTES);
  const macAt = ahead.indexOf("\n--- ");
  const endAt = macAt < 0 ? -1 : ahead.indexOf("\n", macAt + 1);
  if (endAt >= 0) return Buffer.from(await input.take(endAt + 1));
  if (/[^\n -~]/.test(ahead.toString("latin1"))) throw damaged("its age header has no end");
  if (ahead.length < MAX_HEADER_BYTES) throw cutShort("age");
  throw tooLarge(
    `has an age header of more than ${formatSize(MAX_HEADER_BYTES)}`,
    "If you trust the file, decrypt it with `age -d` and use the result.",
  );
}

async function openHeader(header: Buffer, identities: readonly string[]) {
  const byPassphrase = header.includes("\n-> scrypt ");
  const locked = (reason: string, problem: string, remedy: string) =>
    new OperatorError(`the snapshot is encrypted ${byPassphrase ? "with a passphrase" : problem}`, {
      reason,
      remedy: byPassphrase ? "Decrypt it with `age -d` and use the result." : remedy,
    });
  if (identities.length === 0) {
    throw locked(
      "NoIdentity",
      "with age, and no identity was given",
      "Name the file that holds its secret key, with --identity-file or encryption.identityFile.",
    );
  }
  const { unwrapFileKey } = await import("./age-library.ts");
  const fileKey = await unwrapFileKey(header, identities).catch((error: unknown) => {
    throw damaged(`its age header is not valid (${JSON.stringify(messageOf(error).slice(0, 80))})`, error);
  });
  if (fileKey) return fileKey;
  throw locked(
    "WrongIdentity",
    "to other keys than those in the identity file",
    "Use the identity of a recipient that was configured when the snapshot was taken. `age-keygen -y FILE` shows an identity's recipient.",
  );
}

/** Gives only bytes that have been authenticated. */
export async function* decodeAge(input: Lookahead, identities: readonly string[]): Chunks {
  const fileKey = await openHeader(await takeHeader(input), identities);
  const nonce = await input.take(NONCE_BYTES);
  if (nonce.length < NONCE_BYTES) throw cutShort("age");
  const cipher = new PayloadCipher(fileKey, nonce);
  for (let last = false; !last;) {
    last = (await input.peek(SEALED_CHUNK_BYTES + 1)).length <= SEALED_CHUNK_BYTES;
    const plain = cipher.open(await input.take(SEALED_CHUNK_BYTES), last);
    if (!plain) throw damaged("its age data was changed or cut short after it was encrypted");
    yield plain;
  }
}
