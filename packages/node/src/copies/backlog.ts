import type { Manifest } from "@etcdward/contracts";
import { flawOfNew } from "@etcdward/policy";
import type { Destination } from "@etcdward/store";
import type { LocalSnapshots } from "./local-snapshots.ts";
import { type Standing, standingOf } from "./upload-state.ts";

export interface Waiting extends Standing {
  manifest: Manifest;
}

/** Finds this cluster's local snapshots that have not reached one destination. Those that have are not read twice. */
export class Backlog {
  readonly destination: Destination | undefined;
  readonly #disk: LocalSnapshots;
  readonly #cluster: string;
  #settled = new Set<string>();
  /** The newest capture time among the sound snapshots seen on this disk, and among those of them that were uploaded. */
  readonly newest: { local?: number; stored?: number } = {};
  /** Counts the uploads seen, whoever made them. */
  uploads = 0;

  constructor(disk: LocalSnapshots, cluster: string, destination: Destination | undefined) {
    this.#disk = disk;
    this.#cluster = cluster;
    this.destination = destination;
  }

  /** Newest first. */
  async read(): Promise<Waiting[]> {
    const [disk, destination] = [this.#disk, this.destination];
    const settled = new Set<string>();
    const waiting: Waiting[] = [];
    for (const name of await disk.names()) {
      if (!this.#settled.has(name)) {
        const manifest = (await disk.readManifest(name)) ?? (await disk.readUploadState(name))?.manifest;
        if (manifest?.cluster !== this.#cluster || !(await disk.has(name))) continue;
        this.#note("local", manifest);
        const standing = destination && (await standingOf(disk, name, destination));
        const upload = standing?.state.upload;
        if (upload === "uploaded" || standing?.presumed === "stored") this.#note("stored", manifest);
        if (upload === "uploaded") this.uploads++;
        else if (standing && upload !== "withdrawn") {
          waiting.push({ manifest, ...standing });
          continue;
        }
      }
      settled.add(name);
    }
    this.#settled = settled;
    return waiting.sort((a, b) => Date.parse(b.manifest.createdAt) - Date.parse(a.manifest.createdAt));
  }

  #note(where: "local" | "stored", manifest: Manifest) {
    if (!flawOfNew(manifest, Date.now()))
      this.newest[where] = Math.max(this.newest[where] ?? 0, Date.parse(manifest.createdAt));
  }
}
