{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- $release := dict "podSelector" (dict "matchLabels" (omit (include "etcdward.selector" (list . "any") | fromYaml) "app.kubernetes.io/component")) }}
{{- /* Only what comes in: the stores, etcd and the receivers may be anywhere. A pod on the host's network is beyond any policy. */}}
{{- range $role := list "agent" "reconciler" "health" "cli" "nats" }}
{{- $own := get $.Values $role }}
{{- if and (dig "enabled" true $own) (not $own.hostNetwork) }}
{{- $selector := dict "matchLabels" (include "etcdward.selector" (list $ $role) | fromYaml) }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "etcdward.metadata" (list $ $role) | nindent 2 }}
spec:
  podSelector: {{ toJson $selector }}
  policyTypes: [Ingress]
  {{- if eq $role "nats" }}
  ingress:
    - ports: [{ port: 4222 }]
      {{- /* An agent on the host's network comes from its node's address, which no label selects. */}}
      {{- if or $policy.nodeCidrs (not $.Values.agent.hostNetwork) }}
      from:
        - {{ toJson $release }}
        {{- range $policy.nodeCidrs }}
        - ipBlock: { cidr: {{ quote . }} }
        {{- end }}
        {{- range $policy.busClients }}
        - {{ toJson . }}
        {{- end }}
      {{- end }}
    - ports: [{ port: 6222 }]
      from: [{ podSelector: {{ toJson $selector }} }]
  {{- else if $own.port }}
  ingress:
    - ports: [{ port: {{ $own.port }} }]
      from: {{ prepend $policy.httpClients $release | toJson }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
