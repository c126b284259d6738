import type { Delivery, Manifest } from "@etcdward/contracts";
import { flawOfNew } from "@etcdward/policy";
import type { Shelf } from "./shelf.ts";

export interface Undelivered {
  manifest: Manifest;
  delivery: Delivery;
}

/** Finds this cluster's local snapshots that have not reached the bucket. Those that have are not read twice. */
export class Backlog {
  readonly #shelf: Shelf;
  readonly #cluster: string;
  readonly #hasBucket: boolean;
  #delivered = new Set<string>();
  /** The newest capture time among the sound snapshots seen on this disk, and among those of them that were uploaded. */
  readonly newest: { local?: number; s3?: number } = {};
  /** Counts the uploads seen, whoever made them. */
  uploads = 0;

  constructor(shelf: Shelf, cluster: string, hasBucket: boolean) {
    this.#shelf = shelf;
    this.#cluster = cluster;
    this.#hasBucket = hasBucket;
  }

  /** Newest first. */
  async read(): Promise<Undelivered[]> {
    const shelf = this.#shelf;
    const delivered = new Set<string>();
    const waiting: Undelivered[] = [];
    for (const name of await shelf.names()) {
      if (!this.#delivered.has(name)) {
        const [manifest, delivery] = await Promise.all([shelf.readManifest(name), shelf.readDelivery(name)]);
        if (!delivery || manifest?.cluster !== this.#cluster || !(await shelf.has(name))) continue;
        this.#note("local", manifest);
        if (delivery.upload === "uploaded") {
          this.#note("s3", manifest);
          this.uploads++;
        } else if (this.#hasBucket && delivery.upload !== "withdrawn") {
          waiting.push({ manifest, delivery });
          continue;
        }
      }
      delivered.add(name);
    }
    this.#delivered = delivered;
    return waiting.sort((a, b) => Date.parse(b.manifest.createdAt) - Date.parse(a.manifest.createdAt));
  }

  #note(location: "local" | "s3", manifest: Manifest) {
    if (!flawOfNew(manifest, Date.now()))
      this.newest[location] = Math.max(this.newest[location] ?? 0, Date.parse(manifest.createdAt));
  }
}
