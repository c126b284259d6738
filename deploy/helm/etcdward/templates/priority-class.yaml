{{- if .Values.priorityClass.enabled }}
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: {{ include "etcdward.priorityClass" . }}
  labels: {{ (include "etcdward.metadata" (list . "priority") | fromYaml).labels | toJson }}
value: {{ int64 .Values.priorityClass.value }}
description: Keeps etcd's backups running when a node is short of room.
{{- end }}
