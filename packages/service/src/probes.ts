import type { Context } from "hono";

/** Each check answers from memory: undefined when it passes, else why it fails. */
export type Checks = Record<string, () => string | undefined>;

/** Answers as etcd's own probes do: `ok`, or a line for each check with `?verbose` or on failure. */
export function answerProbe(context: Context, checks: Checks): Response {
  const excluded = new Set(context.req.queries("exclude")?.flatMap((names) => names.split(",")));
  const results = Object.entries(checks).map(([name, check]) => ({
    name,
    problem: excluded.has(name) ? undefined : check(),
  }));
  const passed = results.every(({ problem }) => problem === undefined);
  const lines = results.map(({ name, problem }) =>
    problem === undefined
      ? `[+]${name} ${excluded.has(name) ? "excluded: ok" : "ok"}\n`
      : `[-]${name} failed: ${problem}\n`,
  );
  if (!passed) return context.text(lines.join(""), 503);
  return context.text(`${context.req.query("verbose") === undefined ? "" : lines.join("")}ok\n`);
}
