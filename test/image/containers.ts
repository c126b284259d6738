// Containers of the built image that share one loopback, as a pod's do, and reach nothing else.
import { realpathSync } from "node:fs";
import { GenericContainer, getContainerRuntimeClient, Wait } from "testcontainers";
import { KEYS, program } from "../harness/index.ts";

export const IMAGE = "localhost/etcdward:suite";
export const STATE_DIR = "/var/lib/etcdward";

/** Locked down as far as a pod can be. Only the state folder is writable. */
export class Confined extends GenericContainer {
  constructor() {
    super(IMAGE);
    Object.assign(this.hostConfig, { ReadonlyRootfs: true, CapDrop: ["ALL"], SecurityOpt: ["no-new-privileges"] });
    this.createOpts.Volumes = { [STATE_DIR]: {} };
  }
}

export class Pod {
  constructor(world) {
    this.world = world;
  }

  /** Starts a container and waits for `ready` in its log. The first one owns the network. */
  async start(container, ready) {
    const started = await container
      .withNetworkMode(this.network ?? "none")
      .withWaitStrategy(Wait.forLogMessage(ready))
      .start();
    this.network ??= `container:${started.getId()}`;
    this.world.defer(() => started.stop());
    return started;
  }

  startEtcd = () =>
    this.start(
      new Confined().withEntrypoint(["etcd"]).withCommand(["--data-dir", `${STATE_DIR}/etcd`]),
      "serving client traffic",
    );

  startNats = () =>
    this.start(
      new Confined().withEntrypoint(["nats-server"]).withCommand(["-a", "127.0.0.1", "-js", "-sd", STATE_DIR]),
      "Server is ready",
    );

  /** Runs the MinIO that scripts/setup provided, so that no further image is needed. A folder is a bucket to it. */
  startS3(bucket) {
    const data = `${STATE_DIR}/s3`;
    const serve = `minio server ${data} --address 127.0.0.1:9000 --certs-dir /tmp/certs`;
    const minio = new GenericContainer(IMAGE)
      .withCopyFilesToContainer([{ source: realpathSync(program("minio")), target: "/usr/bin/minio", mode: 0o755 }])
      .withEnvironment({
        MINIO_ROOT_USER: KEYS.accessKey,
        MINIO_ROOT_PASSWORD: KEYS.secretKey,
        MINIO_UPDATE: "off",
        MINIO_BROWSER: "off",
        MINIO_CALLHOME_ENABLE: "off",
      })
      .withEntrypoint(["sh", "-c", `mkdir -p ${data}/${bucket} && exec ${serve}`]);
    return this.start(minio, "API: http");
  }
}

/** Runs a command that must succeed, and returns its output. */
export async function must(container, ...command) {
  const { exitCode, stdout, output } = await container.exec(command);
  if (exitCode !== 0) throw new Error(`${command.join(" ")} exited with ${exitCode}:\n${output}`);
  return stdout;
}

export const etcdward = async (container, ...args) => JSON.parse(await must(container, "etcdward", ...args, "--json"));

/** An HTTP request from inside the pod, which must succeed: a POST if it has a body. */
export function request(container, url, body = undefined) {
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const script = `const reply = await fetch(process.argv[1], ${JSON.stringify(options)});
    console.log(await reply.text());
    process.exit(reply.ok ? 0 : 1);`;
  return must(container, "node", "--input-type=module", "-e", script, url);
}

/** Sends SIGTERM to process 1, and never SIGKILL. */
export async function terminate(container) {
  const handle = (await getContainerRuntimeClient()).container.getById(container.getId());
  await handle.kill({ signal: "SIGTERM" });
  const { StatusCode } = await handle.wait();
  return { code: StatusCode, log: String(await handle.logs({ stdout: true, stderr: true })) };
}
