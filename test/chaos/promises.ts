// The eight promises, and that encryption is heeded, as checks of a recorded history. None of them uses the product's own code.
import { isUpheaval } from "./plan.ts";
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
const kindOf = (location) => (location?.startsWith("s3:") ? null : location?.includes("/nas/") ? "nas" : "disk");
const isOnDisk = ({ holder }) => holder !== null && holder !== "nas";
const isAt = (copy, location) => kindOf(location) === (isOnDisk(copy) ? "disk" : copy.holder);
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
  const least = (field) => Math.min(...here.filter((copy) => copy.point === point).map((copy) => copy[field]));
  // Whatever a clock that is days behind says, a higher revision is newer, and so is the same one that arrived later.
  const isNewer = (copy) =>
    copy.createdAt >= least("createdAt") ||
    copy.revision > least("revision") ||
    (copy.revision === least("revision") && copy.seenAt > least("seenAt"));
  // A `delete` may take an on-demand one at the same moment.
  const counts = (copy) => (series === "scheduled" ? deletion.present.includes(copy.name) : copy.seenAt <= deletion.at);
  return new Set(
    here
      .filter((copy) => copy.series === series && copy.point !== point && isNewer(copy) && counts(copy))
      .map((copy) => copy.point),
  ).size;
}

/** `copy` removes an object that was found damaged, and stores a whole one under its name. */
function wasReplaced(history, deletion) {
  const { holder, name, at } = deletion;
  const isBackAfter = ({ until }) =>
    history.copies.some((copy) => copy.holder === holder && copy.name === name && !(copy.goneAt < until));
  return resultsOf(history, "copy").some(
    ({ snapshot, location, reason, command }) =>
      snapshot === name &&
      reason === "Mended" &&
      isAt(deletion, location) &&
      overlaps(command, { from: at, until: at }) &&
      isBackAfter(command),
  );
}

function* kept(history) {
  const askedFor = (verb, word, at) =>
    commandsOf(history, verb).some(({ args, from }) => args.includes(word) && from <= at);
  for (const deletion of history.deletions) {
    if (wasReplaced(history, deletion)) continue;
    const { name, at, reason } = deletion;
    const pin = resultsOf(history, "pin").find(
      (result) => result.snapshot === name && result.outcome === "pinned" && isAt(deletion, result.location),
    );
    if (pin && !askedFor("unpin", name, at)) yield `${placeOf(deletion)} was deleted although it was pinned`;
    else if (!reason) yield `${placeOf(deletion)} was deleted with no reason on record`;
    else if (askedFor("delete", name, at)) continue;
    else if (name.startsWith("base")) {
      if (!isOnDisk(deletion)) yield `${placeOf(deletion)} was deleted, and the window builds on it`;
    } else if (reason === "Requested" || !(name.startsWith("scheduled") || askedFor("prune", "on-demand", at)))
      yield `nobody asked to delete ${placeOf(deletion)}`;
    else if (successorsOf(history, deletion) < KEEP)
      yield `${placeOf(deletion)} was pruned as ${reason} with only ${successorsOf(history, deletion)} newer points there`;
  }
  for (const copy of history.copies)
    if (copy.holder === null && copy.goneAt && !copy.doomedAt) yield `${placeOf(copy)} vanished`;
  const sound = history.copies.filter(
    ({ holder, series, lineage, quorum, createdAt, seenAt }) =>
      holder === null && series === "scheduled" && lineage >= 0 && quorum && createdAt <= seenAt,
  );
  for (const [lineage, copies] of Map.groupBy(sound, (copy) => copy.lineage))
    if (copies.every(({ goneAt }) => goneAt)) yield `the bucket lost every backup of lineage ${lineage}`;
}

