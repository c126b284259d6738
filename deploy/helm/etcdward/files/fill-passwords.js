// Gives each of the bus's users a password in the Secret, unless it has one.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";

const [account, namespace, name, ...users] = process.argv.slice(1);
const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
const url = `https://${host.includes(":") ? `[${host}]` : host}:${port}/api/v1/namespaces/${namespace}/secrets/${name}`;

async function call(method, body) {
  const headers = {
    authorization: `Bearer ${readFileSync(`${account}/token`, "utf8")}`,
    "content-type": "application/merge-patch+json",
  };
  const answer = await fetch(url, { method, headers, ...(body && { body: JSON.stringify(body) }) });
  if (answer.ok) return answer.json();
  console.error(`cannot ${method} the Secret ${name}: HTTP ${answer.status}. Kubernetes will try again.`);
  return process.exit(1);
}

const { data = {}, metadata } = await call("GET");
const missing = users.filter((user) => !data[user]);
const made = Object.fromEntries(missing.map((user) => [user, btoa(randomBytes(20).toString("hex"))]));
// With the version, a second Job cannot replace what the first has made.
if (missing.length > 0) await call("PATCH", { metadata: { resourceVersion: metadata.resourceVersion }, data: made });
console.log(`made ${missing.length} of ${users.length} passwords`);
