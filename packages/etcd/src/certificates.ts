// When the certificates expire that the connection to etcd depends on.
import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Config } from "@etcdward/config";
import type { CertificateExpiry } from "@etcdward/contracts";

/** Of a file that cannot be read there is nothing to say here: the connection reports it. */
function certificatesIn(path: string | undefined): X509Certificate[] {
  try {
    const text = path === undefined ? "" : readFileSync(path, "latin1");
    const blocks = text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
    return blocks.map((pem) => new X509Certificate(pem));
  } catch {
    return [];
  }
}

export function readExpiries(settings: Config["etcd"], serving: X509Certificate | undefined): CertificateExpiry[] {
  const { caFile, certFile } = settings;
  const [client] = certificatesIn(certFile);
  // A bundle may hold retired authorities, and those of other services.
  const bundle = certificatesIn(caFile).sort((a, b) => b.validToDate.getTime() - a.validToDate.getTime());
  const authority = bundle.find((each) => serving?.verify(each.publicKey)) ?? bundle[0];
  return [
    { what: "etcd's serving certificate", certificate: serving },
    { what: `the client certificate ${certFile}`, certificate: client },
    { what: `the CA certificate ${caFile}`, certificate: authority },
  ].flatMap(({ what, certificate }) => (certificate ? { what, expiresAt: certificate.validToDate.toISOString() } : []));
}
