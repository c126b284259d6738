# For Karmada's manifest install. Install into karmada-system, and label the nodes that run its etcd, one member each.
config:
  cluster: karmada
  distribution: none
  # Apart from a release that backs up the host cluster.
  stateDir: /var/lib/etcdward-karmada
  etcd:
    # A name in etcd's own certificate.
    serverName: etcd-client.karmada-system.svc.cluster.local
  s3: { bucket: backups, folder: karmada, region: eu-west-1 }
  # All members advertise one Service's URL, so an agent cannot check each of the others before it defragments.
  maintenance: { onStartup: never, schedule: "off", onNoSpace: "off" }
etcd:
  tlsSecret: { name: etcd-etcd-client-cert }
  memberLabels: { app: etcd }
agent:
  hostNetwork: false
  nodeSelector: { etcdward.io/karmada-etcd: "true" }
s3:
  existingSecret: etcdward-s3
