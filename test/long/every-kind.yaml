# One object of each kind that neither the API server nor its controllers make by themselves. Chosen zeros are deliberate.
kind: Deployment
spec:
  selector: { matchLabels: { app: web } }
  strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 50% } }
  template:
    metadata: { labels: { app: web } }
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 0
      securityContext: { runAsUser: 0, supplementalGroups: [0, 7] }
      tolerations: [{ operator: Exists, effect: NoExecute, tolerationSeconds: -1 }]
      volumes: [{ name: a, emptyDir: {} }, { name: b, configMap: { name: sample, optional: false } }]
      containers:
        - name: c
          image: example
          args: ["", é]
          env: [{ name: EMPTY, value: "" }, { name: CPU, valueFrom: { resourceFieldRef: { resource: limits.cpu } } }]
          resources: { limits: { cpu: 500m, memory: 1Gi } }
          livenessProbe: { httpGet: { port: web } }
          readinessProbe: { grpc: { port: 80 } }
---
kind: StatefulSet
spec:
  selector: { matchLabels: { app: db } }
  template: { metadata: { labels: { app: db } }, spec: { containers: [{ name: c, image: example }] } }
  volumeClaimTemplates:
    - { metadata: { name: data }, spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } }
---
kind: DaemonSet
spec:
  selector: { matchLabels: { app: log } }
  template: { metadata: { labels: { app: log } }, spec: { containers: [{ name: c, image: example }] } }
---
kind: ReplicationController
spec:
  { replicas: 0, template: { metadata: { labels: { app: old } }, spec: { containers: [{ name: c, image: example }] } } }
---
kind: Job
spec: { backoffLimit: 0, template: { spec: { restartPolicy: Never, containers: [{ name: c, image: example }] } } }
---
kind: CronJob
spec:
  schedule: "@yearly"
  jobTemplate: { spec: { template: { spec: { restartPolicy: Never, containers: [{ name: c, image: example }] } } } }
---
{ kind: PodTemplate, template: { spec: { containers: [{ name: c, image: example }] } } }
---
{ kind: ConfigMap, data: { empty: "", __proto__: text }, binaryData: { bytes: /wA= }, immutable: false }
---
{ kind: Secret, data: { empty: "", key: /wA= } }
---
{ kind: Service, spec: { type: NodePort, selector: { app: web }, ports: [{ port: 80, targetPort: web }] } }
---
{ kind: Node, spec: { taints: [{ key: k, effect: NoSchedule }] }, status: { capacity: { cpu: "2" } } }
---
{ kind: LimitRange, spec: { limits: [{ type: PersistentVolumeClaim, max: { storage: 1Ti } }] } }
---
{ kind: ResourceQuota, spec: { hard: { services.loadbalancers: "0" } } }
---
kind: PersistentVolume
spec: { capacity: { storage: 1Gi }, accessModes: [ReadOnlyMany], csi: { driver: example.com, volumeHandle: h } }
---
kind: HorizontalPodAutoscaler
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: sample }
  maxReplicas: 3
  behavior: { scaleDown: { stabilizationWindowSeconds: 0 } }
---
{ kind: PodDisruptionBudget, spec: { maxUnavailable: 0, selector: {} } }
---
{ kind: NetworkPolicy, spec: { podSelector: {}, ingress: [{}] } }
---
{ kind: Ingress, spec: { defaultBackend: { service: { name: sample, port: { number: 80 } } } } }
---
{ kind: IngressClass, spec: { controller: example.com/ingress } }
---
{ kind: RuntimeClass, handler: runc, overhead: { podFixed: { cpu: 1m } } }
---
{ kind: StorageClass, provisioner: example.com/disks, allowVolumeExpansion: false }
---
{ kind: CSIDriver, spec: { attachRequired: false } }
---
{ kind: CSINode, spec: { drivers: [] } }
---
{ kind: CSIStorageCapacity, storageClassName: sample, capacity: 1Ti }
---
{ kind: VolumeAttachment, spec: { attacher: example.com, nodeName: sample, source: { persistentVolumeName: sample } } }
---
{ kind: VolumeAttributesClass, driverName: example.com, parameters: { iops: "1" } }
---
kind: CertificateSigningRequest
spec:
  signerName: example.com/signer
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHUU1FUUNBUUF3RVRFUE1BMEdBMVVFQXd3R2MyRnRjR3hsTUNvd0JRWURLMlZ3QXlFQUp2TlZCa3ZlL3pYawpSSEF2NmFsam9Wa3U2S0pWemxBczFrRitzZStZYXZLZ0FEQUZCZ01yWlhBRFFRQXRSZkFYa0JKc2tsbW9DZzR4CjUzWU4zRGN0bVFuLzVJL0E4T1V2Y2VReEhTOGppQ3kxVmxTTEl0bDVQSVdrWjVwL2dyNURlZ3NmemI1d1JZUUYKN1prUAotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
---
kind: MutatingWebhookConfiguration
webhooks:
  [
    {
      name: a.example.com,
      sideEffects: None,
      admissionReviewVersions: [v1],
      clientConfig: { url: "https://127.0.0.1:1" },
    },
  ]
