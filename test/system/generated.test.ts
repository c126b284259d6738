// The files that other tools load: schemas and alert rules.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Parser } from "@asyncapi/parser";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { describeContracts } from "../../packages/contracts/src/documents.ts";
import { ROOT } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("schemas/ is what `node scripts/schemas.ts` writes", () => {
  const stored = globSync("**/*.json", { cwd: join(ROOT, "schemas") }).map((name) => [
    name,
    JSON.parse(read(`schemas/${name}`)),
  ]);
  expect(new Map(stored)).toEqual(describeContracts(JSON.parse(read("package.json")).version));
});

test("AsyncAPI's own parser accepts the document", async () => {
  const { document, diagnostics } = await new Parser().parse(read("schemas/asyncapi.json"));
  expect(diagnostics.filter(({ severity }) => severity === 0)).toEqual([]);
  expect(document.channels().all()).toHaveLength(globSync("*.json", { cwd: join(ROOT, "schemas/events") }).length);
});

test("promtool passes the alert rules, each of which has a test and a runbook entry", async () => {
  await testWorld().must("promtool", ["test", "rules", join(ROOT, "deploy/prometheus/alerts.test.yaml")]);
  const { groups } = parse(read("deploy/prometheus/alerts.yaml"));
  for (const { alert, annotations } of groups.flatMap(({ rules }) => rules)) {
    expect(read("deploy/prometheus/alerts.test.yaml")).toContain(`"${alert}"`);
    expect(annotations.runbook_url).toBe(`docs/runbook.md#${alert.toLowerCase()}`);
    expect(read("docs/runbook.md")).toContain(`\n### ${alert}\n`);
  }
});
