import { isBuiltin } from "node:module";
import type { BuildOptions, Plugin } from "esbuild";

export const ROOT = `${import.meta.dirname}/..`;

/**
 * Importing one of Node's modules as ESM reads all its lazy exports: node:http then loads a whole WebSocket client.
 * Taking them as CommonJS instead saves a quarter of a command's start.
 */
const lazyBuiltins: Plugin = {
  name: "lazy-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^[a-z][\w:/]*$/ }, ({ path, kind }) =>
      isBuiltin(path) && kind === "import-statement" ? { path, namespace: "builtin", sideEffects: false } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("${path}");`,
    }));
  },
};

/** How the CLI and the services are bundled. Each command is a chunk of its own, so it loads only what it uses. */
export const BUNDLE: BuildOptions = {
  absWorkingDir: ROOT,
  entryPoints: { main: "packages/cli/src/main.ts" },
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
  // etcd3 reads `../proto` from its own folder when it loads. The build puts that folder beside the chunks.
  define: { __dirname: "import.meta.dirname" },
  plugins: [lazyBuiltins],
  logLevel: "warning",
};

export const LAUNCHER: BuildOptions = {
  absWorkingDir: ROOT,
  entryPoints: ["packages/cli/src/launcher.ts"],
  outfile: "dist/etcdward.js",
  format: "esm",
  target: "es2020",
  logLevel: "warning",
};

/** What subscribers import. It holds its own zod and needs nothing of Node's, so the package has no dependencies. */
export const CONTRACTS: BuildOptions = {
  absWorkingDir: ROOT,
  entryPoints: ["packages/contracts/src/index.ts"],
  outfile: "dist/contracts/index.js",
  bundle: true,
  format: "esm",
  platform: "neutral",
  target: "es2022",
  logLevel: "warning",
};
