// Pins, proofs and the like, as they are kept beside a copy: the same in a destination and on a node's disk.
import {
  type Copy,
  type LineageNumber,
  type Note,
  Pin,
  Proof,
  type SidecarKind,
  tryDocument,
  Unpin,
} from "@etcdward/contracts";

/** Far more than the pins that can be out of reach at once. */
const MOST_ENDED_PINS = 50;

export interface SidecarPlace {
  readSidecar(name: string, kind: SidecarKind, signal: AbortSignal): Promise<{ text: string } | undefined>;
  writeSidecar(name: string, kind: SidecarKind, document: object, signal: AbortSignal): Promise<void>;
  /** False if there is one already. */
  createSidecar(name: string, kind: SidecarKind, document: object, signal: AbortSignal): Promise<boolean>;
  deleteSidecar(name: string, kind: SidecarKind, signal: AbortSignal): Promise<void>;
}

export type PinFacts = Pick<Copy, "pinned" | "pin" | "endedPins">;

/** From the texts of the two sidecars. A pin that cannot be read counts as a pin. */
export function pinFactsOf(pinText: string | undefined, unpinText: string | undefined): PinFacts {
  const [pin, endedPins] = [tryDocument(Pin, pinText), tryDocument(Unpin, unpinText)?.ends];
  const pinned = pinText !== undefined && !(pin && endedPins?.includes(pin.at));
  return { pinned, ...(pinned && pin && { pin }), ...(endedPins && { endedPins }) };
}

export function proofFactsOf(text: string | undefined): Copy["proof"] {
  const proof = tryDocument(Proof, text);
  if (!proof) return undefined;
  const { version: _, snapshot: __, message: ___, ...facts } = proof;
  return facts;
}

export async function readPin(place: SidecarPlace, name: string, signal: AbortSignal): Promise<PinFacts> {
  const pin = await place.readSidecar(name, "pin", signal);
  return pinFactsOf(pin?.text, pin && (await place.readSidecar(name, "unpin", signal))?.text);
}

async function endPins(place: SidecarPlace, name: string, ends: readonly string[], signal: AbortSignal) {
  const known = tryDocument(Unpin, (await place.readSidecar(name, "unpin", signal))?.text)?.ends ?? [];
  if (ends.every((at) => known.includes(at))) return;
  const all = [...known.filter((at) => !ends.includes(at)), ...ends].slice(-MOST_ENDED_PINS);
  await place.writeSidecar(name, "unpin", { version: 1, snapshot: name, ends: all } satisfies Unpin, signal);
}

/** Ends the pin that is here, and those that were found elsewhere. */
export async function removePin(place: SidecarPlace, name: string, elsewhere: readonly string[], signal: AbortSignal) {
  const found = await place.readSidecar(name, "pin", signal);
  const own = tryDocument(Pin, found?.text)?.at;
  // The pin first: if the store refuses, the snapshot is still pinned, as the failure says.
  if (found) await place.deleteSidecar(name, "pin", signal);
  await endPins(place, name, [...new Set([...elsewhere, ...(own ? [own] : [])])], signal);
}

/**
 * Records what is known elsewhere. A note may be out of date, so it removes no pin and replaces no proof: a new pin
 * or a finding of damage may have arrived since.
 */
export async function applyNote(place: SidecarPlace, note: Note, signal: AbortSignal) {
  const { snapshot, pin, endedPins, proof, lineageNumber } = note;
  if (endedPins) await endPins(place, snapshot, endedPins, signal);
  if (pin && !(await readPin(place, snapshot, signal)).pinned)
    await place.writeSidecar(snapshot, "pin", { ...pin, snapshot }, signal);
  if (proof && !(await place.readSidecar(snapshot, "proof", signal)))
    await place.createSidecar(snapshot, "proof", proof, signal);
  if (lineageNumber) {
    const number: LineageNumber = { version: 1, snapshot, number: lineageNumber };
    await place.writeSidecar(snapshot, "ordinal", number, signal);
  }
}
