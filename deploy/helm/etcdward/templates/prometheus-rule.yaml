{{- $own := .Values.metrics.prometheusRule }}
{{- if $own.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- merge (include "etcdward.metadata" (list . "metrics" "alerts") | fromYaml) (dict "labels" $own.labels) | toYaml | nindent 2 }}
spec:
  groups:
    {{- range (.Files.Get "files/alerts.yaml" | fromYaml).groups }}
    {{- if or $own.symptoms (ne .name "etcdward-symptoms") }}
    {{- range .rules }}{{ $_ := set .annotations "runbook_url" (print $own.runbookPrefix .annotations.runbook_url) }}{{ end }}
    {{- list . | toYaml | nindent 4 }}
    {{- end }}
    {{- end }}
{{- end }}
