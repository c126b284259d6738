{{/* The part of a pod's spec that every role has, NATS included. */}}
{{- define "etcdward.podBasics" -}}
{{- $ := first . }}
{{- $own := get $.Values (last .) -}}
# A Service named etcdward-… would otherwise inject variables that look like settings.
enableServiceLinks: false
securityContext: {{ include "etcdward.podSecurityContext" . }}
tolerations: {{ toJson $own.tolerations }}
{{- with $own.priorityClassName | default ($.Values.priorityClass.enabled | ternary (include "etcdward.priorityClass" $) "") }}
priorityClassName: {{ quote . }}
{{- end }}
{{- with $.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}

{{/* On Talos, etcd's files belong to its own user, and a root without capabilities cannot read them. */}}
{{- define "etcdward.podSecurityContext" -}}
{{- $values := (first .).Values }}
{{- $context := (get $values (last .)).podSecurityContext | default dict }}
{{- if and (eq (last .) "agent") (eq $values.config.distribution "talos") (not $context.runAsUser) }}
  {{- $context = mergeOverwrite (deepCopy $context) (dict "runAsUser" 60 "runAsGroup" 60 "fsGroup" 60) }}
{{- end }}
{{- toJson $context }}
{{- end }}

{{- define "etcdward.etcdNodes" -}}
{{- if has .Values.config.distribution (list "k3s" "rke2") -}}
node-role.kubernetes.io/etcd: "true"
{{- else -}}
node-role.kubernetes.io/control-plane: ""
{{- end }}
{{- end }}

{{/* The pod of the agent, the reconciler, the health service or the CLI. */}}
{{- define "etcdward.pod" -}}
{{- $ := first . }}
{{- $role := last . }}
{{- $own := get $.Values $role }}
{{- $name := include "etcdward.name" $ }}
{{- $given := include "etcdward.given" . | fromJson }}
{{- $isAgent := eq $role "agent" }}
{{- $hostMounts := $isAgent | ternary (include "etcdward.hostMounts" $ | fromJsonArray) list }}
{{- $directories := include "etcdward.directories" . | fromJsonArray }}
{{- /* Secret files are read again as they change, so only variables count towards a restart. */}}
{{- $written := include "etcdward.writtenSecrets" $ | fromJson }}
{{- $fixed := list $given }}
{{- range $given.variables }}{{ $fixed = append $fixed (get $written .) }}{{ end -}}
metadata:
  labels: {{- merge (include "etcdward.selector" . | fromYaml) $own.podLabels | toYaml | nindent 4 }}
  annotations:
    checksum/config: {{ toJson $fixed | sha256sum | quote }}
    {{- if and $.Values.metrics.annotations $own.port }}
    prometheus.io/scrape: "true"
    prometheus.io/port: {{ quote $own.port }}
    {{- end }}
    {{- with $own.podAnnotations }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- include "etcdward.podBasics" . | nindent 2 }}
  serviceAccountName: {{ $name }}-{{ eq $role "cli" | ternary "agent" $role }}
  automountServiceAccountToken: {{ include "etcdward.access" . | empty | not }}
  affinity: {{ toJson $own.affinity }}
  {{- if $isAgent }}
  nodeSelector: {{ $own.nodeSelector | default (include "etcdward.etcdNodes" $ | fromYaml) | toJson }}
  terminationGracePeriodSeconds: {{ int $own.terminationGracePeriodSeconds }}
  {{- if $own.hostNetwork }}
  hostNetwork: true
  dnsPolicy: ClusterFirstWithHostNet
  {{- end }}
  {{- else }}
  nodeSelector: {{ toJson $own.nodeSelector }}
  {{- end }}
  {{- if and $isAgent (eq $.Values.config.distribution "talos") }}
  {{- $writable := list }}
  {{- range $hostMounts }}{{ if not .readOnly }}{{ $writable = append $writable . }}{{ end }}{{ end }}
  # A host's folder is made for root, and gets no fsGroup.
  initContainers:
    - name: own-state
      image: {{ include "etcdward.image" $ | quote }}
      imagePullPolicy: {{ $.Values.image.pullPolicy }}
      command: [chown, {{ include "etcdward.user" . | quote }}{{ range $writable }}, {{ quote .path }}{{ end }}]
      resources: {{ toJson $own.resources }}
      securityContext:
        runAsNonRoot: false
        runAsUser: 0
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL], add: [CHOWN] }
      volumeMounts:
        {{- range $writable }}
        - { name: {{ .name }}, mountPath: {{ quote .path }} }
        {{- end }}
  {{- end }}
  containers:
    - name: {{ $role }}
      image: {{ include "etcdward.image" $ | quote }}
      imagePullPolicy: {{ $.Values.image.pullPolicy }}
      {{- if eq $role "cli" }}
      # As process 1, the shell ignores a signal that it has no trap for.
      command: [/bin/sh, -c, "trap exit TERM; while :; do sleep 86400 & wait; done"]
      {{- else }}
      args: [serve, {{ $role }}]
      ports:
        - { name: http, containerPort: {{ $own.port }} }
      {{- $target := dict "port" "http" }}
      {{- if include "etcdward.onLoopback" . }}{{ $_ := set $target "host" "127.0.0.1" }}{{ end }}
      startupProbe:
        httpGet: {{ merge (dict "path" "/livez") $target | toJson }}
        periodSeconds: 2
        timeoutSeconds: 5
        failureThreshold: 90
      livenessProbe:
        httpGet: {{ merge (dict "path" "/livez") $target | toJson }}
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: {{ merge (dict "path" "/readyz") $target | toJson }}
        periodSeconds: 5
        timeoutSeconds: 5
      {{- end }}
      env:
        {{- if $isAgent }}
        - name: ETCDWARD_NODE
          valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
        {{- end }}
        {{- range $variable, $key := $given.variables }}
        - name: {{ $variable }}
          valueFrom: { secretKeyRef: { name: {{ $name }}-settings, key: {{ $key }} } }
        {{- end }}
        - { name: ETCDWARD_CONFIG, value: /etc/etcdward/config.yaml }
        {{- with concat $.Values.env $own.env }}{{ toYaml . | nindent 8 }}{{ end }}
      resources: {{ toJson $own.resources }}
      securityContext: {{ toJson $own.securityContext }}
      volumeMounts:
        - { name: config, mountPath: /etc/etcdward, readOnly: true }
        - { name: tmp, mountPath: /tmp }
        {{- range $hostMounts }}
        - { name: {{ .name }}, mountPath: {{ quote .path }}, readOnly: {{ .readOnly | default false }} }
        {{- end }}
        {{- range $directories }}
        - {{ toJson .mount }}
        {{- end }}
        {{- with $own.extraVolumeMounts }}{{ toYaml . | nindent 8 }}{{ end }}
  volumes:
    - name: config
      projected:
        defaultMode: 288 # 0440
        sources:
          - configMap:
              name: {{ $name }}-config
              items: [{ key: {{ $role }}.yaml, path: config.yaml }]
          {{- range $setting, $from := $given.files }}
          - secret:
              name: {{ first $from | quote }}
              items: [{ key: {{ last $from | quote }}, path: {{ $setting }} }]
          {{- end }}
    - { name: tmp, emptyDir: {} }
    {{- range $hostMounts }}
    {{- /* The kubelet checks a type, and on Talos it runs in a container that sees none of these paths. */}}
    - { name: {{ .name }}, hostPath: { path: {{ quote .path }}{{ if ne $.Values.config.distribution "talos" }}, type: {{ .type }}{{ end }} } }
    {{- end }}
    {{- range $directories }}
    - {{ toJson .volume }}
    {{- end }}
    {{- with $own.extraVolumes }}{{ toYaml . | nindent 4 }}{{ end }}
{{- end }}
