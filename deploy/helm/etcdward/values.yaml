# etcdward's settings, as in docs/configuration.md. Secret ones are moved to a Secret.
config:
  # Required with a destination: a name that no other cluster uses.
  cluster: ""
  # kubeadm, k3s, rke2, talos or none. It chooses the agent's nodes and mounts.
  distribution: kubeadm
  # A folder on each agent's host.
  stateDir: /var/lib/etcdward

# Build it with scripts/image, and push it where your nodes can pull it.
image:
  repository: etcdward
  # The chart's appVersion, if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

etcd:
  # A Secret with etcd's CA certificate and a client pair, in place of the host's files. Only these keys are mounted.
  tlsSecret:
    name: ""
    ca: ca.crt
    cert: tls.crt
    key: tls.key
  # For an etcd that runs as pods of this namespace: their labels. Each agent then reaches the one on its own node.
  memberLabels: {}
  memberPort: 2379

s3:
  # A Secret with the keys below. agent.s3Secret and reconciler.s3Secret take its place for that service.
  # Without any, the AWS default chain applies: see serviceAccountAnnotations.
  existingSecret: ""
  keys:
    accessKey: accessKey
    secretKey: secretKey
    sessionToken: ""

# What each of config.destinations needs from Kubernetes, under the same name. See examples/destinations.yaml.
#   For s3 and azure:
#     existingSecret  A Secret with its credentials. Without any, the pod's workload identity applies.
#     agentSecret, reconcilerSecret  Take its place for that service.
#     keys            Each setting's key in those Secrets. For s3, accessKey and secretKey under their own names, and
#                     sessionToken if given. For azure, accountKey, or sasToken if given.
#   For a directory:
#     volume          Required: a volume's source, such as nfs or persistentVolumeClaim. All nodes must see the same files.
#     mountPath       Where it is mounted, if the destination's path is a folder inside it.
#     anyUser         True if the share maps all users to one. Otherwise reconciler and cli must run as the agent's user.
destinations: {}

# The URL of each of config.notifications, under the same name. Only the health service is given it.
#   existingSecret  A Secret that holds it.
#   key             Its key in that Secret. The default is url.
notifications: {}

encryption:
  # A Secret with the age identity, for drills and the CLI.
  identitySecret:
    name: ""
    key: identity

# Variables for every etcdward container, such as OTEL_EXPORTER_OTLP_ENDPOINT, in a container's syntax.
env: []

metrics:
  # Either of these also makes the agent listen on its node's addresses, instead of loopback.
  annotations: false
  podMonitor:
    enabled: false
    labels: {}
    interval: 30s
  # The rules of deploy/prometheus/alerts.yaml: an alert for each open problem, and one for a silent health service.
  prometheusRule:
    enabled: false
    labels: {}
    # Adds an alert for each symptom, such as EtcdwardBackupOverdue. One outage then raises several.
    symptoms: false
    # Put before each docs/runbook.md#…: the address of your copy of the project, with a slash at its end.
    runbookPrefix: ""

# Folders whose files the image or an injected sidecar provides. A setting that names any other file that nothing mounts
# fails the install.
providedFolders: [/etc/ssl, /var/run/secrets, /vault/secrets]

# Closes each pod to all but those who need it. It limits nothing that goes out.
networkPolicy:
  enabled: false
  # The etcd nodes' addresses, as your network plugin sees them, such as 10.0.0.0/24. Agents on the host's network come
  # from there, so without these the bus's client port stays open to all, behind its passwords.
  nodeCidrs: []
  # Who else may reach the bus, such as subscribers, and who may reach the status page and the metrics, such as
  # Prometheus. Each is an entry of a NetworkPolicy's `from`.
  busClients: []
  httpClients: []

# A PriorityClass for every pod whose own priorityClassName is empty, so that ordinary workloads are evicted first.
priorityClass:
  enabled: false
  value: 1000000000

# What the services listen on. "[::]" for IPv6.
listenAddress: 0.0.0.0

