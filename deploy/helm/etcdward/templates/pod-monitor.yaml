{{- if .Values.metrics.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- merge (include "etcdward.metadata" (list . "metrics") | fromYaml) (dict "labels" .Values.metrics.podMonitor.labels) | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: etcdward
      app.kubernetes.io/instance: {{ quote .Release.Name }}
  podMetricsEndpoints:
    - port: http
      interval: {{ .Values.metrics.podMonitor.interval }}
      # The metrics' own node label names the member.
      honorLabels: true
{{- end }}
