export interface PrefixUsage {
  prefix: string;
  keys: number;
  bytes: number;
}

export const KUBERNETES_ROOT = "/registry/";
const MAX_PREFIX_BYTES = 200;
const MAX_TRACKED = 8192;
const REPORTED = 20;

/** The start of a key, one character for each byte. */
export const startOfKey = (key: Buffer) => key.toString("latin1", 0, MAX_PREFIX_BYTES);

function prefixOf(key: string): string {
  const segmentEnd = (from: number) => key.indexOf("/", from) + 1 || key.length;
  if (!key.startsWith(KUBERNETES_ROOT)) return key.slice(0, segmentEnd(1));
  const end = segmentEnd(KUBERNETES_ROOT.length);
  const isApiGroup = key.lastIndexOf(".", end - 1) >= 0;
  return key.slice(0, isApiGroup ? segmentEnd(end) : end);
}

/** Keys are arbitrary bytes, and prefixes end up on terminals. */
const printable = (prefix: string) =>
  prefix.replace(/[^ -~]|\\/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, "0")}`);

/** Sums keys by prefix. Beyond MAX_TRACKED prefixes it forgets the smaller half, and sums become lower bounds. */
export class PrefixTally {
  #usage = new Map<string, PrefixUsage>();

  add(keyStart: string, bytes: number): void {
    const prefix = prefixOf(keyStart);
    let usage = this.#usage.get(prefix);
    if (!usage) {
      if (this.#usage.size >= MAX_TRACKED) {
        this.#usage = new Map(this.#top(MAX_TRACKED / 2).map((kept) => [kept.prefix, kept]));
      }
      this.#usage.set(prefix, (usage = { prefix, keys: 0, bytes: 0 }));
    }
    usage.keys++;
    usage.bytes += bytes;
  }

  largest(): PrefixUsage[] {
    return this.#top(REPORTED).map((usage) => ({ ...usage, prefix: printable(usage.prefix) }));
  }

  #top(count: number): PrefixUsage[] {
    return [...this.#usage.values()]
      .sort((a, b) => b.bytes - a.bytes || (a.prefix < b.prefix ? -1 : 1))
      .slice(0, count);
  }
}
