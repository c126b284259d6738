#!/usr/bin/env node
// The `etcdward` command. It is built apart from the rest, in syntax that an old Node can parse far enough to refuse.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major > 24 || (major === 24 && minor >= 5)) {
  void import("./main.js");
} else {
  console.error(`error: etcdward needs Node.js 24.5 or later, and ${process.execPath} is ${process.versions.node}`);
  process.exitCode = 1;
}
