# Scrapes the operator. Needs the Prometheus Operator.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: valkey-operator
  namespace: valkey-operator
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: valkey-operator}
  podMetricsEndpoints:
    - port: metrics
      # Keeps each series' namespace label, which is its cluster's and not the operator's.
      honorLabels: true
