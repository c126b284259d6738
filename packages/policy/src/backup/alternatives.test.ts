import { expect, test } from "vitest";
import { copyAt, HOUR } from "../../../../test/harness/history.ts";
import { findAlternatives } from "./alternatives.ts";

const at = (hours, facts) => copyAt({ atMs: hours * HOUR, ...facts });
const damaged = at(5);
const nameless = { name: "backup.db", location: "file:///backup.db", manifest: null };

test.each([
  { when: "it is alone", copies: [damaged], want: {} },
  { when: "another node took one too", copies: [at(5, { node: "cp-2" }), at(4)], want: { SameMoment: 0, Earlier: 1 } },
  { when: "it has a copy on a disk", copies: [{ ...damaged, location: "file:///a" }], want: { SameMoment: 0 } },
  { when: "one is later", copies: [at(6)], want: { Later: 0 } },
  { when: "there are many", copies: [at(3), at(4), at(6), at(7), at(8)], want: { Earlier: 1, Later: 2, Newest: 4 } },
  { when: "the nearest is flawed", copies: [at(3), at(4, { quorum: false })], want: { Earlier: 0 } },
  { when: "the rest are another cluster's", copies: [at(4, { cluster: "other" })], want: {} },
  { when: "nothing dates it", source: nameless, copies: [at(3), at(9, { cluster: "other" })], want: { Earlier: 1 } },
])("the alternatives to a damaged snapshot, when $when", ({ source = damaged, copies, want }) => {
  const found = findAlternatives(source, copies, 10 * HOUR);
  expect(found.map(({ reason, copy }) => [reason, copies.indexOf(copy)])).toEqual(Object.entries(want));
});
