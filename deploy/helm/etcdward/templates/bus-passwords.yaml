{{- /* A tool that only renders the chart cannot look up what it made last time, so a Job makes the passwords, once. */}}
{{- if and (not .Values.nats.auth.existingSecret) (not (include "etcdward.seesCluster" .)) }}
{{- $metadata := include "etcdward.metadata" (list . "passwords") | fromYaml }}
{{- $secret := include "etcdward.busSecret" . }}
{{- $own := .Values.health }}
apiVersion: v1
kind: ServiceAccount
metadata: {{ toJson $metadata }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{ toJson $metadata }}
rules:
  - { apiGroups: [""], resources: [secrets], resourceNames: [{{ quote $secret }}], verbs: [get, patch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{ toJson $metadata }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $metadata.name }} }
subjects:
  - { kind: ServiceAccount, name: {{ $metadata.name }}, namespace: {{ quote .Release.Namespace }} }
---
{{- $account := "/var/run/secrets/kubernetes.io/serviceaccount" }}
{{- $container := dict
  "name" "passwords"
  "image" (include "etcdward.image" .)
  "imagePullPolicy" .Values.image.pullPolicy
  "command" (concat (list "node" "--input-type=module" "--eval" (.Files.Get "files/fill-passwords.js") $account .Release.Namespace $secret) (include "etcdward.busUsers" . | splitList " "))
  "env" (list (dict "name" "NODE_EXTRA_CA_CERTS" "value" (print $account "/ca.crt")))
  "resources" $own.resources
  "securityContext" $own.securityContext }}
{{- $pod := merge (dict "restartPolicy" "OnFailure" "serviceAccountName" $metadata.name "nodeSelector" $own.nodeSelector "containers" (list $container)) (include "etcdward.podBasics" (list . "health") | fromYaml) }}
apiVersion: batch/v1
kind: Job
metadata:
  # A Job cannot be changed, so another pod needs another name.
  name: {{ $metadata.name }}-{{ toJson (list $pod $own.podAnnotations) | sha256sum | trunc 6 }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{ toJson $metadata.labels }}
  annotations:
    argocd.argoproj.io/hook: Sync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation,HookSucceeded
spec:
  template:
    metadata:
      labels: {{ include "etcdward.selector" (list . "passwords") | fromYaml | toJson }}
      annotations: {{ toJson $own.podAnnotations }}
    spec: {{ toJson $pod }}
{{- end }}
