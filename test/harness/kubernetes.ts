import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { makeCertificates } from "./certificates.ts";

const EVERY_API = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];

/** A real kube-apiserver on the given etcd members, with an administrator's kubeconfig. */
export async function startApiServer(world, members, { everyApi = false, flags = [] } = {}) {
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
    ...(everyApi ? EVERY_API : []),
    ...flags,
  ]);
  const send = async (method, path, body = undefined) => {
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const headers = { authorization: `Bearer ${token}`, "content-type": type };
    const [response] = await once(
      request(server + path, { method, headers, ca: readFileSync(files.caFile) }).end(body && JSON.stringify(body)),
      "response",
    );
    return response;
  };
  const call = async (method, path, body = undefined) => {
    const response = await send(method, path, body);
    const answer = await json(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${answer.message}`);
    return answer;
  };
  const isReady = async () => (await send("GET", "/readyz")).resume().statusCode === 200;
  await running.until("it served", async () => (await isReady()) && call("GET", "/api/v1/namespaces/default"), 120_000);
  /** A kubeconfig for the user `limited`, who may do only what a test grants. */
  const limitedKubeconfig = join(dir, "limited-kubeconfig");
  writeFileSync(limitedKubeconfig, readFileSync(kubeconfig, "utf8").replace(token, "limited-token"));
  return {
    kubeconfig,
    limitedKubeconfig,
    call,
    /** Deployments, claims, garbage and namespaces are then looked after. No Pod runs, since there is no node. */
    startControllers: () =>
      world.start("kube-controller-manager", [
        `--kubeconfig=${kubeconfig}`,
        `--service-account-private-key-file=${key}`,
        `--root-ca-file=${files.caFile}`,
        `--flex-volume-plugin-dir=${dir}`,
        ..."--secure-port=0 --leader-elect=false --kube-api-qps=200 --kube-api-burst=400".split(" "),
      ]),
    signal: (name) => running.signal(name),
    stop: () => running.stop("SIGKILL"),
  };
}
