// The seven promises, as checks of a recorded history. None of them uses the product's own code.
import { KEEP } from "./stage.ts";

/** `health.staleAfter` for a report, as much again for a verdict, and two seconds for a busy machine. */
const NOTICED_MS = 8000;
/** A member that hangs is given the deadlines of one look as well. */
const HANG_NOTICED_MS = NOTICED_MS + 6000;
/** For an answer that was already on its way. */
const IN_FLIGHT_MS = 2000;

const placeOf = ({ holder, name }) => `${name} ${holder ? `on ${holder}` : "in the bucket"}`;
const overlaps = (a, b) => a.from < b.until && b.from < a.until;
const commandsOf = ({ commands }, verb) => commands.filter(({ args }) => args[0] === verb);
const resultsOf = (history, verb) =>
  commandsOf(history, verb).flatMap((command) =>
    (command.output?.results ?? []).map((result) => ({ ...result, command })),
  );
const isAt = ({ holder }, location) => (holder === null ? location?.startsWith("s3:") : location?.startsWith("file:"));
const struck = ({ faults }, span, matches) =>
  faults.some((fault) => matches(fault) && overlaps({ from: fault.begun, until: fault.until + IN_FLIGHT_MS }, span));
const callsOf = ({ calls }, method) =>
  calls.flatMap(({ node, calls }) =>
    calls
      .filter((call) => call.method === method)
      .map((call) => ({ ...call, node, from: call.startedAt, until: call.finishedAt ?? call.endedAt ?? Infinity })),
  );

function* whole({ copies }) {
  for (const copy of copies) {
    if (!copy.whole) yield `${placeOf(copy)} fails etcd's trailer`;
    else if (!copy.matchesManifest) yield `${placeOf(copy)} has no manifest that describes it`;
  }
}

/** How many other points of its series, none of them older, stood there when it went. */
function successorsOf({ copies }, deletion) {
  const here = copies.filter(({ holder }) => holder === deletion.holder);
  const { series, point } = here.find(({ name }) => name === deletion.name);
  const earliest = Math.min(...here.filter((copy) => copy.point === point).map(({ createdAt }) => createdAt));
  // A `delete` may take an on-demand one at the same moment.
  const counts = (copy) => (series === "scheduled" ? deletion.present.includes(copy.name) : copy.seenAt <= deletion.at);
  return new Set(
    here
      .filter((copy) => copy.series === series && copy.point !== point && copy.createdAt >= earliest && counts(copy))
      .map((copy) => copy.point),
  ).size;
}

function* kept(history) {
  const askedFor = (verb, word, at) =>
    commandsOf(history, verb).some(({ args, from }) => args.includes(word) && from <= at);
  for (const deletion of history.deletions) {
    const { name, at, reason } = deletion;
    const pin = resultsOf(history, "pin").find(
      (result) => result.snapshot === name && result.outcome === "pinned" && isAt(deletion, result.location),
    );
    if (pin && !askedFor("unpin", name, at)) yield `${placeOf(deletion)} was deleted although it was pinned`;
    else if (!reason) yield `${placeOf(deletion)} was deleted with no reason on record`;
    else if (askedFor("delete", name, at)) continue;
    else if (reason === "Requested" || !(name.startsWith("scheduled") || askedFor("prune", "on-demand", at)))
      yield `nobody asked to delete ${placeOf(deletion)}`;
    else if (successorsOf(history, deletion) < KEEP)
      yield `${placeOf(deletion)} was pruned as ${reason} with only ${successorsOf(history, deletion)} newer points there`;
  }
  for (const copy of history.copies)
    if (copy.holder === null && copy.goneAt && !copy.doomedAt) yield `${placeOf(copy)} vanished`;
}

function* listed(history) {
  const { listings, copies, faults, ending } = history;
  for (const copy of copies.filter(({ holder }) => holder === null)) {
    const first = listings.find(({ names }) => names.includes(copy.name));
    // A wiped bus loses records, and a lagging listing may then take its time to bring them back.
    const wipe = faults.find(({ kind, from }) => kind === "bus wipe" && from > first?.from);
    const end = Math.min(copy.doomedAt ?? Infinity, wipe?.begun ?? Infinity);
    if (listings.some(({ from, until, names }) => from > first?.until && until < end && !names.includes(copy.name)))
      yield `${copy.name} dropped out of the inventory while it was stored`;
  }
  const [inventory, storage] = [new Set(ending.inventory), new Set(ending.storage)];
  for (const location of inventory.symmetricDifference(storage))
    yield `in the end, ${location} was only in ${inventory.has(location) ? "the inventory" : "storage"}`;
}

