# etcdward's settings, as in docs/configuration.md. Secret ones are moved to a Secret.
config:
  # Required with a bucket: a name that no other cluster uses.
  cluster: ""
  # kubeadm, k3s, rke2 or none. It chooses the agent's nodes and mounts.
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
  # Root owns etcd's client key and the host's folders. No capability comes with it.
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

# An idle pod to run the CLI in. It is the bus's operator, and has the agent's service account and S3 credentials.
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
