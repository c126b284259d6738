import * as fc from "fast-check";
import { expect, test } from "vitest";
import { storedObject as stored } from "../../../../test/harness/stored-object.ts";
import { decodeObject } from "./decode.ts";
import { parseKey } from "./kinds.ts";

const NO_KEYS = { file: undefined, keys: [] };

const decode = (value) => decodeObject("/registry/x/y", value, 7, NO_KEYS);

test("a chosen zero stays, and an unset one goes", () => {
  const { object } = decode(stored("apps/v1", "Deployment", { 1: { 1: "web", 2: "" }, 2: { 1: 0, 5: 0, 7: 0 } }));
  expect([object.metadata, object.spec]).toEqual([
    { name: "web", resourceVersion: "7" },
    { replicas: 0, selector: null, strategy: {}, template: { metadata: {}, spec: { containers: null } } },
  ]);
});

test("fields of a newer release are reported by their path", () => {
  const { object, unknownFields } = decode(
    stored("v1", "Pod", { 1: { 1: "web" }, 2: { 2: { 1: "c", 99: 0 }, 98: "new" } }),
  );
  expect([object.spec.containers[0].name, unknownFields]).toEqual(["c", ["spec.containers.#99", "spec.#98"]]);
});

test("a kind of another group is not read as the built-in one of its name", () => {
  expect(decode(stored("apps.example.com/v1", "Deployment", { 1: { 1: "web" } })).failure.reason).toBe("UnknownKind");
});

test("any damage gives an object or a failure that does not quote the value", async () => {
  const whole = stored("v1", "Secret", { 1: { 1: "db", 8: { 1: 1e9 } }, 2: { 1: "password", 2: "hunter2" } });
  const damage = fc.tuple(fc.nat(whole.length - 1), fc.nat(255), fc.nat(10));
  const holds = ([at, byte, cut]) => {
    const { object, failure } = decode(Buffer.from(whole.with(at, byte)).subarray(0, whole.length - cut));
    return Boolean(object) || (!JSON.stringify(failure).includes("hunter2") && failure.reason !== "Internal");
  };
  await fc.assert(fc.property(damage, holds), { seed: 1, numRuns: 3000 });
});

test.each([
  ["/registry/pods/shop/web", ["pods", "shop", "web"]],
  ["/registry/minions/cp-1.example.com", ["minions", undefined, "cp-1.example.com"]],
  ["/registry/services/specs/shop/web", ["services/specs", "shop", "web"]],
  ["/registry/example.com/widgets/shop/gear", ["example.com/widgets", "shop", "gear"]],
  ["/registry/example.com/parts/bolt", ["example.com/parts", undefined, "bolt"]],
  ["/registry/ranges/servicenodeports", []],
  ["/registry/masterleases/10.0.0.1", []],
  ["compact_rev_key", []],
])("the key %s", (key, parts) => expect(Object.values(parseKey(key) ?? {})).toEqual(parts));
