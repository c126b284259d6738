# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a problem is one alert however many replicas show it, follows its severity, and ends with it
    interval: 1m
    input_series:
      - series: 'etcdward_problem{id="destination/s3", reason="DestinationFailing", severity="warning", instance="a", pod="a"}'
        values: 1x9 stale
      - series: 'etcdward_problem{id="destination/s3", reason="DestinationFailing", severity="warning", instance="b", pod="b"}'
        values: 1x9 stale
      - series: 'etcdward_problem{id="destination/s3", reason="DestinationFailing", severity="critical", instance="a", pod="a"}'
        values: _x10 1x4 stale
    promql_expr_test:
      - expr: ALERTS{alertname=~"EtcdwardProblem.*", alertstate="firing"}
        eval_time: 4m
        exp_samples: []
      - expr: ALERTS{alertname=~"EtcdwardProblem.*", alertstate="firing"}
        eval_time: 6m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardProblemWarning", alertstate="firing", id="destination/s3", reason="DestinationFailing", severity="warning"}'
            value: 1
      - expr: ALERTS{alertname=~"EtcdwardProblem.*", alertstate="firing"}
        eval_time: 12m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardProblemCritical", alertstate="firing", id="destination/s3", reason="DestinationFailing", severity="critical"}'
            value: 1
      - expr: ALERTS{alertname=~"EtcdwardProblem.*"}
        eval_time: 16m
        exp_samples: []

  - name: a receiver that stays down is a warning, and one that catches up is none
    interval: 1m
    input_series:
      - { series: 'etcdward_notifications_unsent{receiver="ops", instance="a"}', values: 2x20 }
      - { series: 'etcdward_notifications_unsent{receiver="pager", instance="a"}', values: 1x9 0x10 }
    promql_expr_test:
      - expr: ALERTS{alertname="EtcdwardNotificationsUnsent", alertstate="firing"}
        eval_time: 14m
        exp_samples: []
      - expr: ALERTS{alertname="EtcdwardNotificationsUnsent", alertstate="firing"}
        eval_time: 16m
        exp_samples:
          - labels: 'ALERTS{alertname="EtcdwardNotificationsUnsent", alertstate="firing", receiver="ops", severity="warning"}'
            value: 1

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

  - name: one of two destinations falls behind
    interval: 1m
    input_series:
      - { series: 'etcdward_destination_overdue{destination="s3", instance="a"}', values: 0x40 }
      - { series: 'etcdward_destination_overdue{destination="nas", instance="a"}', values: 1x40 }
      - { series: 'etcdward_snapshot_overdue{instance="a"}', values: 0x40 }
    promql_expr_test:
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 20m
        exp_samples: []
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - { labels: '{alertname="EtcdwardDestinationOverdue", destination="nas"}', value: 1 }

  - name: a node's only destination falls behind, and gives one alert
    interval: 1m
    input_series:
      - { series: 'etcdward_destination_overdue{destination="s3", instance="a"}', values: 1x40 }
      - { series: 'etcdward_snapshot_overdue{instance="a"}', values: 1x40 }
    promql_expr_test:
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - { labels: '{alertname="EtcdwardNodeBackupOverdue"}', value: 1 }

  - name: one of two destinations is down, and gives one alert
    interval: 1m
    input_series:
      - { series: 'etcdward_destination_up{destination="s3", instance="r"}', values: 1x40 }
      - { series: 'etcdward_destination_up{destination="nas", instance="r"}', values: 0x40 }
      - { series: 'etcdward_destination_overdue{destination="nas", instance="a"}', values: 1x40 }
    promql_expr_test:
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 20m
        exp_samples: []
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - { labels: '{alertname="EtcdwardDestinationDown", destination="nas"}', value: 1 }

  - name: the only destination is down, and then the backup is overdue
    interval: 1m
    input_series:
      - { series: 'etcdward_destination_up{destination="s3", instance="r"}', values: 0x60 }
      - { series: 'etcdward_backup_overdue{instance="h"}', values: 0x40 1x20 }
    promql_expr_test:
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - { labels: '{alertname="EtcdwardDestinationDown", destination="s3"}', value: 1 }
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 50m
        exp_samples:
          - { labels: '{alertname="EtcdwardBackupOverdue"}', value: 1 }

  - name: a destination that refuses everything gives one alert, with its name
    interval: 1m
    input_series:
      - { series: 'etcdward_destination_up{destination="s3", instance="r"}', values: 1x40 }
      - { series: 'etcdward_destination_up{destination="nas", instance="r"}', values: 0x40 }
      - { series: 'etcdward_destination_overdue{destination="nas", instance="a"}', values: 1x40 }
      - {
          series: 'etcdward_destination_uploads_pending{destination="nas", instance="a", state="abandoned"}',
          values: 2x40,
        }
      - {
          series: 'etcdward_destination_uploads_pending{destination="s3", instance="a", state="abandoned"}',
          values: 0x40,
        }
      - { series: 'etcdward_uploads_pending{instance="a", state="abandoned"}', values: 2x40 }
    promql_expr_test:
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - { labels: '{alertname="EtcdwardUploadAbandoned", destination="nas"}', value: 1 }

  - name: a destination that refuses only writes gives one alert
    interval: 1m
    input_series:
      - { series: 'etcdward_destination_up{destination="nas", instance="r"}', values: 1x40 }
      - { series: 'etcdward_destination_overdue{destination="nas", instance="a"}', values: 1x40 }
      - {
          series: 'etcdward_destination_uploads_pending{destination="nas", instance="a", state="abandoned"}',
          values: 2x40,
        }
    promql_expr_test:
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - { labels: '{alertname="EtcdwardUploadAbandoned", destination="nas"}', value: 1 }

  - name: blocked retention gives one alert, with the name
    interval: 1m
    input_series:
      - { series: 'etcdward_destination_retention_blocked{destination="s3", instance="r"}', values: 0x400 }
      - { series: 'etcdward_destination_retention_blocked{destination="nas", instance="r"}', values: 1x400 }
      - { series: 'etcdward_retention_blocked{instance="r"}', values: 1x400 }
    promql_expr_test:
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 390m
        exp_samples:
          - { labels: '{alertname="EtcdwardRetentionBlocked", destination="nas"}', value: 1 }

  - name: a damaged copy fires and an archived one does not, until a failed drill says more
    interval: 1m
    input_series:
      - { series: 'etcdward_destination_copies{destination="nas", instance="r", state="damaged"}', values: 1x60 }
      - { series: 'etcdward_destination_copies{destination="s3", instance="r", state="archived"}', values: 4x60 }
      - { series: 'etcdward_drill_last_timestamp_seconds{instance="r", result="damaged"}', values: _x40 2400x20 }
    promql_expr_test:
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 20m
        exp_samples: []
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - { labels: '{alertname="EtcdwardDestinationDamaged", destination="nas"}', value: 1 }
      - expr: count by (alertname, destination) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 50m
        exp_samples:
          - { labels: '{alertname="EtcdwardDrillFailed"}', value: 1 }

  - name: a recording that stays behind fires, and a takeover does not
    interval: 1m
    input_series:
      - { series: 'etcdward_changes_unrecorded_seconds{instance="h"}', values: 0 70 0x8 70+60x10 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 8m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertname!~".*Silent", alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - { labels: '{alertname="EtcdwardRecordingLags"}', value: 1 }
