# A kubeadm cluster that backs up to two S3 stores, Azure Blob and a share.
config:
  cluster: prod
  distribution: kubeadm
  s3: { bucket: backups, folder: prod, region: eu-west-1 }
  destinations:
    offsite: { type: s3, bucket: dr, folder: prod, endpoint: s3.dr.example, retention: { monthly: 12 } }
    azure: { type: azure, account: acme, container: etcd, folder: prod }
    nas: { type: directory, path: /mnt/nas/prod }
s3:
  existingSecret: etcdward-s3
destinations:
  # Only the reconciler's keys may delete.
  offsite: { agentSecret: offsite-writer, reconcilerSecret: offsite-deleter }
  nas:
    # A ReadWriteMany claim that holds the folder prod.
    volume: { persistentVolumeClaim: { claimName: etcd-backups } }
    mountPath: /mnt/nas

# azure has no Secret, so it is reached through workload identity.
agent:
  serviceAccountAnnotations: { azure.workload.identity/client-id: 00000000-0000-0000-0000-000000000001 }
  podLabels: &identity { azure.workload.identity/use: "true" }
reconciler:
  serviceAccountAnnotations: { azure.workload.identity/client-id: 00000000-0000-0000-0000-000000000002 }
  podLabels: *identity
  # The files on the share belong to the agents' user. With an fsGroup, the kubelet may open them to that group.
  podSecurityContext: &asAgent { runAsNonRoot: false, runAsUser: 0, runAsGroup: 0, fsGroup: null }
cli:
  podLabels: *identity
  podSecurityContext: *asAgent
