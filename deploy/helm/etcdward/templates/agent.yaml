apiVersion: apps/v1
kind: DaemonSet
metadata: {{- include "etcdward.metadata" (list . "agent") | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "etcdward.selector" (list . "agent") | nindent 6 }}
  template: {{- include "etcdward.pod" (list . "agent") | nindent 4 }}
{{- with .Values.etcd.memberLabels }}
---
apiVersion: v1
kind: Service
metadata: {{- include "etcdward.metadata" (list $ "agent" "member") | nindent 2 }}
spec:
  selector: {{ toJson . }}
  # An agent speaks for one member, so it must never be balanced to another.
  internalTrafficPolicy: Local
  # A member without quorum is not ready, and may hold the last copy.
  publishNotReadyAddresses: true
  ports:
    - { name: client, port: {{ $.Values.etcd.memberPort }} }
{{- end }}
