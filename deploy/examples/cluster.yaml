# Three shards, each with a primary and a replica. With no user bound, anyone who can reach it may use it.
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata:
  name: demo
spec:
  configRef: small
  shards: 3
  replicasPerShard: 1
