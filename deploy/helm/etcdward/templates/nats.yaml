{{- if .Values.nats.enabled }}
{{- $nats := .Values.nats }}
{{- $name := print (include "etcdward.name" .) "-nats" }}
{{- $selector := include "etcdward.selector" (list . "nats") | fromYaml }}
{{- $image := $nats.image | default (include "etcdward.image" .) }}
{{- $isCluster := gt (int $nats.replicas) 1 }}
apiVersion: v1
kind: Service
metadata: {{- include "etcdward.metadata" (list . "nats") | nindent 2 }}
spec:
  selector: {{ toJson $selector }}
  ports:
    - { name: client, port: 4222 }
---
apiVersion: v1
kind: Service
metadata: {{- include "etcdward.metadata" (list . "nats" "nats-peers") | nindent 2 }}
spec:
  selector: {{ toJson $selector }}
  clusterIP: None
  # The servers must find each other to become ready.
  publishNotReadyAddresses: true
  ports:
    - { name: route, port: 6222 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "etcdward.metadata" (list . "nats") | nindent 2 }}
spec:
  serviceName: {{ $name }}-peers
  replicas: {{ $nats.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{ toJson $selector }}
  template:
    metadata:
      labels: {{ merge (deepCopy $selector) $nats.podLabels | toJson }}
      annotations:
        checksum/config: {{ (include (print .Template.BasePath "/nats-config.yaml") . | fromYaml).data | toJson | sha256sum | quote }}
        {{- with $nats.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      {{- include "etcdward.podBasics" (list . "nats") | nindent 6 }}
      automountServiceAccountToken: false
      nodeSelector: {{ toJson $nats.nodeSelector }}
      {{- if $nats.affinity }}
      affinity: {{ toJson $nats.affinity }}
      {{- else }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm: { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: {{ toJson $selector }} } }
      {{- end }}
      {{- if eq $nats.storage.kind "hostPath" }}
      # The kubelet makes the folder for root, and applies no fsGroup to a hostPath.
      initContainers:
        - name: own-data
          image: {{ quote $image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [chown, "{{ int $nats.podSecurityContext.runAsUser }}", /data]
          env:
            - { name: POD_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
          resources: {{ toJson $nats.resources }}
          securityContext:
            runAsNonRoot: false
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL], add: [CHOWN] }
          volumeMounts:
            - { name: data, mountPath: /data, subPathExpr: $(POD_NAME) }
      {{- end }}
      containers:
        - name: nats
          image: {{ quote $image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [nats-server, --config, /etc/nats/nats.conf]
          env:
            - { name: POD_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            {{- $prefix := $nats.auth.prefix | upper | replace "-" "_" }}
            {{- range concat (list "agent" "reconciler" "health" "operator" "subscriber") ($isCluster | ternary (list "route") list) }}
            - name: SECRET_{{ upper . }}
              valueFrom: { secretKeyRef: { name: {{ include "etcdward.busSecret" $ | quote }}, key: {{ . }} } }
            {{- /* NATS parses a variable's value, so a password that starts with a digit needs the quotes. */}}
            - { name: {{ if ne . "route" }}{{ $prefix }}{{ end }}PASSWORD_{{ upper . }}, value: '"$(SECRET_{{ upper . }})"' }
            {{- end }}
            {{- if $isCluster }}
            {{- $routes := list }}
            {{- range until (int $nats.replicas) }}
              {{- $routes = append $routes (printf "nats://route:$(SECRET_ROUTE)@%s-%d.%s-peers.%s.svc:6222" $name . $name $.Release.Namespace) }}
            {{- end }}
            - { name: ROUTES, value: {{ toJson $routes | quote }} }
            {{- end }}
          ports:
            - { name: client, containerPort: 4222 }
            - { name: route, containerPort: 6222 }
            - { name: monitor, containerPort: 8222 }
          startupProbe:
            httpGet: { port: monitor, path: "/healthz?js-enabled-only=true" }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          livenessProbe:
            {{- if and $isCluster (not $nats.image) }}
            # A new cluster can settle on two servers while the third follows unheard. All then call themselves
            # healthy, no stream of three replicas can be made, and only a restart mends it.
            exec:
              command:
                - node
                - --eval
                - >-
                  fetch("http://127.0.0.1:8222/jsz").then((answer) => answer.json())
                  .then(({ disabled, meta_cluster: meta }) => process.exit(disabled || meta?.cluster_size === 2 ? 1 : 0))
            {{- else }}
            httpGet: { port: monitor, path: "/healthz?js-enabled-only=true" }
            {{- end }}
            # On a starved node, starting the probe alone can take many seconds. That must not kill a sound server.
            timeoutSeconds: 60
            periodSeconds: 20
            failureThreshold: 3
          readinessProbe:
            httpGet: { port: monitor, path: "/healthz?js-server-only=true" }
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson $nats.resources }}
          securityContext: {{ toJson $nats.securityContext }}
          volumeMounts:
            - { name: config, mountPath: /etc/nats, readOnly: true }
            - { name: data, mountPath: /data{{ if eq $nats.storage.kind "hostPath" }}, subPathExpr: $(POD_NAME){{ end }} }
      volumes:
        - name: config
          projected:
            defaultMode: 288 # 0440
            sources:
              - configMap: { name: {{ $name }} }
              {{- if $nats.tls.enabled }}
              - secret: { name: {{ include "etcdward.busTlsSecret" . | quote }} }
              {{- end }}
        {{- if eq $nats.storage.kind "hostPath" }}
        - name: data
          hostPath: { path: {{ printf "%s/%s" $nats.storage.hostPath .Release.Namespace | quote }}, type: DirectoryOrCreate }
        {{- else if eq $nats.storage.kind "emptyDir" }}
        - { name: data, emptyDir: {} }
        {{- end }}
  {{- if eq $nats.storage.kind "claim" }}
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: {{ quote $nats.storage.size }} } }
        {{- with $nats.storage.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
  {{- end }}
{{- if $isCluster }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "etcdward.metadata" (list . "nats") | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{ toJson $selector }}
{{- end }}
{{- end }}
