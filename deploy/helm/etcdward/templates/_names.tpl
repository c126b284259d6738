{{/* Templates that serve several roles take (list $ role). */}}

{{/* Short enough for the longest suffix, and for a StatefulSet's revision label. */}}
{{- define "etcdward.name" -}}
{{ contains "etcdward" .Release.Name | ternary .Release.Name (print .Release.Name "-etcdward") | trunc 46 | trimSuffix "-" }}
{{- end }}

{{- define "etcdward.selector" -}}
app.kubernetes.io/name: etcdward
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* (list $ role suffix), where the suffix may be left out if it is the role. */}}
{{- define "etcdward.metadata" -}}
{{- $ := first . -}}
name: {{ include "etcdward.name" $ }}-{{ last . }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "etcdward.selector" (list $ (index . 1)) | nindent 2 }}
  app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $.Release.Service }}
{{- end }}

{{- define "etcdward.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "etcdward.busSecret" -}}
{{ .Values.nats.auth.existingSecret | default (print (include "etcdward.name" .) "-bus") }}
{{- end }}

{{- define "etcdward.busTlsSecret" -}}
{{ .Values.nats.tls.existingSecret | default (print (include "etcdward.name" .) "-bus-tls") }}
{{- end }}

{{/* A name as one token of a subject, as toToken in packages/contracts writes it. */}}
{{- define "etcdward.token" -}}
{{- range regexFindAll "." . -1 -}}
{{ regexMatch "[A-Za-z0-9-]" . | ternary . (regexReplaceAll ".." (printf "%x" .) "_${0}") }}
{{- end -}}
{{- end }}

{{/* Not empty if a setting's value means yes, in any of the spellings that etcdward takes. */}}
{{- define "etcdward.isOn" -}}
{{ regexFind "(?i)^(true|yes|on|1)$" (toString .) }}
{{- end }}

{{/* A class is not in a namespace, so its name has that too. */}}
{{- define "etcdward.priorityClass" -}}
{{ include "etcdward.name" . }}-{{ .Release.Namespace }}
{{- end }}

{{/* The keys of the bus's Secret. */}}
{{- define "etcdward.busUsers" -}}
agent reconciler health operator subscriber route
{{- end }}

{{/* Not empty under `helm install` and Flux, where even a list of nothing has fields. Empty under `helm template` and Argo CD. */}}
{{- define "etcdward.seesCluster" -}}
{{- if lookup "v1" "ConfigMap" .Release.Namespace "" }}yes{{ end }}
{{- end }}
