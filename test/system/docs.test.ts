// The reference pages name everything that the code offers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { KEYS } from "@etcdward/config";
import { EVENT_DATA } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { buildProgram } from "../../packages/cli/src/program.ts";
import { ROOT } from "../harness/index.ts";

const page = (name) => readFileSync(join(ROOT, "docs", name), "utf8");

test("docs/configuration.md has every setting, with its default", () => {
  const rows = new Map(
    [...page("configuration.md").matchAll(/^\| `([\w.]+)` \| ([^|]*)\|/gm)].map(([, key, fallback]) => [key, fallback]),
  );
  const settings = [...KEYS].filter(([key]) => !(key.endsWith("File") && KEYS.get(key.slice(0, -4))?.secret));
  expect([...rows.keys()].sort()).toEqual(settings.map(([key]) => key).sort());
  for (const [key, { fallback }] of settings) if (fallback) expect(rows.get(key), key).toContain(`\`${fallback}\``);
});

test("docs/commands.md has every command and flag", () => {
  const program = buildProgram(async () => {});
  const flags = [program, ...program.commands].flatMap(({ options }) => options.map(({ long }) => long));
  const commands = program.commands.map((command) => `\`${command.name()}`);
  expect([...commands, ...flags].filter((name) => !page("commands.md").includes(name))).toEqual([]);
});

test("docs/events.md has every event type", () => {
  expect(Object.keys(EVENT_DATA).filter((type) => !page("events.md").includes(`| \`${type}\``))).toEqual([]);
});
