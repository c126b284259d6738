import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** A new CA, which with `intermediate` is below a root.crt of its own, and one certificate from it that serves as a server's and as a client's. */
export async function makeCertificates(
  world,
  { names = "IP:127.0.0.1,DNS:localhost", commonName = "root", days = 2, intermediate = false } = {},
) {
  const dir = world.folder("pki");
  const [caFile, caKey, certFile, keyFile, request, extensions] = [
    "ca.crt",
    "ca.key",
    "public.crt",
    "private.key",
    "csr",
    "ext",
  ].map((name) => join(dir, name));
  const openssl = (...args) => world.must("openssl", args);
  for (const key of [caKey, keyFile]) await openssl("ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", key);
  const authority = (key, name, file, ...more) =>
    openssl("req", "-x509", "-new", "-key", key, "-subj", `/CN=${name}`, "-days", String(days), "-out", file, ...more);
  const [rootKey, rootFile] = [join(dir, "root.key"), join(dir, "root.crt")];
  if (intermediate) {
    await openssl("ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", rootKey);
    await authority(rootKey, "test root", rootFile);
  }
  await authority(caKey, "test CA", caFile, ...(intermediate ? ["-CA", rootFile, "-CAkey", rootKey] : []));
  await openssl("req", "-new", "-key", keyFile, "-subj", `/CN=${commonName}`, "-out", request);
  writeFileSync(extensions, `subjectAltName=${names}\nextendedKeyUsage=serverAuth,clientAuth\n`);
  await openssl(
    "x509",
    "-req",
    "-in",
    request,
    "-CA",
    caFile,
    "-CAkey",
    caKey,
    "-set_serial",
    "1",
    "-days",
    String(days),
    "-extfile",
    extensions,
    "-out",
    certFile,
  );
  return { dir, files: { caFile, certFile, keyFile } };
}
