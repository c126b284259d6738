{{- range $role := list "reconciler" "health" "cli" }}
{{- $own := get $.Values $role }}
{{- if or (ne $role "cli") $own.enabled }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "etcdward.metadata" (list $ $role) | nindent 2 }}
spec:
  replicas: {{ eq $role "cli" | ternary 1 $own.replicas }}
  selector:
    matchLabels: {{- include "etcdward.selector" (list $ $role) | nindent 6 }}
  template: {{- include "etcdward.pod" (list $ $role) | nindent 4 }}
{{- end }}
{{- if $own.port }}
---
apiVersion: v1
kind: Service
metadata: {{- include "etcdward.metadata" (list $ $role) | nindent 2 }}
spec:
  selector: {{- include "etcdward.selector" (list $ $role) | nindent 4 }}
  {{- if eq $role "health" }}
  # Without the bus it is not ready, and is still the one to say so.
  publishNotReadyAddresses: true
  {{- end }}
  ports:
    - { name: http, port: {{ $own.port }}, targetPort: http }
{{- end }}
{{- end }}
