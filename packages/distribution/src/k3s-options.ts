// The k3s and RKE2 settings that concern snapshots, by the names that the server and its etcd-snapshot command take.
import { type Layer, nearest } from "@etcdward/config";
import { configError, usageError } from "@etcdward/contracts";

interface Option {
  aliases?: string[];
  /** It takes no value unless one is joined on with `=`. */
  switch?: true;
  /** The etcd-snapshot command refuses it as a flag. */
  serverOnly?: true;
  /** `<P>` stands for K3S or RKE2. */
  variable?: string;
}

const s3 = (name: string, option: Option = {}): [string, Option] => [
  `etcd-s3-${name}`,
  { aliases: [`s3-${name}`], ...option },
];

export const OPTIONS: ReadonlyMap<string, Option> = new Map<string, Option>([
  ["config", { aliases: ["c"] }],
  ["data-dir", { aliases: ["d"], variable: "<P>_DATA_DIR" }],
  ["node-name", { variable: "<P>_NODE_NAME" }],
  ["debug", { switch: true, variable: "<P>_DEBUG" }],
  ["log", { aliases: ["l"] }],
  ["alsologtostderr", { switch: true }],
  ["name", {}],
  ["output", { aliases: ["o"] }],
  ["etcd-server", { aliases: ["s"] }],
  ["etcd-token", { aliases: ["t"] }],
  ["etcd-snapshot-dir", { aliases: ["dir"] }],
  ["etcd-snapshot-compress", { aliases: ["snapshot-compress"], switch: true }],
  ["etcd-snapshot-retention", { aliases: ["snapshot-retention"] }],
  ["etcd-s3", { aliases: ["s3"], switch: true }],
  ...[
    "endpoint",
    "endpoint-ca",
    "bucket",
    "bucket-lookup-type",
    "region",
    "folder",
    "retention",
    "proxy",
    "config-secret",
    "timeout",
  ].map((name) => s3(name)),
  s3("skip-ssl-verify", { switch: true }),
  s3("insecure", { switch: true }),
  s3("access-key", { variable: "AWS_ACCESS_KEY_ID" }),
  s3("secret-key", { variable: "AWS_SECRET_ACCESS_KEY" }),
  s3("session-token", { variable: "AWS_SESSION_TOKEN" }),
  ["etcd-snapshot-name", { serverOnly: true }],
  ["etcd-snapshot-schedule-cron", { serverOnly: true }],
  ["etcd-snapshot-reconcile-interval", { serverOnly: true }],
  ["etcd-disable-snapshots", { serverOnly: true, switch: true }],
  ["disable-etcd", { serverOnly: true, switch: true }],
  ["with-node-id", { serverOnly: true, switch: true }],
  ["datastore-endpoint", { serverOnly: true, variable: "<P>_DATASTORE_ENDPOINT" }],
  ["server", { serverOnly: true }],
  ["token", { serverOnly: true, variable: "<P>_TOKEN" }],
  ["token-file", { serverOnly: true, variable: "<P>_TOKEN_FILE" }],
]);

const NAMES = new Map(
  [...OPTIONS].flatMap(([name, { aliases = [] }]) => [name, ...aliases].map((each) => [each, name] as const)),
);
export const canonical = (name: string) => NAMES.get(name);

/** Values by their canonical names. Of a list, as of a repeated flag, the last value counts. */
export class Settings {
  readonly entries: Layer;

  constructor(entries: Layer) {
    this.entries = entries;
  }

  /** k3s treats an empty value as none. */
  text = (name: string) => [this.entries.get(name)?.value ?? []].flat().at(-1) || undefined;
  source = (name: string) => this.entries.get(name)?.source ?? "default";
  refuse = (name: string, problem: string, remedy = "Correct or remove it.") =>
    configError(`${this.source(name)}: ${name} ${problem}`, remedy);

  isOn(name: string): boolean {
    const text = this.text(name) ?? "false";
    if (/^(1|t|true|y|yes|on)$/i.test(text)) return true;
    if (/^(0|f|false|n|no|off)$/i.test(text)) return false;
    throw this.refuse(name, "must be true or false");
  }

  /** A retention, as etcdward writes it. */
  count(name: string): string | undefined {
    const text = this.text(name);
    if (text !== undefined && !/^[+-]?\d{1,9}$/.test(text)) throw this.refuse(name, "must be a whole number");
    return text && (Number(text) < 1 ? "all" : text);
  }

  /** Ignoring a snapshot setting that a later k3s has added would do something else than it says. */
  requireSupported() {
    const unknown = [...this.entries.keys()].find((name) => /^etcd-(s3|snapshot)/.test(name) && !OPTIONS.has(name));
    if (unknown)
      throw this.refuse(
        unknown,
        "is not a setting that etcdward supports",
        `Remove it. The nearest that is supported: ${nearest(unknown, OPTIONS.keys()) ?? "none"}.`,
      );
    const elsewhere = this.text("datastore-endpoint")
      ? "datastore-endpoint"
      : this.isOn("disable-etcd") && "disable-etcd";
    if (elsewhere)
      throw this.refuse(
        elsewhere,
        "is set, so this server has no etcd of its own",
        "Run this on a server that has one.",
      );
  }
}

export interface Flag {
  name: string;
  value: string;
}

/** Splits arguments as Go's flag package does: one dash or two, and a switch takes a value only after `=`. */
export function splitArguments(
  args: readonly string[],
  takesValue: (name: string, next: string | undefined) => boolean,
) {
  const flags: Flag[] = [];
  const operands: string[] = [];
  for (const rest = [...args]; rest.length > 0;) {
    const arg = rest.shift() ?? "";
    const [, name, joined] = /^--?([^-=][^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
    if (arg === "--") operands.push(...rest.splice(0));
    else if (name === undefined) operands.push(arg);
    else {
      const value = joined ?? (takesValue(name, rest[0]) ? rest.shift() : "true");
      if (value === undefined) throw usageError(`flag needs an argument: -${name}`, "Give its value.");
      flags.push({ name, value });
    }
  }
  return { flags, operands };
}
