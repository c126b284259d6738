import { expect, test } from "vitest";
import { copyAt, HOUR } from "../../../../test/harness/history.ts";
import { chooseDrillCopy } from "./drills.ts";

const older = copyAt({ atMs: HOUR });
const newer = (facts) => copyAt({ atMs: 2 * HOUR, ...facts });

test.each([
  { when: "both are sound", copies: [newer(), older], want: newer() },
  { when: "the newer had no quorum", copies: [newer({ quorum: false }), older], want: older },
  { when: "the newer failed a drill", copies: [{ ...newer(), proof: { result: "damaged" } }, older], want: older },
  { when: "the newer has no manifest", copies: [{ ...newer(), manifest: null }, older], want: older },
  { when: "the newer is dated in the future", copies: [newer({ atMs: 9 * HOUR }), older], want: older },
  { when: "there is only another cluster's", copies: [newer({ cluster: "other" })], want: undefined },
])("the copy to drill, when $when", ({ copies, want }) => {
  expect(chooseDrillCopy(copies, "test", 3 * HOUR)).toEqual(want);
});
