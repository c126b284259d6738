// The check of the frozen interface can fail: one offer, spoiled in each way that would break a user's script.
import { expect, test } from "vitest";
import { breaches, jsonFacts, metricFacts } from "./facts.ts";

const compare = (before, after) => breaches({ here: before }, { here: after });
const row = { outcome: "stored", size: 1 };

test.each([
  { when: "a field is added", results: [{ ...row, copies: [] }], want: [] },
  { when: "a field is renamed", results: [{ outcome: "stored", bytes: 1 }], want: ['lost "results[].size: number"'] },
  { when: "a field may be null", results: [row, { ...row, size: null }], want: ['changed to "results[].size: null"'] },
  { when: "an outcome is renamed", results: [{ ...row, outcome: "ok" }], want: ['lost "results[].outcome = stored"'] },
])("JSON output, when $when", ({ results, want }) => {
  expect(compare(jsonFacts({ results: [row] }), jsonFacts({ results }))).toEqual(want.map((each) => `here: ${each}`));
});

const METRICS = '# TYPE copies gauge\ncopies{location="s3"} 1\n';

test.each([
  { when: "a label is added", from: "{", to: '{destination="nas",', want: [] },
  { when: "a label is renamed", from: "location", to: "place", want: ['lost "copies{location="s3"}"'] },
  {
    when: "the type changes",
    from: "gauge",
    to: "counter",
    want: ['lost "copies: gauge"', 'changed to "copies: counter"'],
  },
  {
    when: "it has no sample",
    from: /^copies.*/m,
    to: "",
    want: ['lost "copies has samples"', 'lost "copies{location="s3"}"'],
  },
])("a metric, when $when", ({ from, to, want }) => {
  expect(compare(metricFacts(METRICS), metricFacts(METRICS.replace(from, to)))).toEqual(
    want.map((each) => `here: ${each}`),
  );
});

test("another exit code is a breach, and so is a situation that is no longer tried", () => {
  expect(breaches({ save: ["exits 3"], list: ["exits 0"] }, { save: ["exits 0"] })).toEqual([
    'save: lost "exits 3"',
    'list: lost "exits 0"',
  ]);
});
