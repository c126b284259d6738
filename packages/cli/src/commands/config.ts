import { checkSecrets, effectiveSettings, scheduleOf } from "@etcdward/config";
import { type ConfigOutput, iso, usageError } from "@etcdward/contracts";
import { nextSlots } from "@etcdward/policy";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { table } from "../output/terminal.ts";

const RUNS_SHOWN = 3;

export async function run(invocation: Invocation<{ from?: "k3s" | "rke2"; showSecrets?: boolean }>) {
  const { loaded, options, terminal } = invocation;
  if (options.from) return (await import("../translated-config.ts")).printTranslation(invocation, options.from);
  if (options.showSecrets)
    throw usageError("--show-secrets goes with --from", "etcdward's own secrets are never printed.");
  checkSecrets(loaded);
  const nextRuns = Object.fromEntries(
    (["snapshot", "maintenance", "drill"] as const).map((section) => {
      const schedule = scheduleOf(loaded.config, section);
      return [`${section}.schedule`, schedule ? nextSlots(schedule, Date.now(), RUNS_SHOWN).map(iso) : []];
    }),
  );
  const output: ConfigOutput = { file: loaded.file, settings: effectiveSettings(loaded), nextRuns };
  const runs = Object.entries(nextRuns).map(
    ([key, times]) => `Next runs of ${key}: ${times.join(", ").replaceAll(".000Z", "Z") || "none"}\n`,
  );
  const show = (value: unknown) =>
    [value ?? []]
      .flat()
      .map((item) => (typeof item === "string" ? item : JSON.stringify(item)))
      .join(",") || "-";
  const rows = Object.entries(output.settings).map(([key, { value, source }]) => [key, show(value), source]);
  await terminal.result(output, () => `${table(["SETTING", "VALUE", "SOURCE"], rows)}\n${runs.join("")}`);
  return EXIT.done;
}
