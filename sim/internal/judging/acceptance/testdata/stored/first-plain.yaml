# Never edit or regenerate this file: see README.md.
apiVersion: v1
items:
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyImage
  metadata:
    creationTimestamp: "2026-12-25T16:58:15Z"
    generation: 1
    name: first-plain
    resourceVersion: "225"
    uid: 6bd8f4e9-da81-454e-9e32-d587b1c59372
  spec:
    repository: valkey/valkey
    tag: 9.0.3
    version: 9.0.3
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T16:58:15Z"
      message: clusters can run this image
      observedGeneration: 1
      reason: Resolved
      status: "True"
      type: Resolved
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyConfig
  metadata:
    creationTimestamp: "2026-12-25T16:58:15Z"
    generation: 1
    name: first-plain
    resourceVersion: "227"
    uid: 40c51dfb-fd63-4fe8-9b75-18bf15343262
  spec:
    imageRef: first-plain
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T16:58:15Z"
      message: clusters can use this config
      observedGeneration: 1
      reason: Resolved
      status: "True"
      type: Resolved
    image: valkey/valkey:9.0.3
    observedGeneration: 1
    settings:
      cluster-node-timeout: "5000"
      cluster-require-full-coverage: "no"
      repl-diskless-sync-delay: "0"
      save: ""
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyCluster
  metadata:
    creationTimestamp: "2026-12-25T16:58:15Z"
    finalizers:
    - valkey.gomomento.com/cleanup
    generation: 1
    name: first-plain
    namespace: first-plain
    resourceVersion: "281"
    uid: 581b0f5c-d8e0-412e-9047-bd8a72a24bcd
  spec:
    configRef: first-plain
    replicasPerShard: 1
    shards: 1
  status:
    accepted:
      abandonShardAfter: 2m0s
      replicasPerShard: 1
      shards: 1
    conditions:
    - lastTransitionTime: "2026-12-25T16:58:19Z"
      message: every slot is served
      observedGeneration: 1
      reason: SlotsServed
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-25T16:58:19Z"
      message: no shard lacks a synced replica
      observedGeneration: 1
      reason: ReplicasSynced
      status: "False"
      type: Degraded
    - lastTransitionTime: "2026-12-25T16:58:19Z"
      message: nothing is left to do
      observedGeneration: 1
      reason: Settled
      status: "False"
      type: Progressing
    - lastTransitionTime: "2026-12-25T16:58:15Z"
      message: the image is valkey/valkey:9.0.3
      observedGeneration: 1
      reason: Resolved
      status: "True"
      type: Resolved
    - lastTransitionTime: "2026-12-25T16:58:17Z"
      message: every member holds the current ACL
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: ACLApplied
    - lastTransitionTime: "2026-12-25T16:58:15Z"
      message: the cluster does not use TLS
      observedGeneration: 1
      reason: NotUsed
      status: "True"
      type: TLSReady
    - lastTransitionTime: "2026-12-25T16:58:17Z"
      message: zone-a has 1 of 1 primaries, so its loss would need the operator
      observedGeneration: 1
      reason: PrimariesInOneZone
      status: "False"
      type: ZoneResilient
    endpoint: first-plain.first-plain.svc.cluster.local:6379
    memberTemplate:
      image: valkey/valkey:9.0.3
      networking:
        clusterDomain: cluster.local
        preferredEndpointType: IP
      placement:
        zoneSpread: bestEffort
    members: 2
    nextMemberSerial: 2
    observedGeneration: 1
    shards: 1
    state: Active
    upToDateMembers: 2
- apiVersion: v1
  data:
    operator-password: OTg0ZTY2NTk1M2UyMjU3YTE4NzI3YmEzYmJmZmU0OTE3NmI2MzIyYTE4OGIzOWEw
    operator-password-in-force: OTg0ZTY2NTk1M2UyMjU3YTE4NzI3YmEzYmJmZmU0OTE3NmI2MzIyYTE4OGIzOWEw
    repl-password: MzIxZWUxNTc1MzMwNTc5NDJkOGYzOWI4ZWFhOTIxYmJiYjZkZDViZTlhYjI4YTVh
    repl-password-in-force: MzIxZWUxNTc1MzMwNTc5NDJkOGYzOWI4ZWFhOTIxYmJiYjZkZDViZTlhYjI4YTVh
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:58:15Z"
    finalizers:
    - valkey.gomomento.com/cleanup
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
    name: first-plain-operator-auth
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-plain
      uid: 581b0f5c-d8e0-412e-9047-bd8a72a24bcd
    resourceVersion: "231"
    uid: cf162f9d-cbc3-4416-9615-fbed7714c782
  type: Opaque
