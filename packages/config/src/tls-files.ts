import { createSecureContext } from "node:tls";
import { isDeepStrictEqual } from "node:util";
import { configError, messageOf } from "@etcdward/contracts";
import { readSmallFile } from "./sources.ts";

interface TlsFiles {
  caFile?: string | undefined;
  certFile?: string | undefined;
  keyFile?: string | undefined;
}

/** By section. An agent reads the files for every probe, and loading a key costs more than the probe. */
const lastUsable = new Map<string, object>();

/** Reads a section's certificates as they are now. Call it for each new connection, so that rotation needs no restart. */
export function readTlsFiles(section: string, files: TlsFiles): { ca?: string; cert?: string; key?: string } {
  const read = (name: keyof TlsFiles, marker: string) => {
    const path = files[name];
    const pem = path && readSmallFile(path, `${section}.${name}`);
    if (pem === undefined || pem.includes(`${marker}-----`)) return pem;
    throw configError(
      `${section}.${name} ${path} holds no PEM ${marker.toLowerCase()}`,
      "Check that it is the right file.",
    );
  };
  const tls = {
    ca: read("caFile", "CERTIFICATE"),
    cert: read("certFile", "CERTIFICATE"),
    key: read("keyFile", "PRIVATE KEY"),
  };
  if (!tls.cert || isDeepStrictEqual(tls, lastUsable.get(section))) return tls;
  try {
    createSecureContext(tls);
    lastUsable.set(section, { ...tls });
  } catch (error) {
    throw configError(
      `${section}.certFile ${files.certFile} and ${section}.keyFile ${files.keyFile} are not a usable pair: ${messageOf(error)}`,
      "Give the certificate and the unencrypted key that belong together.",
    );
  }
  return tls;
}
