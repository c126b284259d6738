import { readFileSync } from "node:fs";
import { join } from "node:path";

export const AZURE_KEYS = { account: "devstoreaccount1", accountKey: btoa("test-account-key") };

/** Azurite's blob service. With `certificates` it serves TLS, and also takes an identity's tokens. */
export async function startAzurite(world, { certificates = undefined } = {}) {
  // Few test files need the SDK, and all import this one.
  const sdk = await import("@azure/storage-blob");
  const { account, accountKey } = AZURE_KEYS;
  const port = await world.port();
  const args = [
    ...`--blobHost 127.0.0.1 --blobPort ${port} --location ${world.folder("azurite")}`.split(" "),
    ..."--silent --skipApiVersionCheck --disableTelemetry".split(" "),
    ...(certificates
      ? ["--oauth", "basic", "--cert", certificates.files.certFile, "--key", certificates.files.keyFile]
      : []),
  ];
  const launch = () => world.start("azurite", args, { AZURITE_ACCOUNTS: `${account}:${accountKey}` });
  const running = launch();
  const endpoint = `${certificates ? "https" : "http"}://127.0.0.1:${port}/${account}`;
  const service = new sdk.BlobServiceClient(endpoint, new sdk.StorageSharedKeyCredential(account, accountKey), {
    // Azurite closes a connection after five idle seconds, and may do so just as it is used again.
    retryOptions: { maxTries: 2 },
    ...(certificates && { tlsOptions: { ca: readFileSync(certificates.files.caFile) } }),
  });
  await running.until("it answered", () => service.getProperties());
  let containers = 0;

  function containerNamed(name) {
    const client = service.getContainerClient(name);
    return {
      name,
      client,
      /** A section of `destinations`. */
      settings: { type: "azure", container: name, endpoint, ...AZURE_KEYS },
      create: () => client.create(),
      put: (key, body) => client.getBlockBlobClient(key).uploadData(Buffer.from(body)),
      remove: (key) => client.deleteBlob(key),
      json: async (key) => JSON.parse(String(await client.getBlobClient(key).downloadToBuffer())),
      keys: async (prefix = "") => (await Array.fromAsync(client.listBlobsFlat({ prefix }))).map((blob) => blob.name),
      async snapshots(prefix = "") {
        return (await this.keys(prefix))
          .filter((key) => !key.includes(".metadata/"))
          .map((key) => key.slice(prefix.length));
      },
      async download(key) {
        const path = join(world.folder("download"), key.split("/").at(-1));
        await client.getBlobClient(key).downloadToFile(path);
        return path;
      },
      /** A token with a leading `?`, for permissions such as `rwl`. */
      async sas(permissions) {
        const expiresOn = new Date(Date.now() + 3_600_000);
        const url = await client.generateSasUrl({
          permissions: sdk.ContainerSASPermissions.parse(permissions),
          expiresOn,
        });
        return new URL(url).search;
      },
    };
  }

  return {
    endpoint,
    process: running,
    launch,
    /** A container that does not exist yet. */
    containerNamed,
    async newContainer(name = `container-${++containers}`) {
      const container = containerNamed(name);
      await container.create();
      return container;
    },
  };
}
