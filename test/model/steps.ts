// The random sequences. A step is plain data and means something in any state, so a sequence can be cut down and replayed.
import { seeded } from "../harness/seeded.ts";

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
export const [GRACE_MS, FORMER_LINEAGES_MS] = [5 * MINUTE, 30 * DAY];
export const DESTINATIONS = ["s3", "offsite"];
const PLACES = ["local", ...DESTINATIONS];

/** For each kind, its weight and its fields. `snapshot` counts from the first ever saved, or if negative from the last. */
const kindsOf = ({ below, pick }) => {
  const host = () => pick(["node", "node", "other"]);
  const rarely = (flag, oneIn) => below(oneIn) === 0 && { [flag]: true };
  const place = () => pick(["s3", ...DESTINATIONS]);
  // A pin matters most on an old snapshot, and damage on a new one.
  const [old, recent] = [() => pick([0, 0, 0, 0, 1, -1, -2]), () => pick([-1, -1, -1, -1, -2, 0])];
  const change = () => ({ host: host(), snapshot: old(), ...rarely("dryRun", 12) });
  const midway = () => ({ after: below(pick([10, 30, 60])), ...rarely("losesReply", 2) });
  const skews = [-3 * DAY, -3 * DAY, -HOUR, -2 * MINUTE, 0, 2 * MINUTE, HOUR, 3 * DAY];
  return {
    save: [4, () => ({ writes: pick([0, 1, 5, 40]), ...rarely("force", 2) })],
    upload: [1, () => ({})],
    pin: [3, change],
    unpin: [1, change],
    delete: [3, () => ({ ...change(), ...rarely("force", 3) })],
    prune: [2, () => ({ host: host(), ...rarely("dryRun", 12) })],
    tidy: [1, () => ({})],
    copy: [2, () => ({ host: host(), to: place(), ...(below(2) && { snapshot: recent() }), ...rarely("dryRun", 12) })],
    verify: [3, () => ({ host: host(), snapshot: recent() })],
    damage: [4, () => ({ place: pick(PLACES), snapshot: recent(), how: pick(["flip", "cut"]) })],
    outage: [3, () => (below(4) === 0 ? {} : { place: place(), ...(below(2) && midway()) })],
    deny: [2, () => ({ place: place() })],
    heal: [3, () => ({})],
    retention: [1, () => ({ place: pick(PLACES), keep: pick([1, 1, 2, 3, "all"]) })],
    move: [1, () => ({ place: place() })],
    skew: [3, () => ({ host: pick(["node", "node", "node", "other"]), ms: pick(skews) })],
    wait: [1, () => ({ ms: pick([HOUR, DAY, 40 * DAY, 100 * DAY]) })],
    etcd: [2, () => ({ how: pick(["restored", "rewound", "wiped", "wiped", "replaced"]) })],
  };
};

/** Kinds that go wrong together. Drawn evenly from all, they would seldom meet. One that is named twice weighs double. */
const THEMES = [
  ["pin", "unpin", "delete", "outage"],
  ["pin", "pin", "delete", "outage"],
  ["pin", "delete", "deny", "deny"],
  ["damage", "verify", "copy"],
  ["skew", "etcd", "save"],
  ["skew", "wait", "retention", "tidy", "save"],
  ["move", "pin", "outage", "upload", "copy"],
];

/** A short sequence has the kinds of one theme and a few others. One in twelve is long, and has about half of all kinds. */
export function planSequence(seed, index) {
  const random = seeded(`${seed}/${index}`);
  const { below, pick } = random;
  const kinds = kindsOf(random);
  const isLong = below(12) === 0;
  const others = Object.keys(kinds).filter(() => below(isLong ? 2 : 10) === 0);
  const urn = ["save", "prune", "heal", ...pick(THEMES), ...others].flatMap((kind) => Array(kinds[kind][0]).fill(kind));
  const length = isLong ? 12 + below(25) : 4 + below(5);
  const steps = [];
  let hasFault = false;
  while (steps.length < length) {
    const kind = pick(urn);
    const isEarly = !steps.some((step) => step.do === "save") && !["save", "outage", "skew"].includes(kind);
    const isIdle = (kind === "heal" && !hasFault) || (kind === "prune" && steps.length < 2);
    if (isEarly || isIdle) continue;
    hasFault = kind !== "heal" && (hasFault || kind === "outage" || kind === "deny");
    steps.push({ do: kind, ...kinds[kind][1](), ...(below(kind === "delete" ? 2 : 6) === 0 && { hurried: true }) });
  }
  const mayLag = steps.some((step) => step.do === "outage" || step.do === "move");
  return [
    ...steps,
    ...(hasFault ? [{ do: "heal" }] : []),
    ...(mayLag ? [{ do: "upload" }] : []),
    { do: "prune", host: pick(["node", "other"]) },
  ];
}

/** Drops steps, and then optional fields, for as long as `stillFails`. */
export async function shrink(steps, stillFails) {
  const without = (step, field) => Object.fromEntries(Object.entries(step).filter(([key]) => key !== field));
  const simpler = [
    ...steps.map((_, at) => steps.toSpliced(at, 1)).reverse(),
    ...steps.flatMap((step, at) =>
      ["force", "after", "losesReply", "hurried"]
        .filter((key) => key in step)
        .map((key) => steps.with(at, without(step, key))),
    ),
  ];
  for (const candidate of simpler) if (await stillFails(candidate)) return shrink(candidate, stillFails);
  return steps;
}
