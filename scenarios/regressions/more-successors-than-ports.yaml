description: A cluster near the limit of a load balancer rolls more shards at once than it has spare ports. No member leads before it has one.
before:
  - certificate: {secret: demo-tls, issuer: ca, trust: [ca], names: [demo.default.svc.cluster.local, '*.demo.default.svc.cluster.local', demo.example.com]}
traffic: {writesPerSecond: 10}
steps:
  - wait: settled
  - patch: {spec: {placement: {nodeSelector: {pool: cache}}}}
  - wait: {settled: true, within: 20m}
zones:
  - {name: zone-a, nodes: 3, labels: {pool: cache}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyRole
metadata: {name: app}
spec: {categories: [{access: allow, name: read}, {access: allow, name: write}]}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, policy: {allowLoadBalancer: true}, acl: [{username: app, passwordHashes: [abababababababababababababababababababababababababababababababab], permissions: [{keys: [{pattern: "*"}], roleRef: app}]}], resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 22, replicasPerShard: 1, maxParallelShards: 8, tls: {secretRef: demo-tls}, networking: {expose: {type: LoadBalancer, hostname: demo.example.com}}}
