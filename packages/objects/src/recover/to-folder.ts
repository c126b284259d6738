// `--to-dir`: the plan as files for `kubectl apply -f`, which takes them in the order of their names.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, messageOf, type RecoverResult, usageError } from "@etcdward/contracts";
import { namesIn } from "@etcdward/runtime";
import type { KubeObject } from "../encoding/object.ts";
import { toManifest } from "../encoding/yaml.ts";
import { ownerDropped } from "./ownership.ts";
import { type Creation, resultOf, type Step } from "./plan.ts";

const MAX_NAME_LENGTH = 150;

const cannotWrite = (folder: string) => (error: unknown) =>
  Promise.reject(
    usageError(
      `cannot write to the folder ${folder}: ${codeOf(error) ?? messageOf(error)}`,
      "Give --to-dir a new folder in a place where you may write.",
    ),
  );

export async function requireEmptyFolder(folder: string) {
  if ((await namesIn(folder).catch(cannotWrite(folder))).length > 0)
    throw usageError(
      `${folder} is not empty, and etcdward never overwrites a file`,
      "Give --to-dir a new or empty folder.",
    );
}

/** Kubernetes makes it with the namespace, and `kubectl apply` fails if that happens between its look and its write. */
const isDefaultAccount = ({ resource, name }: Creation) => resource === "serviceaccounts" && name.name === "default";

const isBare = ({ metadata, ...rest }: KubeObject) =>
  Object.keys(metadata).length === 2 && Object.keys(rest).length === 2;

export async function writeManifests(
  folder: string,
  steps: readonly Step[],
  dryRun: boolean,
): Promise<RecoverResult[]> {
  if (!dryRun) await mkdir(folder, { recursive: true, mode: 0o700 }).catch(cannotWrite(folder));
  const results: RecoverResult[] = [];
  for (const [index, step] of steps.entries()) {
    if (step.action !== "create") {
      results.push(resultOf(step));
      continue;
    }
    const { name, reason, manifest, stored } = step;
    if (isDefaultAccount(step) && isBare(manifest)) {
      results.push({
        ...name,
        outcome: "skipped",
        reason: "MadeByController",
        message: "Kubernetes puts it in every namespace",
      });
      continue;
    }
    // The number makes each name unique, so the rest is only for people.
    const label = [name.kind, name.namespace, name.name]
      .filter(Boolean)
      .join("-")
      .toLowerCase()
      .replace(/[^a-z\d-]/g, "_");
    const number = String(index + 1).padStart(String(steps.length).length, "0");
    const file = join(folder, `${number}-${label.slice(0, MAX_NAME_LENGTH)}.yaml`);
    if (!dryRun) await writeFile(file, toManifest(manifest), { flag: "wx", mode: 0o600 }).catch(cannotWrite(folder));
    const warnings = [...step.warnings, ...(stored.metadata.ownerReferences ?? []).map(ownerDropped)];
    results.push({ ...name, outcome: "created", reason, file, ...(warnings.length > 0 && { warnings }) });
  }
  return results;
}
