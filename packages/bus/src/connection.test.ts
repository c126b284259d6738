import { loadConfig } from "@etcdward/config";
import { expect, test } from "vitest";
import { busError } from "./connection.ts";

test.each([
  ["Authorization Violation", "BusAccessDenied"],
  ["User Authentication Expired", "BusAccessDenied"],
  ['Permissions Violation for Publish to "a"', "BusAccessDenied"],
  ["Authentication Timeout", "BusUnreachable"],
])("the server's %s is %s", async (text, reason) => {
  const { config } = await loadConfig({ file: null, env: {} });
  expect(busError(new Error(text), config).reason).toBe(reason);
});
