import { defineConfig } from "vitest/config";

/** Set by scripts/suite. */
const suite = process.env["SUITE"];

export default defineConfig({
  test: {
    include: suite
      ? [`test/${suite}/*.test.ts`]
      : ["{packages,services}/*/src/**/*.test.ts", "test/{system,chaos,model,compatibility}/*.test.ts"],
    env: { AWS_EC2_METADATA_DISABLED: "true" },
    // Whole-system tests mostly wait for servers, so more workers than cores pays off.
    maxWorkers: suite === "image" ? 1 : 4,
    maxConcurrency: 2,
    // No test leaves state behind, and loading the harness afresh costs seconds for each file.
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 300 } },
  },
});
