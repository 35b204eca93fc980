description: A deleted cluster is restored while its old server runs on under a silent kubelet. To clear away the restored pod is not to delete that server, and the checker must not take it so.
data: {keys: 300}
steps:
  - wait: settled
  - kubeletDown: primary
    for: 20s
  - saveObjects: true
  - delete: {}
  - wait: {until: {objects: [{absent: true}]}}
  - wait: 1s
  - restoreObjects: true
  - wait: 30s
  - wait: settled
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 0}
