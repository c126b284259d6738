import { ProbesOutput } from "@etcdward/contracts";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { checkManifest, fixManifest } from "./index.ts";

const TLS = ["--listen-client-urls=https://0.0.0.0:2379", "--client-cert-auth=true"];
const METRICS = "--listen-metrics-urls=http://0.0.0.0:2381";
const LOOPBACK = "--listen-metrics-urls=http://127.0.0.1:2381";
const OLD_FORM = "/health?exclude=NOSPACE&serializable=true";
const PATIENT = { initialDelaySeconds: 10, timeoutSeconds: 15, periodSeconds: 10, failureThreshold: 8 };

const get = (path, port = 2381, more = {}) => ({ httpGet: { path, port, ...more }, ...PATIENT });
const shell = (script) => ({ exec: { command: ["/bin/sh", "-ec", script] }, ...PATIENT });
const reasons = (text) => checkManifest(text).findings.map(({ reason }) => reason);

function pod({ tag = "3.6.8-0", hostNetwork = false, sidecars = [], ...etcd }) {
  const usual = { name: "etcd", image: `registry.test:5000/etcd:${tag}`, command: ["etcd", ...TLS, METRICS] };
  const containers = [{ ...usual, livenessProbe: get("/livez"), ...etcd }, ...sidecars];
  return { kind: "Pod", metadata: { name: "etcd" }, spec: { hostNetwork, containers } };
}

/** Every correction must be clean and a fixed point. */
function fix(text) {
  const output = ProbesOutput.parse(fixManifest(text));
  expect(output.findings.filter(({ fixed }) => !fixed)).toEqual([]);
  expect(fixManifest(output.manifest)).toMatchObject({ findings: [], manifest: output.manifest });
  return output.manifest;
}
const fixedEtcd = (changes) => parse(fix(stringify(pod(changes)))).spec.containers[0];

const SPELLINGS = {
  yaml: (value) => stringify(value),
  "wide yaml": (value) => stringify(value, { indent: 4, lineWidth: 40, defaultStringType: "QUOTE_SINGLE" }).trimEnd(),
  flow: (value) => stringify(value, { collectionStyle: "flow" }),
  "BOM and CRLF": (value) => `\uFEFF${stringify(value).replaceAll("\n", "\r\n")}`,
  json: (value) => JSON.stringify(value, null, "\t"),
  "one-line json": (value) => JSON.stringify(value),
};
const kubeadm = { hostNetwork: true, command: ["etcd", ...TLS, LOOPBACK] };
const local = { host: "127.0.0.1", scheme: "HTTP" };
const agent = { name: "agent", image: "etcdward:1", ports: [{ containerPort: 9379 }] };

