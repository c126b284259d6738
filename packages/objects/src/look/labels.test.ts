import { expect, test } from "vitest";
import { parseLabelSelector } from "./labels.ts";

const labels = { app: "web", "example.com/tier": "", size: "5" };

test.each([
  ["app=web", true],
  ["app == web , size>4", true],
  ["app=web,size<5", false],
  ["app!=web", false],
  ["absent!=web", true],
  ["app in (api, web),!absent", true],
  ["app notin (api,web)", false],
  ["absent notin (web)", true],
  ["example.com/tier", true],
  ["example.com/tier=", true],
  ["absent=", false],
  ["constructor", false],
  ["!app", false],
])("%s is %s", (text, matches) => expect(parseLabelSelector(text)(labels)).toBe(matches));

test.each(["=web", "app=web,", "app in web", "!app=web", "size>big", "app:web", "a".repeat(5000)])(
  "%.20s is refused",
  (text) => expect(() => parseLabelSelector(text)).toThrow(expect.objectContaining({ reason: "InvalidUsage" })),
);
