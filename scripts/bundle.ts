import type { BuildOptions } from "esbuild";

/** How the CLI and the services are bundled. Each command is a chunk of its own, so it loads only what it uses. */
export const BUNDLE: BuildOptions = {
  absWorkingDir: `${import.meta.dirname}/..`,
  entryPoints: { etcdward: "packages/cli/src/main.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node24",
  mainFields: ["module", "main"],
  minifyWhitespace: true,
  minifySyntax: true,
  // Bundled CommonJS dependencies call require() for Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  logLevel: "warning",
};