// prettier-ignore
describe.each([
  ["kubeadm's probes", [], { ...kubeadm, ports: [{ name: "probe-port", containerPort: 2381 }], livenessProbe: get("/livez", "probe-port", local), readinessProbe: get("/readyz", "probe-port", local) }],
  ["kubeadm's older probes", [], { ...kubeadm, tag: "3.5.9-0", livenessProbe: get(OLD_FORM, 2381, local), startupProbe: get("/health?serializable=false", 2381, local) }],
  ["a listener from a variable", [], { command: ["etcd", "--listen-metrics-urls", "http://$(IP):$(PORT)"], env: [{ name: "IP", valueFrom: {} }, { name: "PORT", value: "2381" }] }],
  ["a listener in ETCD_*", [], { command: undefined, env: [{ name: "ETCD_LISTEN_METRICS_URLS", value: "http://[::]:2381" }] }],
  ["a listener exported by a script", [], { command: ["sh", "-c", "export ETCD_LISTEN_METRICS_URLS='http://0.0.0.0:2381'; exec etcd"] }],
  ["a configuration file", [], { command: ["etcd", "--config-file=/etc/etcd.yaml"] }],
  ["a TCP probe of the TLS port", [], { livenessProbe: { tcpSocket: { port: 2379 } } }],
  ["a local read of one key", [], { livenessProbe: shell("etcdctl --endpoints $E get a --consistency s >/dev/null 2>&1") }],
  ["a sidecar with etcd's image", [], { sidecars: [{ name: "backup", image: "etcd:3.6.8", command: ["sleep", "1d"], livenessProbe: shell("etcdctl get / --prefix") }] }],
  ["readiness from the agent", [], { sidecars: [agent], readinessProbe: get("/member/readyz", 9379) }],
  ["a key listing", ["ProbeListsKeys", "LivenessNeedsQuorum"], { command: ["etcd", ...TLS], livenessProbe: shell("ETCDCTL_API=3 etcdctl get /registry --prefix --keys-only --cacert /ca.crt") }],
  ["a range for readiness", ["ProbeListsKeys"], { readinessProbe: { exec: { command: ["/bin/etcdctl", "get", "a", "z"] } } }],
  ["the mutual-TLS port", ["MutualTlsPort"], { livenessProbe: get("/livez", 2379, { scheme: "HTTPS" }) }],
  ["TLS metrics with a trusted CA", ["MutualTlsPort"], { command: ["etcd"], args: ["--trusted-ca-file", "/ca", "--listen-metrics-urls", "https://0.0.0.0:2381"] }],
  ["no listener", ["ListenerNotConfigured"], { command: undefined }],
  ["no listener in a script", ["ListenerNotConfigured"], { command: ["bash", "-c"], args: [`# etcd ${METRICS}\nexec etcd \\\n  --name "$(hostname -s)"\n`] }],
  ["no listener in either branch", ["ListenerNotConfigured"], { command: ["sh", "-c", "if [ -d /d ]; then exec etcd --name a; fi; exec etcd"] }],
  ["an undeclared port name", ["ListenerNotConfigured"], { livenessProbe: get("/livez", "metrics") }],
  ["loopback without hostNetwork", ["ListenerUnreachable"], { command: ["etcd", LOOPBACK], livenessProbe: get("/livez", 2381, local) }],
  ["loopback in a variable", ["ListenerUnreachable"], { command: ["etcd", "--listen-metrics-urls=$(URL)"], env: [{ name: "URL", value: "http://localhost:2381" }] }],
  ["loopback and no host", ["ListenerUnreachable"], kubeadm],
  ["HTTPS to a plain port", ["SchemeMismatch"], { livenessProbe: get("/livez", 2381, { scheme: "HTTPS" }) }],
  ["/health", ["LivenessFailsOnNoSpace", "LivenessNeedsQuorum"], { livenessProbe: get("/health") }],
  ["/health through curl", ["LivenessFailsOnNoSpace"], { livenessProbe: shell("curl -f 'http://localhost:2381/health?serializable=true'") }],
  ["endpoint health", ["LivenessFailsOnNoSpace", "LivenessNeedsQuorum"], { livenessProbe: shell("etcdctl endpoint health") }],
  ["/readyz for liveness", ["LivenessNeedsQuorum"], { livenessProbe: get("/readyz") }],
  ["serializable=true on 3.4.23", ["LivenessNeedsQuorum"], { tag: "v3.4.23", livenessProbe: get(OLD_FORM) }],
  ["/livez on 3.5.10", ["EndpointTooNew"], { tag: "v3.5.10-k3s1@sha256:00" }],
  ["liveness from the agent", ["LivenessOnAgent"], { sidecars: [agent], livenessProbe: get("/livez", 9379) }],
  ["default timings", ["LivenessBudgetTooShort"], { livenessProbe: { httpGet: { path: "/livez", port: 2381 } } }],
])("%s", (_, want, changes) => {
  test.each(Object.entries(SPELLINGS))("as %s", (spelling, spell) => {
    const text = spell(pod(changes));
    expect(reasons(text)).toEqual(want);
    const fixed = fix(text);
    expect(fixed === text).toBe(want.length === 0);
    expect(parse(fixed)).toEqual(parse(fix(stringify(pod(changes)))));
    if (spelling.endsWith("json")) expect(JSON.parse(fixed).kind).toBe("Pod");
    if (spelling.endsWith("CRLF")) expect(fixed).toMatch(/^\uFEFF(?:[^\r\n]*\r\n)+$/);
  });
});

test.each([
  ["3.4.13", undefined, undefined],
  ["3.4.28", undefined, "/health?exclude=NOSPACE"],
  ["3.4.29", "/livez", "/readyz"],
  ["3.5.10", OLD_FORM, "/health?exclude=NOSPACE"],
  ["3.5.11", "/livez", "/readyz"],
  ["latest", "/livez", "/readyz"],
])("etcd %s gets the safest routes that it has", (tag, liveness, startup) => {
  const { livenessProbe, startupProbe } = fixedEtcd({ tag, livenessProbe: get("/health") });
  expect([livenessProbe.httpGet?.path, startupProbe.httpGet?.path]).toEqual([liveness, startup]);
});