function* listed(history) {
  const { listings, copies, faults, ending } = history;
  if (listings.length === 0) yield "the inventory was never seen";
  for (const copy of copies.filter(({ holder }) => holder === null)) {
    // `copy` brings back a pruned snapshot that has been pinned elsewhere since.
    const before = copies.findLast(({ holder, name, goneAt }) => !holder && name === copy.name && goneAt < copy.seenAt);
    const first = listings.find(({ from, names }) => names.includes(copy.name) && !(from < before?.goneAt));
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

function* once({ copies, faults }) {
  for (const [key, alike] of Map.groupBy(
    copies.filter(({ point }) => point),
    ({ node, point }) => `${point} on ${node}`,
  )) {
    // A plain file's encrypted twin is the same snapshot.
    const names = new Set(alike.map(({ name }) => name.replace(/\.age$/, "")));
    // The limit that docs/formats.md states.
    const wasForgotten =
      alike[0].goneAt < alike.at(-1).seenAt &&
      faults.some(({ target, file }) => target === `agent ${alike[0].node}` && file?.startsWith("journal"));
    if (names.size > 1 && !wasForgotten) yield `${key} made ${[...names].join(" and ")}`;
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
      ({ kind, target }) => kind !== "pause" && [`agent ${node}`, `etcd ${node}`, "all members"].includes(target),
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

/** `copy` brings back a pruned snapshot that has been pinned elsewhere since. */
function wasCopiedBack(history, { snapshot, location, command }) {
  const there = history.copies.filter((copy) => copy.name === snapshot && isAt(copy, location));
  const isWhileCopying = ({ seenAt }) =>
    commandsOf(history, "copy").some(({ from, until }) => from < seenAt && !(until < command.from));
  return there.some(({ goneAt }) => goneAt > command.from) && isWhileCopying(there.at(-1));
}

function* honest(history) {
  for (const fault of history.faults.filter(({ kind }) => kind !== "changed setting")) {
    const [, part, node] = /^(etcd|agent) (.*)/.exec(fault.target) ?? [];
    const noticedAt = fault.from + (part === "etcd" && fault.kind === "pause" ? HANG_NOTICED_MS : NOTICED_MS);
    const late =
      part &&
      history.verdicts.find(
        ({ from, until, ready }) => from > noticedAt && until < fault.until && ready.includes(node),
      );
    if (late) yield `${node} read ready ${late.from - fault.from} ms into the ${fault.kind} of its ${part}`;
  }
  if (history.verdicts.length === 0) yield "no verdict was ever seen";
  for (const { args, code, output } of history.commands)
    if (code === 0 && !output.results && !output.ok) yield `${args[0]} exited with 0 and printed no results`;
  const mayLookDamaged = history.faults.some(({ kind, variant }) => kind === "S3 lies" && variant === "altered");
  const upheavals = history.faults.filter(isUpheaval);
  for (const { kind, wasReported } of upheavals) if (!wasReported) yield `status never told of an ${kind}`;
  for (const { data } of history.ending.told)
    if ((data.reason === "DataLost" && upheavals.length === 0) || (data.reason === "DamagedCopy" && !mayLookDamaged))
      yield `a person was told of ${data.reason}, and there was none: ${data.message}`;
  const existed = (holder, name) => history.copies.some((copy) => copy.holder === holder && copy.name === name);
  for (const { node, outcome, snapshot } of resultsOf(history, "save")) {
    if (["stored", "local-only"].includes(outcome) && !existed(outcome === "stored" ? null : node, snapshot))
      yield `save called ${snapshot} ${outcome}, and it never was`;
  }
  for (const result of [...resultsOf(history, "delete"), ...resultsOf(history, "prune")]) {
    const { snapshot, location, outcome } = result;
    if (outcome === "deleted" && history.ending.storage.includes(location) && !wasCopiedBack(history, result))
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

function* exact({ ending }) {
  for (const { ref, problem } of ending.moments) if (problem) yield `${ref} ${problem}`;
}

function* encrypted({ plainUploads, faults }) {
  for (const { path, at } of plainUploads) {
    const isAllowed = ({ variant, target }) => variant === "unencrypted" && path.includes(target.split(" ")[1]);
    if (!struck({ faults }, { from: at, until: at }, isAllowed)) yield `${path} was sent unencrypted`;
  }
}

const PROMISES = {
  Whole: whole,
  Kept: kept,
  Listed: listed,
  Once: once,
  Harmless: harmless,
  Honest: honest,
  Exact: exact,
  Independent: independent,
  Encrypted: encrypted,
};

/** Each promise's violations, by its name. */
export const checkPromises = (history) =>
  Object.fromEntries(Object.entries(PROMISES).map(([name, check]) => [name, [...new Set(check(history))]]));
