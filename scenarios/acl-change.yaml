description: Users change in place within seconds. An ACL that Valkey would reject leaves the last good one in force.
steps:
  - wait: settled
  - expect: {users: [app], conditions: {ACLApplied: true}}
  - mark: changes
  - patch:
      spec:
        acl:
          - username: reports
            passwordHashes: [7f26104f77a7ce477546cd1ea99b6c99b5eb079e3ec9238583314eccea00440a]
            permissions: [{roleRef: read-write, keys: [{pattern: "orders:*", access: read}]}]
  - wait: {until: {users: [app, reports], conditions: {ACLApplied: true}}, within: 5s}

  # A user made by hand is removed.
  - addUser: handmade
  - wait: {until: {noUsers: [handmade]}, within: 30s}
  - expect: {replacedPods: 0}

  # Valkey has no such command, and would not start with a file that names it.
  - patch: {kind: ValkeyRole, name: read-write, spec: {commands: [{name: flushal, access: deny}]}}
  - wait: {until: {conditions: {ACLApplied: {status: false, message: flushal}}}, within: 5s}
  - crash: replica of shard 0
  - wait: {until: {replicasPerShard: 1, users: [app, reports]}, within: 30s}

  - patch: {kind: ValkeyRole, name: read-write, spec: {commands: [{name: flushall, access: deny}]}}
  - patch: {spec: {acl: null}}
  - wait: {until: {users: [app], noUsers: [reports], conditions: {ACLApplied: true}}, within: 5s}
  - expect: {replacedPods: 1, failovers: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyRole
metadata: {name: read-write}
spec:
  categories: [{name: read, access: allow}, {name: write, access: allow}]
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
  acl:
    - username: app
      passwordHashes: [50d858e0985ecc7f60418aaf0cc5ab587f42c2570a884095a9e8ccacd0f6545c] # of "example"
      permissions: [{roleRef: read-write, keys: [{pattern: "*"}]}]
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 2
  replicasPerShard: 1
