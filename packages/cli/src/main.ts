import { enableCompileCache } from "node:module";
import { homedir } from "node:os";

// Node's own notices, such as that for node:sqlite, would break the one-object-a-line logs.
process.removeAllListeners("warning");
// A closed pipe, as with `| head`, is the reader's choice and no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit(process.exitCode);
  process.stderr.write(`error: cannot write the output: ${error.message}\n`);
  process.exit(1);
});
process.stderr.on("error", () => {});
try {
  homedir();
} catch {
  // A container's user may have no home at all, and the S3 SDK asks for one on every call.
  process.env["HOME"] = "/nonexistent";
}
enableCompileCache();

const { runProgram } = await import("./program.ts");
process.exitCode = await runProgram(process.argv.slice(2));
// Leaves once the output is out, even if a connection to a frozen server is still closing.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write("", flushed))),
);
// A failed write is reported on the next turn of the event loop.
setImmediate(() => process.exit());
