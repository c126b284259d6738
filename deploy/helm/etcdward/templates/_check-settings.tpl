{{/* Refuses settings on which a service would exit, since by then its old pod would be gone. */}}
{{- define "etcdward.checkSettings" -}}
{{- $shapes := .Files.Get "files/shapes.json" | fromJson }}
{{- range $key, $value := include "etcdward.flatten" (list "" .Values.config) | fromJson }}
  {{- $general := regexReplaceAll "^(destinations|notifications)[.][^.]+" $key "${1}.NAME" }}
  {{- /* As JSON, so that a large number keeps its digits. */}}
  {{- $text := kindIs "string" $value | ternary (toString $value) (toJson $value) | trim }}
  {{- if kindIs "slice" $value }}{{ $text = join "," $value }}{{ end }}
  {{- with get $shapes $general }}
    {{- if and $text (not (regexMatch .pattern $text)) }}{{ fail (printf "config.%s %s" $key .why) }}{{ end }}
  {{- end }}
{{- end }}

{{- $variables := list }}
{{- range concat .Values.env .Values.agent.env }}{{ $variables = append $variables .name }}{{ end }}
{{- $agent := (include "etcdward.given" (list . "agent") | fromJson).settings }}
{{- $drills := not (regexMatch "(?i)^(off|false|no|0)$" (($agent.drill).schedule | default "off" | toString)) }}
{{- if and $drills $agent.encryption.recipients (not $agent.encryption.identityFile) (not (has "ETCDWARD_ENCRYPTION_IDENTITY_FILE" $variables)) }}
  {{- fail "config.drill.schedule is set, but a drill cannot open encrypted snapshots without the age identity: set encryption.identitySecret.name" }}
{{- end }}

{{- /* The settings that name a file which each service reads. */}}
{{- $reads := dict
  "agent" (print "^(s3|destinations|nats|snapshot|etcd)[.].*File$" ($drills | ternary "|^encryption[.]identityFile$" ""))
  "reconciler" "^(s3|destinations|nats)[.].*File$"
  "health" "^(nats|notifications)[.].*File$" }}
{{- range $role, $pattern := $reads }}
  {{- $given := include "etcdward.given" (list $ $role) | fromJson }}
  {{- $folders := $.Values.providedFolders }}
  {{- range (include "etcdward.pod" (list $ $role) | fromYaml).spec.containers }}
    {{- range .volumeMounts }}{{ if not (has .name (list "config" "tmp")) }}{{ $folders = append $folders .mountPath }}{{ end }}{{ end }}
  {{- end }}
  {{- range $key, $path := include "etcdward.flatten" (list "" $given.settings) | fromJson }}
    {{- if and $path (regexMatch $pattern $key) (not (hasKey $given.files $key)) }}
      {{- $isMounted := false }}
      {{- range $folders }}{{ if hasPrefix (print (clean . | trimSuffix "/") "/") (print (clean (toString $path)) "/") }}{{ $isMounted = true }}{{ end }}{{ end }}
      {{- if not $isMounted }}
        {{- $instead := regexMatch "^(s3|destinations)[.].*caFile$" $key | ternary (printf "put its text in config.%sData, or " (trimSuffix "File" $key)) "" }}
        {{- fail (printf "config.%s is %v, which nothing mounts in the %s's pod: %smount it with %s.extraVolumes and extraVolumeMounts. If the image or a sidecar provides it, add its folder to providedFolders" $key $path $role $instead $role) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{/* (list prefix settings): the values by dotted key. */}}
{{- define "etcdward.flatten" -}}
{{- $found := dict }}
{{- range $name, $value := last . }}
  {{- $key := print (first $) $name }}
  {{- if kindIs "map" $value }}
    {{- range $below, $each := include "etcdward.flatten" (list (print $key ".") $value) | fromJson }}{{ $_ := set $found $below $each }}{{ end }}
  {{- else if not (kindIs "invalid" $value) }}
    {{- $_ := set $found $key $value }}
  {{- end }}
{{- end }}
{{- toJson $found }}
{{- end }}
