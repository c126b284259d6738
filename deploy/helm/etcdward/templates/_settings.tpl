{{/* Refuses values that would install and then not work. */}}
{{- define "etcdward.check" -}}
{{- $config := .Values.config }}
{{- $nats := .Values.nats }}
{{- if and ($config.s3).bucket (not $config.cluster) }}
  {{- fail "config.cluster is required with a bucket: set it to a name that no other cluster uses" }}
{{- end }}
{{- $owned := dict
  "node" (list $config.node "each agent takes its Node's name")
  "http.listen" (list ($config.http).listen "set listenAddress and each service's port")
  "host.configFile" (list ($config.host).configFile "the host's files are not read; set config.host.dataDir")
  "snapshot.hostDir" (list ($config.snapshot).hostDir "config.snapshot.dir is the host's path already") }}
{{- range $key := list "user" "password" "passwordFile" "credsFile" }}
  {{- $_ := set $owned (print "nats." $key) (list (get ($config.nats | default dict) $key) "each role has its own user; see nats.auth") }}
{{- end }}
{{- if $nats.enabled }}
  {{- $_ := set $owned "nats.servers" (list ($config.nats).servers "for an outside NATS, set nats.enabled to false") }}
  {{- $_ := set $owned "nats.replicas" (list ($config.nats).replicas "it follows nats.replicas") }}
  {{- if ne $nats.auth.kind "password" }}{{ fail "the chart's own NATS takes only passwords: set nats.auth.kind to password" }}{{ end }}
{{- else if not ($config.nats).servers }}
  {{- fail "config.nats.servers is required when nats.enabled is false" }}
{{- else if and $nats.tls.enabled (not $nats.tls.existingSecret) }}
  {{- fail "an outside NATS needs its CA in nats.tls.existingSecret; for a public CA, use tls:// and leave nats.tls off" }}
{{- else if and (eq $nats.auth.kind "creds") (not $nats.auth.existingSecret) }}
  {{- fail "nats.auth.kind creds needs nats.auth.existingSecret" }}
{{- end }}
{{- range $key, $entry := $owned }}
  {{- if first $entry }}{{ fail (printf "config.%s cannot be set here: %s" $key (last $entry)) }}{{ end }}
{{- end }}
{{- end }}

{{/* The secret settings that are written under config, by dotted key. */}}
{{- define "etcdward.writtenSecrets" -}}
{{- $found := dict }}
{{- range $key := list "etcd.password" "s3.accessKey" "s3.secretKey" "s3.sessionToken" "snapshot.heartbeatUrl" "s3.proxy" "nats.servers" }}
  {{- $path := splitList "." $key }}
  {{- $value := get (get $.Values.config (first $path) | default dict) (last $path) | default "" | join "," }}
  {{- $isAddress := has $key (list "s3.proxy" "nats.servers") }}
  {{- if and $value (or (not $isAddress) (contains "@" $value)) }}{{ $_ := set $found $key $value }}{{ end }}
{{- end }}
{{- toJson $found }}
{{- end }}

{{/*
What one role is given: "settings" for its configuration file, "files" from Secrets by the setting that names them,
and "variables" for addresses with credentials, which have no …File twin.
*/}}
{{- define "etcdward.given" -}}
{{- $ := first . }}
{{- $role := last . }}
{{- $values := $.Values }}
{{- $name := include "etcdward.name" $ }}
{{- $host := include "etcdward.host" $ | fromJson }}
{{- $settings := deepCopy $values.config }}
{{- range list "etcd" "nats" "s3" "snapshot" "encryption" "http" }}
  {{- $_ := set $settings . (get $settings . | default dict) }}
{{- end }}
{{- $files := dict }}
{{- $variables := dict }}

{{- range $key, $_ := include "etcdward.writtenSecrets" $ | fromJson }}
  {{- $path := splitList "." $key }}
  {{- $_ := unset (get $settings (first $path)) (last $path) }}
  {{- if has $key (list "s3.proxy" "nats.servers") }}
    {{- $_ := set $variables (print "ETCDWARD_" ($key | replace "." "_" | upper)) $key }}
  {{- else }}
    {{- $_ := set $files (print $key "File") (list (print $name "-settings") $key) }}
  {{- end }}
{{- end }}

