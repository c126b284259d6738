// The kinds of value that a setting can have. Files, variables and flags all arrive as text and are read here.
import { resolve } from "node:path";
import { formatDuration, formatSize, parseDuration, parseSize } from "@etcdward/contracts";
import { parseSchedule } from "@etcdward/policy";
import { isRecipient } from "@etcdward/snapshot";

export type Json = string | number | boolean | null | Json[];

export interface Kind<T> {
  /** Throws an Error whose message completes "the setting …". */
  parse(text: string): T;
  /** For a list setting, whose items a file can also give one by one. */
  parseItems?(items: string[]): T;
  show(value: T): Json;
  /** For the Helm chart: a pattern in Go's syntax that every good value matches whole, in any case. Some bad ones do too. */
  shape?: string | undefined;
}

function refuse(why: string): never {
  throw new Error(why);
}

const plain = <T extends Json>(parse: (text: string) => T, shape?: string): Kind<T> => ({
  parse,
  show: (value) => value,
  shape,
});

export const text = plain((value) => (/\p{Cc}/u.test(value) ? refuse("must not hold a control character") : value));

export const path = plain((value) =>
  resolve(text.parse(value).replace(/^~(?=\/|$)/, () => process.env["HOME"] ?? "~")),
);

export const matching = (pattern: RegExp, why: string) =>
  plain((value) => (pattern.test(value) ? value : refuse(why)), pattern.source);

interface Checker {
  safeParse(value: string): { error?: { issues: { message: string }[] } };
}

export const checked = (schema: Checker) =>
  plain((value) => {
    const issue = schema.safeParse(value).error?.issues[0];
    return issue ? refuse(issue.message) : value;
  });

const isYes = (value: string) => /^(true|yes|on|1)$/i.test(value);
const NO = "false|no|off|0";
const isNo = (value: string) => new RegExp(`^(${NO})$`, "i").test(value);
const WHOLE = String.raw`\+?\d+(\.0+)?`;
const DURATION = String.raw`(\d+(\.\d+)? ?(ms|[wdhms]) ?)+`;

export const yesNo = plain(
  (value) => isYes(value) || (isNo(value) ? false : refuse("must be true or false")),
  `true|yes|on|1|${NO}`,
);

export const count = (min: number, max = 1_000_000) =>
  plain((value) => {
    const number = /^\+?\d+(\.0+)?$/.test(value) ? Number(value) : Number.NaN;
    return number >= min && number <= max ? number : refuse(`must be a whole number from ${min} to ${max}`);
  }, WHOLE);

export const countOrAll = plain(
  (value): number | "all" => {
    if (value.toLowerCase() === "all") return "all";
    return /^\+?0*[1-9]\d{0,8}(\.0+)?$/.test(value)
      ? Number(value)
      : refuse('must be a whole number of at least 1, or "all"');
  },
  String.raw`all|\+?0*[1-9]\d*(\.0+)?`,
);

export const ratio = plain(
  (value) => {
    const number = /^[\d.]+ ?%?$/.test(value)
      ? Number(value.replace("%", "")) / (value.endsWith("%") ? 100 : 1)
      : Number.NaN;
    return number >= 0 && number <= 1 ? number : refuse("must be a number from 0 to 1, such as 0.45");
  },
  String.raw`[\d.]+ ?%?`,
);

/** YAML reads a bare `off` as false, and tools write it back so; `false` therefore means the option given. */
export const oneOf = <const T extends string>(options: readonly T[], meaningOfFalse?: T) =>
  plain(
    (value): T => {
      const option = options.find((candidate) => candidate.toLowerCase() === value.toLowerCase());
      return option ?? (isNo(value) ? meaningOfFalse : undefined) ?? refuse(`must be one of ${options.join(", ")}`);
    },
    [...options, ...(meaningOfFalse ? [NO] : [])].join("|"),
  );

const HUNDRED_YEARS_MS = 36_500 * 86_400_000;

export const duration = (minMs = 0, maxMs = HUNDRED_YEARS_MS): Kind<number> => ({
  parse(value) {
    const ms = parseDuration(value) ?? refuse("must be a duration with a unit, such as 90s, 1h30m or 30d");
    return ms >= minMs && ms <= maxMs
      ? ms
      : refuse(`must be from ${formatDuration(minMs)} to ${formatDuration(maxMs)}`);
  },
  show: (ms) => (ms === 0 ? "0s" : parseDuration(formatDuration(ms)) === ms ? formatDuration(ms) : `${ms / 1000}s`),
  shape: `0|${DURATION}`,
});

export const size: Kind<number> = {
  parse: (value) => parseSize(value) ?? refuse("must be a size, such as 100MiB or 1GiB"),
  show: (bytes) => (parseSize(formatSize(bytes)) === bytes ? formatSize(bytes).replace(/(\.0)? /, "") : bytes),
  shape: String.raw`\d+(\.\d+)? ?([kmgtp]i?)?b?`,
};

export function listOf<T>(item: Kind<T>): Kind<T[]> {
  const parseItems = (items: string[]) =>
    items
      .map((each) => each.trim())
      .filter(Boolean)
      .map((each) => item.parse(each));
  return {
    parse: (value) => parseItems(value.split(",")),
    parseItems,
    show: (items) => items.map((each) => item.show(each)),
    shape: item.shape && String.raw`[\s,]*((${item.shape})[\s,]*)*`,
  };
}