agent:
  # etcd listens on the node's loopback.
  hostNetwork: true
  port: 9379
  # A stopping agent waits for its defragmentation, which etcd cannot cancel.
  terminationGracePeriodSeconds: 1800
  # k3s and RKE2: puts the token's fingerprint in each manifest. That token opens the cluster's CA keys.
  mountServerToken: false
  s3Secret: ""
  serviceAccountAnnotations: {}
  # The distribution's etcd nodes, if empty.
  nodeSelector: {}
  tolerations:
    - operator: Exists
  affinity: {}
  priorityClassName: ""
  podAnnotations: {}
  podLabels: {}
  env: []
  extraVolumes: []
  extraVolumeMounts: []
  resources:
    requests: { cpu: 50m, memory: 192Mi }
    # A drill runs etcdutl and a scratch etcd in this container.
    limits: { memory: 2Gi }
  # Root owns etcd's client key and the host's folders. No capability comes with it. On Talos, root
  # gives way to etcd's user, 60.
  podSecurityContext:
    runAsUser: 0
    runAsGroup: 0
    seccompProfile: { type: RuntimeDefault }
  securityContext: &confined
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: { drop: [ALL] }

reconciler:
  # One acts, and any others stand by.
  replicas: 1
  port: 9380
  s3Secret: ""
  serviceAccountAnnotations: {}
  nodeSelector: {}
  tolerations: &controlPlane
    - { key: node-role.kubernetes.io/control-plane, operator: Exists }
    - { key: node-role.kubernetes.io/etcd, operator: Exists }
    - { key: CriticalAddonsOnly, operator: Exists }
  affinity: {}
  priorityClassName: ""
  podAnnotations: {}
  podLabels: {}
  env: []
  extraVolumes: []
  extraVolumeMounts: []
  resources:
    requests: { cpu: 20m, memory: 128Mi }
    limits: { memory: 1Gi }
  podSecurityContext: &unprivileged
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
    seccompProfile: { type: RuntimeDefault }
  securityContext: *confined

health:
  replicas: 1
  port: 9381
  serviceAccountAnnotations: {}
  nodeSelector: {}
  tolerations: *controlPlane
  affinity: {}
  priorityClassName: ""
  podAnnotations: {}
  podLabels: {}
  env: []
  extraVolumes: []
  extraVolumeMounts: []
  resources:
    requests: { cpu: 20m, memory: 128Mi }
    limits: { memory: 1Gi }
  podSecurityContext: *unprivileged
  securityContext: *confined

# An idle pod to run the CLI in. It is the bus's operator, and has the agent's service account and credentials.
cli:
  enabled: true
  nodeSelector: {}
  tolerations: *controlPlane
  affinity: {}
  priorityClassName: ""
  podAnnotations: {}
  podLabels: {}
  env: []
  extraVolumes: []
  extraVolumeMounts: []
  resources:
    requests: { cpu: 1m, memory: 16Mi }
    limits: { memory: 1Gi }
  podSecurityContext: *unprivileged
  securityContext: *confined

nats:
  # With false, set config.nats.servers.
  enabled: true
  # 1 or 3. Streams keep the count that they were created with.
  replicas: 1
  auth:
    # A Secret with the keys agent, reconciler, health, operator, subscriber and route. Generated, if empty.
    existingSecret: ""
    # What those keys hold: password, or for an outside NATS creds (the text of a .creds file).
    kind: password
    # Put before the names of users and accounts, where clusters share a NATS.
    prefix: ""
  # The durable consumers that the user "subscriber" may create and read.
  subscriberConsumers: [subscriber]
  tls:
    enabled: false
    # A Secret with ca.crt, and for the chart's own NATS tls.crt and tls.key. Generated, if empty.
    existingSecret: ""
  storage:
    # hostPath needs no provisioner, but a pod that changes nodes leaves its events behind. Or claim, or emptyDir.
    kind: hostPath
    hostPath: /var/lib/etcdward-nats
    size: 2Gi
    storageClass: ""
  # A whole reference to an image with nats-server and chown on its PATH. etcdward's own, if empty.
  image: ""
  nodeSelector: {}
  tolerations: *controlPlane
  # If empty, replicas prefer different nodes.
  affinity: {}
  priorityClassName: ""
  podAnnotations: {}
  podLabels: {}
  resources:
    requests: { cpu: 20m, memory: 64Mi }
    limits: { memory: 1Gi }
  podSecurityContext: *unprivileged
  securityContext: *confined
