// Finds the one etcd database in a tar archive, by its content. No name in the archive is ever used as a path.
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { formatSize, messageOf, OperatorError } from "@etcdward/contracts";
import { type Chunks, Lookahead } from "./chunks.ts";
import { HEAD_BYTES, isDatabase } from "./database-size.ts";
import {
  damaged,
  MAX_ARCHIVE_ENTRIES,
  noDatabaseIn,
  severalDatabasesIn,
  tooLarge,
  tooManyEntries,
} from "./unpack-errors.ts";

/** They have to be unpacked to get past them. k0s's archives hold its container images. */
const MAX_OTHER_BYTES = 4 * 1024 ** 3;
const MAGIC_AT = 257;

export const isTar = (head: Buffer) => head.toString("latin1", MAGIC_AT, MAGIC_AT + 5) === "ustar";

const tooMuchElse = () =>
  tooLarge(
    `is in a tar archive with more than ${formatSize(MAX_OTHER_BYTES)} of other files`,
    "Unpack the snapshot with tar, and give its path.",
  );

/** Reads the archive to its end, so that the checksum of the compression around it is checked too. */
export async function* decodeTar(input: Chunks, signal: AbortSignal): Chunks {
  const { default: tar } = await import("tar-stream");
  const entries = tar.extract();
  let [fedBytes, otherBytes, count] = [0, 0, 0];
  let found: { name: string; size: number } | undefined;
  async function* copies() {
    for await (const chunk of input) {
      if ((fedBytes += chunk.length) > (found?.size ?? 0) + MAX_OTHER_BYTES) throw tooMuchElse();
      // The parser keeps chunks for longer than their memory lasts.
      yield Buffer.from(chunk);
    }
  }
  const feeding = pipeline(Readable.from(copies(), { highWaterMark: 1 }), entries as unknown as NodeJS.WritableStream);
  feeding.catch(() => {});
  try {
    for await (const entry of entries) {
      const { name, size } = entry.header;
      if (++count > MAX_ARCHIVE_ENTRIES) throw tooManyEntries("tar");
      const content = new Lookahead(entry as Chunks);
      if (isDatabase(await content.peek(HEAD_BYTES))) {
        if (found) throw severalDatabasesIn("tar", [found.name, name]);
        found = { name, size };
        yield* content;
      } else if ((otherBytes += size) > MAX_OTHER_BYTES) throw tooMuchElse();
      else for await (const _ of content);
    }
    await feeding;
  } catch (error) {
    signal.throwIfAborted();
    entries.destroy();
    // A fault of the layers below reaches the parser only as the end of its input.
    const below = await feeding.catch((cause: unknown) => cause);
    const cause = [error, below].find(
      (each) => each instanceof OperatorError || (each instanceof Error && "syscall" in each),
    );
    throw cause ?? damaged(`its tar archive cannot be read (${messageOf(error)})`, error);
  } finally {
    entries.destroy();
  }
  if (!found) throw noDatabaseIn("tar", count);
}
