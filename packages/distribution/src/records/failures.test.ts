import { toCloudEvent } from "@etcdward/runtime";
import { expect, test } from "vitest";
import { Failures, MAX_FAILURES } from "./failures.ts";

const why = { reason: "Down", message: "it is down", remedy: "Start it." };
const upload = (snapshot, type = "upload.failed") => ({
  type,
  data: { snapshot, ...why, attempts: 1, retryable: true },
});
const deleted = (location) => ({
  type: "snapshot.deleted",
  data: { snapshot: "a", location, reason: "Requested", by: "me" },
});

function after(...happenings) {
  const failures = new Failures();
  for (const payload of happenings)
    failures.note({
      ...toCloudEvent({ cluster: "test", service: "agent", node: "cp-1" }, payload),
      time: "2023-11-14T22:13:20.500Z",
    });
  return failures.list();
}

test("a failed save is named for its series, node and time", () => {
  expect(after({ type: "snapshot.failed", data: { series: "daily", restorePoint: "x", ...why } })).toEqual([
    {
      name: "daily-cp-1-1700000000",
      node: "cp-1",
      step: "save",
      atMs: 1_700_000_000_500,
      message: "it is down. Start it.",
    },
  ]);
});

test.each([
  { when: "it is then abandoned", later: upload("a", "upload.abandoned"), want: 1 },
  { when: "only the local file is deleted", later: deleted("file:///s/a"), want: 1 },
  { when: "it is deleted from the bucket", later: deleted("s3://b/a"), want: 0 },
])("a failed upload counts $want times when $when", ({ later, want }) => {
  expect(after(upload("a"), later)).toHaveLength(want);
});

test("only the newest are remembered", () => {
  const names = Array.from({ length: MAX_FAILURES + 5 }, (_, index) => `s-${index}`);
  expect(after(...names.map((name) => upload(name))).map(({ name }) => name)).toEqual(names.slice(5));
});
