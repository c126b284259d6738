// A read-only S3 of made-up snapshots, for counts that a real store would take many minutes to fill.
import { createServer } from "node:http";
import { CONTENT, HOUR, manifestOf } from "./history.ts";
import { listen } from "./listener.ts";
import { KEYS } from "./s3.ts";

/** `count` snapshots of three nodes, ten minutes apart. */
export function syntheticHistory(count) {
  const lastMs = Date.now() - HOUR;
  return Array.from({ length: count }, (_, index) => ({
    atMs: lastMs - Math.floor(index / 3) * 600_000,
    node: `cp-${(index % 3) + 1}`,
  }));
}

export async function startSyntheticS3(world, count) {
  const manifests = new Map(
    syntheticHistory(count)
      .map(manifestOf)
      .map((manifest) => [`.metadata/${manifest.name}.manifest.json`, manifest]),
  );
  const storedAt = new Date().toISOString();
  const entry = (key) =>
    `<Contents><Key>${key}</Key><LastModified>${storedAt}</LastModified><ETag>&quot;${"e".repeat(32)}&quot;</ETag><Size>${CONTENT.length}</Size><StorageClass>STANDARD</StorageClass></Contents>`;
  const entries = {
    "": [...manifests.values()].map(({ name }) => entry(name)),
    ".metadata/": [...manifests.keys()].map(entry),
  };
  const store = { reads: 0 };
  const server = createServer((request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, "http://store");
    response.setHeader("x-amz-request-id", "synthetic");
    if (request.method !== "GET") return response.writeHead(403).end();
    if (!query.has("list-type")) {
      store.reads++;
      const manifest = manifests.get(decodeURIComponent(pathname.slice("/synthetic/".length)));
      return manifest ? response.end(JSON.stringify(manifest)) : response.writeHead(404).end();
    }
    const all = entries[query.get("prefix") ?? ""];
    const from = Number(query.get("continuation-token"));
    const to = from + Number(query.get("max-keys") ?? 1000);
    const token = to < all.length ? `<NextContinuationToken>${to}</NextContinuationToken>` : "";
    return response.end(
      `<ListBucketResult><IsTruncated>${to < all.length}</IsTruncated>${token}${all.slice(from, to).join("")}</ListBucketResult>`,
    );
  });
  return Object.assign(store, { settings: { bucket: "synthetic", endpoint: await listen(world, server), ...KEYS } });
}
