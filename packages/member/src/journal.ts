import { createHash } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { JournalEntry } from "@etcdward/contracts";
import { readDocument, writeDocument } from "@etcdward/runtime";

/** Remembers each request by its id, across restarts, so that none makes a second snapshot. */
export class Journal {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  // An id comes from outside, so it is never part of a path.
  #pathOf = (id: string) => join(this.#folder, `${createHash("sha256").update(id).digest("hex").slice(0, 40)}.json`);

  read = (id: string) => readDocument(this.#pathOf(id), JournalEntry);
  write = (entry: JournalEntry) => writeDocument(this.#pathOf(entry.id), entry);
  forget = (id: string) => rm(this.#pathOf(id), { force: true });
}
