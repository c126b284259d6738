// The tutorial's commands, in one shell, as they are printed. Only the ports differ.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocksBelow, ROOT, World } from "../harness/index.ts";

/** Where the text tells the reader to wait. */
const waitFor = (command, text) =>
  `for try in $(seq 200); do ${command} 2>&1 | grep -qE '${text}' && break; sleep 0.2; done; [ $try != 200 ]`;

test("the tutorial brings back a deleted key, and then a lost etcd", async () => {
  await using world = new World();
  const page = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8");
  const step = (heading) => blocksBelow(page, heading).join("");
  let script = [
    "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT",
    `cd ${ROOT}`,
    // scripts/test has run it.
    step("Install").replace("scripts/setup\n", ""),
    step("Start an etcd"),
    step("Start etcdward"),
    waitFor("etcdward status", "Healthy: yes"),
    step("Back up"),
    step("Undo a mistake"),
    waitFor("etcdward timeline", " 5( |$)"),
    step("Lose everything"),
    step("Restore"),
  ].join("\n");
  for (const port of ["23790", "23800", "23810"]) script = script.replaceAll(port, await world.port());

  const output = await world.must("/bin/bash", ["-ec", script]);
  expect(output).toMatch(/^on-demand-demo-\d+\.zst .* safe, local/m);
  expect(output.match(/^\/shop\/apples\n12\n\/shop\/pears\n7$/gm)).toHaveLength(2);
});
