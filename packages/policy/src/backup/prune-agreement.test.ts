import { expect, test } from "vitest";
import { findStricterRule } from "./prune-agreement.ts";

test.each([
  { when: "the caller has no settings", applied: { keep: 1 }, expected: {}, want: undefined },
  { when: "both agree", applied: { keep: 5 }, expected: { keep: 5 }, want: undefined },
  { when: "the services keep more", applied: { keep: 6 }, expected: { keep: 5 }, want: undefined },
  { when: "the services keep fewer", applied: { keep: 4 }, expected: { keep: 5 }, want: "keep" },
  { when: "the caller keeps all", applied: { keep: 4 }, expected: { keep: null }, want: "keep" },
  { when: "the services lack a tier", applied: { keep: 4 }, expected: { daily: 7 }, want: "daily" },
  { when: "the bucket keeps all", applied: { keep: null, daily: 0 }, expected: { daily: 7 }, want: undefined },
  { when: "only the disks keep fewer", applied: { keep: null, local: 1 }, expected: { local: 2 }, want: "local" },
])("the rule that stops a prune, when $when", ({ applied, expected, want }) => {
  expect(findStricterRule(applied, expected)).toBe(want);
});
