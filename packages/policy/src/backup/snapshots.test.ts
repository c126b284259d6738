import { expect, test } from "vitest";
import { copyAt, DAY, HOUR } from "../../../../test/harness/history.ts";
import { groupCopies, planNotes, sharedFacts, withSharedFacts } from "../index.ts";

const NOW = Date.parse("2026-12-25T12:00:00Z");
const ago = (ms) => new Date(NOW - ms).toISOString();
const BASE = copyAt({ atMs: NOW - 90 * DAY });
const [OLD, NEW] = [2 * HOUR, HOUR].map((ms) => ({ version: 1, snapshot: BASE.name, at: ago(ms), by: "ops" }));
const PASSED = { result: "passed", at: ago(HOUR) };
const DAMAGED = { result: "damaged", at: ago(0) };

const pinned = (pin) => ({ pinned: true, pin });
const manifest = (changes) => ({ manifest: { ...BASE.manifest, ...changes } });
/** Copies of one name, in destinations a, b and so on. */
const copies = (...list) => list.map((facts, index) => ({ ...BASE, destination: "abc"[index], ...facts }));

test.each([
  { when: "their manifests agree", facts: [{}, {}], want: ["ab"] },
  { when: "one has no manifest", facts: [{ manifest: null }, {}], want: ["ab"] },
  { when: "a digest differs", facts: [{}, manifest({ sha256: "1".repeat(64) }), {}], want: ["ac", "b"] },
  { when: "the cluster differs", facts: [{}, manifest({ cluster: "other" })], want: ["a", "b"] },
])("copies of one name, when $when", ({ facts, want }) => {
  expect(groupCopies(copies(...facts)).map((group) => group.map((each) => each.destination).join(""))).toEqual(want);
});

test.each([
  { when: "nothing is known", facts: [{}, {}], want: { pinned: false, pin: undefined, proof: undefined } },
  { when: "one copy is pinned", facts: [{}, pinned(OLD)], want: { pinned: true, pin: OLD } },
  { when: "there are two pins", facts: [pinned(OLD), pinned(NEW)], want: { pin: NEW } },
  { when: "the pin was ended elsewhere", facts: [pinned(OLD), { endedPins: [OLD.at] }], want: { pinned: false } },
  { when: "only a later pin was ended", facts: [pinned(OLD), { endedPins: [NEW.at] }], want: { pinned: true } },
  { when: "a pin cannot be read", facts: [{ pinned: true }, { endedPins: [OLD.at] }], want: { pinned: true } },
  { when: "one is proven and one damaged", facts: [{ proof: DAMAGED }, { proof: PASSED }], want: { proof: PASSED } },
])("a snapshot's facts, when $when", ({ facts, want }) => {
  expect(sharedFacts(copies(...facts))).toMatchObject(want);
});

test("a proof is shared, and damage stays with its copy", () => {
  const shared = withSharedFacts(copies({ proof: DAMAGED }, { proof: PASSED }, {}));
  expect(shared.map(({ proof }) => proof)).toEqual([DAMAGED, PASSED, PASSED]);
});

test.each([
  { when: "all agree", facts: [pinned(OLD), pinned(OLD)], want: [] },
  { when: "one has a pin", facts: [pinned(OLD), {}, {}], want: ["b pin", "c pin"] },
  { when: "a pin was ended", facts: [pinned(OLD), { endedPins: [OLD.at] }], want: ["a endedPins"] },
  {
    when: "it was unpinned and pinned again",
    facts: [pinned(OLD), { ...pinned(NEW), endedPins: [OLD.at] }],
    want: ["a endedPins pin"],
  },
  { when: "one has a proof", facts: [{ proof: PASSED }, {}, { proof: DAMAGED }], want: ["b proof"] },
  { when: "the proof is due to expire", facts: [{ proof: { ...PASSED, at: ago(31 * DAY) } }, {}], want: [] },
  { when: "one is damaged", facts: [{ proof: DAMAGED }, {}], want: [] },
  { when: "the other is being deleted", facts: [pinned(OLD), { tombstoned: true }], want: [] },
  { when: "the other is another snapshot", facts: [pinned(OLD), manifest({ sha256: "1".repeat(64) })], want: [] },
  {
    when: "both are another cluster's",
    facts: [{ ...pinned(OLD), ...manifest({ cluster: "other" }) }, manifest({ cluster: "other" })],
    want: [],
  },
])("notes, when $when", ({ facts, want }) => {
  const notes = planNotes(copies(...facts), { cluster: "test", nowMs: NOW, historyMs: 30 * DAY });
  const told = notes.map(({ copy, note }) => [
    copy.destination,
    ...["endedPins", "pin", "proof"].filter((key) => key in note),
  ]);
  expect(told.map((words) => words.join(" "))).toEqual(want);
});