- apiVersion: v1
  data:
    auth-secret-uid: Y2YxNjJmOWQtY2JjMy00NDE2LTk2MTUtZmJlZDc3MTRjNzgy
    exporter-password: NTliODEwMzc4M2IzYWUyZGZiMGFmODQ0NGZhMzIyY2QyOTg0MTZhZmU5MWIzYWE5
    reload-password: NmIyMDE5Nzc0N2YxNWFkZDNlZDhkZjcyOTkzM2NiYThmYWJhNmJjMmViYjU3M2I2
    users: dXNlciBkZWZhdWx0IG9uIG5vcGFzcyB+KiAmKiArQGFsbAo=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:58:15Z"
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
    name: first-plain-operator-state
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-plain
      uid: 581b0f5c-d8e0-412e-9047-bd8a72a24bcd
    resourceVersion: "233"
    uid: eaad9345-6710-44f6-bf91-e1a3ba24b64a
  type: Opaque
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T16:58:15Z"
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
    name: first-plain
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-plain
      uid: 581b0f5c-d8e0-412e-9047-bd8a72a24bcd
    resourceVersion: "232"
    uid: 8d903e73-7037-45d2-95a2-a729ee0bdec4
  spec:
    clusterIP: None
    clusterIPs:
    - None
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - appProtocol: tcp
      name: valkey
      port: 6379
      protocol: TCP
      targetPort: 6379
    - appProtocol: tcp
      name: valkey-bus
      port: 16379
      protocol: TCP
      targetPort: 16379
    selector:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    creationTimestamp: "2026-12-25T16:58:16Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
    name: first-plain-shard-0
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-plain
      uid: 581b0f5c-d8e0-412e-9047-bd8a72a24bcd
    resourceVersion: "282"
    uid: d4a13050-0c1d-4c2a-92cb-54874251755e
  spec:
    minAvailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/instance: first-plain
        valkey.gomomento.com/shard-index: "0"
        valkey.gomomento.com/synced: "true"
  status:
    currentHealthy: 2
    desiredHealthy: 1
    disruptionsAllowed: 1
    expectedPods: 2
    observedGeneration: 1
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyNode
  metadata:
    annotations:
      valkey.gomomento.com/acl: 29050c975925/ecb766320e11153a71614bfdde5afae2
      valkey.gomomento.com/address: 127.160.0.2
      valkey.gomomento.com/host: zone-b-1
      valkey.gomomento.com/node-id: 8cfb5d3588dd4f1b2b26b8e40d859c10e790c6f0
      valkey.gomomento.com/pod-uid: 8ddab830-8c94-4673-92f4-4b2dea0b4761
      valkey.gomomento.com/serial: "1"
      valkey.gomomento.com/slot-count: "0"
    creationTimestamp: "2026-12-25T16:58:16Z"
    finalizers:
    - valkey.gomomento.com/node-cleanup
    generation: 2
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/join-type: replica
      valkey.gomomento.com/role: replica
      valkey.gomomento.com/shard-index: "0"
      valkey.gomomento.com/synced: "true"
      valkey.gomomento.com/zone: zone-b
    name: first-plain-39f24
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-plain
      uid: 581b0f5c-d8e0-412e-9047-bd8a72a24bcd
    resourceVersion: "279"
    uid: 29b54ded-cd07-419c-9696-07c56e72a1f9
  spec:
    aim:
      zone: zone-b
    clusterName: first-plain
    image: valkey/valkey:9.0.3
    lifecycle: Active
    networking:
      clusterDomain: cluster.local
      preferredEndpointType: IP
    placement:
      zoneSpread: bestEffort
    shardIndex: 0
    valkeySettings:
      aclfile: /etc/valkey/acl/users.acl
      bind: '* -::*'
      cluster-allow-replica-migration: "no"
      cluster-announce-human-nodename: first-plain-39f24
      cluster-config-file: /var/lib/valkey/nodes.conf
      cluster-enabled: "yes"
      cluster-node-timeout: "5000"
      cluster-replica-no-failover: "no"
      cluster-replica-validity-factor: "10"
      cluster-require-full-coverage: "no"
      dir: /var/lib/valkey
      port: "6379"
      primaryuser: _momento_repl
      protected-mode: "no"
      repl-diskless-sync-delay: "0"
      save: ""
      shutdown-on-sigterm: failover
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyNode
  metadata:
    annotations:
      valkey.gomomento.com/acl: 29050c975925/ecb766320e11153a71614bfdde5afae2
      valkey.gomomento.com/address: 127.160.0.3
      valkey.gomomento.com/host: zone-a-1
      valkey.gomomento.com/node-id: 013d6a761e7fac5e26248c2640aa7be20665c19b
      valkey.gomomento.com/pod-uid: 503d3ff3-ccad-4a41-9e5f-9ce0f560b57b
      valkey.gomomento.com/serial: "0"
      valkey.gomomento.com/slot-count: "16384"
      valkey.gomomento.com/slots: 0-16383
    creationTimestamp: "2026-12-25T16:58:16Z"
    finalizers:
    - valkey.gomomento.com/node-cleanup
    generation: 2
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/join-type: shard
      valkey.gomomento.com/role: primary
      valkey.gomomento.com/shard-index: "0"
      valkey.gomomento.com/synced: "true"
      valkey.gomomento.com/zone: zone-a
    name: first-plain-fd719
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-plain
      uid: 581b0f5c-d8e0-412e-9047-bd8a72a24bcd
    resourceVersion: "264"
    uid: 576b15e4-c111-4367-9322-5dc044b115de
  spec:
    aim:
      zone: zone-a
    clusterName: first-plain
    image: valkey/valkey:9.0.3
    lifecycle: Active
    networking:
      clusterDomain: cluster.local
      preferredEndpointType: IP
    placement:
      zoneSpread: bestEffort
    shardIndex: 0
    valkeySettings:
      aclfile: /etc/valkey/acl/users.acl
      bind: '* -::*'
      cluster-allow-replica-migration: "no"
      cluster-announce-human-nodename: first-plain-fd719
      cluster-config-file: /var/lib/valkey/nodes.conf
      cluster-enabled: "yes"
      cluster-node-timeout: "5000"
      cluster-replica-no-failover: "no"
      cluster-replica-validity-factor: "10"
      cluster-require-full-coverage: "no"
      dir: /var/lib/valkey
      port: "6379"
      primaryuser: _momento_repl
      protected-mode: "no"
      repl-diskless-sync-delay: "0"
      save: ""
      shutdown-on-sigterm: failover
