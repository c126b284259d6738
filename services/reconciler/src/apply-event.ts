import type { StoredEvent } from "@etcdward/bus";
import {
  type CloudEvent,
  type EventPayload,
  payloadOf,
  inDestination,
  iso,
  OperatorError,
  plainCopy,
  toFailure,
} from "@etcdward/contracts";
import { traced } from "@etcdward/runtime";
import type { LeaderSession } from "./leader-session.ts";

const inconsistent = (why: string, remedy: string) => new OperatorError(why, { reason: "Inconsistent", remedy });

/** An event from before destinations had names gives only the location, and so does one from an agent that calls it otherwise. */
function destinationOf(
  { destinations }: LeaderSession,
  data: { snapshot: string; location: string; destination?: string | undefined },
) {
  const there = destinations.filter(
    (each) => data.destination !== "local" && each.locationOf(data.snapshot) === data.location,
  );
  return (there.length === 1 ? there[0] : there.find(({ name }) => name === (data.destination ?? "s3")))?.name;
}

/** Throws for an event that can never be applied. */
function check(session: LeaderSession, event: CloudEvent, payload: EventPayload | undefined) {
  if (payload?.type !== "snapshot.saved" && payload?.type !== "snapshot.uploaded") return;
  const { snapshot, location, manifest } = payload.data;
  if (manifest.name !== snapshot || manifest.node !== event.data.node) {
    throw inconsistent(`its manifest is not that of ${snapshot}`, "Find out what published it.");
  }
  if (payload.type === "snapshot.uploaded" && !destinationOf(session, payload.data)) {
    throw inconsistent(
      `${location} is outside the reconciler's destinations`,
      "Give the agents and the reconciler the same s3.bucket, s3.folder and destinations.",
    );
  }
}

/** An event only gets a record in early. Storage confirms or removes it, and only storage decides a deletion. */
async function apply(session: LeaderSession, node: string | null, payload: EventPayload) {
  const { inventory, tombstones, diskVersions } = session;
  if (payload.type === "snapshot.saved" || payload.type === "snapshot.uploaded") {
    const { snapshot: name, location, manifest } = payload.data;
    const holder = payload.type === "snapshot.saved" ? node : null;
    const destination = holder === null ? (destinationOf(session, payload.data) ?? "s3") : undefined;
    if (destination && tombstones.get(destination)?.has(name)) return;
    const place = destination ? inDestination(destination) : { holder };
    await inventory.add(
      plainCopy({ name, ...place, location, size: manifest.size, storedAt: iso(inventory.nowMs()), manifest }),
    );
    // A holder that no agent speaks for is found out by the reports of all the others.
    if (holder && !diskVersions.delete(holder)) diskVersions.clear();
  } else if (payload.type === "snapshot.verified" || payload.type === "snapshot.damaged") {
    const destination = destinationOf(session, payload.data);
    const proof =
      payload.type === "snapshot.verified"
        ? ({ at: payload.data.provenAt, result: "passed" } as const)
        : ({ at: iso(inventory.nowMs()), result: "damaged" } as const);
    // Without its ETags, the next pass reads the stored proof before retention relies on it.
    if (destination)
      await inventory.amend(
        { name: payload.data.snapshot, ...inDestination(destination) },
        { proof, etags: undefined },
      );
  } else if (
    payload.type === "snapshot.deleted" &&
    node &&
    payload.data.location.startsWith("file:") &&
    (payload.data.destination ?? "local") === "local"
  ) {
    await inventory.drop({ name: payload.data.snapshot, holder: node });
    diskVersions.delete(node);
  }
}

/** A message that cannot be applied is reported and left in the stream; it never blocks those behind it. */
export async function applyEvent(
  session: LeaderSession,
  stored: StoredEvent,
): Promise<EventPayload | "unknown" | "set-aside"> {
  let event: CloudEvent;
  let payload: EventPayload | undefined;
  try {
    event = stored.read();
    payload = payloadOf(event);
    check(session, event, payload);
  } catch (error) {
    const { message, ...details } = toFailure(error);
    session.log.warn(
      { ...details, sequence: stored.sequence, subject: stored.subject },
      `setting an event aside: ${message}`,
    );
    return "set-aside";
  }
  const known = payload;
  if (known?.type.startsWith("snapshot.")) {
    await traced(`apply ${known.type}`, { parent: event.traceparent }, async () => {
      await apply(session, event.data.node, known);
      session.log.info({ event: known.type, from: event.data.node, snapshot: event.data["snapshot"] }, "event applied");
    });
  }
  return known ?? "unknown";
}
