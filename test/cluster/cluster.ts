// A throw-away Kubernetes cluster, as the chart's suite sees it: kubectl, helm, the image and an object store.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { CHART, KEYS, merge, program, ROOT } from "../harness/index.ts";

const run = async (file, ...args) => (await promisify(execFile)(file, args, { maxBuffer: 2 ** 26 })).stdout;

/** The product's image, and MinIO on top of it. LOAD_IMAGE is a command such as `kind load docker-image`. */
async function provideImages(world, tag) {
  for (const name of ["DOCKER_HOST", "KUBECONFIG", "LOAD_IMAGE"])
    if (!process.env[name]) throw new Error(`${name} is not set: see scripts/suite`);
  const [product, store] = [`localhost/etcdward:${tag}`, `localhost/etcdward-minio:${tag}`];
  await run(join(ROOT, "scripts/image"), product);
  world.defer(() => run("docker", "image", "rm", "--force", product, store));
  const context = world.folder("minio-image");
  copyFileSync(program("minio"), join(context, "minio"));
  writeFileSync(join(context, "Dockerfile"), `FROM ${product}\nCOPY minio /usr/local/bin/\n`);
  await run("docker", "build", "--tag", store, context);
  await run("sh", "-c", `${process.env["LOAD_IMAGE"]} "$@"`, "-", product, store);
  return store;
}

function storeObjects(image) {
  const variables = {
    HOME: "/data",
    MINIO_UPDATE: "off",
    MINIO_BROWSER: "off",
    MINIO_CALLHOME_ENABLE: "off",
    MINIO_ROOT_USER: KEYS.accessKey,
    MINIO_ROOT_PASSWORD: KEYS.secretKey,
  };
  const metadata = { name: "minio", labels: { app: "minio" } };
  const container = {
    name: "minio",
    image,
    // MinIO takes a folder that it finds for a bucket.
    command: ["sh", "-c", "mkdir -p /data/s3/backups && exec minio server /data/s3 --quiet"],
    env: Object.entries(variables).map(([name, value]) => ({ name, value })),
    readinessProbe: { httpGet: { port: 9000, path: "/minio/health/cluster" }, periodSeconds: 1 },
    volumeMounts: [{ name: "data", mountPath: "/data" }],
  };
  const pod = { containers: [container], volumes: [{ name: "data", emptyDir: {} }] };
  return [
    { kind: "Pod", metadata, spec: { ...pod, tolerations: [{ operator: "Exists" }] } },
    { kind: "Service", metadata, spec: { selector: metadata.labels, ports: [{ port: 9000 }] } },
    { kind: "Secret", metadata: { name: "s3" }, stringData: KEYS },
  ].map((object) => ({ apiVersion: "v1", ...object }));
}

/** A namespace of its own, with a bucket. Its name is also in every host path, so runs do not meet. */
export async function prepareCluster(world) {
  const namespace = `etcdward-${randomUUID().slice(0, 8)}`;
  const storeImage = await provideImages(world, namespace);
  const kubectl = (...args) => run(program("kubectl"), "--namespace", namespace, ...args);
  const helm = (...args) => run(program("helm"), "--namespace", namespace, ...args);
  const get = async (...args) => JSON.parse(await kubectl("get", ...args, "--output=json"));
  const fileOf = (content) => {
    const path = join(world.folder("input"), "input.json");
    writeFileSync(path, JSON.stringify(content));
    return path;
  };
  await kubectl("create", "namespace", namespace);
  world.defer(() => kubectl("delete", "namespace", namespace, "--wait=false"));
  await kubectl("wait", "--for=create", "serviceaccount/default");
  await kubectl("create", "--filename", fileOf({ apiVersion: "v1", kind: "List", items: storeObjects(storeImage) }));
  await kubectl("wait", "--for=condition=Ready", "pod/minio", "--timeout=120s");

  const release = (name) => {
    const base = {
      image: { repository: "localhost/etcdward", tag: namespace },
      env: [{ name: "AWS_EC2_METADATA_DISABLED", value: "true" }],
      s3: { existingSecret: "s3" },
      config: {
        cluster: `${name}.test`,
        stateDir: `/var/lib/${namespace}/${name}`,
        s3: { bucket: "backups", folder: name, endpoint: `http://minio.${namespace}.svc:9000` },
      },
    };
    const exec = (workload, ...command) => kubectl("exec", workload, "--", ...command);
    const pods = async () => (await get("pods", `--selector=app.kubernetes.io/instance=${name}`)).items;
    return {
      stateDir: base.config.stateDir,
      pods,
      apply: (values) =>
        helm("upgrade", "--install", name, CHART, "--wait", "--timeout=4m", "--values", fileOf(merge(base, values))),
      /** As Argo CD does: without Helm's look at the cluster. */
      async sync(values) {
        const file = join(world.folder("rendered"), "all.yaml");
        writeFileSync(file, await helm("template", name, CHART, "--values", fileOf(merge(base, values))));
        await kubectl("apply", "--filename", file);
        return () => kubectl("delete", "--filename", file, "--wait=false");
      },
      uninstall: () => helm("uninstall", name, "--ignore-not-found"),
      onAgent: (...command) => exec(`ds/${name}-agent`, ...command),
      cli: (...args) => exec(`deploy/${name}-cli`, "etcdward", ...args),
      async describe() {
        const logs = [`--selector=app.kubernetes.io/instance=${name}`, "--prefix", "--tail=25", "--ignore-errors"];
        const reports = [kubectl("get", "pods"), kubectl("events", "--types=Warning"), kubectl("logs", ...logs)];
        return (await Promise.all(reports.map((report) => report.catch(String)))).join("\n");
      },
    };
  };

  /** Makes a Service's port reachable on loopback, and returns that address. */
  async function forward(service, port) {
    const args = ["--namespace", namespace, "port-forward", "--address=127.0.0.1", `svc/${service}`, `:${port}`];
    const running = world.start("kubectl", args, { KUBECONFIG: process.env["KUBECONFIG"] });
    return running.until("it was forwarding", () => /127\.0\.0\.1:\d+/.exec(running.stdout)?.[0]);
  }

  /** Runs a script as root, with the node's /etc and /var below /host. */
  async function onNode(script) {
    const folders = ["etc", "var"];
    const volumeMounts = folders.map((name) => ({ name, mountPath: `/host/${name}` }));
    const spec = {
      restartPolicy: "Never",
      tolerations: [{ operator: "Exists" }],
      securityContext: { runAsUser: 0 },
      containers: [{ name: "script", image: storeImage, command: ["sh", "-ec", script], volumeMounts }],
      volumes: folders.map((name) => ({ name, hostPath: { path: `/${name}` } })),
    };
    await kubectl(
      "create",
      "--filename",
      fileOf({ apiVersion: "v1", kind: "Pod", metadata: { name: "on-node" }, spec }),
    );
    await kubectl("wait", "pod/on-node", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=2m");
    await kubectl("delete", "pod/on-node");
  }
  return { kubectl, get, release, forward, onNode };
}
