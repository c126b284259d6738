{{- /* What is generated here is looked up first, so that an upgrade keeps it. */}}
{{- if not .Values.nats.auth.existingSecret }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "etcdward.busSecret" .)).data | default dict }}
apiVersion: v1
kind: Secret
metadata: {{- include "etcdward.metadata" (list . "nats" "bus") | nindent 2 }}
{{- /* Otherwise it stays empty, and bus-passwords.yaml fills it. */}}
{{- if include "etcdward.seesCluster" . }}
data:
  {{- range include "etcdward.busUsers" . | splitList " " }}
  {{ . }}: {{ get $kept . | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
{{- end }}
{{- end }}
{{- if and .Values.nats.tls.enabled (not .Values.nats.tls.existingSecret) }}
{{- $data := (lookup "v1" "Secret" .Release.Namespace (include "etcdward.busTlsSecret" .)).data }}
{{- if not $data }}
  {{- $service := print (include "etcdward.name" .) "-nats" }}
  {{- /* localhost is for kubectl port-forward. */}}
  {{- $names := list (printf "%s.%s.svc" $service .Release.Namespace) (printf "*.%s-peers.%s.svc" $service .Release.Namespace) $service "localhost" }}
  {{- $ca := genCA (print $service " CA") 3650 }}
  {{- $pair := genSignedCert $service (list "127.0.0.1") $names 3650 $ca }}
  {{- $data = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key) }}
{{- end }}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata: {{- include "etcdward.metadata" (list . "nats" "bus-tls") | nindent 2 }}
data: {{- toYaml $data | nindent 2 }}
{{- end }}
