description: A primary outlives its force-deleted pod just as the operator's password changes, so that it answers and cannot be asked. Its shard must not be given up while it may hold the data.
data: {keys: 300}
steps:
  - wait: settled
  - mark: fault
  - patch: {kind: Secret, name: demo-operator-auth, data: {operator-password-in-force: null}, stringData: {operator-password: a-password-of-our-own-choosing}}
  - kubeletDown: primary
    for: 3s
  - delete: {kind: Pod, of: primary, force: true}
  - wait: settled
  - expect: {dataLoss: false, members: 2}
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
spec: {configRef: standard, shards: 1, replicasPerShard: 1}
