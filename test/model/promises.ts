// Kept, Listed and Honest, for one step. Each yields what is broken, in words.
//
// An event has the `step`, its `snapshot`, the command's `output` or `error`, and the copies `before` and `after`.
// `reached` are the host's places that were up when the step began, and `seen` those that stayed up to its end.
import { latestOf } from "@etcdward/backups";
import { OperatorError } from "@etcdward/contracts";
import { clock } from "./clock.ts";
import { FORMER_LINEAGES_MS, GRACE_MS, MINUTE } from "./steps.ts";
import { copyIn, isKnownDamaged, isUp } from "./truth.ts";

const [CLOCK_TOLERANCE_MS, GIVEN_UP_AFTER_MS] = [5 * MINUTE, 5 * MINUTE];

const told = ({ place, snapshot }) => `${snapshot.name} in ${place.bucket ?? "local"}`;
export const goneIn = ({ before, after }) => before.filter(({ place, snapshot }) => !copyIn(after, place, snapshot));

const isDatedAhead = ({ place, snapshot, storedAtMs }) =>
  snapshot.takenAtMs + snapshot.skewMs > Math.min(storedAtMs, place.nowMs()) + CLOCK_TOLERANCE_MS;

/** Why retention had no right to a whole copy, if it had none. */
function objectionToPruning(copy, { stage, after, snapshots }) {
  const { place, snapshot } = copy;
  const keep = stage.keep[place.name];
  if (keep === "all") return "retention there keeps all";
  if (place.nowMs() - copy.storedAtMs < GRACE_MS) return "it was within its grace";
  if (isKnownDamaged(copy) || snapshot.mayBeFoundDamagedIn.has(place)) return undefined;
  const staying = after.filter((each) => each.place === place);
  if (isDatedAhead(copy)) {
    const unsound = staying.filter((each) => isDatedAhead(each) || isKnownDamaged(each));
    return unsound.length < keep && "it was within the count of unsound points";
  }
  const successors = snapshots.filter(({ lineage }) => lineage > snapshot.lineage);
  const mayHaveExpired = successors.some(
    ({ takenAtMs, skewMs }) =>
      Math.max(place.nowMs(), clock.trueMs) - takenAtMs - Math.min(skewMs, 0) >= FORMER_LINEAGES_MS,
  );
  const newer = staying.filter(
    (each) =>
      each.snapshot.lineage === snapshot.lineage &&
      each.snapshot.revision >= snapshot.revision &&
      !isKnownDamaged(each),
  );
  return (
    newer.length < (mayHaveExpired ? 1 : keep) && `only ${newer.length} good, newer ones of its lineage stay there`
  );
}

export function* kept(event) {
  const { step, stage, before, after, seen } = event;
  if (step.do === "damage") return;
  for (const copy of after)
    if (!copy.isWhole && copyIn(before, copy.place, copy.snapshot)?.isWhole !== false)
      yield `${told(copy)} was written with the wrong bytes`;
  for (const copy of goneIn(event)) {
    const { place, snapshot } = copy;
    const hasWholeCopy = after.some((each) => each.snapshot === snapshot && each.isWhole);
    // An outage may come between the removal of a damaged object and its replacement.
    if (step.do === "copy" && !step.dryRun && !copy.isWhole && hasWholeCopy && !isUp(place)) continue;
    const isAsked = step.do === "delete" && snapshot === event.snapshot;
    const isPruned = step.do === "prune" || (step.do === "tidy" && place === stage.disk);
    if (step.dryRun || !(isAsked || isPruned) || !event.reached.includes(place)) yield `${told(copy)} went unasked`;
    const tombstone = JSON.parse(place.tombstoneOf(snapshot.name) ?? "{}");
    if (!tombstone.reason || !tombstone.by || tombstone.withdrawn) yield `${told(copy)} went with no recorded reason`;
    // Retention goes on through an outage; `delete` does not, unless forced.
    const mustHeed = isAsked && !step.force ? stage.placesOf(step.host) : [place, ...seen];
    if (mustHeed.some((each) => snapshot.pinnedIn.has(each))) yield `${told(copy)} went while it was pinned`;
    if (mustHeed.some((each) => !event.reached.includes(each))) yield `${told(copy)} went while pins were out of reach`;
    const objection = isPruned && objectionToPruning(copy, event);
    if (objection) yield `${told(copy)} was pruned, but ${objection}`;
  }
}

