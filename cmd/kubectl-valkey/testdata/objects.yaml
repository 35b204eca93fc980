apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: broken}
spec: {imageRef: gone}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo, namespace: shop}
spec: {configRef: small, shards: 2, replicasPerShard: 1}
