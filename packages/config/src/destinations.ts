// The destinations: `s3`, and each section of `destinations`.
import { relative } from "node:path";
import { pathToFileURL } from "node:url";
import { configError } from "@etcdward/contracts";
import { entriesOf } from "./named-sections.ts";
import {
  destinationKeys,
  type DestinationType,
  type Setting,
  type Written,
  type WrittenDestination,
} from "./settings.ts";
import type { Layer } from "./sources.ts";
import { withScheme } from "./values.ts";

export interface DestinationRetention extends Record<"hourly" | "daily" | "weekly" | "monthly", number> {
  keep: number | "all";
  formerLineages: number;
}

type Complete<Type extends DestinationType, Needed extends string> = Omit<
  Extract<WrittenDestination, { type: Type }>,
  Needed | "retention"
> &
  Record<Needed, string> & {
    name: string;
    /** How its keys start, for messages: `s3` or `destinations.NAME`. */
    section: string;
    retention: DestinationRetention;
  };
export type S3Settings = Complete<"s3", "bucket">;
export type AzureSettings = Complete<"azure", "account" | "container">;
export type DirectorySettings = Complete<"directory", "path">;
export type DestinationSettings = S3Settings | AzureSettings | DirectorySettings;

const NEEDED = { s3: ["bucket"], azure: ["account", "container"], directory: ["path"] };

/** Each destination that is written, with all the keys that its type takes. It refuses any other key. */
export function keysOfDestinations(entries: Layer): [string, Setting][] {
  return entriesOf(entries, "destinations").flatMap(({ name, section, given, refuse }) => {
    if (name === "local") throw refuse(": local is the name of each node's own disk", "Rename it.");
    if (name === "s3") throw refuse(": s3 is the name of the s3 section", "Rename it, or move its settings there.");
    const stated = entries.get(`${section}.type`);
    const type = String(stated?.value).trim().toLowerCase();
    if (type !== "s3" && type !== "azure" && type !== "directory")
      throw refuse(".type must be s3, azure or directory", `Set ${section}.type.`, stated?.source);
    const keys = destinationKeys(type);
    const stray = given.find(({ rest }) => !keys.has(rest));
    if (stray) throw refuse(`.${stray.rest} is no setting of the type ${type}`, "Remove it.", stray.source);
    const missing = NEEDED[type].find((key) => !entries.has(`${section}.${key}`));
    if (missing) throw refuse(` has no ${missing}`, `Set ${section}.${missing}.`);
    return [...keys].map(([rest, setting]): [string, Setting] => [`${section}.${rest}`, setting]);
  });
}

export function completeS3<Section extends Written["s3"]>(s3: Section, env: NodeJS.ProcessEnv): Section {
  const endpoint = s3.endpoint ?? (env["AWS_ENDPOINT_URL_S3"] || env["AWS_ENDPOINT_URL"] || undefined);
  if (endpoint && !URL.canParse(withScheme(endpoint, "https")))
    throw configError("AWS_ENDPOINT_URL is not a URL", "Correct it, or set s3.endpoint.");
  return {
    ...s3,
    region: s3.region ?? (env["AWS_REGION"] || env["AWS_DEFAULT_REGION"] || undefined),
    endpoint: endpoint && withScheme(endpoint, "https"),
    proxy: s3.proxy && (s3.proxy === "none" ? s3.proxy : withScheme(s3.proxy, "http")),
  };
}

/** One counting rule of its own replaces all of the general ones. */
export function completeDestination(
  name: string,
  written: WrittenDestination,
  general: DestinationRetention,
  env: NodeJS.ProcessEnv,
): DestinationSettings {
  const { formerLineages = general.formerLineages, ...counts } = written.retention;
  const isOwn = Object.values(counts).some((count) => count !== undefined);
  const { keep = 0, hourly = 0, daily = 0, weekly = 0, monthly = 0 } = isOwn ? counts : general;
  const retention = { keep, hourly, daily, weekly, monthly, formerLineages };
  const own =
    written.type === "s3"
      ? completeS3(written, env)
      : written.type === "azure"
        ? { ...written, endpoint: written.endpoint && withScheme(written.endpoint, "https") }
        : written;
  // keysOfDestinations has seen to the keys that each type needs.
  return { ...own, name, section: `destinations.${name}`, retention } as DestinationSettings;
}

/** Where its snapshots are, as `s3://bucket/folder/`. Two stores may well have a bucket of the same name. */
export function locationOfDestination(settings: DestinationSettings): string {
  if (settings.type === "directory") return `${pathToFileURL(settings.path).href.replace(/\/$/, "")}/`;
  const root = settings.type === "s3" ? `s3://${settings.bucket}` : `azure://${settings.container}`;
  return `${root}/${settings.folder && `${settings.folder}/`}`;
}

/** Tells one destination's storage from every other's. */
export function addressOfDestination(settings: DestinationSettings): string {
  const location = locationOfDestination(settings);
  if (settings.type === "directory") return location;
  const [usual, usualHost] =
    settings.type === "s3"
      ? ["AWS", /^s3([.-](?!.*us-gov)[\w.-]+)?\.amazonaws\.com$/]
      : [settings.account, /\.blob\.core\.windows\.net$/];
  const url = settings.endpoint ? new URL(settings.endpoint) : undefined;
  // Spelling out the provider's own endpoint does not make it another place.
  return `${location} at ${!url || usualHost.test(url.hostname) ? usual : url.href.replace(/\/$/, "")}`;
}

/** Each would prune what the other keeps. */
export function requireSeparate(destinations: readonly DestinationSettings[], ownFolders: Record<string, string>) {
  for (const [first, second] of Map.groupBy(destinations, addressOfDestination).values()) {
    if (first && second)
      throw configError(
        `${first.section} and ${second.section} are the same place, ${locationOfDestination(first)}`,
        "Remove one of them, or give it another folder.",
      );
  }
  for (const settings of destinations) {
    const own = Object.keys(ownFolders).find(
      (key) => settings.type === "directory" && relative(ownFolders[key] ?? "", settings.path) === "",
    );
    if (own)
      throw configError(`${settings.section}.path is the same folder as ${own}`, "Name a folder on other storage.");
  }
}
