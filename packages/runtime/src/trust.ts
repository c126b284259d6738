// Which servers to trust: the same ones as etcdctl and other Go programs do.
import tls from "node:tls";

let hasSystemAuthorities = false;

/**
 * TLS options for a client. Each certificate in `ca` is an anchor, also an intermediate one, where OpenSSL would go on
 * to look for a root. Without `ca`, the system's authorities count as well as those that come with Node.
 */
export function trusting(ca: string | undefined): { ca?: string; allowPartialTrustChain?: boolean } {
  if (ca) return { ca, allowPartialTrustChain: true };
  if (hasSystemAuthorities) return {};
  // A Node from conda-forge would look only in its own folder.
  process.env["SSL_CERT_DIR"] ??= "/etc/ssl/certs";
  tls.setDefaultCACertificates([...new Set([...tls.getCACertificates("default"), ...tls.getCACertificates("system")])]);
  hasSystemAuthorities = true;
  return {};
}
