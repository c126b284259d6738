// Each check of the model can fail: steps that went well, spoiled in every way that a check looks for.
import { expect, test } from "vitest";
import { caughtUp, honest, kept, listed } from "./promises.ts";
import { DAY } from "./steps.ts";
import { copyIn, newSnapshot } from "./truth.ts";

const NOW = Date.UTC(2030, 0, 1);

/** A disk and a bucket, each with the snapshots `a` and `b`, and a command that changed nothing. */
function eventOf(step) {
  const placeOf = (name, more) => ({
    name,
    everHeld: new Set(),
    nowMs: () => NOW,
    tombstoneOf: () => '{"reason":"BeyondRetention","by":"operator"}',
    ...more,
  });
  const [disk, s3] = [placeOf("local"), placeOf("s3", { bucket: "s3-0", store: {} })];
  const [a, b] = ["a", "b"].map((name, revision) =>
    newSnapshot(name, undefined, NOW - DAY, { etcd: { lineage: 1, revision }, skews: { node: 0 } }),
  );
  const copies = () =>
    [disk, s3].flatMap((place) =>
      [a, b].map((snapshot) => ({ place, snapshot, storedAtMs: NOW - DAY, isWhole: true })),
    );
  const stage = { disk, places: { local: disk, s3 }, keep: { local: 1, s3: 1 }, placesOf: () => [disk, s3] };
  const [before, after, reached, seen] = [copies(), copies(), [disk, s3], [disk, s3]];
  const names = { disk, s3, a, b, snapshots: [a, b], snapshot: a };
  return { step, stage, before, after, reached, seen, changed: [], isCommand: true, ...names };
}

const drop = (e, place, snapshot) => void e.after.splice(e.after.indexOf(copyIn(e.after, place, snapshot)), 1);
const cut = (e, place, snapshot) => {
  for (const copies of [e.before, e.after])
    Object.assign(copyIn(copies, place, snapshot), { isWhole: false, isCut: true });
};
const line = (destination, outcome, reason = undefined) => ({ snapshot: "a", destination, outcome, reason });
const both = (outcome) => [line("local", outcome), line("s3", outcome)];

