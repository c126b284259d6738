import { createHash } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { isUnreadable, JournalEntry, type Manifest } from "@etcdward/contracts";
import { readDocument, writeDocument } from "@etcdward/runtime";

interface Manifests {
  names(): Promise<string[]>;
  readManifest(name: string): Promise<Manifest | undefined>;
}

/** Remembers each request by its id, across restarts, so that none makes a second snapshot. */
export class Journal {
  readonly #folder: string;
  readonly #disk: Manifests;

  constructor(folder: string, disk: Manifests) {
    this.#disk = disk;
    this.#folder = folder;
  }

  // An id comes from outside, so it is never part of a path.
  #pathOf = (id: string) => join(this.#folder, `${createHash("sha256").update(id).digest("hex").slice(0, 40)}.json`);

  /** A damaged entry is made up for by the snapshot on disk that has this id as its restore point. */
  async #recover(id: string): Promise<JournalEntry | undefined> {
    for (const snapshot of (await this.#disk.names()).sort()) {
      const manifest = await this.#disk.readManifest(snapshot);
      if (manifest?.restorePoint === id) return { version: 1, id, acceptedAt: manifest.createdAt, snapshot };
    }
    return undefined;
  }

  read = (id: string) =>
    readDocument(this.#pathOf(id), JournalEntry).catch((error: unknown) =>
      isUnreadable(error) ? this.#recover(id) : Promise.reject(error),
    );
  write = (entry: JournalEntry) => writeDocument(this.#pathOf(entry.id), entry);
  forget = (id: string) => rm(this.#pathOf(id), { force: true });
}
