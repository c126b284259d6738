# Install into kube-system, which Pod Security exempts. Sign a client certificate with cluster.etcd.ca from the
# machine configuration, and put it in the Secret without that CA's key.
config:
  cluster: prod
  distribution: none
  etcd:
    endpoint: https://127.0.0.1:2379
    dataDir: /var/lib/etcd
  s3: { bucket: backups, folder: prod, region: eu-west-1 }
etcd:
  tlsSecret: { name: etcdward-etcd }
s3:
  existingSecret: etcdward-s3
