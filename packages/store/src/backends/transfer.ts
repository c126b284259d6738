// Moving bytes, as every backend does it.
import { Scope } from "@etcdward/runtime";
import pMap from "p-map";
import type { Upload } from "../object-store.ts";

/** The least that S3 takes for a part. */
export const PIECE_BYTES = 5 * 1024 * 1024;
const PIECES_AT_ONCE = 2;

/** Sends an upload of at most one piece, once it has been read to its end and so is known to be right. */
export async function sendWhole<T>(upload: Upload, send: (body: Buffer) => Promise<T>): Promise<T> {
  const [piece] = await Array.fromAsync(upload.pieces(Math.max(upload.size, 1)));
  const result = await send(piece?.bytes ?? Buffer.alloc(0));
  piece?.release();
  return result;
}

/** Sends an upload in at most `maxPieces` pieces, a few at once. The first failure stops the others. */
export async function sendPieces<T>(
  upload: Upload,
  maxPieces: number,
  send: (bytes: Buffer, index: number, signal: AbortSignal) => Promise<T>,
  signal: AbortSignal,
): Promise<T[]> {
  using scope = new Scope(signal);
  return await pMap(
    upload.pieces(Math.max(PIECE_BYTES, Math.ceil(upload.size / maxPieces))),
    async (piece, index) => {
      const result = await send(piece.bytes, index, scope.signal);
      piece.release();
      return result;
    },
    { concurrency: PIECES_AT_ONCE },
  );
}

type Take = (chunk: Buffer) => Promise<void>;

/** Runs a download. A failure of `take`, such as a full disk, comes out as it is and is not blamed on the store. */
export async function downloading(take: Take, download: (take: Take) => Promise<void>) {
  let takersError: unknown;
  try {
    await download((chunk) => take(chunk).catch((error: unknown) => Promise.reject((takersError = error))));
  } catch (error) {
    throw takersError ?? error;
  }
}

export async function textOf(body: AsyncIterable<Buffer>, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    if ((length += chunk.length) > maxBytes) break;
  }
  return Buffer.concat(chunks).toString("utf8", 0, maxBytes);
}

/** Some stores leave the quotes out of their listings. */
export const quoted = (etag: string) => (etag === "" || etag.endsWith('"') ? etag : `"${etag}"`);
