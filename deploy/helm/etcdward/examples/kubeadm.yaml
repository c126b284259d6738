config:
  cluster: prod
  distribution: kubeadm
  # host: { dataDir: /mnt/etcd }    # if etcd's data is not in /var/lib/etcd
  s3: { bucket: backups, folder: prod, region: eu-west-1 }
  kubernetes:
    nodeCondition: true
    nodeSelector: node-role.kubernetes.io/control-plane
s3:
  existingSecret: etcdward-s3
