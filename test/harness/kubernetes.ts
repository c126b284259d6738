import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { makeCertificates } from "./certificates.ts";

/** A real kube-apiserver on the given etcd members, with an administrator's kubeconfig. */
export async function startApiServer(world, members) {
  const [dir, port, { files }] = [world.folder("kubernetes"), await world.port(), await makeCertificates(world)];
  const [key, tokens, kubeconfig] = ["sa.key", "tokens.csv", "kubeconfig"].map((name) => join(dir, name));
  const [server, token] = [`https://127.0.0.1:${port}`, "test-token"];
  writeFileSync(
    key,
    generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" }),
  );
  writeFileSync(tokens, `${token},admin,1,"system:masters"\nlimited-token,limited,2\n`);
  const named = (kind, value) => [{ name: "test", [kind]: value }];
  writeFileSync(
    kubeconfig,
    JSON.stringify({
      "current-context": "test",
      clusters: named("cluster", { server, "certificate-authority": files.caFile }),
      users: named("user", { token }),
      contexts: named("context", { cluster: "test", user: "test" }),
    }),
  );
  const running = world.start("kube-apiserver", [
    `--etcd-servers=${members.map(({ endpoint }) => endpoint).join(",")}`,
    ...`--bind-address=127.0.0.1 --secure-port=${port} --advertise-address=127.0.0.1 --endpoint-reconciler-type=none`.split(
      " ",
    ),
    ...`--tls-cert-file=${files.certFile} --tls-private-key-file=${files.keyFile} --token-auth-file=${tokens} --authorization-mode=RBAC`.split(
      " ",
    ),
    ...`--service-account-key-file=${key} --service-account-signing-key-file=${key} --service-account-issuer=${server}`.split(
      " ",
    ),
    "--service-cluster-ip-range=10.0.0.0/24",
  ]);
  const call = async (method, path, body = undefined) => {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const [response] = await once(
      request(server + path, { method, headers, ca: readFileSync(files.caFile) }).end(body && JSON.stringify(body)),
      "response",
    );
    const answer = await json(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${answer.message}`);
    return answer;
  };
  await running.until("it served", () => call("GET", "/api/v1/namespaces/default"), 120_000);
  /** A kubeconfig for the user `limited`, who may do only what a test grants. */
  const limitedKubeconfig = join(dir, "limited-kubeconfig");
  writeFileSync(limitedKubeconfig, readFileSync(kubeconfig, "utf8").replace(token, "limited-token"));
  return {
    kubeconfig,
    limitedKubeconfig,
    call,
    signal: (name) => running.signal(name),
    stop: () => running.stop("SIGKILL"),
  };
}
