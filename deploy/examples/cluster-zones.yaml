# A cluster that outlives any one zone: a pod stays Pending sooner than share a zone with all of its shard.
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata:
  name: sessions
spec:
  configRef: small
  shards: 3
  replicasPerShard: 1
  placement:
    zones: [zone-a, zone-b, zone-c]
    zoneSpread: required
