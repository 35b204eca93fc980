# TLS for clients, replication and the bus. The cluster is Invalid until its Secret exists;
# cert-manager.yaml makes one.
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata:
  name: payments
  namespace: shop
spec:
  configRef: small
  shards: 3
  replicasPerShard: 1
  tls:
    secretRef: payments-tls
