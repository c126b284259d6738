{{/* Where things are on an agent's host. The chart must know before the pod starts, so it reads none of the host's files. */}}
{{- define "etcdward.host" -}}
{{- $config := .Values.config }}
{{- $host := $config.host | default dict }}
{{- $etcd := $config.etcd | default dict }}
{{- $found := dict }}
{{- if has $config.distribution (list "k3s" "rke2") }}
  {{- $server := print ($host.dataDir | default (print "/var/lib/rancher/" $config.distribution)) "/server" | clean }}
  {{- $found = dict
    "caFile" (print $server "/tls/etcd/server-ca.crt")
    "certFile" (print $server "/tls/etcd/client.crt")
    "keyFile" (print $server "/tls/etcd/client.key")
    "dataDir" (print $server "/db/etcd")
    "theirSnapshots" ($host.snapshotDir | default (print $server "/db/snapshots") | clean)
    "tokenFile" ($host.tokenFile | default (print $server "/token")) }}
{{- else if eq $config.distribution "kubeadm" }}
  {{- $ca := $etcd.caFile | default "/etc/kubernetes/pki/etcd/ca.crt" }}
  {{- $found = dict
    "caFile" $ca
    "certFile" (print (dir $ca) "/healthcheck-client.crt")
    "keyFile" (print (dir $ca) "/healthcheck-client.key")
    "dataDir" ($host.dataDir | default "/var/lib/etcd") }}
{{- else if eq $config.distribution "talos" }}
  {{- $found = dict
    "caFile" "/system/secrets/etcd/ca.crt"
    "certFile" "/system/secrets/etcd/admin.crt"
    "keyFile" "/system/secrets/etcd/admin.key"
    "dataDir" "/var/lib/etcd" }}
{{- end }}
{{- $_ := set $found "caFolder" (dir ($etcd.caFile | default $found.caFile | default "")) }}
{{- range $key := list "caFile" "certFile" "keyFile" "dataDir" }}
  {{- with get $etcd $key }}{{ $_ := set $found $key . }}{{ end }}
{{- end }}
{{- if or .Values.etcd.tlsSecret.name (hasPrefix "http://" ($etcd.endpoint | default "")) }}
  {{- $found = omit $found "caFile" "certFile" "keyFile" }}
{{- end }}
{{- $_ := set $found "stateDir" ($config.stateDir | default "/var/lib/etcdward" | clean) }}
{{- $_ := set $found "snapshotDir" (($config.snapshot).dir | default (print $found.stateDir "/snapshots") | clean) }}
{{- toJson $found }}
{{- end }}

{{/* The agent's hostPath mounts. Each keeps its path, so that what etcdward prints is true on the host. */}}
{{- define "etcdward.hostMounts" -}}
{{- $host := include "etcdward.host" . | fromJson }}
{{- $mounts := list (dict "name" "state" "path" $host.stateDir "type" "DirectoryOrCreate") }}
{{- if not (hasPrefix (print $host.stateDir "/") $host.snapshotDir) }}
  {{- $mounts = append $mounts (dict "name" "snapshots" "path" $host.snapshotDir "type" "DirectoryOrCreate") }}
{{- end }}
{{- /* Single files, because their folder also holds the CA's key. */}}
{{- range $name, $path := dict "etcd-ca" $host.caFile "etcd-cert" $host.certFile "etcd-key" $host.keyFile }}
  {{- if $path }}{{ $mounts = append $mounts (dict "name" $name "path" $path "type" "File" "readOnly" true) }}{{ end }}
{{- end }}
{{- with $host.dataDir }}
  {{- $mounts = append $mounts (dict "name" "etcd-data" "path" (clean .) "type" "Directory" "readOnly" true) }}
{{- end }}
{{- with $host.theirSnapshots }}
  {{- if ne . $host.snapshotDir }}
    {{- $mounts = append $mounts (dict "name" "their-snapshots" "path" . "type" "DirectoryOrCreate") }}
  {{- end }}
  {{- $mounts = append $mounts (dict "name" "their-metadata" "path" (print (dir .) "/.metadata" | clean) "type" "DirectoryOrCreate") }}
  {{- /* Extra metadata goes beside a snapshot's folder, for ours as for theirs. */}}
  {{- if and (ne (dir .) (dir $host.snapshotDir)) (not (hasPrefix (print $host.stateDir "/") $host.snapshotDir)) }}
    {{- $mounts = append $mounts (dict "name" "metadata" "path" (print (dir $host.snapshotDir) "/.metadata" | clean) "type" "DirectoryOrCreate") }}
  {{- end }}
{{- end }}
{{- if and .Values.agent.mountServerToken $host.tokenFile }}
  {{- $mounts = append $mounts (dict "name" "server-token" "path" $host.tokenFile "type" "File" "readOnly" true) }}
{{- end }}
{{- range $mounts }}
  {{- if not (isAbs .path) }}{{ fail (printf "%s is mounted from the host, so it must be an absolute path" .path) }}{{ end }}
  {{- if hasPrefix (print (trimSuffix "/" .path) "/") (print $host.caFolder "/") }}
    {{- fail (printf "mounting %s would expose etcd's CA key in %s: choose another folder" .path $host.caFolder) }}
  {{- end }}
{{- end }}
{{- toJson $mounts }}
{{- end }}
