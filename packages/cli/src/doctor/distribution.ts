import type { Config } from "@etcdward/config";
import { type DoctorCheck, toFailure } from "@etcdward/contracts";
import { chooseStore, examineInstallation, isProgram, readInstallation, type Store } from "@etcdward/distribution";
import { existsSync } from "node:fs";
import { warned } from "./findings.ts";

/** Also where k3s is installed and `distribution` does not say so: it prunes all the same. */
export async function examineDistribution(config: Config, signal: AbortSignal): Promise<DoctorCheck[]> {
  const installed = (["k3s", "rke2"] as const).find(
    (each) => existsSync(`/var/lib/rancher/${each}/server`) || process.env[`${each.toUpperCase()}_CONFIG_FILE`],
  );
  const program = isProgram(config.distribution) ? config.distribution : config.distribution === "none" && installed;
  if (!program) return [];
  const checks: DoctorCheck[] = [];
  const blind = (what: string, error: unknown) => {
    const failure = toFailure(error);
    checks.push(warned(program, { ...failure, message: `cannot tell ${what}: ${failure.message}` }));
  };
  try {
    const installation = readInstallation(program, config.host, process.env);
    const store = await chooseStore(installation.settings, config.kubernetes.kubeconfig, signal).catch(
      (error: unknown): Store => {
        blind(`which bucket ${program} uses`, error);
        return { kind: "off" };
      },
    );
    const isBlind = checks.length > 0;
    checks.push(
      ...examineInstallation(config, installation, store).filter(({ status }) => !isBlind || status !== "ok"),
    );
  } catch (error) {
    blind(`what ${program} lists and prunes`, error);
  }
  return checks;
}
