{{- $name := include "etcdward.name" . }}
{{- range $role := list "agent" "reconciler" "health" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "etcdward.metadata" (list $ $role) | nindent 2 }}
  annotations: {{ toJson (get $.Values $role).serviceAccountAnnotations }}
automountServiceAccountToken: false
{{- range $scope, $rules := include "etcdward.access" (list $ $role) | fromYaml }}
{{- $kind := eq $scope "cluster" | ternary "ClusterRole" "Role" }}
{{- /* These live outside the release's namespace, where another release may have the same name. */}}
{{- $metadata := dict "name" (printf "%s:%s-%s" $.Release.Namespace $name $role) "labels" (include "etcdward.selector" (list $ $role) | fromYaml) }}
{{- if eq $kind "Role" }}{{ $_ := set $metadata "namespace" $scope }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- toYaml $rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ quote $metadata.name }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}-{{ $role }}, namespace: {{ quote $.Release.Namespace }} }
{{- end }}
{{- end }}
