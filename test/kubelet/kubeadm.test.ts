// The printed kubeadm restore, rehearsed: a real kubelet runs kubeadm's own manifests of etcd and kube-apiserver as
// static pods. It uses kubeadm's real paths, so it refuses a machine that has anything there.
import { execFile } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { commandsOnPage, ETCDWARD, program, until, writeAt } from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";

const IMAGE = "localhost/control-plane:rehearsal";
const run = async (file, ...args) => (await promisify(execFile)(file, args)).stdout;
const which = async (name) => (await run("sh", "-c", `command -v ${name}`)).trim();

/** One image serves as etcd's, the API server's and the pause container, since none can be pulled. */
async function startRuntime(world, tags) {
  const [context, socket] = [world.folder("image"), join(world.dir, "containerd.sock")];
  for (const name of ["etcd", "kube-apiserver"]) copyFileSync(program(name), join(context, name));
  const base = process.env["NODE_IMAGE"] ?? "localhost/node:24";
  writeAt(
    join(context, "Dockerfile"),
    `FROM ${base}\nCOPY etcd kube-apiserver /usr/local/bin/\nENTRYPOINT ["sleep", "infinity"]\nCMD []\n`,
  );
  await run("docker", "build", "--tag", IMAGE, context);
  await run("docker", "save", "--output", join(context, "image.tar"), IMAGE);
  await run("docker", "image", "rm", IMAGE);
  const config = writeAt(
    join(world.dir, "containerd.toml"),
    `version = 2
root = "${world.folder("containerd")}"
state = "/run/etcdward-rehearsal"
disabled_plugins = ["io.containerd.internal.v1.opt"]
grpc.address = "${socket}"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${IMAGE}"
restrict_oom_score_adj = true
`,
  );
  const runtime = world.start(await which("containerd"), ["--config", config], { PATH: process.env["PATH"] });
  const ctr = (...args) => run("ctr", "--address", socket, "--namespace", "k8s.io", ...args);
  await runtime.until("it answered", () => ctr("version"));
  await ctr("images", "import", join(context, "image.tar"));
  await ctr("images", "tag", IMAGE, ...tags);
  return { socket, ctr };
}

test("under a kubelet, the printed steps bring a deleted object back, and keep the old data", async () => {
  if (existsSync("/etc/kubernetes") || (existsSync("/var/lib/etcd") && readdirSync("/var/lib/etcd").length > 0))
    throw new Error("this test takes /etc/kubernetes and /var/lib/etcd, and they are in use: see scripts/suite");
  const world = testWorld();
  world.defer(() =>
    ["/etc/kubernetes", ...readdirSync("/var/lib/etcd").map((name) => `/var/lib/etcd/${name}`)].forEach((path) =>
      rmSync(path, { recursive: true }),
    ),
  );
  const version = (await world.must("kubeadm", ["version", "-o", "short"])).trim();
  const etcdVersion = /\d+\.\d+\.\d+/.exec(await world.must("etcd", ["--version"]))[0];
  const address = process.env["NODE_ADDRESS"];
  const kubeadmConfig = writeAt(
    join(world.dir, "kubeadm.yaml"),
    `apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint: { advertiseAddress: ${address} }
nodeRegistration: { name: cp-1 }
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: ${version}
imageRepository: localhost
etcd: { local: { imageTag: ${etcdVersion} } }
`,
  );
  for (const phase of ["certs all", "kubeconfig super-admin", "etcd local", "control-plane apiserver"])
    await world.must("kubeadm", ["init", "phase", ...phase.split(" "), "--config", kubeadmConfig]);
  const { socket, ctr } = await startRuntime(world, [
    `localhost/etcd:${etcdVersion}`,
    `localhost/kube-apiserver:${version}`,
  ]);
  const kubeletConfig = {
    apiVersion: "kubelet.config.k8s.io/v1beta1",
    kind: "KubeletConfiguration",
    staticPodPath: "/etc/kubernetes/manifests",
    containerRuntimeEndpoint: `unix://${socket}`,
    enableServer: false,
    healthzPort: 0,
    failSwapOn: false,
    oomScoreAdj: 0,
    authentication: { webhook: { enabled: false } },
    authorization: { mode: "AlwaysAllow" },
    evictionHard: { "memory.available": "100Mi" },
    imageGCHighThresholdPercent: 100,
  };
  world.start("kubelet", ["--config", writeAt(join(world.dir, "kubelet.json"), JSON.stringify(kubeletConfig))], {
    PATH: `${process.env["PATH"]}:/usr/sbin`,
  });

  const env = {
    PATH: `${dirname(ETCDWARD)}:${world.env.PATH}`,
    KUBECONFIG: "/etc/kubernetes/super-admin.conf",
    ETCDWARD_STATE_DIR: world.folder("state"),
    ETCDWARD_SNAPSHOT_DISK_RESERVE: "1MiB",
  };
  const sh = (script) => world.must("/bin/sh", ["-ec", script], env);
  await until("the API server", () => sh("kubectl create configmap precious --from-literal=word=kept"), 180_000);
  await sh("etcdward save --distribution kubeadm");
  const later = await sh(
    "kubectl delete configmap precious >&2; kubectl create configmap later -o 'jsonpath={.metadata.resourceVersion}'",
  );

  const commands = commandsOnPage(await sh("etcdward restore latest --distribution kubeadm"));
  await sh(commands.slice(0, -1).join("\n"));
  await until("the check", async () => (await sh(commands.at(-1))).includes("Quorum: yes. Writable: yes"), 180_000);
  const list = await until(
    "the API server again",
    async () => {
      const found = JSON.parse(await sh("kubectl get --raw /api/v1/namespaces/default/configmaps"));
      return found.items.some(({ metadata }) => metadata.name === "precious") && found;
    },
    180_000,
  );
  expect(list.items.map(({ data }) => data)).toEqual([{ word: "kept" }]);
  expect(Number(list.metadata.resourceVersion)).toBeGreaterThan(Number(later) + 1e8);
  expect(readdirSync("/var/lib/etcd")).toEqual(["member", expect.stringMatching(/^member\.before-restore\.\d+$/)]);

  // Containers outlive their runtime, and their mounts would keep the folders from being removed.
  rmSync("/etc/kubernetes/manifests", { recursive: true });
  await until("the pods stopping", async () => (await ctr("tasks", "list", "--quiet")) === "", 120_000);
}, 600_000);
