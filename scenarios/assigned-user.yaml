description: A platform makes pods run under a user ID of its own. They write only to their volumes, so nothing else changes.
steps:
  - wait: settled
  - expect:
      state: Active
      objects:
        - kind: Pod
          of: all
          has:
            spec:
              securityContext: {runAsUser: 1000680000}
              containers:
                - name: valkey
                  securityContext: {readOnlyRootFilesystem: true, runAsUser: null}
                  volumeMounts: [{mountPath: /var/lib/valkey, readOnly: null}]
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.1.0
  version: 9.1.0
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec:
  imageRef: valkey
  pod:
    securityContext: {runAsUser: 1000680000, fsGroup: 1000680000}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 1
  replicasPerShard: 1
