import { join } from "node:path";
import type { Config } from "@etcdward/config";

/** Where things are on a node's disk. Only snapshots go in `snapshots`: k3s takes any file there for one. */
export function layoutOf({ stateDir, snapshot, host, distribution }: Config) {
  const within = (...parts: string[]) => join(stateDir, ...parts);
  return {
    snapshots: snapshot.dir,
    /** Where k3s or RKE2 keeps its own. They are listed, and nothing is written there. */
    inherited:
      host.snapshotDir && (distribution === "k3s" || distribution === "rke2")
        ? { folder: host.snapshotDir, distribution }
        : undefined,
    metadata: within("metadata"),
    tombstones: within("tombstones"),
    journal: within("journal"),
    outbox: within("outbox"),
    /** Has a folder for each destination, with the records that it does not have yet. */
    history: within("history"),
    /** The folders of the destinations other than s3. */
    destinations: within("destinations"),
    /** What is kept about the uploads to one destination. Those of s3 are where releases before destinations look. */
    uploadsTo(destination: string) {
      const own = (...parts: string[]) =>
        within(...(destination === "s3" ? [] : ["destinations", destination]), ...parts);
      return {
        state: (name: string) => own("metadata", `${name}.delivery.json`),
        lock: (name: string) => own("locks", "uploads", name),
        open: own("open-uploads"),
      };
    },
    temporary: within("tmp"),
    work: within("work"),
    /** Segments of changes that some destination does not have yet. */
    spool: within("spool"),
    recorder: within("recorder.json"),
    acknowledgedGap: within("acknowledged-gap.json"),
    replacements: within("replacements"),
    restored: within("restored"),
    lastName: within("last-name.json"),
    schedule: within("schedule.json"),
    identity: within("identity.json"),
    highWater: within("high-water.json"),
    acknowledgement: within("acknowledgement.json"),
    maintenance: within("maintenance.json"),
    standalone: within("standalone.json"),
    locks: {
      /** Held for a snapshot, a defragmentation or a sweep. */
      member: within("locks", "member"),
      /** Held by a requested save from its throttle check until its file exists. */
      admission: within("locks", "admission"),
      /** Held briefly, to pin or delete a local copy. */
      copies: within("locks", "shelf"),
      /** Held for as long as an agent runs. */
      agent: within("locks", "agent"),
      standalone: within("locks", "standalone"),
    },
  };
}
export type Layout = ReturnType<typeof layoutOf>;
