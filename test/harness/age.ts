import { realpathSync } from "node:fs";
import { join } from "node:path";
import { program } from "./world.ts";

/** A new key from the stock tool: the identity's file, and its public key. */
export async function makeAgeKey(world) {
  const [keygen, file] = [`${realpathSync(program("age"))}-keygen`, join(world.folder("age"), "identity")];
  await world.must(keygen, ["-o", file]);
  return { file, recipient: (await world.must(keygen, ["-y", file])).trim() };
}
