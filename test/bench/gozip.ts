import { join } from "node:path";

/** Builds gozip.go, offline, and returns the program's path. */
export async function buildGozip(world) {
  const path = join(world.dir, "gozip");
  const env = { GOTOOLCHAIN: "local", GOPROXY: "off", GOTELEMETRY: "off", CGO_ENABLED: "0" };
  await world.must("go", ["build", "-o", path, join(import.meta.dirname, "gozip.go")], env);
  return path;
}