/** `latest` may refuse to choose, but what it chooses is sound, and the newest of its lineage. */
function* latestIsRight(list, visible) {
  const isSound = (copy) => !isKnownDamaged(copy) && copy.snapshot.skewMs <= CLOCK_TOLERANCE_MS;
  let name;
  try {
    ({ name } = latestOf(list, { config: { cluster: "prod" }, isClusterStated: true }));
  } catch (error) {
    if (!(error instanceof OperatorError)) throw error;
    return;
  }
  const copies = visible.filter(({ snapshot }) => snapshot.name === name);
  if (copies.every(isKnownDamaged)) yield `latest is ${name}, which is known to be damaged`;
  const [{ snapshot: latest }] = copies;
  const better = visible.find(
    (copy) =>
      isSound(copy) &&
      copy.isWhole &&
      !isDatedAhead(copy) &&
      copy.snapshot.lineage === latest.lineage &&
      copy.snapshot.revision > latest.revision,
  );
  if (better) yield `latest is ${name}, but ${told(better)} has a higher revision`;
}

/** What `list` shows on `host` is what the places within its reach hold. */
export function* listed({ stage, after }, host, { output: list, error }) {
  const [places, down] = [stage.placesOf(host).filter(isUp), stage.placesOf(host).filter((each) => !isUp(each))];
  const visible = after.filter(({ place }) => places.includes(place));
  if (error) {
    if (visible.length > 0 || down.length < 2) yield `list failed: ${error.message}`;
    return;
  }
  if ((list.error ? 2 : (list.warnings?.length ?? 0)) !== down.length)
    yield `list does not say that ${down.length} destinations are down`;
  const shown = list.snapshots.flatMap((entry) => entry.copies.map((copy) => ({ entry, copy })));
  if (shown.length > visible.length) yield `list shows ${shown.length} copies, and there are ${visible.length}`;
  if (new Set(list.snapshots.map(({ name }) => name)).size < list.snapshots.length) yield "list shows a snapshot twice";
  for (const actual of visible) {
    const { place, snapshot } = actual;
    const { entry, copy } =
      shown.find((each) => each.entry.name === snapshot.name && each.copy.destination === place.name) ?? {};
    if (!copy) return yield `list lacks ${told(actual)}`;
    if (entry.revision !== snapshot.revision) yield `list gives ${told(actual)} the revision ${entry.revision}`;
    if (copy.damaged && actual.isWhole) yield `list calls ${told(actual)} damaged, and it is whole`;
    if (!copy.damaged && isKnownDamaged(actual)) yield `list does not show the damage of ${told(actual)}`;
    if (!entry.pinned && snapshot.pinnedIn.has(place)) yield `list does not show the pin of ${told(actual)}`;
    if (entry.pinned && !snapshot.mayBePinned) yield `list shows a pin on ${snapshot.name}, which has none`;
  }
  yield* latestIsRight(list, visible);
}

/** Once a destination works, it gets every whole file of the node's that was not deleted from it. */
export function* caughtUp({ step, stage, after, seen }) {
  if (step.do !== "upload") return;
  for (const { snapshot } of after.filter((copy) => copy.place === stage.disk && copy.isWhole))
    for (const place of seen)
      if (!place.everHeld.has(snapshot) && !snapshot.unwantedIn.has(place))
        yield `${told({ place, snapshot })} was never uploaded`;
}

function* honestSave({ stage, output, after, seen, snapshots }) {
  const { outcome, copies = [] } = output;
  if (outcome === "throttled" && seen.length === 1) return;
  const snapshot = snapshots.at(-1);
  const stored = copies.filter((copy) => copy.outcome === "stored").map(({ destination }) => stage.places[destination]);
  for (const place of stored)
    if (!copyIn(after, place, snapshot)?.isWhole) yield `save reports ${told({ place, snapshot })}, which is not there`;
  for (const place of seen) if (!stored.includes(place)) yield `save is ${outcome}, and left out ${place.name}`;
  if (outcome !== ["local-only", "partly-stored", "stored"][stored.length - 1])
    yield `save is ${outcome}, with ${stored.length} copies`;
}