test("a new listener avoids a sidecar's port, and stays on loopback under hostNetwork", () => {
  const sidecars = [{ name: "proxy", args: ["--listen=:2381"] }];
  const { command, livenessProbe } = fixedEtcd({ hostNetwork: true, command: ["etcd"], sidecars });
  expect(command).toEqual(["etcd", "--listen-metrics-urls=http://127.0.0.1:2382"]);
  expect(livenessProbe.httpGet).toEqual({ host: "127.0.0.1", path: "/livez", port: 2382 });
});

test("a finding that needs a listener out of sight is reported as not fixed", () => {
  const text = stringify(pod({ command: ["etcd", "--config-file", "/f"], livenessProbe: shell("etcdctl get a") }));
  expect(fixManifest(text)).toMatchObject({
    manifest: text,
    findings: [{ fixed: false }],
    notes: [expect.stringContaining("does not show")],
  });
});

test("a correction changes only what it must", () => {
  const around = (listener, probes) => `kind: Service   # first
---
kind: List
items:
  - kind: StatefulSet
    spec:
      template:
        spec:
          containers:
            - name: 'etcd'
              command:
                - sh
                - -c
                - |
                  # start
                  exec etcd   --name "$HOSTNAME" \\
                    --listen-metrics-urls "http://${listener}:2381"
${probes.replace(/^/gm, " ".repeat(14))}

            # the end
`;
  const before = around(
    "127.0.0.1",
    `startupProbe: {httpGet: {path: '/health', port: 2381, host: localhost}}
livenessProbe:
  exec:
    # slow
    command: [etcdctl, get, /, --prefix]
  periodSeconds: 60   # a minute
readinessProbe:
  httpGet:
    host: 127.0.0.1
    path: "/health"
    port: 2381`,
  );
  const after = around(
    "0.0.0.0",
    `startupProbe: {httpGet: {path: '/readyz', port: 2381}, initialDelaySeconds: 10, timeoutSeconds: 15, periodSeconds: 10, failureThreshold: 24}
livenessProbe:
  # slow
  httpGet:
    path: /livez
    port: 2381
  periodSeconds: 10   # a minute
  initialDelaySeconds: 10
  timeoutSeconds: 15
  failureThreshold: 8
readinessProbe:
  httpGet:
    path: "/readyz"
    port: 2381
  timeoutSeconds: 15
  periodSeconds: 1
  failureThreshold: 3`,
  );
  expect(checkManifest(before).findings.map(({ line }) => line)).toEqual([18, 19, 19, 24]);
  expect(fix(before)).toBe(after);
});

test.each(["host: localhost, # kept\n    port: 2381", "port: 2381, # kept\n    host: localhost"])(
  "a comment beside a removed key stays, in braces too",
  (fields) => {
    const text = `{kind: Pod, spec: {containers: [{name: etcd, args: [${METRICS}], livenessProbe: {httpGet: {\n    ${fields}}}}]}}`;
    expect(fix(text)).toContain("# kept\n");
  },
);

test("a sidecar that shares a probe through an anchor keeps it", () => {
  const probe = { httpGet: { path: "/health", port: 2381 } };
  const sidecars = [{ name: "proxy", livenessProbe: probe }];
  const text = stringify(pod({ livenessProbe: probe, readinessProbe: probe, sidecars }));
  expect(text).toContain("*");
  expect(parse(fix(text)).spec.containers[1]).toEqual(sidecars[0]);
});

test.each([
  ["", /no etcd container/],
  ["just words", /no etcd container/],
  [stringify(pod({ command: ["etcd", "grpc-proxy", "start"] })), /no etcd container/],
  ["a: 1\nb: [", /YAML or JSON: line 2/],
  ["a: *nowhere", /YAML or JSON/],
  ["[".repeat(20_000), /YAML or JSON/],
  [stringify(pod({ command: "etcd" })), /line 9: Pod\/etcd has a bad containers.0.command/],
])("bad input %# is refused", (text, message) => {
  expect(() => checkManifest(text)).toThrow(
    expect.objectContaining({ reason: "InvalidUsage", message: expect.stringMatching(message) }),
  );
});
