apiVersion: v1
kind: ConfigMap
metadata: {{- include "etcdward.metadata" (list . "nats") | nindent 2 }}
data:
  accounts.conf: |
    {{- include "etcdward.busAccounts" . | nindent 4 }}
  {{- if .Values.nats.enabled }}
  nats.conf: |
    server_name: $POD_NAME
    port: 4222
    http_port: 8222
    jetstream {
      store_dir: "/data"
      # By default, acknowledged writes wait two minutes for the disk.
      sync_interval: always
    }
    accounts {
      include accounts.conf
    }
    {{- $pair := `cert_file: "/etc/nats/tls.crt", key_file: "/etc/nats/tls.key"` }}
    {{- if .Values.nats.tls.enabled }}
    tls { {{ $pair }}, timeout: 5 }
    {{- end }}
    {{- if gt (int .Values.nats.replicas) 1 }}
    cluster {
      name: etcdward
      port: 6222
      # Clients keep to the Service, whose name the certificate has.
      no_advertise: true
      authorization { user: route, password: $PASSWORD_ROUTE }
      routes: $ROUTES
      {{- if .Values.nats.tls.enabled }}
      tls { {{ $pair }}, ca_file: "/etc/nats/ca.crt", timeout: 5 }
      {{- end }}
    }
    {{- end }}
  {{- end }}
