{{/* Who may do what on the bus, in nats-server's syntax. It holds no password, and suits an outside NATS as it is. */}}
{{- define "etcdward.busAccounts" -}}
{{- $cluster := include "etcdward.token" (.Values.config.cluster | default "default") }}
{{- $prefix := .Values.nats.auth.prefix }}
{{- $variable := print "$" ($prefix | upper | replace "-" "_") "PASSWORD_" }}
{{- $root := print "etcdward.v1." $cluster }}
{{- $inbox := print "_INBOX.etcdward." $prefix }}
{{- $events := print "ETCDWARD_EVENTS_" $cluster }}
{{- $requests := print "ETCDWARD_REQUESTS_" $cluster }}
{{- $inventory := print "ETCDWARD_INVENTORY_" $cluster }}
{{- $state := print "ETCDWARD_STATE_" $cluster }}
{{- $all := list $events $requests (print "KV_" $inventory) (print "KV_" $state) }}

{{- /*
With js_ack_fc_v2, an ack's subject has a domain and an account before the stream. The run of wildcards is too long for
any subject of the older form, or this would also allow acks to other streams.
*/}}
{{- $newAck := "$JS.ACK.*.*.%s.*.*.*.*.>" }}

{{- /* A role "consumes" and "purges" streams, and "writes" keys of the state bucket. */}}
{{- $roles := dict
  "agent" (dict
    "consumes" (list $requests)
    "writes" (list "agent.*" "turn" "drill")
    "publishes" (list (print $root ".reply.*") (print $inbox "reconciler.*") (print $inbox "operator.*"))
    "subscribes" (list (print $root ".agent.>")))
  "reconciler" (dict
    "consumes" (list $events (print "KV_" $inventory))
    "purges" (list (print "KV_" $inventory) (print "KV_" $state))
    "writes" (list "lease" "pass" "turn" "deferral")
    "publishes" (list (print $root ".agent.>") (print $inbox "operator.*") "_R_.>" (printf "$KV.%s.>" $inventory)
      (print "$JS.API.STREAM.MSG.GET.KV_" $inventory) (print "$JS.API.STREAM.UPDATE." $events))
    "subscribes" (list (print $root ".reconciler.>")))
  "health" (dict
    "consumes" (list (print "KV_" $inventory) $events)
    "publishes" (list (print "$JS.API.STREAM.MSG.GET." $events))
    "writes" (list "verdict" "notified"))
  "operator" (dict
    "consumes" (list $events (print "KV_" $inventory))
    "purges" (list (print "KV_" $state))
    "writes" (list "turn" "released.*")
    "publishes" (list (print $root ".request.>") (print $root ".agent.>") (print $root ".reconciler.*"))
    "subscribes" (list (print $root ".reply.*"))) }}

{{- /*
The subscriber has an account of its own, so a reply subject of its choosing reaches only these imports. It has no way
to JetStream's consumer creation, where a deliver subject would reach anything: the reconciler answers in its place.
*/}}
{{- $shared := dict "$JS.API.INFO" "" (print "$JS.API.STREAM.INFO." $events) "" }}
{{- range $name := .Values.nats.subscriberConsumers }}
  {{- $consumer := print $events "." $name }}
  {{- range list "$JS.API.CONSUMER.INFO.%s" "$JS.API.CONSUMER.DELETE.%s" "$JS.API.CONSUMER.MSG.NEXT.%s" "$JS.ACK.%s.>" $newAck }}
    {{- $_ := set $shared (printf . $consumer) "" }}
  {{- end }}
  {{- range $form, $subject := dict "named" "CREATE.%s" "filtered.>" "CREATE.%s.>" "durable" "DURABLE.CREATE.%s" }}
    {{- $_ := set $shared (print "$JS.API.CONSUMER." (printf $subject $consumer)) (printf "%s.reconciler.consumer.%s.%s" $root $name $form) }}
  {{- end }}
{{- end -}}

"{{ $prefix }}etcdward": {
  jetstream: enabled
  users: [
    {{- range $role, $may := $roles }}
    {{- $publish := concat (list "$JS.API.INFO" (print "$JS.API.STREAM.MSG.GET.KV_" $state) (print $root ".event.>")) ($may.publishes | default list) }}
    {{- range $all }}
      {{- $publish = append $publish (print "$JS.API.STREAM.INFO." .) }}
      {{- /* Every service recreates the streams of a bus that came back empty. */}}
      {{- if ne $role "operator" }}{{ $publish = append $publish (print "$JS.API.STREAM.CREATE." .) }}{{ end }}
    {{- end }}
    {{- range $stream := $may.consumes }}
      {{- range list "CREATE.%s" "CREATE.%s.>" "INFO.%s.*" "MSG.NEXT.%s.*" "DELETE.%s.*" }}
        {{- $publish = append $publish (print "$JS.API.CONSUMER." (printf . $stream)) }}
      {{- end }}
    {{- end }}
    {{- if has $role (list "agent" "reconciler") }}
      {{- $stream := first $may.consumes }}
      {{- $publish = concat $publish (list (printf "$JS.ACK.%s.>" $stream) (printf $newAck (print $stream ".*"))) }}
    {{- end }}
    {{- range $may.purges }}{{ $publish = append $publish (print "$JS.API.STREAM.PURGE." .) }}{{ end }}
    {{- range $may.writes }}{{ $publish = append $publish (printf "$KV.%s.%s" $state .) }}{{ end }}
    {
      user: "{{ $prefix }}{{ $role }}"
      password: {{ $variable }}{{ upper $role }}
      permissions: {
        subscribe: [{{ range $may.subscribes }}{{ quote . }}, {{ end }}"{{ $inbox }}{{ $role }}.>"]
        publish: {
          allow: [
            {{- range sortAlpha $publish }}
            {{ quote . }}
            {{- end }}
          ]
          {{- if has $role (list "health" "operator") }}
          deny: [
            {{- range list "CREATE.%s" "CREATE.%s.>" "MSG.NEXT.%s" "DELETE.%s" }}
            "$JS.API.CONSUMER.{{ printf . (print $events ".etcdward-reconciler") }}"
            {{- end }}
          ]
          {{- end }}
        }
      }
    }
    {{- end }}
  ]
  exports: [
    {{- range $asked, $served := $shared }}
    { service: {{ $served | default $asked | quote }}, accounts: ["{{ $prefix }}subscribers"]{{ if contains ".MSG.NEXT." $asked }}, response_type: stream{{ end }} }
    {{- end }}
  ]
}
"{{ $prefix }}subscribers": {
  users: [
    {
      user: "{{ $prefix }}subscriber"
      password: {{ $variable }}SUBSCRIBER
      permissions: {
        subscribe: ["_INBOX.>"]
        publish: [
          {{- range $asked, $_ := $shared }}
          {{ quote $asked }}
          {{- end }}
        ]
      }
    }
  ]
  imports: [
    {{- range $asked, $served := $shared }}
    { service: { account: "{{ $prefix }}etcdward", subject: {{ $served | default $asked | quote }} }{{ if $served }}, to: {{ quote $asked }}{{ end }} }
    {{- end }}
  ]
}
{{- end }}
