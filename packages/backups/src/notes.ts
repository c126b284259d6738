// What is known of a snapshot in one place gets to the others.
import { type Copy, type Note, placeOf, toFailure } from "@etcdward/contracts";
import { planLineageNotes, planNotes } from "@etcdward/policy";
import { applyNote } from "@etcdward/store";
import type { Places } from "./places.ts";

export const spreadingOf = ({ config }: Pick<Places, "config">) => ({
  cluster: config.cluster,
  nowMs: Date.now(),
  historyMs: config.history,
});

/** Says whether all were stored. One that was not is planned again next time, and until then counts from where it is. */
async function deliver({ destinations, disks, log }: Places, notes: { copy: Copy; note: Note }[], signal: AbortSignal) {
  const deliverTo = async (ofPlace: typeof notes) => {
    const [{ copy }] = ofPlace as [(typeof notes)[number]];
    const destination = destinations.find(({ name }) => name === placeOf(copy));
    const all = ofPlace.map(({ note }) => note);
    try {
      if (copy.holder !== null) await disks.note(copy.holder, all, signal);
      else if (destination) for (const note of all) await applyNote(destination, note, signal);
      return true;
    } catch (error) {
      signal.throwIfAborted();
      const { message, reason } = toFailure(error);
      log.debug(
        { reason, place: copy.holder ?? placeOf(copy) },
        `cannot copy a pin or a drill's result to another place: ${message}`,
      );
      return false;
    }
  };
  const byPlace = Map.groupBy(notes, ({ copy }) => `${placeOf(copy)}/${copy.holder}`);
  return (await Promise.all([...byPlace.values()].map(deliverTo))).every(Boolean);
}

const isIn = ({ destinations }: Places, { copy }: { copy: Copy }) =>
  copy.holder !== null || destinations.some(({ name }) => name === placeOf(copy));

/** Brings each pin, unpin and proof among these copies to the others of its snapshot. */
export const spreadNotes = (places: Places, copies: readonly Copy[], signal: AbortSignal) =>
  deliver(
    places,
    planNotes(copies, spreadingOf(places)).filter((each) => isIn(places, each)),
    signal,
  );

/** Call with all the copies that there are, before any is deleted, so that no lineage's id changes. */
export const noteLineages = (
  places: Places,
  copies: readonly Copy[],
  leaving: readonly string[],
  signal: AbortSignal,
) =>
  deliver(
    places,
    planLineageNotes(copies, spreadingOf(places), leaving).filter((each) => isIn(places, each)),
    signal,
  );

/** Plans the notes of both kinds, and gives a way to deliver one place's, for work that waits for no other place. */
export function notesByPlace(places: Places, copies: readonly Copy[]) {
  const spreading = spreadingOf(places);
  const notes = [...planNotes(copies, spreading), ...planLineageNotes(copies, spreading, [])];
  const byPlace = Map.groupBy(notes, ({ copy }) => placeOf(copy));
  return (place: string, signal: AbortSignal) => deliver(places, byPlace.get(place) ?? [], signal);
}
