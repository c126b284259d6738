{{/* Refuses values that would install and then not work. */}}
{{- define "etcdward.check" -}}
{{- $config := .Values.config }}
{{- $nats := .Values.nats }}
{{- if and (include "etcdward.destinations" . | fromJson) (not $config.cluster) }}
  {{- fail "config.cluster is required with a destination: set it to a name that no other cluster uses" }}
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
{{- $variables := list }}
{{- range concat .Values.env .Values.health.env }}{{ $variables = append $variables (trimSuffix "_FILE" .name) }}{{ end }}
{{- range $name, $settings := include "etcdward.receivers" . | fromJson }}
  {{- $urls := compact (list $settings.url $settings.urlFile (get ($.Values.notifications | default dict) $name)) }}
  {{- if gt (len $urls) 1 }}
    {{- fail (printf "the receiver %s has several URLs: keep one of notifications.%s, and url and urlFile in config.notifications.%s" $name $name $name) }}
  {{- else if not (or $urls (has (printf "ETCDWARD_NOTIFICATIONS_%s_URL" (upper $name | replace "-" "_")) $variables)) }}
    {{- fail (printf "the receiver %s has no URL: set notifications.%s.existingSecret" $name $name) }}
  {{- end }}
{{- end }}
{{- end }}

{{/* The settings of each receiver of notifications, by name. One that has only a Secret takes the defaults. */}}
{{- define "etcdward.receivers" -}}
{{- $found := dict }}
{{- range $name, $own := .Values.notifications }}{{ if $own }}{{ $_ := set $found $name dict }}{{ end }}{{ end }}
{{- range $name, $settings := .Values.config.notifications }}
  {{- if kindIs "map" $settings }}{{ $_ := set $found $name $settings }}{{ end }}
{{- end }}
{{- toJson $found }}
{{- end }}

{{/* The secret settings that are written under config, by dotted key. */}}
{{- define "etcdward.writtenSecrets" -}}
{{- $found := dict }}
{{- $keys := list "etcd.password" "snapshot.heartbeatUrl" "nats.servers" }}
{{- range $section := include "etcdward.destinations" . | fromJson | keys | concat (list "s3") | uniq }}
  {{- range list "accessKey" "secretKey" "sessionToken" "accountKey" "sasToken" "proxy" }}
    {{- $keys = append $keys (print $section "." .) }}
  {{- end }}
{{- end }}
{{- range include "etcdward.receivers" . | fromJson | keys }}{{ $keys = append $keys (printf "notifications.%s.url" .) }}{{ end }}
{{- range $key := $keys }}
  {{- $value := $.Values.config }}
  {{- range splitList "." $key }}{{ $value = get ($value | default dict) . }}{{ end }}
  {{- $value = $value | default "" | join "," }}
  {{- $isAddress := regexMatch "[.](proxy|servers)$" $key }}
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
{{- $_ := set $settings "notifications" (include "etcdward.receivers" $ | fromJson) }}
{{- $files := dict }}
{{- $variables := dict }}

{{- range $key, $_ := include "etcdward.writtenSecrets" $ | fromJson }}
  {{- $path := splitList "." $key }}
  {{- $section := $settings }}
  {{- range initial $path }}{{ $section = get $section . }}{{ end }}
  {{- $_ := unset $section (last $path) }}
  {{- if and (eq $role "health") (has (first $path) (list "s3" "destinations")) }}
    {{- /* It reads no destination. */}}
  {{- else if and (ne $role "health") (eq (first $path) "notifications") }}
    {{- /* It notifies nobody. */}}
  {{- else if has (last $path) (list "proxy" "servers") }}
    {{- /* As variableOf in packages/config writes it. */}}
    {{- $words := regexReplaceAll "([a-z0-9])([A-Z])" $key "${1}_${2}" | replace "." "_" | replace "-" "_" }}
    {{- $_ := set $variables (print "ETCDWARD_" (upper $words)) $key }}
  {{- else }}
    {{- $_ := set $files (print $key "File") (list (print $name "-settings") $key) }}
  {{- end }}
{{- end }}

{{- if ne $role "health" }}
  {{- range $section, $from := include "etcdward.credentials" . | fromJson }}
    {{- /* A written token belongs to the written keys, which the Secret's displace. */}}
    {{- range list "sessionToken" "accountKey" "sasToken" }}{{ $_ := unset $files (printf "%s.%sFile" $section .) }}{{ end }}
    {{- range $setting, $key := $from.keys }}
      {{- if $key }}{{ $_ := set $files (printf "%s.%sFile" $section $setting) (list $from.secret $key) }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if and (eq $role "health") $settings.notifications }}
  {{- range $receiver, $from := $values.notifications }}
    {{- if $from }}{{ $_ := set $files (printf "notifications.%s.urlFile" $receiver) (list $from.existingSecret ($from.key | default "url")) }}{{ end }}
  {{- end }}
{{- else }}
  {{- $_ := unset $settings "notifications" }}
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
  {{- $section := $settings }}
  {{- range initial $path }}{{ $section = get $section . }}{{ end }}
  {{- $_ := set $section (last $path) (print "/etc/etcdward/" $key) }}
{{- end }}
{{- toJson (dict "settings" $settings "files" $files "variables" $variables) }}
{{- end }}

{{/* Not empty for an agent on the host's network that nothing scrapes. */}}
{{- define "etcdward.onLoopback" -}}
{{- $values := (first .).Values }}
{{- if and (eq (last .) "agent") $values.agent.hostNetwork (not $values.metrics.annotations) (not $values.metrics.podMonitor.enabled) }}yes{{ end }}
{{- end }}
