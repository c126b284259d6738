# Replaces a control-plane machine whose etcd member is at fault. For Cluster API v1beta2; not tried on a real one.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  name: etcd-member
spec:
  clusterName: my-cluster
  selector:
    matchLabels:
      cluster.x-k8s.io/control-plane: ""
  checks:
    unhealthyNodeConditions:
      # Never add Unknown: it means that etcdward is blind, or that the whole cluster is affected.
      - type: EtcdMemberReady
        status: "False"
        timeoutSeconds: 600
  remediation:
    triggerIf:
      # The default is 100%. With 1, two unhealthy machines stop all remediation, so a quorum is never deleted.
      unhealthyLessThanOrEqualTo: 1
