// What to say to someone who types a flag or a command of etcdctl's or etcdutl's that etcdward has under another name.

const NOT_NEEDED = "Leave it out: etcdward has no need of it.";

const HINTS: [typed: RegExp, remedy: string][] = [
  [
    /^--(user|password|auth-jwt-token)$/,
    "Give --etcd-username and --etcd-password-file. No flag takes a secret, since any user of the machine can read a command line.",
  ],
  [
    /^--insecure-skip-tls-verify$/,
    "etcdward always checks etcd's certificate. Give --cacert with its authority or with the certificate itself, and --etcd-server-name if it has another name than the endpoint.",
  ],
  [/^--insecure-transport$/, "Write the endpoint with http:// or https://."],
  [/^(-d|--discovery-srv(-name)?|--insecure-discovery)$/, "Give one member's own address with --endpoints."],
  [
    /^--(dial|command)-timeout$/,
    "Leave it out. A snapshot may take any time while it makes progress; `save --timeout` sets a limit.",
  ],
  [/^(-w|--write-out)$/, "Use --json, or -o table, json or yaml."],
  [/^--debug$/, "Use --log-level debug."],
  [/^--(keepalive-time(out)?|max-(request|recv)-bytes|hex|initial-memory-map-size)$/, NOT_NEEDED],
  [/^snapshot$/, "Use `etcdward save`, `etcdward restore FILE` or, for its status, `etcdward inspect FILE`."],
  [/^endpoint$/, "Use `etcdward status`."],
];

/** `message` is commander's, on an unknown option or command. */
export function hintFor(message: string): string | undefined {
  const typed = /^unknown (?:option|command) '([^']*)'/.exec(message)?.[1] ?? "";
  return HINTS.find(([pattern]) => pattern.test(typed))?.[1];
}
