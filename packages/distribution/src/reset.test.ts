import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Settings } from "./k3s-options.ts";
import { findToken, resetSteps } from "./reset.ts";

const [CONFIG, UNIT] = ["/etc/rancher/k3s/config.yaml", "/etc/systemd/system/k3s.service"];
const RESET = "k3s server --cluster-reset --cluster-reset-restore-path=/f --etcd-s3=false --data-dir=DIR";
const from = (file) => `K3S_TOKEN="$(cat ${file})" ${RESET}`;

test.each([
  { when: "the server has its own token", own: "old", command: RESET },
  { when: "the host is new and a token is given", given: true, command: from("DIR/given") },
  { when: "there is no token", command: from("TOKEN_FILE") },
  { when: "config.yaml holds the token", set: { token: ["old", CONFIG] }, command: RESET },
  { when: "config.yaml names a token file", set: { "token-file": ["DIR/given", CONFIG] }, command: from("DIR/given") },
  { when: "only the service has the token", set: { token: ["old", UNIT] }, command: from("TOKEN_FILE") },
  {
    when: "the service's token is on disk",
    own: "old",
    set: { token: ["old", UNIT] },
    command: from("DIR/server/token"),
  },
  {
    when: "the token has changed since",
    given: true,
    set: { token: ["rotated", CONFIG] },
    command: from("DIR/given"),
    change: [
      `On every server, make \`token\` in ${CONFIG} give the token in DIR/given. With another, k3s will not start.`,
    ],
  },
  {
    when: "the service names the node",
    own: "old",
    set: { "node-ip": ["10.0.0.1", UNIT], "node-name": ["a", "K3S_NODE_NAME in x"], "service-cidr": ["::/9", CONFIG] },
    command: `${RESET} --node-name=a --node-ip=10.0.0.1`,
  },
])("the reset, when $when", ({ own, given, set = {}, command, change = [] }) => {
  const dataDir = mkdtempSync(join(tmpdir(), "reset-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  mkdirSync(join(dataDir, "server"));
  writeFileSync(join(dataDir, "given"), "old\n");
  if (own) writeFileSync(join(dataDir, "server/token"), own);
  const entries = Object.entries(set).map(([name, [value, source]]) => [
    name,
    { value: value.replace("DIR", dataDir), source },
  ]);
  const installation = { program: "k3s", settings: new Settings(new Map(entries)), configFile: CONFIG, dataDir };
  const token = findToken(installation, given && join(dataDir, "given"), undefined);
  const lines = resetSteps(installation, "/f", token, { members: [] })
    .join("\n")
    .replaceAll(dataDir, "DIR")
    .split("\n");
  expect(lines).toContain(command);
  expect(lines.filter((line) => line.includes("will not start"))).toEqual(change);
});