{{- with (eq $role "reconciler" | ternary $values.reconciler $values.agent).s3Secret | default $values.s3.existingSecret }}
  {{- $secret := . }}
  {{- $_ := unset $files "s3.sessionTokenFile" }}
  {{- range $setting, $key := $values.s3.keys }}
    {{- if $key }}{{ $_ := set $files (printf "s3.%sFile" $setting) (list $secret $key) }}{{ end }}
  {{- end }}
{{- end }}
{{- if eq $role "health" }}
  {{- $files = omit $files "s3.accessKeyFile" "s3.secretKeyFile" "s3.sessionTokenFile" }}
  {{- $variables = omit $variables "ETCDWARD_S3_PROXY" }}
{{- end }}
{{- if and $values.encryption.identitySecret.name (has $role (list "agent" "cli")) }}
  {{- $_ := set $files "encryption.identityFile" (list $values.encryption.identitySecret.name $values.encryption.identitySecret.key) }}
{{- end }}

{{- if eq $role "agent" }}
  {{- $_ := set $settings "stateDir" $host.stateDir }}
  {{- $_ := mergeOverwrite $settings.etcd (pick $host "caFile" "certFile" "keyFile" "dataDir") }}
  {{- with $values.etcd.tlsSecret }}
    {{- if .name }}
      {{- $_ := merge $files (dict "etcd.caFile" (list .name .ca) "etcd.certFile" (list .name .cert) "etcd.keyFile" (list .name .key)) }}
    {{- end }}
  {{- end }}
  {{- if and $values.etcd.memberLabels (not $settings.etcd.endpoint) }}
    {{- $_ := set $settings.etcd "endpoint" (printf "%s-member.%s.svc:%v" $name $.Release.Namespace $values.etcd.memberPort) }}
  {{- end }}
{{- else }}
  {{- /* Only an agent has a member and a disk. */}}
  {{- $files = omit $files "etcd.passwordFile" "snapshot.heartbeatUrlFile" }}
  {{- $_ := set $settings "etcd" (pick $settings.etcd "quota") }}
  {{- $_ := set $settings "snapshot" (omit $settings.snapshot "dir" "heartbeatUrlFile") }}
  {{- $_ := set $settings "stateDir" "/tmp/etcdward" }}
{{- end }}
{{- if has $role (list "agent" "reconciler") }}{{ $_ := set $settings.snapshot "hostDir" $host.snapshotDir }}{{ end }}

{{- $user := eq $role "cli" | ternary "operator" $role }}
{{- $credential := list (include "etcdward.busSecret" $) $user }}
{{- if eq $values.nats.auth.kind "creds" }}
  {{- $_ := set $files "nats.credsFile" $credential }}
{{- else }}
  {{- $_ := set $settings.nats "user" (print $values.nats.auth.prefix $user) }}
  {{- $_ := set $files "nats.passwordFile" $credential }}
{{- end }}
{{- if $values.nats.enabled }}
  {{- $_ := set $settings.nats "servers" (list (printf "nats://%s-nats.%s.svc:4222" $name $.Release.Namespace)) }}
  {{- $_ := set $settings.nats "replicas" $values.nats.replicas }}
{{- end }}
{{- if $values.nats.tls.enabled }}{{ $_ := set $files "nats.caFile" (list (include "etcdward.busTlsSecret" $) "ca.crt") }}{{ end }}

{{- if ne $role "cli" }}
  {{- $address := include "etcdward.onLoopback" . | empty | ternary $values.listenAddress "127.0.0.1" }}
  {{- $_ := set $settings.http "listen" (printf "%s:%v" $address (get $values $role).port) }}
{{- end }}
{{- range $key, $_ := $files }}
  {{- $path := splitList "." $key }}
  {{- $_ := set (get $settings (first $path)) (last $path) (print "/etc/etcdward/" $key) }}
{{- end }}
{{- toJson (dict "settings" $settings "files" $files "variables" $variables) }}
{{- end }}

{{/* Not empty for an agent on the host's network that nothing scrapes. */}}
{{- define "etcdward.onLoopback" -}}
{{- $values := (first .).Values }}
{{- if and (eq (last .) "agent") $values.agent.hostNetwork (not $values.metrics.annotations) (not $values.metrics.podMonitor.enabled) }}yes{{ end }}
{{- end }}
