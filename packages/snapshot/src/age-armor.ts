// The text form of an age file, as `age --armor` writes it: base64 between two marker lines.
import type { Chunks, Lookahead } from "./chunks.ts";
import { cutShort, damaged } from "./unpack-errors.ts";

const BEGIN = "-----BEGIN AGE ENCRYPTED FILE-----";
const END = "-----END AGE ENCRYPTED FILE-----";
/** For a marker and the white space that age allows beside it. */
export const MARKER_BYTES = 1100;
const TEXT_BYTES = 64 * 1024;

export const isArmored = (head: Buffer) => head.toString("latin1").trimStart().startsWith(BEGIN);

export async function* removeArmor(input: Lookahead): Chunks {
  await input.take((await input.peek(MARKER_BYTES)).indexOf(BEGIN) + BEGIN.length);
  let undecoded = "";
  for (let ended = false; !ended;) {
    const ahead = await input.peek(TEXT_BYTES);
    if (ahead.length === 0) throw cutShort("age");
    const markerAt = ahead.indexOf("-");
    ended = markerAt >= 0;
    const taken = await input.take(ended ? markerAt : ahead.length);
    const text = undecoded + taken.toString("latin1").replace(/[\r\n]/g, "");
    const whole = ended ? text : text.slice(0, text.length - (text.length % 4));
    undecoded = text.slice(whole.length);
    const bytes = Buffer.from(whole, "base64");
    // Node's decoder skips whatever is not base64.
    if (bytes.toString("base64") !== whole) throw damaged("its age armor holds something other than base64");
    yield bytes;
  }
  if ((await input.take(MARKER_BYTES)).toString("latin1").trimEnd() !== END || !(await input.atEnd()))
    throw damaged("its age armor does not close with the END line");
}
