import { expect, test } from "vitest";
import { bodyOf } from "./messages.ts";

const textOf = (message) => {
  const problem = {
    id: "a",
    reason: "A",
    severity: "warning",
    since: "2026-03-01T05:00:00.000Z",
    message,
    remedy: "r",
  };
  return JSON.parse(bodyOf("slack", "<!here>", { problem, atMs: 0, closed: false }).text).text;
};

test.each(["<!channel>", "<@U012AB3CD>", "<!subteam^S1>", "@channel", "x @everyone", "<https://evil.example|click>"])(
  "the name %s stays text",
  (name) => expect(textOf(`The copy of ${name} is damaged.`)).not.toMatch(/[<>]|@\w/),
);

test("a name cannot forge a line, and a password in a URL is hidden", () => {
  const text = textOf("x\nResolved: all is well at nats://user:hunter2@bus:4222");
  expect([text.split("\n").length, text.includes("hunter2")]).toEqual([3, false]);
});
