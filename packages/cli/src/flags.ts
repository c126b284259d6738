/** The everyday settings, as flags: the flag, its value's name, the setting, and etcdctl's name for it. */
export const SETTING_FLAGS: [flag: string, value: string, key: string, alias?: string][] = [
  ["cluster", "name", "cluster"],
  ["distribution", "name", "distribution"],
  ["host-config-file", "file", "host.configFile"],
  ["state-dir", "dir", "stateDir"],
  ["etcd-endpoint", "url", "etcd.endpoint", "endpoints"],
  ["etcd-ca-file", "file", "etcd.caFile", "cacert"],
  ["etcd-cert-file", "file", "etcd.certFile", "cert"],
  ["etcd-key-file", "file", "etcd.keyFile", "key"],
  ["etcd-server-name", "name", "etcd.serverName"],
  ["etcd-username", "name", "etcd.username"],
  ["etcd-password-file", "file", "etcd.passwordFile"],
  ["nats-servers", "urls", "nats.servers"],
  ["s3-bucket", "name", "s3.bucket"],
  ["s3-folder", "path", "s3.folder"],
  ["s3-endpoint", "url", "s3.endpoint"],
  ["s3-region", "name", "s3.region"],
  ["s3-ca-file", "file", "s3.caFile"],
  ["snapshot-dir", "dir", "snapshot.dir"],
  ["snapshot-compression", "kind", "snapshot.compression"],
  ["identity-file", "file", "encryption.identityFile"],
  ["encryption-config", "file", "kubernetes.encryptionConfig"],
  ["http-listen", "address", "http.listen"],
  ["log-level", "level", "log.level"],
];

/** The options that every command takes. Settings given as flags are among them, by commander's camel-cased names. */
export interface CommonOptions {
  config?: string;
  json?: boolean;
  output?: "table" | "json" | "yaml" | "html";
  direct?: boolean;
  [option: string]: unknown;
}

export const optionOf = (flag: string) => flag.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
