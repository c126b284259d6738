import { iso } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { joinReceiverStates, lastKnownOpen, MAX_UNSENT, NOTHING_SENT, planNotifications } from "./notifications.ts";

const problem = (sinceS, own = {}) => ({
  id: "space",
  reason: "QuotaNearlyFull",
  severity: "warning",
  since: iso(sinceS * 1000),
  message: "",
  remedy: "",
  ...own,
});

/** Looks once a second at a problem that is open during the `spells`, and gives each message with its second. */
function play(spells, { afterS = 60, untilS = 4000, blind = [0, 0] } = {}) {
  let state = NOTHING_SENT;
  const sent = [];
  for (let now = 0; now < untilS; now++) {
    const isWhole = now < blind[0] || now >= blind[1];
    const open = spells.flatMap(([from, to, own]) => (isWhole && now >= from && now < to ? problem(from, own) : []));
    ({ state } = planNotifications(state, { open, isWhole, nowMs: now * 1000 }, afterS * 1000));
    sent.push(...state.unsent.map(({ closed }) => `${closed ? "closed" : "opened"} ${now}`));
    state = { ...state, unsent: [] };
  }
  return sent;
}

const every = (periodS, forS, count) => Array.from({ length: count }, (_, n) => [n * periodS, n * periodS + forS]);
const NO_SPACE = { reason: "NoSpace", severity: "critical" };

test.each([
  { when: "it passes before `after`", spells: [[0, 59]], want: [] },
  { when: "it lasts", spells: [[0, 180]], want: ["opened 60", "closed 240"] },
  { when: "short spells are far apart", spells: every(300, 30, 5), want: [] },
  { when: "short spells come close together", spells: every(45, 40, 10), want: ["opened 65", "closed 505"] },
  {
    when: "it keeps coming back after each all-clear",
    spells: every(240, 120, 10),
    want: ["opened 60", "closed 180", "opened 300", "closed 2460"],
  },
  {
    when: "it becomes critical for a new reason",
    spells: [
      [0, 100],
      [100, 200, NO_SPACE],
    ],
    want: ["opened 60", "opened 100", "closed 260"],
  },
  {
    when: "only its severity rises",
    spells: [
      [0, 100],
      [100, 200, { severity: "critical" }],
    ],
    want: ["opened 60", "closed 260"],
  },
  { when: "the bus is down meanwhile", spells: [[0, 900]], blind: [100, 500], want: ["opened 60", "closed 960"] },
  { when: "`after` is 0", spells: [[5, 6]], afterS: 0, want: ["opened 5", "closed 16"] },
])("a receiver is told of a problem, when $when", ({ spells, want, ...options }) => {
  expect(play(spells, options)).toEqual(want);
});

test("a receiver that stays down is owed only the newest messages", () => {
  const open = Array.from({ length: MAX_UNSENT + 2 }, (_, n) => problem(0, { id: `disk/${n}` }));
  const { state, dropped } = planNotifications(NOTHING_SENT, { open, isWhole: true, nowMs: 0 }, 0);
  expect([dropped, state.unsent.length, state.unsent[0].problem.id]).toEqual([2, MAX_UNSENT, "disk/2"]);
});

test("a replica that began empty during an outage forgets neither what it has told, nor what its predecessor had", () => {
  const plan = (state, open, nowS) => planNotifications(state, { open, isWhole: true, nowMs: nowS * 1000 }, 0).state;
  const told = (open) => ({ ...plan(NOTHING_SENT, open, 1), unsent: [] });
  const [space, bus] = [problem(0), problem(0, { id: "bus" })];
  const joined = joinReceiverStates(told([space]), told([bus]));
  expect(lastKnownOpen([joined, joined])).toEqual([space, bus]);
  const recovered = plan(joined, [space], 2);
  expect(lastKnownOpen([recovered])).toEqual([space]);
  expect(plan(recovered, [space], 20).unsent).toEqual([{ problem: bus, atMs: 2000, closed: true }]);
});
