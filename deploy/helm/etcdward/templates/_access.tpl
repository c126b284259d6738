{{/* What a role needs of the API server: rules for the whole "cluster", and for "kube-system". Empty if nothing. */}}
{{- define "etcdward.access" -}}
{{- $config := (first .).Values.config }}
{{- $role := last . }}
{{- $kubernetes := $config.kubernetes | default dict }}
{{- $setsCondition := include "etcdward.isOn" $kubernetes.nodeCondition }}
{{- if and (has $role (list "agent" "cli")) (has $config.distribution (list "k3s" "rke2")) }}
kube-system:
  - { apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get] }
  - { apiGroups: [""], resources: [configmaps], resourceNames: [{{ $config.distribution }}-etcd-snapshot-extra-metadata], verbs: [get] }
{{- else if and (eq $role "reconciler") (include "etcdward.isOn" $kubernetes.snapshotRecords) }}
cluster:
  - { apiGroups: [k3s.cattle.io], resources: [etcdsnapshotfiles], verbs: [list, create, update, delete] }
kube-system:
  - { apiGroups: [""], resources: [configmaps], resourceNames: [{{ eq $config.distribution "rke2" | ternary "rke2" "k3s" }}-etcd-snapshot-extra-metadata], verbs: [get] }
{{- else if and (eq $role "health") (or $setsCondition $kubernetes.nodeSelector) }}
cluster:
  - { apiGroups: [""], resources: [nodes], verbs: [get, list] }
  {{- if $setsCondition }}
  - { apiGroups: [""], resources: [nodes/status], verbs: [patch] }
  {{- end }}
{{- end }}
{{- end }}
