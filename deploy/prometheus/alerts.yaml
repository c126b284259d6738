# Alert rules for etcdward. They need the agents, the reconciler and the health service to be scraped.
# Each runbook_url is relative to the project's root: put the address of your copy of the docs in front.
groups:
  - name: etcdward
    rules:
      - alert: EtcdwardBackupOverdue
        expr: etcdward_backup_overdue == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: etcd has no sound, reachable snapshot for its last scheduled slot
          runbook_url: docs/runbook.md#etcdwardbackupoverdue

      - alert: EtcdwardNodeBackupOverdue
        expr: etcdward_snapshot_overdue == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The agent at {{ $labels.instance }} has stored no snapshot for its last scheduled slot
          runbook_url: docs/runbook.md#etcdwardnodebackupoverdue

      - alert: EtcdwardUploadAbandoned
        expr: etcdward_uploads_pending{state="abandoned"} > 0
        labels: { severity: critical }
        annotations:
          summary: The agent at {{ $labels.instance }} has given up uploading {{ $value }} snapshots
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

      - alert: EtcdwardRetentionBlocked
        expr: etcdward_retention_blocked == 1
        for: 6h
        labels: { severity: warning }
        annotations:
          summary: Retention cannot delete what it should, so the bucket grows
          runbook_url: docs/runbook.md#etcdwardretentionblocked

      - alert: EtcdwardAgentSilent
        expr: max without (reason, instance, pod) (etcdward_member_reason{reason=~"Stale|NoAgent"}) == 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: No agent reports from {{ $labels.node }}, so nothing is known of its member or its backups
          runbook_url: docs/runbook.md#etcdwardagentsilent

      # The health service drops this gauge when it cannot read the bus, so its absence covers that too.
      - alert: EtcdwardHealthSilent
        expr: absent(etcdward_backup_overdue)
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: The health service is down or blind, so most of etcdward's alerts cannot fire
          runbook_url: docs/runbook.md#etcdwardhealthsilent

      - alert: EtcdwardReconcilerSilent
        expr: absent(etcdward_reconciler_leader == 1)
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: No reconciler is acting, so nothing is pruned or defragmented
          runbook_url: docs/runbook.md#etcdwardreconcilersilent
