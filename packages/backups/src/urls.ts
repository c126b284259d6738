// s3://, azure:// and file:// URLs, and the stores behind them. A URL says nothing of endpoints or keys: those come
// from the destination that has its bucket or container.
import { statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { DestinationSettings } from "@etcdward/config";
import { inDestination, usageError } from "@etcdward/contracts";
import type { NodeContext } from "@etcdward/node";
import { Destination, type Scan, scanTree } from "@etcdward/store";
import { askEach } from "./asking.ts";
import { toView, type View } from "./places.ts";

export const isUrl = (text: string) => /^(s3|azure|file):/i.test(text);
export const parentOf = (path: string) => path.replace(/\/?[^/]*$/, "");

export function pathOfFileUrl(url: string): string {
  try {
    return resolve(fileURLToPath(url));
  } catch {
    throw usageError(`${url.slice(0, 100)} is not a file URL`, "Write it as file:///absolute/path.");
  }
}

/** A path within a store. */
interface Spot {
  destination: Destination;
  path: string;
}

export class Urls implements Disposable {
  readonly #context: NodeContext;
  readonly #opened = new DisposableStack();

  constructor(context: NodeContext) {
    this.#context = context;
  }

  #open = (settings: DestinationSettings) => this.#opened.use(new Destination(settings));

  /** The destination that this folder is, or else one made for it. */
  directory(path: string): Destination {
    const { config, destinations } = this.#context;
    const { retention, s3 } = config;
    return (
      destinations.find(({ settings }) => settings.type === "directory" && settings.path === path) ??
      this.#open({
        type: "directory",
        name: "directory",
        section: "the URL",
        path,
        idleTimeout: s3.idleTimeout,
        retention,
      })
    );
  }

  /** One for each store that the URL can mean: two endpoints may both have a bucket of that name. */
  locate(url: string): Spot[] {
    const { config, destinations } = this.#context;
    if (/^file:/i.test(url)) {
      const path = pathOfFileUrl(url);
      const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
      return [{ destination: this.directory(isFile ? dirname(path) : path), path: isFile ? basename(path) : "" }];
    }
    const [, scheme = "", root, path = ""] = /^(s3|azure):\/\/([A-Za-z0-9][\w.-]*)(?:\/+(.*?)\/*)?$/is.exec(url) ?? [];
    if (!root)
      throw usageError(
        `${JSON.stringify(url.slice(0, 100))} is not an S3, Azure or file URL`,
        "Write it as s3://BUCKET/PREFIX, azure://CONTAINER/PREFIX or file:///PATH.",
      );
    const ofType = destinations.filter(({ settings }) => settings.type === scheme.toLowerCase());
    const known = ofType.filter((each) => each.inFolder("").locationOf("") === `${each.settings.type}://${root}/`);
    // Destinations in one bucket may each have keys for their own folder alone.
    const within = known.filter(({ prefix }) => `${path}/`.startsWith(prefix));
    const candidates = (within.length > 0 ? within : known).toSorted((a, b) => a.prefix.length - b.prefix.length);
    const byStore = new Map(candidates.map((each) => [each.address.replace(each.locationOf(""), ""), each]));
    if (byStore.size > 0) return [...byStore.values()].map((destination) => ({ destination, path }));

    const { retention, s3 } = config;
    const like = ofType[0]?.settings;
    if (like?.type === "azure") {
      // Azure's own URLs name the account first.
      if (root === like.account && path) return this.locate(`azure://${path}`);
      return [{ destination: this.#open({ ...like, container: root, folder: "" }), path }];
    }
    if (scheme.toLowerCase() === "azure")
      throw usageError(
        `no destination is in Azure, so the account and the key for ${root} are not known`,
        "Set ETCDWARD_DESTINATIONS_AZURE_TYPE=azure, and likewise _ACCOUNT, _CONTAINER and _ACCOUNT_KEY.",
      );
    const isS3Set = Boolean(s3.bucket ?? s3.endpoint ?? s3.accessKey);
    const settings =
      like?.type === "s3" && !isS3Set ? like : ({ ...s3, type: "s3", name: "s3", section: "s3", retention } as const);
    return [{ destination: this.#open({ ...settings, bucket: root, folder: "" }), path }];
  }

  /** A folder that is a destination of ours goes by that one's name. */
  #named(scan: Scan): Scan {
    const folderOf = (each: Destination) =>
      `${each.locationOf("")} ${each.settings.type === "directory" || each.settings.endpoint}`;
    const destination = this.#context.destinations.find((each) => folderOf(each) === folderOf(scan.destination));
    if (!destination || destination.name === scan.destination.name) return scan;
    const moved = { destination: undefined, ...inDestination(destination.name) };
    return {
      ...scan,
      destination,
      copies: new Map([...scan.copies].map(([name, copy]) => [name, { ...copy, ...moved }])),
    };
  }

  /** Every folder at or below the URL. */
  async scan(url: string, signal: AbortSignal): Promise<View> {
    const spots = this.locate(url);
    const path = spots[0]?.path ?? "";
    const stores = spots.map(({ destination }) => destination);
    const { answers, failures } = await askEach(stores, (each, asking) => scanTree(each, path, asking), signal);
    return toView(
      answers.flatMap(({ value }) => value.map((scan) => this.#named(scan))),
      failures,
      [],
    );
  }

  [Symbol.dispose]() {
    this.#opened.dispose();
  }
}
