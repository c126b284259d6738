apiVersion: v2
name: etcdward
description: Keeps an etcd cluster backed up, compact and truthfully monitored
type: application
version: 0.1.0
appVersion: 0.1.0
# For a Service's internalTrafficPolicy.
kubeVersion: ">=1.26.0-0"