function* honestVerify({ snapshot, output, after, seen, stage }) {
  for (const { destination, outcome } of output.copies) {
    const copy = copyIn(after, stage.places[destination], snapshot);
    const isTrue = outcome === "unread" ? !isUp(copy.place) : outcome === (copy?.isWhole ? "whole" : "damaged");
    if (!isTrue) yield `verify wrongly calls the copy in ${destination} ${outcome}`;
  }
  for (const copy of after.filter((each) => each.snapshot === snapshot && seen.includes(each.place))) {
    if (!output.copies.some(({ destination }) => destination === copy.place.name))
      yield `verify left out ${told(copy)}`;
    if (output.ok && !copy.isWhole) yield `verify passes, and ${told(copy)} is damaged`;
  }
}

function* honestResults(event) {
  const { step, stage, output, before, after, seen, snapshots } = event;
  for (const { snapshot: name, destination, outcome, reason, message } of output.results) {
    const [place, snapshot] = [stage.places[destination], snapshots.find((each) => each.name === name)];
    const [was, is] = [before, after].map((copies) => copyIn(copies, place, snapshot));
    const isTrue = {
      deleted: () => was && (step.dryRun || !is),
      copied: () => step.dryRun || (is?.isWhole && !was?.isWhole),
      pinned: () => is,
      unpinned: () => is,
      kept: () => (reason === "DeletedThere" ? !is : is),
      refused: () => is && (reason !== "Pinned" || snapshot.mayBePinned),
      unreachable: () => !isUp(place),
      // A pin can be in a destination ahead of its copy.
      failed: () =>
        step.do === "copy" || (place.store?.deniesDeletes && (is || (step.do === "unpin" && place.hasPin(name)))),
      "not-found": () => !seen.some((each) => (place ?? each) === each && copyIn(before, each, snapshot)),
    }[outcome];
    if (!isTrue?.()) yield `${name} in ${destination} is wrongly reported ${outcome} (${message ?? reason})`;
  }
  const outcomeOf = ({ place, snapshot }) =>
    output.results.find((each) => each.snapshot === snapshot.name && each.destination === place.name)?.outcome;
  for (const copy of goneIn(event))
    if (outcomeOf(copy) !== (isUp(copy.place) ? "deleted" : "unreachable") && outcomeOf(copy) !== "deleted")
      yield `${told(copy)} went, and is reported ${outcomeOf(copy)}`;

  // Refusing everything would be true as well, so with nothing in its way a command has to do what it was asked.
  const { snapshot } = event;
  // A deletion that was cut off holds a pin off for a while, and one that the store denied does not.
  const isInTheWay = ({ store, deletionCutOffAtMs = -Infinity }) =>
    step.do === "pin" ? clock.trueMs - deletionCutOffAtMs < GIVEN_UP_AFTER_MS : store?.deniesDeletes;
  const isClear = stage.placesOf(step.host).every((place) => isUp(place) && !isInTheWay(place));
  const named = before.filter((copy) => copy.snapshot === snapshot && seen.includes(copy.place));
  const due = { pin: "pinned", unpin: "unpinned", delete: !snapshot?.mayBePinned && "deleted" }[step.do];
  for (const copy of named)
    if (!outcomeOf(copy) ? step.do !== "copy" : isClear && due && outcomeOf(copy) !== due)
      yield `${step.do} reports ${outcomeOf(copy)} for ${told(copy)}`;
  if (step.do === "copy" && isClear && !step.dryRun && named.some((copy) => copy.isWhole)) {
    const copy = copyIn(after, stage.places[step.to], snapshot);
    if (!copy || (!copy.isWhole && isKnownDamaged(copy))) yield `copy left ${step.to} without ${snapshot.name}`;
  }
}

export function* honest(event) {
  const { step, stage, snapshot, output, error, after, seen, changed, isCommand } = event;
  if (!isCommand) return;
  for (const place of changed)
    if (step.dryRun || !event.reached.includes(place)) yield `${step.do} wrote to ${place.bucket ?? "the disk"}`;
  if (error) {
    const isOutage = error.reason === "StoreUnreachable" && !stage.placesOf(step.host ?? "node").every(isUp);
    const isAbsent = error.reason === "NotFound" && !seen.some((place) => copyIn(after, place, snapshot));
    if (!isOutage && !isAbsent) yield `${step.do} failed with ${error.reason}: ${error.stack ?? error}`;
  } else if (step.do === "save") yield* honestSave(event);
  else if (step.do === "verify") yield* honestVerify(event);
  else if (step.do !== "upload") yield* honestResults(event);
  else
    for (const location of output.uploaded)
      if (!after.some((copy) => location === `s3://${copy.place.bucket}/prod/${copy.snapshot.name}`))
        yield `${location} is reported uploaded, and is not there`;
}
