import { once } from "node:events";
import { expect, test } from "vitest";
import { HeadStart } from "./head-start.ts";

function stage() {
  const steps = [];
  const work = async ({ does }, signal) => {
    steps.push(`begin ${does}`);
    if (does === "fail") throw new Error("it failed");
    if (does === "hang") await once(signal, "abort").then(() => steps.push("stopped"));
    return does;
  };
  return { steps, start: new HeadStart(work, new AbortController().signal) };
}

test.each([
  ["a right guess is not worked on twice", "succeed", ["begin succeed"]],
  ["a wrong guess has stopped before the work begins again", "hang", ["begin hang", "stopped", "begin succeed"]],
  ["the failure of a wrong guess does not count", "fail", ["begin fail", "begin succeed"]],
])("%s", async (_, guessed, expected) => {
  const { steps, start } = stage();
  start.guess({ does: guessed });
  expect(await start.finish({ does: "succeed" })).toBe("succeed");
  expect(steps).toEqual(expected);
});

test("the failure of a right guess counts", async () => {
  const { start } = stage();
  start.guess({ does: "fail" });
  await expect(start.finish({ does: "fail" })).rejects.toThrow("it failed");
});

test("what was abandoned is done again, even for the same input", async () => {
  const { steps, start } = stage();
  start.guess({ does: "succeed" });
  await start.abandon();
  await start.finish({ does: "succeed" });
  expect(steps).toEqual(["begin succeed", "begin succeed"]);
});