function* once({ copies }) {
  for (const [key, alike] of Map.groupBy(
    copies.filter(({ point }) => point),
    ({ node, point }) => `${point} on ${node}`,
  )) {
    const names = new Set(alike.map(({ name }) => name));
    if (names.size > 1) yield `${key} made ${[...names].join(" and ")}`;
  }
}

function* harmless(history) {
  const [defrags, snapshots] = [callsOf(history, "Defragment"), callsOf(history, "Snapshot")];
  for (const [index, defrag] of defrags.entries()) {
    const { node } = defrag;
    for (const other of defrags.slice(index + 1))
      if (overlaps(defrag, other)) yield `${node} and ${other.node} were defragmented at once`;
    if (snapshots.some((each) => each.node === node && overlaps(each, defrag)))
      yield `${node} was defragmented during its own snapshot`;
    const wasKilled = struck(
      history,
      defrag,
      ({ kind, target }) => kind !== "pause" && [`agent ${node}`, `etcd ${node}`].includes(target),
    );
    if (!defrag.answered && !wasKilled) yield `a defragmentation of ${node} was cancelled`;
    const sent = defrags.filter((each) => each.node === node && each.from <= defrag.from).length;
    if (sent > commandsOf(history, "defrag").filter(({ from }) => from <= defrag.from).length)
      yield `${node} was defragmented more often than was asked`;
  }
  for (const { node } of callsOf(history, "Alarm")) yield `an alarm call went to ${node}, where none had been raised`;
  for (const fault of history.faults.filter(({ kind }) => kind === "full disk")) {
    const begun = snapshots.find(
      ({ node, from }) => fault.target === `disk ${node}` && from > fault.from + IN_FLIGHT_MS && from < fault.until,
    );
    // A pause may fall between the look at the disk and the call.
    if (
      begun &&
      !struck(
        history,
        fault,
        ({ kind, target }) => kind === "pause" && [`agent ${begun.node}`, "commands"].includes(target),
      )
    )
      yield `${begun.node} began a snapshot below its reserve`;
  }
}

function* honest(history) {
  for (const fault of history.faults) {
    const [, part, node] = /^(etcd|agent) (.*)/.exec(fault.target) ?? [];
    const noticedAt = fault.from + (part === "etcd" && fault.kind === "pause" ? HANG_NOTICED_MS : NOTICED_MS);
    const late =
      part &&
      history.verdicts.find(
        ({ from, until, ready }) => from > noticedAt && until < fault.until && ready.includes(node),
      );
    if (late) yield `${node} read ready ${late.from - fault.from} ms into the ${fault.kind} of its ${part}`;
  }
  const existed = (holder, name) => history.copies.some((copy) => copy.holder === holder && copy.name === name);
  for (const { node, outcome, snapshot } of resultsOf(history, "save")) {
    if (["stored", "local-only"].includes(outcome) && !existed(outcome === "stored" ? null : node, snapshot))
      yield `save called ${snapshot} ${outcome}, and it never was`;
  }
  for (const { snapshot, location, outcome } of [...resultsOf(history, "delete"), ...resultsOf(history, "prune")]) {
    if (outcome === "deleted" && history.ending.storage.includes(location))
      yield `${snapshot} was called deleted, and ${location} is still there`;
  }
  for (const { node, outcome, command } of resultsOf(history, "defrag")) {
    if (
      outcome === "defragmented" &&
      !callsOf(history, "Defragment").some((call) => call.node === node && call.finishedAt && overlaps(call, command))
    )
      yield `${node} was called defragmented, and never was`;
  }
}

function* independent({ ending }) {
  for (const node of ending.idleWithoutBus) yield `${node} stored no scheduled snapshot without the bus`;
  for (const { location, problem } of ending.restores) if (problem) yield `${location} does not restore: ${problem}`;
  if (ending.restores.length === 0) yield "no snapshot survived";
}

const PROMISES = {
  Whole: whole,
  Kept: kept,
  Listed: listed,
  Once: once,
  Harmless: harmless,
  Honest: honest,
  Independent: independent,
};

/** Each promise's violations, by its name. */
export const checkPromises = (history) =>
  Object.fromEntries(Object.entries(PROMISES).map(([name, check]) => [name, [...new Set(check(history))]]));