- apiVersion: v1
  data:
    valkey.conf: |
      aclfile "/etc/valkey/acl/users.acl"
      bind "* -::*"
      cluster-allow-replica-migration "no"
      cluster-announce-human-nodename "first-plain-39f24"
      cluster-config-file "/var/lib/valkey/nodes.conf"
      cluster-enabled "yes"
      cluster-node-timeout "5000"
      cluster-replica-no-failover "no"
      cluster-replica-validity-factor "10"
      cluster-require-full-coverage "no"
      dir "/var/lib/valkey"
      port "6379"
      primaryuser "_momento_repl"
      protected-mode "no"
      repl-diskless-sync-delay "0"
      save ""
      shutdown-on-sigterm "failover"
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-25T16:58:16Z"
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
    name: first-plain-39f24-config
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-plain-39f24
      uid: 29b54ded-cd07-419c-9696-07c56e72a1f9
    resourceVersion: "239"
    uid: 5a09c036-0d5a-47c4-9b83-a0f97d9e0ade
- apiVersion: v1
  data:
    users.acl: |
      user _momento_operator on #cbfa7636a9f6ffbee54429d9ca8c8de61ba8e0cc0288dc5ac43fb340814b5841 resetchannels +info +config|get +config|set +acl|list +acl|load +acl|setuser +acl|deluser +function|list +function|load +cluster|myid +cluster|info +cluster|nodes +cluster|slot-stats +cluster|meet +cluster|forget +cluster|replicate +cluster|failover +cluster|set-config-epoch +cluster|bumpepoch +cluster|addslotsrange +cluster|delslotsrange +cluster|migrateslots +cluster|getslotmigrations +cluster|cancelslotmigrations
      user _momento_repl on #7228382b9dd58f0e4543fe3e803fdec87269b071060e7b961221851db4cd9df0 resetchannels +psync +sync +replconf +cluster|syncslots +select +@write ~*
      user _momento_reload on #48c6a1ece84e055b460fbed854dc67b48c5d948b98776e8f3e025174b5d0e895 resetchannels +cluster|myid +acl|load
      user _momento_exporter on #7f9527e4fbcfb5737d44ac6f14fafc4a6ac5f0ade7f4c8d9e12ee6310e794090 resetchannels +ping +info +client|setname +cluster|info +slowlog|len +commandlog|len +latency|latest +latency|histogram
      user default on nopass ~* &* +@all
      user _momento_revision off #29050c975925e30ec0ef973600ed29de8552eea2da3faf7da6a447dcb09eca64
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-25T16:58:16Z"
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
    name: first-plain-acl
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-plain
      uid: 581b0f5c-d8e0-412e-9047-bd8a72a24bcd
    resourceVersion: "235"
    uid: 8f1be8dc-379d-4d15-aba3-047d7ae05bfc