function cronShape(): string {
  const field = (value: string) => {
    const item = String.raw`(\*|\?|(${value})(-(${value}))?)(/\d+)?`;
    return `${item}(,${item})*`;
  };
  const sixty = field(String.raw`0*[1-5]?\d`);
  const [hour, day] = [field(String.raw`0*(1?\d|2[0-3])`), field(String.raw`(0*([12]?\d|3[01])|L)W?`)];
  const month = field(String.raw`0*(\d|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec`);
  const weekday = field(String.raw`\+?(0*[0-7]|sun|mon|tue|wed|thu|fri|sat)(#[1-5L]|L)?`);
  const cron = String.raw`(${sixty}\s+)?${[sixty, hour, day, month].join(String.raw`\s+`)}\s+\+?${weekday}`;
  return String.raw`${NO}|@(yearly|annually|monthly|weekly|daily|midnight|hourly)|@every\s+${DURATION}|${cron}`;
}

export const schedule = plain((value) => {
  if (isNo(value)) return "off";
  try {
    parseSchedule(value, "UTC");
  } catch (error) {
    refuse(`must be a cron schedule, @hourly, @every 6h or off (${(error as Error).message})`);
  }
  return value;
}, cronShape());

export const timezone = plain(
  (value) => {
    if (value === "UTC") return value;
    try {
      new Intl.DateTimeFormat("en", { timeZone: value }).format();
      return value;
    } catch {
      return refuse("must be an IANA time zone, such as UTC or Europe/Berlin");
    }
  },
  String.raw`[\w/+:-]+`,
);

export const hasScheme = (address: string) => /^[a-z][a-z\d+.-]*:\/\//i.test(address);

export const withScheme = (address: string, scheme: string) =>
  hasScheme(address) ? address : `${scheme}://${address}`;

const SECRET_KEY = /(AGE-SECRET-KEY-|AGE-PLUGIN-|PRIVATE KEY-----).*/is;

/** Hides the user, password and SAS signature in any URL within the text, and everything from the start of a secret key. */
export const withoutCredentials = (value: string) =>
  value
    .replace(/(^|\/\/)[^\s/]+@/g, "$1***@")
    .replace(/([?&]sig=)[^\s&]+/g, "$1***")
    .replace(SECRET_KEY, "$1***");

export const ageRecipient = plain(
  (value) => {
    if (SECRET_KEY.test(value)) refuse("must hold public keys (age1…, from `age-keygen -y`), never a secret key");
    return isRecipient(value)
      ? value
      : refuse("must hold whole age public keys (age1…), as `age-keygen -y` prints them");
  },
  String.raw`age1[a-z\d]{58,}`,
);

export const identityPath = plain((value) =>
  /AGE-SECRET-KEY-(PQ-)?1\w{20}/i.test(value) ? refuse("must name a file, not hold the key itself") : path.parse(value),
);

/** A URL with one of the schemes, or `host:port`. It is returned as written: the default scheme is the caller's. */
export const address = (schemes: string[], allow: { credentials?: boolean; path?: boolean } = {}): Kind<string> => ({
  parse(value) {
    if (value.includes(",") && !allow.path) refuse("must name one address, not a list");
    const url = URL.parse(hasScheme(value) ? value : `${schemes[0]}://${value}`);
    if (!url?.hostname || /\s/.test(value) || !schemes.includes(url.protocol.slice(0, -1))) {
      refuse(`must be an address such as ${schemes[0]}://host:port`);
    }
    if ((url.username || url.password) && !allow.credentials)
      refuse("must not hold credentials, which have settings of their own");
    if ((url.pathname.length > 1 || url.search) && !allow.path) refuse("must not have a path");
    return value;
  },
  show: withoutCredentials,
});

/** The portal shows a SAS token as part of a URL, where it would not be kept secret. */
export const azureEndpoint = plain((value) =>
  value.includes("?")
    ? refuse("must not have a query; a SAS token goes in sasToken")
    : address(["https", "http"], { path: true }).parse(value),
);

/** A URL, `host:/export` or `\\host\share` would otherwise pass for a path below the working directory. */
export const mountedPath = plain((value) =>
  /^([\w.+-]+:\/|\\\\)/.test(value)
    ? refuse("must be a folder's path, not a URL or a share's name (mount a share first)")
    : path.parse(value),
);

export const listenAddress: Kind<{ host: string; port: number }> = {
  parse(value) {
    const [, host, port] = /^(?:(\[[\da-f:]+\]|[\w.-]*):)?(\d{1,5})$/i.exec(value) ?? [];
    if (!port || Number(port) > 65_535) refuse("must be host:port, such as 127.0.0.1:9379");
    return { host: host === "" ? "0.0.0.0" : (host ?? "127.0.0.1").replace(/^\[|\]$/g, ""), port: Number(port) };
  },
  show: ({ host, port }) => `${host.includes(":") ? `[${host}]` : host}:${port}`,
};

export const bucketFolder = plain((value) => {
  const parts = text.parse(value).split("/").filter(Boolean);
  if (parts.includes("..") || hasScheme(value) || value.length > 700)
    refuse("must be a path inside the bucket, such as env/prod");
  return parts.filter((part) => part !== ".").join("/");
});

/** PEM certificates, as they are or in base64. */
export const certificates: Kind<string> = {
  parse(value) {
    const pem = [value, Buffer.from(value, "base64").toString()].find((each) => each.includes("CERTIFICATE-----"));
    return pem ?? refuse("must hold PEM certificates, as they are or in base64");
  },
  show: (pem) => `<${pem.split("BEGIN CERTIFICATE").length - 1} certificates>`,
};
