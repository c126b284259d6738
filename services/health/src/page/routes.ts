import type { ServiceContext } from "@etcdward/service";
import type { OverviewReader, Sources } from "./overview-reader.ts";

/** Names come from buckets and the bus. Should one ever be taken for markup, it can still run and load nothing. */
const HEADERS = {
  "Content-Security-Policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; "),
  "Referrer-Policy": "no-referrer",
};

/** The page's code is loaded at the first visit, since agents share this module and never need it. */
export function servePage(http: ServiceContext["http"], sources: Sources) {
  http.on("GET", ["/", "/page/:file"], async (context) => {
    const asset = (await import("./assets.ts")).ASSETS.get(context.req.path);
    if (!asset) return context.notFound();
    return context.body(asset.text, 200, { ...HEADERS, "Content-Type": `${asset.type}; charset=utf-8` });
  });

  let reader: Promise<OverviewReader> | undefined;
  http.get("/api/v1/overview", async (context) => {
    reader ??= import("./overview-reader.ts").then(({ OverviewReader }) => new OverviewReader(sources));
    return context.json(await (await reader).read(new URL(context.req.url).searchParams));
  });
}