- apiVersion: v1
  data:
    valkey.conf: |
      aclfile "/etc/valkey/acl/users.acl"
      bind "* -::*"
      cluster-allow-replica-migration "no"
      cluster-announce-human-nodename "first-plain-fd719"
      cluster-config-file "/var/lib/valkey/nodes.conf"
      cluster-enabled "yes"
      cluster-node-timeout "5000"
      cluster-replica-no-failover "no"
      cluster-replica-validity-factor "10"
      cluster-require-full-coverage "no"
      dir "/var/lib/valkey"
      port "6379"
      primaryuser "_momento_repl"
      protected-mode "no"
      repl-diskless-sync-delay "0"
      save ""
      shutdown-on-sigterm "failover"
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-25T16:58:16Z"
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
    name: first-plain-fd719-config
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-plain-fd719
      uid: 576b15e4-c111-4367-9322-5dc044b115de
    resourceVersion: "240"
    uid: 9bdb137f-e191-44a0-9eba-2c628a2597c8
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      valkey.gomomento.com/refresh: 29050c975925 joined
    creationTimestamp: "2026-12-25T16:58:16Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
      valkey.gomomento.com/synced: "true"
    name: first-plain-39f24
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-plain-39f24
      uid: 29b54ded-cd07-419c-9696-07c56e72a1f9
    resourceVersion: "280"
    uid: 8ddab830-8c94-4673-92f4-4b2dea0b4761
  spec:
    affinity:
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - preference:
            matchExpressions:
            - key: topology.kubernetes.io/zone
              operator: In
              values:
              - zone-b
          weight: 100
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: first-plain
                valkey.gomomento.com/shard-index: "0"
            topologyKey: kubernetes.io/hostname
          weight: 100
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: first-plain
                valkey.gomomento.com/shard-index: "0"
            topologyKey: topology.kubernetes.io/zone
          weight: 50
    automountServiceAccountToken: false
    containers:
    - command:
      - valkey-server
      - /etc/valkey/config/valkey.conf
      - --repl-diskless-sync
      - "yes"
      - --repl-diskless-sync-delay
      - "3600"
      image: valkey/valkey:9.0.3
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          sleep:
            seconds: 5
      name: valkey
      ports:
      - containerPort: 6379
        name: valkey
        protocol: TCP
      - containerPort: 16379
        name: valkey-bus
        protocol: TCP
      readinessProbe:
        exec:
          command:
          - sh
          - -c
          - |
            dir=$1
            shift
            "$@" ping >/dev/null || exit 1
            [ -e "$dir/slot-map-learned" ] && exit 0
            awk '
            $3 ~ /myself/ && ($3 ~ /slave/ || NF > 8) { placed = 1 }
            { for (i = 9; i <= NF; i++) if ($i ~ /^[0-9]/) { n = split($i, ends, "-"); slots += ends[n] - ends[1] + 1 } }
            END { exit !(placed || slots >= 16384) }
            ' "$dir/nodes.conf" || { echo "the server has not learned the slot map yet"; exit 1; }
            touch "$dir/slot-map-learned" || true
          - readiness
          - /var/lib/valkey
          - valkey-cli
          - -h
          - 127.0.0.1
          - -p
          - "6379"
        failureThreshold: 2
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 3
      resources: {}
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /var/lib/valkey
        name: data
      - mountPath: /etc/valkey/config
        name: config
        readOnly: true
      - mountPath: /etc/valkey/acl
        name: acl
        readOnly: true
      workingDir: /var/lib/valkey
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    nodeName: zone-b-1
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      fsGroup: 999
      runAsGroup: 999
      runAsNonRoot: true
      runAsUser: 999
      seccompProfile:
        type: RuntimeDefault
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoSchedule
      key: kubernetes.io/arch
      operator: Equal
      value: arm64
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir: {}
      name: data
    - configMap:
        defaultMode: 420
        name: first-plain-39f24-config
      name: config
    - configMap:
        defaultMode: 420
        name: first-plain-acl
      name: acl
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:16Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:18Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:18Z"
      status: "True"
      type: Ready
    containerStatuses:
    - image: valkey/valkey:9.0.3
      imageID: ""
      lastState: {}
      name: valkey
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T16:58:16Z"
    phase: Running
    podIP: 127.160.0.2
    podIPs:
    - ip: 127.160.0.2
    qosClass: BestEffort
    startTime: "2026-12-25T16:58:16Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      valkey.gomomento.com/refresh: 29050c975925 joined
    creationTimestamp: "2026-12-25T16:58:16Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
      valkey.gomomento.com/synced: "true"
    name: first-plain-fd719
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-plain-fd719
      uid: 576b15e4-c111-4367-9322-5dc044b115de
    resourceVersion: "268"
    uid: 503d3ff3-ccad-4a41-9e5f-9ce0f560b57b
  spec:
    affinity:
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - preference:
            matchExpressions:
            - key: topology.kubernetes.io/zone
              operator: In
              values:
              - zone-a
          weight: 100
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: first-plain
                valkey.gomomento.com/shard-index: "0"
            topologyKey: kubernetes.io/hostname
          weight: 100
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: first-plain
                valkey.gomomento.com/shard-index: "0"
            topologyKey: topology.kubernetes.io/zone
          weight: 50
    automountServiceAccountToken: false
    containers:
    - command:
      - valkey-server
      - /etc/valkey/config/valkey.conf
      - --repl-diskless-sync
      - "yes"
      - --repl-diskless-sync-delay
      - "3600"
      image: valkey/valkey:9.0.3
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          sleep:
            seconds: 5
      name: valkey
      ports:
      - containerPort: 6379
        name: valkey
        protocol: TCP
      - containerPort: 16379
        name: valkey-bus
        protocol: TCP
      readinessProbe:
        exec:
          command:
          - sh
          - -c
          - |
            dir=$1
            shift
            "$@" ping >/dev/null || exit 1
            [ -e "$dir/slot-map-learned" ] && exit 0
            awk '
            $3 ~ /myself/ && ($3 ~ /slave/ || NF > 8) { placed = 1 }
            { for (i = 9; i <= NF; i++) if ($i ~ /^[0-9]/) { n = split($i, ends, "-"); slots += ends[n] - ends[1] + 1 } }
            END { exit !(placed || slots >= 16384) }
            ' "$dir/nodes.conf" || { echo "the server has not learned the slot map yet"; exit 1; }
            touch "$dir/slot-map-learned" || true
          - readiness
          - /var/lib/valkey
          - valkey-cli
          - -h
          - 127.0.0.1
          - -p
          - "6379"
        failureThreshold: 2
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 3
      resources: {}
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /var/lib/valkey
        name: data
      - mountPath: /etc/valkey/config
        name: config
        readOnly: true
      - mountPath: /etc/valkey/acl
        name: acl
        readOnly: true
      workingDir: /var/lib/valkey
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    nodeName: zone-a-1
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      fsGroup: 999
      runAsGroup: 999
      runAsNonRoot: true
      runAsUser: 999
      seccompProfile:
        type: RuntimeDefault
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoSchedule
      key: kubernetes.io/arch
      operator: Equal
      value: arm64
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - emptyDir: {}
      name: data
    - configMap:
        defaultMode: 420
        name: first-plain-fd719-config
      name: config
    - configMap:
        defaultMode: 420
        name: first-plain-acl
      name: acl
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:16Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:17Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:17Z"
      status: "True"
      type: Ready
    containerStatuses:
    - image: valkey/valkey:9.0.3
      imageID: ""
      lastState: {}
      name: valkey
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T16:58:16Z"
    phase: Running
    podIP: 127.160.0.3
    podIPs:
    - ip: 127.160.0.3
    qosClass: BestEffort
    startTime: "2026-12-25T16:58:16Z"
kind: List
metadata:
  resourceVersion: ""
