import { pipeline } from "node:stream/promises";
import { constants, createZstdCompress } from "node:zlib";

/** Takes the next bytes of output. They may be reused once it resolves. */
export type Emit = (bytes: Buffer) => Promise<void>;

/** Turns blocks into a file's bytes. Several writes may be under way; output keeps their order. */
export interface Encoder {
  /** Resolves when the block may be reused. */
  write(block: Buffer): Promise<void>;
  end(): Promise<void>;
  destroy(): void;
}

export function plainEncoder(emit: Emit): Encoder {
  let written = Promise.resolve();
  return {
    write: (block) => (written = written.then(() => emit(block))),
    end: () => written,
    destroy() {},
  };
}

/** zstd's fast strategy with a wider window: about the size of level 3, in half to four fifths of its time. */
const ZSTD_PARAMETERS = {
  [constants.ZSTD_c_compressionLevel]: 2,
  [constants.ZSTD_c_windowLog]: 22,
  [constants.ZSTD_c_hashLog]: 17,
  [constants.ZSTD_c_minMatch]: 7,
  [constants.ZSTD_c_checksumFlag]: 1,
};

export function zstdEncoder(emit: Emit, outputBytes = 1024 * 1024): Encoder {
  const zstd = createZstdCompress({
    params: ZSTD_PARAMETERS,
    // Each filled output buffer costs a trip to the thread pool; the default is 16 KiB.
    chunkSize: outputBytes,
  });
  const emitted = pipeline(zstd, async (chunks: AsyncIterable<Buffer>) => {
    for await (const chunk of chunks) await emit(chunk);
  });
  // A destroyed stream may never call a write back, so a failure has to reach the waiting writes by itself.
  const waiting = new Set<(error: unknown) => void>();
  emitted.catch((error: unknown) => waiting.forEach((reject) => reject(error)));
  return {
    write: (block) =>
      new Promise((resolve, reject) => {
        if (zstd.destroyed) return void emitted.catch(reject);
        waiting.add(reject);
        zstd.write(block, (error) => {
          if (error) return;
          waiting.delete(reject);
          resolve();
        });
      }),
    end: () => {
      zstd.end();
      return emitted;
    },
    destroy: () => void zstd.destroy(),
  };
}
