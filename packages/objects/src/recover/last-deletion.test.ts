import { expect, test } from "vitest";
import { parseKey } from "../encoding/kinds.ts";
import { ChangeList } from "../look/change-list.ts";
import { startOfLastDeletion } from "./last-deletion.ts";

const KEYS = { ns: "namespaces/shop", pod: "pods/shop/pod" };

/** `+a` writes a, `~a` writes it with a deletionTimestamp, `-a` deletes it, and `.` lets a minute pass. All exist at first. */
function play(story, { hasTimes = true, isTerminating = false } = {}) {
  const seen = (name, more) => ({ isSelected: true, isTerminating: false, isDisposable: name === "pod", ...more });
  const before = (key) => seen(key.split("/").at(-1), { isTerminating });
  const list = new ChangeList(before, { folds: true, onlyDeletions: false });
  let timeMs = 0;
  for (const [revision, word] of story.split(" ").entries()) {
    const [mark, name] = [word[0], word.slice(1)];
    timeMs += mark === "." ? 60_000 : 1000;
    const key = `/registry/${KEYS[name] ?? `configmaps/shop/${name}`}`;
    const write = { key, parts: parseKey(key), revision, timeMs: hasTimes ? timeMs : undefined };
    if (mark !== ".")
      list.add({ ...write, seen: mark === "-" ? undefined : seen(name, { isTerminating: mark === "~" }) });
  }
  return list.happened;
}

test("a namespace's deletion is one change, from its start, and so is an object's", () => {
  expect(play("+a ~b +a ~b -b ~ns -a ~pod ~ns +c -pod -c -ns +ns")).toMatchObject([
    { change: "modified", revision: 0 },
    { change: "deleted", revision: 1, isUnfinished: false },
    { change: "modified", revision: 2 },
    { change: "deleted", revision: 5, objects: 3, isUnfinished: false },
    { change: "added", revision: 13 },
  ]);
  expect(play("-a", { isTerminating: true })).toMatchObject([
    { parts: { name: "shop" }, beganEarlier: true, isUnfinished: true },
  ]);
});

test.each([
  { when: "nothing was deleted", story: "+a +b", start: undefined },
  { when: "finalizers held it", story: "+a ~a . ~a -a", start: 1 },
  { when: "a namespace went just after an object", story: "-a ~ns -b -ns", start: 1 },
  { when: "the namespace is still going", story: "~ns -a", start: 0 },
  { when: "the namespace went twice", story: "~ns -a -ns +ns +a ~ns -a -ns", start: 5 },
  { when: "an object went after the namespace came back", story: "~ns -a -ns +ns +a -a", start: 5 },
  { when: "several went at once", story: "-a . -b +d -c", start: 2 },
  { when: "one was made again in between", story: "-a +a -a", start: 2 },
  { when: "controllers have deleted Pods since", story: "-a . -pod", start: 0 },
  { when: "only a controller's Pod went", story: "+a -pod", start: 1 },
  { when: "no times are known", story: "-a +d -b -c", hasTimes: false, start: 2 },
])("the last deletion's start, when $when", ({ story, hasTimes, start }) => {
  expect(startOfLastDeletion(play(story, { hasTimes }))?.revision).toBe(start);
});
