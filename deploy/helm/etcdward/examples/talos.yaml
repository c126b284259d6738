# Install into kube-system, which Pod Security exempts. The agent runs as etcd's user, 60, who alone can read the
# certificates in /system/secrets/etcd.
config:
  cluster: prod
  distribution: talos
  # A reset wipes /var, and the snapshots there with it, so a destination is a must.
  s3: { bucket: backups, folder: prod, region: eu-west-1 }
s3:
  existingSecret: etcdward-s3
# Where SELinux is enforcing, no pod may read those certificates. Sign a client certificate with cluster.etcd.ca from
# the machine configuration, and put it in a Secret without that CA's key:
# etcd:
#   tlsSecret: { name: etcdward-etcd }
