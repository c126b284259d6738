import { expect, test } from "vitest";
import { releaseCommand } from "../harness/index.ts";

test("a release that the history lacks fails, and says how to fetch it", async () => {
  await expect(releaseCommand("0".repeat(40))).rejects.toThrow(/release 0000000.*git fetch --unshallow/);
});
