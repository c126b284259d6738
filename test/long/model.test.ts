// The model test is only as good as what it finds, so it has to find each fault that is planted in the product.
import { join } from "node:path";
import { expect, test } from "vitest";
import { testWorld } from "../harness/vitest.ts";
import { SABOTAGES } from "../model/sabotages.ts";

const MAIN = join(import.meta.dirname, "../model/main.ts");

test.each(Object.keys(SABOTAGES))("the random sequences find the sabotage %s", async (name) => {
  const { code, stdout, stderr } = await testWorld().run("node", [MAIN, `--sabotage=${name}`, "--sequences=2000"]);
  expect(stdout + stderr).toMatch(new RegExp(`^BROKEN ${SABOTAGES[name].promise}, in sequence`));
  expect(code).toBe(1);
});
