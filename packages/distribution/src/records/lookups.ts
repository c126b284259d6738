import { type Copy, hasReason, OperatorError, parseDocument, toFailure } from "@etcdward/contracts";
import { type Log, Scope } from "@etcdward/runtime";
import type { Destination } from "@etcdward/store";
import { type PresentRecord, StringMap } from "./api.ts";
import type { WantedRecord } from "./wanted.ts";

const MAX_COMPANION_BYTES = 1024 * 1024;
/** Far below the store's own patience, since records that need nothing from it are waiting behind. */
const STORE_TIMEOUT_MS = 5000;

type Extra = Record<string, string> | undefined;

interface Sources {
  copies: readonly Copy[];
  folder: Destination | undefined;
  readConfigMap: () => Promise<Extra>;
  log: Log;
}

const storeIsSlow = () =>
  new OperatorError("the bucket did not answer in time", { reason: "StoreTimeout", remedy: "Check the store." });

/** What one round reads besides the records. A source that has failed is not waited for again in that round. */
export class Lookups {
  readonly #sources: Sources;
  readonly #signal: AbortSignal;
  readonly #copiesByName: Map<string, Copy[]>;
  #configMap: Promise<Extra> | undefined;
  #storeFault: unknown;

  constructor(sources: Sources, signal: AbortSignal) {
    this.#sources = sources;
    this.#signal = signal;
    this.#copiesByName = Map.groupBy(sources.copies, ({ name }) => name);
  }

  /** k3s's extra metadata for a copy's record. Rancher needs it to restore more than etcd. */
  async extraMetadata({ spec }: WantedRecord): Promise<Extra> {
    const copies = this.#copiesByName.get(spec.snapshotName) ?? [];
    if (copies.some(({ holder }) => holder === null)) return this.#readCompanion(spec.snapshotName);
    if (!copies.some(({ manifest }) => manifest)) return undefined;
    return (this.#configMap ??= this.#sources.readConfigMap());
  }

  /** An inventory rebuilt from a listing that lags lacks the newest uploads. The key itself does not lag. */
  async isStillInBucket({ spec: { snapshotName: name, location } }: PresentRecord): Promise<boolean> {
    const { folder } = this.#sources;
    if (location !== folder?.locationOf(name)) return false;
    return (await this.#askStore((signal) => folder.lookUp(name, signal))) !== undefined;
  }

  async #readCompanion(name: string): Promise<Extra> {
    const { folder, log } = this.#sources;
    if (!folder) return undefined;
    const key = folder.companionKey(name);
    const found = await this.#askStore((signal) => folder.store.readText(key, MAX_COMPANION_BYTES, signal));
    try {
      return found && parseDocument(StringMap, found.text, key);
    } catch (error) {
      const { message, ...details } = toFailure(error);
      log.warn({ ...details, snapshot: name }, `a record is written without its extra metadata: ${message}`);
      return undefined;
    }
  }

  async #askStore<T>(ask: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.#storeFault) throw this.#storeFault;
    using scope = new Scope(this.#signal, STORE_TIMEOUT_MS, storeIsSlow);
    try {
      return await ask(scope.signal);
    } catch (error) {
      // A refusal may be of this key alone, and comes at once.
      if (!hasReason(error, "AccessDenied", "StoreRefused")) this.#storeFault = error;
      throw error;
    }
  }
}
