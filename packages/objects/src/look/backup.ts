// A REF, opened for looking inside: its objects at a revision, and the writes that led there.
import { isUtf8 } from "node:buffer";
import { Keyspace, type KeyVersion, readWatched, type StoredKey } from "@etcdward/bbolt";
import { readRecorded } from "@etcdward/changes";
import type { Failure, ObjectName } from "@etcdward/contracts";
import { momentOf, Reader, type Reading, requireRevision } from "@etcdward/recovery";
import { isEncrypted, type KeyRing, readKeyRing } from "../encoding/at-rest.ts";
import { type Decoded, decodeObject } from "../encoding/decode.ts";
import { DEFINITIONS, type KeyParts, Kinds, parseKey } from "../encoding/kinds.ts";
import type { Selection } from "./selection.ts";

/** The keys that were live at one revision. Each key has a character for each byte. */
export interface State {
  revision: number;
  keys: Map<string, StoredKey>;
  read(stored: StoredKey): Buffer;
  /** Valid only until the next call. */
  peek(stored: StoredKey): Buffer;
  /** Undefined if there was no such key. */
  decode(key: string): Decoded | undefined;
}

/** `timeMs` is undefined where none was recorded. */
export type Visit = (write: KeyVersion, timeMs: number | undefined) => void;

export function nameOfKey(key: string): ObjectName {
  const bytes = Buffer.from(key, "latin1");
  return { key: bytes.toString(), ...(!isUtf8(bytes) && { keyBase64: bytes.toString("base64") }) };
}

export class Backup implements AsyncDisposable {
  readonly kinds = new Kinds();
  /** The revisions whose state it can give. The REF names the last. */
  first = 0;
  last = 0;
  readonly #reading: Reading;
  readonly #reader: Reader;
  readonly #cleanUp: AsyncDisposableStack;
  #ring: KeyRing | undefined;
  /** A snapshot's only one. For a recording, that of the latest `stateAt`. */
  #keyspace: Keyspace | undefined;
  #snapshotRef = "";
  #fileWarnings: Failure[] = [];

  static async open(reading: Reading): Promise<Backup> {
    await using cleanUp = new AsyncDisposableStack();
    const reader = cleanUp.use(await Reader.start({ ...reading, trailer: "optional" }));
    const backup = new Backup(reading, reader, cleanUp.move());
    await backup
      .#findRevisions()
      .catch((error: unknown) => backup[Symbol.asyncDispose]().then(() => Promise.reject(error)));
    return backup;
  }

  /** The reading's own REF and another. `--timeline` goes with whichever of them is a recorded moment. */
  static async openPair(reading: Reading, other: string): Promise<{ backups: [Backup, Backup] } & AsyncDisposable> {
    const isRecorded = (ref: string) => momentOf({ ...reading, ref })?.kind === "recorded";
    await using cleanUp = new AsyncDisposableStack();
    const open = async (ref: string, peer: string) => {
      const timeline = isRecorded(ref) || !isRecorded(peer) ? reading.timeline : undefined;
      return cleanUp.use(await Backup.open({ ...reading, ref, timeline }));
    };
    const backups: [Backup, Backup] = [await open(reading.ref, other), await open(other, reading.ref)];
    return Object.assign(cleanUp.move(), { backups });
  }

  private constructor(reading: Reading, reader: Reader, cleanUp: AsyncDisposableStack) {
    this.#reading = reading;
    this.#reader = reader;
    this.#cleanUp = cleanUp;
  }

  async #findRevisions() {
    const { plan } = this.#reader;
    if (plan) {
      [this.first, this.last] = [plan.run.bases[0]?.manifest.base.untilRevision ?? 0, plan.revision];
      return;
    }
    const [{ path, facts, source, warnings }, moment] = [await this.#reader.openForKeys(), momentOf(this.#reading)];
    const within = moment?.kind === "within" ? moment : undefined;
    if (within) requireRevision({ name: source.name, ...facts }, within.revision);
    [this.first, this.last] = [Math.max(1, facts.compactedRevision), within?.revision ?? facts.revision];
    this.#snapshotRef = (within?.snapshot ?? this.#reading.ref).includes("/") ? source.location : source.name;
    this.#fileWarnings = warnings;
    this.#keyspace = await Keyspace.open(path, this.#reading.signal);
  }