/** For each: the step, what makes it a good one, its check, and the spoilings by what they must give. */
const CASES = [
  {
    step: { do: "prune" },
    well: (e) => drop(e, e.s3, e.a),
    check: kept,
    spoilings: {
      "written with the wrong bytes": (e) => (copyIn(e.after, e.s3, e.b).isWhole = false),
      "went unasked": (e) => (e.step.dryRun = true),
      "went with no recorded reason": (e) => (e.s3.tombstoneOf = () => undefined),
      "went while it was pinned": (e) => e.a.pinnedIn.add(e.disk),
      "went while pins were out of reach": (e) => Object.assign(e, { step: { do: "delete" }, reached: [e.s3] }),
      "retention there keeps all": (e) => (e.stage.keep.s3 = "all"),
      "within its grace": (e) => (copyIn(e.before, e.s3, e.a).storedAtMs = NOW),
      "within the count of unsound points": (e) => (e.a.skewMs = DAY),
      "only 0 good, newer ones": (e) => cut(e, e.s3, e.b),
      "only 1 good, newer ones": (e) => (e.stage.keep.s3 = 2),
    },
  },
  {
    step: { do: "wait" },
    well(e) {
      const entryOf = ({ name, revision }) => {
        const copies = ["local", "s3"].map((destination) => ({ destination, state: "available" }));
        const createdAt = new Date(NOW + revision).toISOString();
        return { name, revision, createdAt, copies, cluster: "prod", lineage: "c1.1", sound: true, pinned: false };
      };
      e.list = { output: { snapshots: e.snapshots.map(entryOf) } };
      e.entries = e.list.output.snapshots;
    },
    check: (e) => listed(e, "node", e.list),
    spoilings: {
      "list failed": (e) => (e.list = { error: new Error("no") }),
      "does not say that 1 destinations are down": (e) => (e.s3.store.isDown = true),
      "shows 4 copies, and there are 3": (e) => drop(e, e.s3, e.a),
      "shows a snapshot twice": (e) => e.entries.unshift({ ...e.entries[0], copies: [e.entries[0].copies.pop()] }),
      "list lacks a in s3-0": (e) => e.entries[0].copies.pop(),
      "the revision 9": (e) => (e.entries[1].revision = 9),
      "damaged, and it is whole": (e) => (e.entries[0].copies[0].damaged = true),
      "does not show the damage": (e) => cut(e, e.s3, e.a),
      "does not show the pin": (e) => e.a.pinnedIn.add(e.s3),
      "which has none": (e) => (e.entries[0].pinned = true),
      "latest is b, which is known to be damaged": (e) => [e.disk, e.s3].forEach((place) => cut(e, place, e.b)),
      "has a higher revision": (e) => (e.entries[1].sound = false),
    },
  },
  {
    step: { do: "upload" },
    well: (e) => [e.disk, e.s3].forEach((place) => (place.everHeld = new Set(e.snapshots))),
    check: caughtUp,
    spoilings: { "was never uploaded": (e) => e.s3.everHeld.delete(e.a) },
  },
  {
    step: { do: "upload" },
    well: (e) => (e.output = { uploaded: ["s3://s3-0/prod/a"] }),
    check: honest,
    spoilings: {
      "reported uploaded, and is not there": (e) => drop(e, e.s3, e.a),
      "wrote to s3-0": (e) => Object.assign(e, { changed: [e.s3], reached: [e.disk] }),
      "failed with StoreUnreachable": (e) => (e.error = { reason: "StoreUnreachable" }),
      "failed with NotFound": (e) => (e.error = { reason: "NotFound" }),
    },
  },
  {
    step: { do: "save" },
    well: (e) => (e.output = { outcome: "partly-stored", copies: both("stored") }),
    check: honest,
    spoilings: {
      "which is not there": (e) => drop(e, e.s3, e.b),
      "left out s3": (e) => (e.output = { outcome: "local-only", copies: [line("local", "stored")] }),
      "save is stored, with 2 copies": (e) => (e.output.outcome = "stored"),
    },
  },
  {
    step: { do: "verify" },
    well: (e) => (e.output = { ok: true, copies: both("whole") }),
    check: honest,
    spoilings: {
      "wrongly calls the copy in s3 damaged": (e) => (e.output.copies[1].outcome = "damaged"),
      "verify left out": (e) => e.output.copies.pop(),
      "verify passes": (e) => cut(e, e.s3, e.a),
    },
  },
  {
    step: { do: "delete" },
    well(e) {
      for (const place of e.seen) drop(e, place, e.a);
      e.output = { results: both("deleted") };
    },
    check: honest,
    spoilings: {
      "wrongly reported deleted": (e) => (e.after = e.before),
      "wrongly reported unreachable": (e) => (e.output.results[1].outcome = "unreachable"),
      "wrongly reported not-found": (e) => (e.output.results[1].outcome = "not-found"),
      "went, and is reported undefined": (e) => drop(e, e.s3, e.b),
      "delete reports refused": (e) => Object.assign(e, { after: e.before, output: { results: both("refused") } }),
    },
  },
  {
    step: { do: "copy", to: "s3" },
    well: (e) => (e.output = { results: [line("s3", "kept", "AlreadyThere")] }),
    check: honest,
    spoilings: {
      "wrongly reported copied": (e) => (e.output.results[0].outcome = "copied"),
      "copy left s3 without a": (e) => cut(e, e.s3, e.a),
    },
  },
];

function verdictsOn({ step, well, check }, spoil) {
  const event = eventOf({ ...step });
  well(event);
  spoil?.(event);
  return [...check(event)];
}

test.each(CASES)("a good $step.do breaks nothing", (good) => {
  expect(verdictsOn(good)).toEqual([]);
});

test.each(CASES.flatMap((good) => Object.entries(good.spoilings).map(([words, spoil]) => ({ good, words, spoil }))))(
  "a spoiled $good.step.do gives $words",
  ({ good, words, spoil }) => {
    expect(verdictsOn(good, spoil)).toContainEqual(expect.stringContaining(words));
  },
);
