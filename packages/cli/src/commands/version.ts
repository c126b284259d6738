import manifest from "../../../../package.json" with { type: "json" };
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";

export const kind = "unconfigured";

export async function run({ terminal }: Invocation) {
  const { version } = manifest;
  await terminal.result(
    { version, node: process.versions.node },
    () => `etcdward ${version} (Node ${process.versions.node})\n`,
  );
  return EXIT.done;
}
