import files from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { DirectoryStore } from "../../store/src/backends/directory/store.ts";
import { askEach } from "./asking.ts";

/** Until the test ends. Files share their modules here, so vi.mock would come too late. */
function slowDownStat(delayMs) {
  const { stat } = files;
  files.stat = (...call) => pause(delayMs).then(() => stat(...call));
  syncBuiltinESMExports();
  onTestFinished(() => {
    files.stat = stat;
    syncBuiltinESMExports();
  });
}

test.each([
  ["is waited for while it works through its queue", { delayMs: 30, lookups: 100 }, []],
  ["is given up once it hangs", { delayMs: 6000, lookups: 1 }, ["StoreTimeout"]],
])("a slow share %s", async (_, { delayMs, lookups }, reasons) => {
  slowDownStat(delayMs);
  const store = new DirectoryStore({ type: "directory", path: tmpdir(), idleTimeout: 60_000 });
  const { failures } = await askEach(
    [{ name: "nas", prefix: "", store, locationOf: () => "file:///nas/" }],
    (__, signal) => Promise.all(Array.from({ length: lookups }, () => store.head("absent", signal))),
    new AbortController().signal,
    { haveOne: true },
  );
  expect(failures.map(({ error }) => error.reason)).toEqual(reasons);
});
