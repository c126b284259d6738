config:
  cluster: prod
  distribution: k3s
  # host: { dataDir: /mnt/k3s }    # k3s's data-dir, if it is not /var/lib/rancher/k3s
  # Out of reach of k3s's own retention: see docs/k3s.md.
  s3: { bucket: backups, folder: etcdward/prod, region: eu-west-1 }
  kubernetes:
    nodeCondition: true
    nodeSelector: node-role.kubernetes.io/etcd=true
s3:
  existingSecret: etcdward-s3
nats:
  # k3s comes with a provisioner.
  storage: { kind: claim }
