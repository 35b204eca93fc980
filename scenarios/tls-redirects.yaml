description: Clients of a TLS cluster are sent only to names that resolve, through a failover, a scale-out and a roll.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - certificate: demo-tls # for the names under the cluster's own domain
  - wait: settled
  - expect:
      objects:
        - {kind: Pod, of: all, has: {spec: {subdomain: demo}}}
        - {has: {status: {endpoint: "demo.default.svc.example.internal:6379"}}}
  # An invariant fails the run if a client is ever sent to a name that does not resolve.
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 0/drill}}}
  - wait: settled
  - patch: {spec: {shards: 3}}
  - wait: settled
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0, version: 9.1.0}}
  - wait: settled
  - expect: {image: 9.1.0, shards: 3, failovers: 4, servesSecret: true, lostWrites: 0, stallAtMost: 500ms}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.0.3
  version: 9.0.3
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec:
  imageRef: valkey
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 2
  replicasPerShard: 1
  tls: {secretRef: demo-tls}
  networking: {clusterDomain: example.internal}
