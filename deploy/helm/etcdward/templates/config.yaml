{{- include "etcdward.check" . }}
{{- include "etcdward.checkSettings" . }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "etcdward.metadata" (list . "config") | nindent 2 }}
data:
  {{- range $role := list "agent" "reconciler" "health" "cli" }}
  {{ $role }}.yaml: |
    {{- (include "etcdward.given" (list $ $role) | fromJson).settings | toYaml | nindent 4 }}
  {{- end }}
{{- with include "etcdward.writtenSecrets" . | fromJson }}
---
apiVersion: v1
kind: Secret
metadata: {{- include "etcdward.metadata" (list $ "config" "settings") | nindent 2 }}
data:
  {{- range $key, $value := . }}
  {{ $key }}: {{ b64enc $value | quote }}
  {{- end }}
{{- end }}
