# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: an overdue backup fires after five minutes
    interval: 1m
    input_series:
      - { series: "etcdward_backup_overdue", values: 0x10 1x10 }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardBackupOverdue", alertstate="firing"}
        eval_time: 14m
        exp_samples: []
      - expr: ALERTS{alertname="EtcdwardBackupOverdue", alertstate="firing"}
        eval_time: 17m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardBackupOverdue", alertstate="firing", severity="critical"}'
            value: 1

  - name: one node's overdue backup is a warning
    interval: 1m
    input_series:
      - { series: 'etcdward_snapshot_overdue{instance="a"}', values: 1x40 }
      - { series: 'etcdward_snapshot_overdue{instance="b"}', values: 0x40 }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardNodeBackupOverdue", alertstate="firing"}
        eval_time: 20m
        exp_samples: []
      - expr: ALERTS{alertname="EtcdwardNodeBackupOverdue", alertstate="firing"}
        eval_time: 35m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardNodeBackupOverdue", alertstate="firing", instance="a", severity="warning"}'
            value: 1

  - name: a waiting upload is no abandoned one
    interval: 1m
    input_series:
      - { series: 'etcdward_uploads_pending{state="waiting"}', values: 3x10 }
      - { series: 'etcdward_uploads_pending{state="abandoned"}', values: 0x4 2x5 }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardUploadAbandoned", alertstate="firing"}
        eval_time: 3m
        exp_samples: []
      - expr: ALERTS{alertname="EtcdwardUploadAbandoned", alertstate="firing"}
        eval_time: 6m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardUploadAbandoned", alertstate="firing", state="abandoned", severity="critical"}'
            value: 1

  - name: a failed drill lasts a day, and until another has passed
    interval: 1m
    input_series:
      - { series: 'etcdward_drill_last_timestamp_seconds{result="damaged"}', values: 3600x2000 }
      - { series: 'etcdward_drill_last_timestamp_seconds{result="passed"}', values: 60x1800 108000x200 }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardDrillFailed", alertstate="firing"}
        eval_time: 2h
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardDrillFailed", alertstate="firing", result="damaged", severity="critical"}'
            value: 1
      - expr: ALERTS{alertname="EtcdwardDrillFailed", alertstate="firing"}
        eval_time: 29h
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardDrillFailed", alertstate="firing", result="damaged", severity="critical"}'
            value: 1
      - expr: ALERTS{alertname="EtcdwardDrillFailed", alertstate="firing"}
        eval_time: 31h
        exp_samples: []

  - name: the first skipped drill counts
    interval: 1m
    input_series:
      - { series: 'etcdward_agent_events_total{type="drill.skipped", reason="NoIdentity"}', values: _x10 1x1600 }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardDrillSkipped", alertstate="firing"}
        eval_time: 5m
        exp_samples: []
      - expr: ALERTS{alertname="EtcdwardDrillSkipped", alertstate="firing"}
        eval_time: 20m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardDrillSkipped", alertstate="firing", type="drill.skipped", reason="NoIdentity", severity="warning"}'
            value: 1
      - expr: ALERTS{alertname="EtcdwardDrillSkipped", alertstate="firing"}
        eval_time: 26h
        exp_samples: []

  - name: a changing reason still fires, and a defragmentation or a silent agent does not
    interval: 1m
    input_series:
      - { series: 'etcdward_member_reason{node="cp-1", reason="Unreachable"}', values: 1x2 stale }
      - { series: 'etcdward_member_reason{node="cp-1", reason="NotAMember"}', values: _x3 1x10 }
      - { series: 'etcdward_member_reason{node="cp-2", reason="Defragmenting"}', values: 1x12 }
      - { series: 'etcdward_member_reason{node="cp-3", reason="Stale"}', values: 1x12 }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardMemberNotReady", alertstate="firing"}
        eval_time: 4m
        exp_samples: []
      - expr: ALERTS{alertname="EtcdwardMemberNotReady", alertstate="firing"}
        eval_time: 6m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardMemberNotReady", alertstate="firing", node="cp-1", severity="critical"}'
            value: 1

  - name: an election is too short to fire
    interval: 1m
    input_series:
      - { series: "etcdward_cluster_writable", values: 1 0 1 1 0x5 }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardClusterNotWritable", alertstate="firing"}
        eval_time: 3m
        exp_samples: []
      - expr: ALERTS{alertname="EtcdwardClusterNotWritable", alertstate="firing"}
        eval_time: 7m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardClusterNotWritable", alertstate="firing", severity="critical"}'
            value: 1

  - name: the agent and the health service give one quota alert
    interval: 1m
    input_series:
      - { series: 'etcdward_db_quota_used_ratio{node="cp-1", job="agent", instance="a"}', values: 0.85x20 }
      - { series: 'etcdward_db_quota_used_ratio{node="cp-1", job="health", instance="h"}', values: 0.85x20 }
      - { series: 'etcdward_db_quota_used_ratio{node="cp-2"}', values: 0.7x20 }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardQuotaNearlyFull", alertstate="firing"}
        eval_time: 5m
        exp_samples: []
      - expr: ALERTS{alertname="EtcdwardQuotaNearlyFull", alertstate="firing"}
        eval_time: 15m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardQuotaNearlyFull", alertstate="firing", node="cp-1", severity="warning"}'
            value: 1

  - name: retention that stays blocked
    interval: 1m
    input_series:
      - { series: "etcdward_retention_blocked", values: 1x400 }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardRetentionBlocked", alertstate="firing"}
        eval_time: 5h
        exp_samples: []
      - expr: ALERTS{alertname="EtcdwardRetentionBlocked", alertstate="firing"}
        eval_time: 390m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardRetentionBlocked", alertstate="firing", severity="warning"}'
            value: 1

  - name: a silent agent
    interval: 1m
    input_series:
      - { series: 'etcdward_member_reason{node="cp-1", reason="Stale"}', values: 1x20 }
      - { series: 'etcdward_member_reason{node="cp-2", reason="Ready"}', values: 1x20 }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardAgentSilent", alertstate="firing"}
        eval_time: 5m
        exp_samples: []
      - expr: ALERTS{alertname="EtcdwardAgentSilent", alertstate="firing"}
        eval_time: 15m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardAgentSilent", alertstate="firing", node="cp-1", severity="warning"}'
            value: 1

  - name: a health service that goes away
    interval: 1m
    input_series:
      - { series: "etcdward_backup_overdue", values: 0x20 stale }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardHealthSilent", alertstate="firing"}
        eval_time: 25m
        exp_samples: []
      - expr: ALERTS{alertname="EtcdwardHealthSilent", alertstate="firing"}
        eval_time: 35m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardHealthSilent", alertstate="firing", severity="critical"}'
            value: 1

  - name: reconcilers that are all on standby
    interval: 1m
    input_series:
      - { series: 'etcdward_reconciler_leader{instance="a"}', values: 1x20 0x20 }
      - { series: 'etcdward_reconciler_leader{instance="b"}', values: 0x40 }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardReconcilerSilent", alertstate="firing"}
        eval_time: 25m
        exp_samples: []
      - expr: ALERTS{alertname="EtcdwardReconcilerSilent", alertstate="firing"}
        eval_time: 35m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardReconcilerSilent", alertstate="firing", severity="warning"}'
            value: 1