  get isRecording() {
    return this.#reader.plan !== undefined;
  }

  /** Of the last revision, where it was recorded. */
  get timeMs(): number | undefined {
    return Date.parse(this.#reader.plan?.moment.time ?? "") || undefined;
  }

  get warnings(): Failure[] {
    return this.#reader.plan?.warnings ?? this.#fileWarnings;
  }

  /** A REF that always means that revision. */
  refAt(revision: number): { ref: string; timeline?: string } {
    return this.#reader.plan?.refAt(revision) ?? { ref: `${this.#snapshotRef}@${revision}` };
  }

  /** The last revision made by then, as far as a recording tells. A snapshot gives its first. */
  async revisionAt(atMs: number): Promise<number> {
    return Math.min(this.last, (await this.#reader.plan?.revisionAt(atMs)) ?? this.first);
  }

  /** The EncryptionConfiguration is read only once a value needs it. */
  decode(key: string, value: Buffer, revision: number): Decoded {
    if (isEncrypted(value)) this.#ring ??= readKeyRing(this.#reading.context.config.kubernetes.encryptionConfig);
    return decodeObject(key, value, revision, this.#ring ?? readKeyRing(undefined));
  }

  /** The name that a key gives its object. */
  nameOf(key: string, { resource, namespace, name }: KeyParts): ObjectName {
    const { kind, plural, group } = this.kinds.of(resource);
    return { ...nameOfKey(key), kind: kind ?? (group ? `${plural}.${group}` : plural), namespace, name };
  }

  /** With the keys that `isWanted` takes. Of a recording, only the latest state stays readable. */
  async stateAt(revision: number, isWanted: (key: string) => boolean): Promise<State> {
    const { plan } = this.#reader;
    if (plan) {
      await this.#keyspace?.[Symbol.asyncDispose]();
      const { path } = await this.#reader.openRecorded(plan.at(revision));
      this.#keyspace = await Keyspace.open(path, this.#reading.signal);
    }
    const keyspace = this.#keyspace as Keyspace;
    const keys = await keyspace.index(revision, isWanted);
    const decode = (key: string) => {
      const stored = keys.get(key);
      return stored && this.decode(key, keyspace.read(stored), stored.revision);
    };
    return { revision, keys, read: (stored) => keyspace.read(stored), peek: (stored) => keyspace.peek(stored), decode };
  }

  /** A state with all that the selection may include or need. It teaches `kinds` the CRDs. */
  async select(revision: number, selection: Selection, isNeeded?: (parts: KeyParts) => boolean): Promise<State> {
    const { prefix } = selection;
    if (prefix !== undefined) return this.stateAt(revision, (key) => key.startsWith(prefix));
    const definitions = new Set<string>();
    const state = await this.stateAt(revision, (key) => {
      const parts = parseKey(key);
      if (!parts) return false;
      this.kinds.of(parts.resource);
      if (parts.resource === DEFINITIONS) definitions.add(key);
      return parts.resource === DEFINITIONS || selection.mayInclude(parts) || Boolean(isNeeded?.(parts));
    });
    for (const key of definitions) {
      const definition = state.decode(key)?.object;
      if (definition) this.kinds.define(definition);
    }
    return state;
  }

  /** Shows the wanted writes above a revision, oldest first. A value is valid only during the call. */
  async follow(after: number, until: number, isWanted: (key: string) => boolean, visit: Visit) {
    const [{ plan }, keyspace] = [this.#reader, this.#keyspace as Keyspace];
    if (!plan)
      return keyspace.walk(after, until, (key, revision, stored) => {
        if (isWanted(key)) visit({ key, revision, value: stored && keyspace.read(stored) }, undefined);
      });
    let times: { revision: number; latestMs: number }[] = [];
    for await (const batch of readRecorded(plan.at(until), after)) {
      // A revision's changes may go on in the next batch.
      times = [...times.slice(-1), ...batch.times];
      const timeOf = new Map(times.map(({ revision, latestMs }) => [revision, latestMs]));
      for (const write of batch.changes.map(readWatched))
        if (isWanted(write.key)) visit(write, timeOf.get(write.revision));
    }
    return undefined;
  }

  async [Symbol.asyncDispose]() {
    await this.#keyspace?.[Symbol.asyncDispose]();
    await this.#cleanUp.disposeAsync();
  }
}
