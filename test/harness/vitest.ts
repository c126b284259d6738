import { afterAll, beforeAll, onTestFinished } from "vitest";
import { World } from "./world.ts";

/**
 * A world for the running test. If the test fails, the end of each etcdward process's log is printed.
 * A concurrent test must pass its context's own `onTestFinished`.
 */
export function testWorld(onFinished = onTestFinished) {
  const world = new World();
  onFinished(async ({ task }) => {
    const services =
      task.result?.state === "fail" ? [...world.processes].filter(({ name }) => name.startsWith("etcdward")) : [];
    for (const { name, stderr } of services) console.error(`--- ${name}\n${stderr.slice(-2500)}`);
    await world[Symbol.asyncDispose]();
  });
  return world;
}

/** Servers that a file's tests share. The returned object is filled in before the first test. */
export function sharedServers(starters) {
  const servers = {};
  let world;
  beforeAll(async () => {
    world = new World();
    await Promise.all(Object.entries(starters).map(async ([name, start]) => (servers[name] = await start(world))));
  });
  afterAll(() => world[Symbol.asyncDispose]());
  return servers;
}
