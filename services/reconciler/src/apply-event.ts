import type { StoredEvent } from "@etcdward/bus";
import {
  type CloudEvent,
  type Happening,
  happeningOf,
  iso,
  OperatorError,
  plainCopy,
  toFailure,
} from "@etcdward/contracts";
import { traced } from "@etcdward/runtime";
import type { Term } from "./term.ts";

const inconsistent = (why: string, remedy: string) => new OperatorError(why, { reason: "Inconsistent", remedy });

/** Throws for an event that can never be applied. */
function check({ folder }: Term, event: CloudEvent, happening: Happening | undefined) {
  if (happening?.type !== "snapshot.saved" && happening?.type !== "snapshot.uploaded") return;
  const { snapshot, location, manifest } = happening.data;
  if (manifest.name !== snapshot || manifest.node !== event.data.node) {
    throw inconsistent(`its manifest is not that of ${snapshot}`, "Find out what published it.");
  }
  if (happening.type === "snapshot.uploaded" && location !== folder?.locationOf(snapshot)) {
    throw inconsistent(
      `${location} is outside the reconciler's folder`,
      "Give the agents and the reconciler the same s3.bucket and s3.folder.",
    );
  }
}

/** An event only gets a record in early. Storage confirms or removes it, and only storage decides a deletion. */
async function apply({ inventory, folder, tombstones, diskVersions }: Term, node: string | null, happening: Happening) {
  if (happening.type === "snapshot.saved" || happening.type === "snapshot.uploaded") {
    const { snapshot: name, location, manifest } = happening.data;
    const holder = happening.type === "snapshot.saved" ? node : null;
    if (holder === null && tombstones.has(name)) return;
    await inventory.add(
      plainCopy({ name, holder, location, size: manifest.size, storedAt: iso(inventory.nowMs()), manifest }),
    );
    // A holder that no agent speaks for is found out by the reports of all the others.
    if (holder && !diskVersions.delete(holder)) diskVersions.clear();
  } else if (happening.type === "snapshot.verified" || happening.type === "snapshot.damaged") {
    const { snapshot: name, location } = happening.data;
    const proof =
      happening.type === "snapshot.verified"
        ? ({ at: happening.data.provenAt, result: "passed" } as const)
        : ({ at: iso(inventory.nowMs()), result: "damaged" } as const);
    // Without its ETags, the next pass reads the stored proof before retention relies on it.
    if (location === folder?.locationOf(name))
      await inventory.amend({ name, holder: null }, { proof, etags: undefined });
  } else if (happening.type === "snapshot.deleted" && node && happening.data.location.startsWith("file:")) {
    await inventory.drop({ name: happening.data.snapshot, holder: node });
    diskVersions.delete(node);
  }
}

/** A message that cannot be applied is reported and left in the stream; it never blocks those behind it. */
export async function applyEvent(term: Term, stored: StoredEvent): Promise<Happening | "unknown" | "set-aside"> {
  let event: CloudEvent;
  let happening: Happening | undefined;
  try {
    event = stored.read();
    happening = happeningOf(event);
    check(term, event, happening);
  } catch (error) {
    const { message, ...details } = toFailure(error);
    term.log.warn(
      { ...details, sequence: stored.sequence, subject: stored.subject },
      `setting an event aside: ${message}`,
    );
    return "set-aside";
  }
  const known = happening;
  if (known?.type.startsWith("snapshot.")) {
    await traced(`apply ${known.type}`, { parent: event.traceparent }, async () => {
      await apply(term, event.data.node, known);
      term.log.info({ event: known.type, from: event.data.node, snapshot: event.data["snapshot"] }, "event applied");
    });
  }
  return known ?? "unknown";
}
