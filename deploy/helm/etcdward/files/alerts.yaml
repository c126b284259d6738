# Alert rules for etcdward. They need the agents, the reconciler and the health service to be scraped.
# Each runbook_url is relative to the project's root: put the address of your copy of the docs in front.
# The Helm chart has a copy of this file, which `node scripts/chart-schema.ts` writes.
groups:
  # One alert for each open problem, and what the list of problems cannot say.
  - name: etcdward
    rules:
      - alert: EtcdwardProblemCritical
        expr: max without (instance, pod) (etcdward_problem{severity="critical"}) == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.reason }} ({{ $labels.id }}): etcdward status gives the cause and the remedy"
          runbook_url: docs/runbook.md#etcdwardproblemcritical

      - alert: EtcdwardProblemWarning
        expr: max without (instance, pod) (etcdward_problem{severity="warning"}) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.reason }} ({{ $labels.id }}): etcdward status gives the cause and the remedy"
          runbook_url: docs/runbook.md#etcdwardproblemwarning

      - alert: EtcdwardNotificationsUnsent
        expr: max without (instance, pod) (etcdward_notifications_unsent) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The receiver {{ $labels.receiver }} has not accepted {{ $value }} notifications
          runbook_url: docs/runbook.md#etcdwardnotificationsunsent

      - alert: EtcdwardRetentionBlocked
        expr: etcdward_destination_retention_blocked == 1 or ignoring (destination) etcdward_retention_blocked == 1
        for: 6h
        labels: { severity: warning }
        annotations:
          summary: Retention cannot delete what it should, so {{ or $labels.destination "a destination" }} grows
          runbook_url: docs/runbook.md#etcdwardretentionblocked

      # The health service drops this gauge when it cannot read the bus, so its absence covers that too.
      - alert: EtcdwardHealthSilent
        expr: absent(etcdward_backup_overdue)
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: The health service is down or blind, so most of etcdward's alerts cannot fire
          runbook_url: docs/runbook.md#etcdwardhealthsilent

  # These fire for the same outages as the group above. Remove this group, unless you route by these names.
  - name: etcdward-symptoms
    rules:
      - alert: EtcdwardBackupOverdue
        expr: etcdward_backup_overdue == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: etcd has no sound, reachable snapshot for its last scheduled slot
          runbook_url: docs/runbook.md#etcdwardbackupoverdue

      - alert: EtcdwardRecordingLags
        expr: max without (instance, pod) (etcdward_changes_unrecorded_seconds) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Continuous backup has not stored the changes of the last {{ $value | humanizeDuration }}
          runbook_url: docs/runbook.md#etcdwardrecordinglags

      - alert: EtcdwardNodeBackupOverdue
        expr: etcdward_snapshot_overdue == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The agent at {{ $labels.instance }} has stored no snapshot for its last scheduled slot
          runbook_url: docs/runbook.md#etcdwardnodebackupoverdue

      # Not when that node stores nowhere, or the destination is down or has been given up: each has its own alert.
      - alert: EtcdwardDestinationOverdue
        expr: |
          etcdward_destination_overdue == 1
          unless ignoring (destination) etcdward_snapshot_overdue == 1
          unless on (namespace, destination) etcdward_destination_up == 0
          unless ignoring (state) etcdward_destination_uploads_pending{state="abandoned"} > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The agent at {{ $labels.instance }} has stored no snapshot in {{ $labels.destination }} for its last scheduled slot
          runbook_url: docs/runbook.md#etcdwarddestinationoverdue

      # It gives way to the critical alerts that the same outage raises. With other destinations, backups are not overdue.
      - alert: EtcdwardDestinationDown
        expr: |
          etcdward_destination_up == 0
          unless on (namespace, destination) etcdward_destination_uploads_pending{state="abandoned"} > 0
          unless ignoring (destination) (
            count without (destination) (etcdward_destination_up) == 1
            and on (namespace) etcdward_backup_overdue == 1
          )
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The reconciler cannot read the destination {{ $labels.destination }}
          runbook_url: docs/runbook.md#etcdwarddestinationdown

      - alert: EtcdwardDestinationDamaged
        expr: |
          etcdward_destination_copies{state="damaged"} > 0
          unless on (namespace) ALERTS{alertname="EtcdwardDrillFailed", alertstate="firing"}
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The destination {{ $labels.destination }} holds {{ $value }} damaged copies
          runbook_url: docs/runbook.md#etcdwarddestinationdamaged

      # Here and for retention, the sum counts only for a service of a release that names no destinations.
      - alert: EtcdwardUploadAbandoned
        expr: |
          etcdward_destination_uploads_pending{state="abandoned"} > 0
          or ignoring (destination) etcdward_uploads_pending{state="abandoned"} > 0
        labels: { severity: critical }
        annotations:
          summary: The agent at {{ $labels.instance }} has given up uploading {{ $value }} snapshots to {{ or $labels.destination "s3" }}
          runbook_url: docs/runbook.md#etcdwarduploadabandoned

      # Until a later drill has passed, and for at least a day: the next drill takes another snapshot.
      - alert: EtcdwardDrillFailed
        expr: |
          etcdward_drill_last_timestamp_seconds{result="damaged"} > time() - 86400
          or (
            etcdward_drill_last_timestamp_seconds{result="damaged"}
            unless ignoring (result) (
              etcdward_drill_last_timestamp_seconds{result="passed"}
              > ignoring (result) etcdward_drill_last_timestamp_seconds{result="damaged"}
            )
          )
        labels: { severity: critical }
        annotations:
          summary: A drill found a snapshot that does not restore
          runbook_url: docs/runbook.md#etcdwarddrillfailed

      # A counter appears with its first event, and increase() does not see that one.
      - alert: EtcdwardDrillSkipped
        expr: |
          increase(etcdward_agent_events_total{type="drill.skipped"}[1d]) > 0
          or (
            etcdward_agent_events_total{type="drill.skipped"}
            unless etcdward_agent_events_total{type="drill.skipped"} offset 1d
          )
        labels: { severity: warning }
        annotations:
          summary: "The agent at {{ $labels.instance }} could not run a drill: {{ $labels.reason }}"
          runbook_url: docs/runbook.md#etcdwarddrillskipped

      # By node alone, so that a reason which changes does not start the wait again.
      - alert: EtcdwardMemberNotReady
        expr: max without (reason, instance, pod) (etcdward_member_reason{reason!~"Ready|Defragmenting|Stale|NoAgent"}) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.node }} is not a working etcd voter"
          runbook_url: docs/runbook.md#etcdwardmembernotready

      - alert: EtcdwardClusterNotWritable
        expr: etcdward_cluster_writable == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: etcd has lost quorum or raised an alarm, and refuses writes
          runbook_url: docs/runbook.md#etcdwardclusternotwritable

      - alert: EtcdwardQuotaNearlyFull
        expr: max without (instance, pod, job, container, endpoint, service) (etcdward_db_quota_used_ratio) > 0.8
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The database of {{ $labels.node }} takes {{ $value | humanizePercentage }} of its quota
          runbook_url: docs/runbook.md#etcdwardquotanearlyfull

      - alert: EtcdwardAgentSilent
        expr: max without (reason, instance, pod) (etcdward_member_reason{reason=~"Stale|NoAgent"}) == 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: No agent reports from {{ $labels.node }}, so nothing is known of its member or its backups
          runbook_url: docs/runbook.md#etcdwardagentsilent

      - alert: EtcdwardReconcilerSilent
        expr: absent(etcdward_reconciler_leader == 1)
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: No reconciler is acting, so nothing is pruned or defragmented
          runbook_url: docs/runbook.md#etcdwardreconcilersilent