---
kind: ValidatingWebhookConfiguration
webhooks:
  [
    {
      name: a.example.com,
      sideEffects: None,
      admissionReviewVersions: [v1],
      clientConfig: { url: "https://127.0.0.1:1" },
    },
  ]
---
kind: ValidatingAdmissionPolicy
spec:
  matchConstraints:
    { resourceRules: [{ apiGroups: [none], apiVersions: [v1], operations: [CREATE], resources: [none] }] }
  validations: [{ expression: "true" }]
---
{ kind: ValidatingAdmissionPolicyBinding, spec: { policyName: sample, validationActions: [Warn] } }
---
{ kind: DeviceClass, spec: { config: [{ opaque: { driver: example.com, parameters: { any: [json] } } }] } }
---
{ kind: ResourceClaim, spec: { devices: { requests: [{ name: r, exactly: { deviceClassName: sample } }] } } }
---
{
  kind: ResourceClaimTemplate,
  spec: { spec: { devices: { requests: [{ name: r, exactly: { deviceClassName: sample } }] } } },
}
---
kind: ResourceSlice
spec:
  driver: example.com
  allNodes: true
  pool: { name: p, resourceSliceCount: 1 }
  devices: [{ name: d, attributes: { zero: { int: 0 }, "no": { bool: false } }, capacity: { memory: { value: 1Gi } } }]
---
{ kind: Widget, spec: { size: 1.5, none: null } }
---
kind: CustomResourceDefinition
metadata: { name: parts.example.com }
spec:
  group: example.com
  scope: Cluster
  names: { plural: parts, kind: Part }
  conversion:
    { strategy: Webhook, webhook: { conversionReviewVersions: [v1], clientConfig: { url: "https://127.0.0.1:1" } } }
  versions:
    - name: v1
      served: false
      storage: true
      additionalPrinterColumns: [{ name: A, type: string, jsonPath: .a }]
      selectableFields: [{ jsonPath: .a }]
      schema: { openAPIV3Schema: { type: object, properties: { a: { type: string } } } }
    - {
        name: v2,
        served: false,
        storage: false,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: object } },
      }
---
# These are served only when they are switched on.
kind: MutatingAdmissionPolicy
spec:
  matchConstraints:
    { resourceRules: [{ apiGroups: [none], apiVersions: [v1], operations: [CREATE], resources: [none] }] }
  reinvocationPolicy: Never
  mutations: [{ patchType: JSONPatch, jsonPatch: { expression: "[JSONPatch{op: 'remove', path: '/a'}]" } }]
---
{ kind: MutatingAdmissionPolicyBinding, spec: { policyName: sample } }
---
{ kind: DeviceTaintRule, spec: { taint: { key: k, effect: NoSchedule } } }
---
{
  kind: LeaseCandidate,
  spec: { leaseName: sample, binaryVersion: 1.34.0, emulationVersion: 1.34.0, strategy: OldestEmulationVersion },
}
---
{ kind: StorageVersionMigration, spec: { resource: { group: apps, version: v1, resource: daemonsets } } }
---
kind: ClusterTrustBundle
spec:
  trustBundle: |
    -----BEGIN CERTIFICATE-----
    MIIBODCB66ADAgECAhQh6kbidZdxklFHS7vLBQyyE0OMWjAFBgMrZXAwETEPMA0G
    A1UEAwwGc2FtcGxlMCAXDTI2MTIyOTE4MTYwM1oYDzIxMjYxMjA1MTgxNjAzWjAR
    MQ8wDQYDVQQDDAZzYW1wbGUwKjAFBgMrZXADIQAm5m+Iit8Ox16SxWVbGyEG+cTV
    fB8O844y57jCVclACKNTMFEwHQYDVR0OBBYEFMCqGscLyQkzvWcndUdLscMzLtoB
    MB8GA1UdIwQYMBaAFMCqGscLyQkzvWcndUdLscMzLtoBMA8GA1UdEwEB/wQFMAMB
    Af8wBQYDK2VwA0EAgQ4jhHEqrRDZzBESd6NXcY7A3fZ2vGMNaesJNUzIqg5lK3Sp
    aTTpAQgPnB8FlncD0pbYGi4XYyE3zCbL3VtpAg==
    -----END CERTIFICATE-----
---
kind: PodCertificateRequest
spec:
  signerName: example.com/sample
  podName: sample
  podUID: pod-uid
  serviceAccountName: default
  serviceAccountUID: account-uid
  nodeName: sample
  nodeUID: node-uid
  pkixPublicKey: MCowBQYDK2VwAyEA7Nhab5YmQ0AcAc6tYP+MDOvAygm4TPSMUhOIZvNo0M0=
  proofOfPossession: mKgR+GX2TUqZoBqarEaGs0+yn2ZH9XLU5QsIk/LxwvDSb+oYRdNQfSOm97IrFkJcCVn95DvmsjhNz7pyfD8+Cg==
