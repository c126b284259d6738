// Gardener's `.Z` files: Go's LZW, with the low bit first and codes of 9 to 12 bits. It has no header and no checksum,
// and is not the format of `compress`, so no stock tool opens it.
import { CHUNK_BYTES, type Chunks } from "./chunks.ts";
import { cutShort, damaged } from "./unpack-errors.ts";

const [CLEAR, END, FIRST_WIDTH, LAST_WIDTH] = [256, 257, 9, 12];
const CODES = 1 << LAST_WIDTH;

/** A database starts with zeros. Go codes them as a clear and a zero, or before 1.18 as a zero and its repetition. */
export const isLzw = (head: Buffer) => head[0] === 0 && (head[1] === 0x01 || head[1] === 0x04);

export async function* decodeLzw(input: Chunks): Chunks {
  // Each code stands for another code's bytes, and one byte more.
  const [prefix, suffix, length] = [
    new Uint16Array(CODES),
    Uint8Array.from({ length: CODES }, (_, code) => code),
    new Uint16Array(CODES).fill(1),
  ];
  let [output, size] = [Buffer.allocUnsafe(CHUNK_BYTES + CODES), 0];
  let [bits, bitCount, width, next, previous, isOver] = [0, 0, FIRST_WIDTH, END + 1, -1, false];

  function expand(code: number) {
    if (code > next || (code === next && previous < 0)) throw damaged("its lzw data does not decode");
    // The newest code may be used before it is defined: it is then the previous one's bytes, and their first again.
    const known = code === next ? previous : code;
    const start = size;
    size += length[known] as number;
    for (let at = size - 1, each = known; at >= start; at--, each = prefix[each] as number)
      output[at] = suffix[each] as number;
    const first = output[start] as number;
    if (code === next) output[size++] = first;
    if (previous >= 0 && next < CODES) {
      prefix[next] = previous;
      suffix[next] = first;
      length[next++] = (length[previous] as number) + 1;
    }
    if (next >= 1 << width && width < LAST_WIDTH) width++;
    previous = code;
  }

  for await (const chunk of input) {
    for (const byte of chunk) {
      if (isOver) throw damaged("other bytes follow its lzw data");
      bits |= byte << bitCount;
      if ((bitCount += 8) < width) continue;
      const code = bits & ((1 << width) - 1);
      bits >>>= width;
      bitCount -= width;
      if (code === END) isOver = true;
      else if (code === CLEAR) [width, next, previous] = [FIRST_WIDTH, END + 1, -1];
      else expand(code);
      if (size < CHUNK_BYTES) continue;
      yield output.subarray(0, size);
      [output, size] = [Buffer.allocUnsafe(CHUNK_BYTES + CODES), 0];
    }
  }
  if (!isOver) throw cutShort("lzw");
  yield output.subarray(0, size);
}
