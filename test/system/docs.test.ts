// The reference pages name everything that the code offers.
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DESTINATION_KEYS, KEYS, RECEIVER_KEYS } from "@etcdward/config";
import { EVENT_DATA } from "@etcdward/contracts";
import { expect, test } from "vitest";
import { buildProgram } from "../../packages/cli/src/program.ts";
import { destinationKeys } from "../../packages/config/src/settings.ts";
import { ROOT } from "../harness/index.ts";

const page = (name) => readFileSync(join(ROOT, "docs", name), "utf8");

test("docs/configuration.md has every setting, with its default", () => {
  const rows = new Map(
    [...page("configuration.md").matchAll(/^\| `([\w.]+)` \| ([^|]*)\|/gm)].map(([, key, fallback]) => [key, fallback]),
  );
  const all = new Map([...KEYS, ...[...RECEIVER_KEYS].map(([key, setting]) => [`NAME.${key}`, setting])]);
  const settings = [...all].filter(([key]) => !(key.endsWith("File") && all.get(key.slice(0, -4))?.secret));
  expect([...rows.keys()].sort()).toEqual(settings.map(([key]) => key).sort());
  for (const [key, { fallback }] of settings) if (fallback) expect(rows.get(key), key).toContain(`\`${fallback}\``);
});

test("docs/configuration.md has every setting of a destination, with its default", () => {
  const rows = [...page("configuration.md").matchAll(/^\| (any|azure|directory) \| `([\w.]+)` \| ([^|]*)\|/gm)];
  const isTwin = (key) => key.endsWith("File") && DESTINATION_KEYS.get(key.slice(0, -4))?.secret;
  for (const type of ["s3", "azure", "directory"]) {
    const own = new Map(
      rows.flatMap(([, of, key, fallback]) => (of === type || of === "any" ? [[key, fallback]] : [])),
    );
    // The page describes these once, for the s3 section.
    const shared = type === "s3" ? [...KEYS.keys()].flatMap((key) => /^s3\.(.+)/.exec(key)?.[1] ?? []) : [];
    const listed = (keys) => new Set([...keys].filter((key) => !isTwin(key)));
    expect(listed([...own.keys(), ...shared])).toEqual(listed(destinationKeys(type).keys()));
    for (const [key, text] of own) {
      const { fallback } = DESTINATION_KEYS.get(key);
      if (fallback) expect(text, key).toContain(`\`${fallback}\``);
    }
  }
});

test("docs/commands.md has every command and flag", () => {
  const program = buildProgram(async () => {});
  const flags = [program, ...program.commands.flatMap((each) => [each, ...each.commands])].flatMap(({ options }) =>
    options.map(({ long }) => long),
  );
  const commands = program.commands.map((command) => `\`${command.name()}`);
  expect([...commands, ...flags].filter((name) => !page("commands.md").includes(name))).toEqual([]);
});

test("docs/events.md has every event type", () => {
  expect(Object.keys(EVENT_DATA).filter((type) => !page("events.md").includes(`| \`${type}\``))).toEqual([]);
});

/** Names of the same shape that belong to etcd's API, the stores' or Kubernetes, or never leave the program. */
const NOT_REASONS =
  /^(.iB|AbortError|AuthStatus|HashKV|LeaseTimeToLive|Member(Add|List|Promote|Remove)|MoveLeader|\w+(Request|Response|Header)|BlobImmutable|Next(Marker|ContinuationToken)|RestoreStatus|\w+Set|DeleteOptions|ExecCredential|EtcdMemberReady|FailureTarget|SuccessCriteriaMet|PersistentVolume(Claim)?|FreeSpace|LiveData|SameMoment)$/;

test("every reason has an entry, and docs/reasons.md has no others", () => {
  const sources = globSync("{packages,services}/*/src/**/*.ts", { cwd: ROOT, exclude: ["**/*.test.ts"] });
  const code = sources.map((file) => readFileSync(join(ROOT, file), "utf8")).join("\n");
  // A name that is only compared with, or looked for in a list, is another program's.
  const given = code.replaceAll(/hasReason\([^)]*\)|[=!]== "\w+"/g, "");
  const reasons = [...given.matchAll(/reason(?::| =) "(\w+)"|"((?:[A-Z][a-z]+){2,})"/g)].map(([, a, b]) => a ?? b);
  const entries = ["reasons.md", "runbook.md", "problems.md", "probes.md"].map(page).join("\n");
  const hasEntry = (reason) => new RegExp(`\`${reason}\`|^### .*\\b${reason}\\b`, "m").test(entries);
  expect(reasons.length).toBeGreaterThan(200);
  expect([...new Set(reasons)].filter((reason) => !NOT_REASONS.test(reason) && !hasEntry(reason))).toEqual([]);

  const listed = [...page("reasons.md").matchAll(/`((?:[A-Z][a-z]+)+)`/g)].map(([, reason]) => reason);
  // Retention makes these of its settings' names.
  const tiers = ["Hourly", "Daily", "Weekly", "Monthly"];
  expect(listed.filter((reason) => !code.includes(`"${reason}"`) && !tiers.includes(reason))).toEqual([]);
});

test("every link in the manual leads to a file, and to a heading there", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = globSync(["README.md", "docs/*.md"], { cwd: ROOT }).flatMap((file) =>
    [...readFileSync(join(ROOT, file), "utf8").matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(ROOT, dirname(file), path) : join(ROOT, file);
        if (!existsSync(target) || !anchor) return !existsSync(target);
        return ![...readFileSync(target, "utf8").matchAll(/^#+ (.*)/gm)].some(([, each]) => anchorOf(each) === anchor);
      })
      .map(([link]) => `${file}: ${link}`),
  );
  expect(broken).toEqual([]);
});
