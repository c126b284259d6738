# With Rancher. Under the CIS profile, install into kube-system, which Pod Security exempts.
config:
  cluster: prod
  distribution: rke2
  # host: { dataDir: /mnt/rke2 }    # RKE2's data-dir, if it is not /var/lib/rancher/rke2
  s3: { bucket: backups, folder: etcdward/prod, region: eu-west-1 }
  # Rancher restores only plain and zip files.
  snapshot: { compression: zip }
  kubernetes:
    nodeCondition: true
    nodeSelector: node-role.kubernetes.io/etcd=true
    snapshotRecords: true
s3:
  existingSecret: etcdward-s3
