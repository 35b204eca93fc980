# Binding any user turns "default" off. Make your own hashes with: kubectl valkey hash-password
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata:
  name: orders
spec:
  configRef: small
  shards: 3
  replicasPerShard: 1
  acl:
    - username: checkout
      passwordHashes:
        - e2186dbdb1bb4193608605e84f33208765b5693b55edd4f730a719a100eeea6f # change-me
      permissions:
        - roleRef: read-write
          keys:
            - pattern: "order:*"
        - roleRef: read-only
          keys:
            - {pattern: "price:*", access: read}
