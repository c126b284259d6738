{{/* The settings of every destination, by the section that holds them: "s3" or "destinations.NAME". */}}
{{- define "etcdward.destinations" -}}
{{- $found := dict }}
{{- if (.Values.config.s3).bucket }}{{ $_ := set $found "s3" (merge (dict "type" "s3") .Values.config.s3) }}{{ end }}
{{- range $name, $settings := .Values.config.destinations }}
  {{- if $settings }}{{ $_ := set $found (print "destinations." $name) $settings }}{{ end }}
{{- end }}
{{- toJson $found }}
{{- end }}

{{/* (list $ role): the existing Secret and its keys, for each section whose credentials this role takes from one. */}}
{{- define "etcdward.credentials" -}}
{{- include "etcdward.checkDestinations" (first .) }}
{{- $values := (first .).Values }}
{{- $owner := eq (last .) "reconciler" | ternary "reconciler" "agent" }}
{{- $found := dict }}
{{- /* The s3 section may get its bucket from a variable, so it does not have to name one. */}}
{{- with (get $values $owner).s3Secret | default $values.s3.existingSecret }}
  {{- $_ := set $found "s3" (dict "secret" . "keys" $values.s3.keys) }}
{{- end }}
{{- range $name, $own := $values.destinations }}
  {{- with $own | default dict }}
    {{- $secret := get . (print $owner "Secret") | default .existingSecret }}
    {{- $keys := .keys | default (dict "accountKey" "accountKey") }}
    {{- if eq (get ($values.config.destinations | default dict) $name | default dict).type "s3" }}
      {{- $keys = merge (dict) (.keys | default dict) (dict "accessKey" "accessKey" "secretKey" "secretKey") }}
    {{- end }}
    {{- if $secret }}{{ $_ := set $found (print "destinations." $name) (dict "secret" $secret "keys" $keys) }}{{ end }}
  {{- end }}
{{- end }}
{{- toJson $found }}
{{- end }}

{{/* Refuses what is under `destinations` and does not fit the destination that it names. */}}
{{- define "etcdward.checkDestinations" -}}
{{- $all := include "etcdward.destinations" . | fromJson }}
{{- $secrets := list "existingSecret" "agentSecret" "reconcilerSecret" "keys" }}
{{- $takes := dict "s3" $secrets "azure" $secrets "directory" (list "volume" "mountPath" "anyUser") }}
{{- $keys := dict "s3" (list "accessKey" "secretKey" "sessionToken") "azure" (list "accountKey" "sasToken") }}
{{- range $name, $own := .Values.destinations }}
  {{- $section := print "destinations." $name }}
  {{- $type := (get $all $section | default dict).type }}
  {{- if and $own (not $type) }}{{ fail (printf "%s is set, but config.%s is not: correct the name, or add its settings there" $section $section) }}{{ end }}
  {{- range $key, $_ := $own }}
    {{- if not (has $key (get $takes $type)) }}{{ fail (printf "%s.%s does not apply to the type %s: remove it" $section $key $type) }}{{ end }}
  {{- end }}
  {{- range $key, $_ := ($own).keys }}
    {{- if not (has $key (get $keys $type)) }}{{ fail (printf "%s.keys.%s does not apply to the type %s: remove it" $section $key $type) }}{{ end }}
  {{- end }}
  {{- if and (($own).keys).accountKey (($own).keys).sasToken }}{{ fail (printf "%s.keys has both accountKey and sasToken: remove one" $section) }}{{ end }}
{{- end }}
{{- end }}

{{/* (list $ role): the volume of each directory destination, and where it is mounted. */}}
{{- define "etcdward.directories" -}}
{{- $ := first . }}
{{- $role := last . }}
{{- $caFolder := (include "etcdward.host" $ | fromJson).caFolder }}
{{- $found := list }}
{{- $taken := dict }}
{{- range $section, $settings := include "etcdward.destinations" $ | fromJson }}
{{- if and (eq $settings.type "directory") (ne $role "health") }}
  {{- $own := get $.Values.destinations (trimPrefix "destinations." $section) | default dict }}
  {{- $path := $settings.path | default "" | toString | clean }}
  {{- $mountPath := $own.mountPath | default $path | clean }}
  {{- $volume := deepCopy ($own.volume | default dict) }}
  {{- if not (isAbs $path) }}{{ fail (printf "config.%s.path must be an absolute path" $section) }}{{ end }}
  {{- if not $volume }}
    {{- fail (printf "config.%s is a directory, and has no volume: set %s.volume, as in { persistentVolumeClaim: { claimName: backups } }" $section $section) }}
  {{- else if or (hasKey $volume "emptyDir") (hasKey $volume "ephemeral") }}
    {{- fail (printf "%s.volume would be lost with its pod: use a claim, nfs or hostPath" $section) }}
  {{- else if not (hasPrefix (print $mountPath "/") (print $path "/")) }}
    {{- fail (printf "config.%s.path is not inside %s.mountPath: correct one of them" $section $section) }}
  {{- else if hasKey $taken $mountPath }}
    {{- fail (printf "%s and %s are both mounted at %s: give each a path of its own" (get $taken $mountPath) $section $mountPath) }}
  {{- end }}
  {{- $_ := set $taken $mountPath $section }}
  {{- $mount := dict "name" (printf "destination-%d" (len $found)) "mountPath" $mountPath }}
  {{- with $volume.hostPath }}
    {{- /* A folder that the kubelet made where a share is missing would take backups onto the node's own disk. */}}
    {{- if ne (.type | default "Directory") "Directory" }}
      {{- fail (printf "%s.volume.hostPath.type must be Directory: make the folder on each node yourself" $section) }}
    {{- end }}
    {{- if hasPrefix (print (.path | default "" | clean | trimSuffix "/") "/") (print $caFolder "/") }}
      {{- fail (printf "mounting %s would expose etcd's CA key in %s: choose another folder" .path $caFolder) }}
    {{- end }}
    {{- $_ := set . "type" "Directory" }}
    {{- /* A share that the host mounts after the pod has started then appears in it. */}}
    {{- $_ := set $mount "mountPropagation" "HostToContainer" }}
  {{- end }}
  {{- /* Only their owner can read the files, and no pod has the capability to pass over that. */}}
  {{- $user := include "etcdward.user" (list $ "agent") }}
  {{- if and (ne (include "etcdward.user" (list $ $role)) $user) (not $own.anyUser) }}
    {{- fail (printf "the %s could not read what agents write to config.%s: set %s.podSecurityContext to run as user %s, as examples/destinations.yaml does, or set %s.anyUser if the share maps all users to one" $role $section $role $user $section) }}
  {{- end }}
  {{- $found = append $found (dict "mount" $mount "volume" (set $volume "name" $mount.name)) }}
{{- end }}
{{- end }}
{{- toJson $found }}
{{- end }}

{{/* (list $ role): the id of the user that its container runs as. */}}
{{- define "etcdward.user" -}}
{{- $own := get (first .).Values (last .) }}
{{- $container := $own.securityContext | default dict }}
{{- hasKey $container "runAsUser" | ternary $container.runAsUser (include "etcdward.podSecurityContext" . | fromJson).runAsUser | toJson }}
{{- end }}
