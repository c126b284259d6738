import { type KitOutput, shellWord } from "@etcdward/contracts";
import { makeKit } from "@etcdward/recovery";
import manifest from "../../../../package.json" with { type: "json" };
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { stepLines } from "../output/steps.ts";
import { printable } from "../output/terminal.ts";
import { withReading } from "../reading.ts";

function forPeople({
  cluster,
  createdAt,
  distribution,
  versions,
  destinations,
  members,
  fingerprints,
  secrets,
  steps,
  warnings,
}: KitOutput) {
  const section = (title: string, lines: string[]) => (lines.length > 0 ? ["", title.toUpperCase(), ...lines] : []);
  const reach = destinations.flatMap(({ name, location, variables }) => [
    `- ${name}, at ${location}`,
    ...Object.entries(variables).map(([variable, value]) => `     export ${variable}=${shellWord(value)}`),
  ]);
  const lines = [
    `Recovery kit for cluster ${cluster}, made on ${createdAt.slice(0, 10)}`,
    "Keep it away from the cluster. It holds no secret. Make it again when members, destinations or keys change.",
    ...section(
      "Not complete",
      warnings.map(({ message }) => `- ${message}`),
    ),
    ...section("Programs", [
      `- etcdward ${versions.etcdward} or later. Its Linux archive brings its own Node, etcdutl and etcd.`,
      `- etcd ${versions.etcd ?? "of an unknown version"}${distribution === "none" ? "" : `, under ${distribution}`}. etcdutl must not be of an older series.`,
    ]),
    ...section(
      "Members",
      members.map(({ id, name, peerUrls }) => `- ${name} (${id}) at ${peerUrls.join(",")}`),
    ),
    ...section(
      "Secrets to keep elsewhere",
      secrets.map(({ what, where }) => `- ${what}. See ${where}.`),
    ),
    ...section(
      "Fingerprints, to tell the right keys",
      fingerprints.map(({ what, fingerprint }) => `- ${what}: ${fingerprint}`),
    ),
    ...section("Reach any one destination, with each YOUR_… filled in", reach),
    ...section("Restore", stepLines(steps)),
  ];
  return `${lines.map(printable).join("\n")}\n`;
}

export async function run(invocation: Invocation) {
  const { terminal } = invocation;
  const kit = await withReading(invocation, (reading) => makeKit({ ...reading, dryRun: true }, manifest.version));
  await terminal.result(kit, () => forPeople(kit));
  for (const warning of kit.warnings) terminal.problem("warning", warning);
  return kit.members.length > 0 ? EXIT.done : EXIT.partial;
}
