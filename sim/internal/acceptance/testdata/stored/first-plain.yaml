# Never edit or regenerate this file: see README.md.
apiVersion: v1
items:
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyImage
  metadata:
    creationTimestamp: "2026-12-25T16:21:19Z"
    generation: 1
    name: first-plain
    resourceVersion: "229"
    uid: d08f3de4-3c8c-4c0a-a9fe-d6ab8939672d
  spec:
    repository: valkey/valkey
    tag: 9.0.3
    version: 9.0.3
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T16:21:19Z"
      message: clusters can run this image
      observedGeneration: 1
      reason: Resolved
      status: "True"
      type: Resolved
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyConfig
  metadata:
    creationTimestamp: "2026-12-25T16:21:19Z"
    generation: 1
    name: first-plain
    resourceVersion: "227"
    uid: 711c5b4f-47ab-4d99-95bb-0bcd6a03ec63
  spec:
    imageRef: first-plain
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T16:21:19Z"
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
    creationTimestamp: "2026-12-25T16:21:19Z"
    finalizers:
    - valkey.gomomento.com/cleanup
    generation: 1
    name: first-plain
    namespace: first-plain
    resourceVersion: "287"
    uid: 2bfa5b17-4aad-4aed-b718-f80cac6ec5a3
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
    - lastTransitionTime: "2026-12-25T16:21:24Z"
      message: every slot is served
      observedGeneration: 1
      reason: SlotsServed
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-25T16:21:25Z"
      message: no shard lacks a synced replica
      observedGeneration: 1
      reason: ReplicasSynced
      status: "False"
      type: Degraded
    - lastTransitionTime: "2026-12-25T16:21:25Z"
      message: nothing is left to do
      observedGeneration: 1
      reason: Settled
      status: "False"
      type: Progressing
    - lastTransitionTime: "2026-12-25T16:21:20Z"
      message: the image is valkey/valkey:9.0.3
      observedGeneration: 1
      reason: Resolved
      status: "True"
      type: Resolved
    - lastTransitionTime: "2026-12-25T16:21:21Z"
      message: every member holds the current ACL
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: ACLApplied
    - lastTransitionTime: "2026-12-25T16:21:20Z"
      message: the cluster does not use TLS
      observedGeneration: 1
      reason: NotUsed
      status: "True"
      type: TLSReady
    - lastTransitionTime: "2026-12-25T16:21:23Z"
      message: zone zone-a has 1 of 1 primaries, so its loss would need the operator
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
    operator-password: OWFhMzA3NWRmNjkwODY2Yzc4MTZjYTFhNDM4NDA4NmU3MjZiNDIwNGY4MjBiNmEw
    operator-password-in-force: OWFhMzA3NWRmNjkwODY2Yzc4MTZjYTFhNDM4NDA4NmU3MjZiNDIwNGY4MjBiNmEw
    repl-password: ZTY5OWQzMTFhZTdmOWQ1NDQ0MWM4NWE5ZjUwMjBlMDM2YjlhNTU4ODZhNDZmNDcz
    repl-password-in-force: ZTY5OWQzMTFhZTdmOWQ1NDQ0MWM4NWE5ZjUwMjBlMDM2YjlhNTU4ODZhNDZmNDcz
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:21:20Z"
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
      uid: 2bfa5b17-4aad-4aed-b718-f80cac6ec5a3
    resourceVersion: "232"
    uid: e6972b91-8e04-43ab-a321-efcaad1996bb
  type: Opaque
- apiVersion: v1
  data:
    auth-secret-uid: ZTY5NzJiOTEtOGUwNC00M2FiLWEzMjEtZWZjYWFkMTk5NmJi
    exporter-password: MjQ3NTMwNTA3ODdkMzEwMzNmMWE4ODczMTIxMzFhZjczMzBjMGJjMzZhYTA3ZmU2
    reload-password: OWU3YjgxZDc2M2RiY2UxZGM2YzUzZDRlM2ZmODc4NWRlMTMwNTg1ZTBkZWZkOWVi
    users: dXNlciBkZWZhdWx0IG9uIG5vcGFzcyB+KiAmKiArQGFsbAo=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:21:20Z"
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
      uid: 2bfa5b17-4aad-4aed-b718-f80cac6ec5a3
    resourceVersion: "233"
    uid: 87b93236-4b53-431f-b1f3-6ee5520d62a3
  type: Opaque
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T16:21:20Z"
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
      uid: 2bfa5b17-4aad-4aed-b718-f80cac6ec5a3
    resourceVersion: "231"
    uid: a306693d-914e-4fe1-8908-7a83cc56429b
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
    creationTimestamp: "2026-12-25T16:21:21Z"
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
      uid: 2bfa5b17-4aad-4aed-b718-f80cac6ec5a3
    resourceVersion: "286"
    uid: bb3f9f2f-0bd3-4caf-920f-e72425540d69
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
      valkey.gomomento.com/acl: f6707e2ef2e1/d4a6e14cff922643b89ed1469d70b27e
      valkey.gomomento.com/address: 127.66.0.2
      valkey.gomomento.com/host: zone-b-1
      valkey.gomomento.com/node-id: 1a3a940a21292d80b981263beaaff6fbbb201ab9
      valkey.gomomento.com/pod-uid: f41aaaf9-58b0-4a3b-99ac-3ac68c67af6a
      valkey.gomomento.com/serial: "1"
      valkey.gomomento.com/slot-count: "0"
    creationTimestamp: "2026-12-25T16:21:20Z"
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
    name: first-plain-1d04c
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-plain
      uid: 2bfa5b17-4aad-4aed-b718-f80cac6ec5a3
    resourceVersion: "284"
    uid: eb8ced7b-0b1f-49e3-8b94-d1f0ac92aa2c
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
      cluster-announce-human-nodename: first-plain-1d04c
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
      valkey.gomomento.com/acl: f6707e2ef2e1/d4a6e14cff922643b89ed1469d70b27e
      valkey.gomomento.com/address: 127.66.0.3
      valkey.gomomento.com/host: zone-a-1
      valkey.gomomento.com/node-id: c8738f2b0a564e36934d33e2a5e29712b3a966bc
      valkey.gomomento.com/pod-uid: 780e89e8-5fa6-4ab0-88b4-be30feb4518f
      valkey.gomomento.com/serial: "0"
      valkey.gomomento.com/slot-count: "16384"
      valkey.gomomento.com/slots: 0-16383
    creationTimestamp: "2026-12-25T16:21:20Z"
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
    name: first-plain-c9773
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-plain
      uid: 2bfa5b17-4aad-4aed-b718-f80cac6ec5a3
    resourceVersion: "270"
    uid: 5d080c9c-7e76-4c29-910f-c64fc58e3160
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
      cluster-announce-human-nodename: first-plain-c9773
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
      cluster-announce-human-nodename "first-plain-1d04c"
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
    creationTimestamp: "2026-12-25T16:21:20Z"
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
    name: first-plain-1d04c-config
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-plain-1d04c
      uid: eb8ced7b-0b1f-49e3-8b94-d1f0ac92aa2c
    resourceVersion: "239"
    uid: 2730ca5c-bc01-4833-bf48-52b04ded1c18
- apiVersion: v1
  data:
    users.acl: |
      user _momento_operator on #1a4baf0189564c14c1526aa60695dbdd08263d8acc433e0b25e65a00e3e34416 resetchannels +info +config|get +config|set +acl|list +acl|load +acl|setuser +acl|deluser +function|list +function|load +cluster|myid +cluster|info +cluster|nodes +cluster|slot-stats +cluster|meet +cluster|forget +cluster|replicate +cluster|failover +cluster|set-config-epoch +cluster|bumpepoch +cluster|addslotsrange +cluster|delslotsrange +cluster|migrateslots +cluster|getslotmigrations +cluster|cancelslotmigrations
      user _momento_repl on #76eef951323e0afdc76e29d757a1ae82e23cc584b6ecd1cc7efa2a4966ee6bef resetchannels +psync +sync +replconf +cluster|syncslots +select +@write ~*
      user _momento_reload on #2c766c8422d15df80aca3b375e027c930d8807caab44331c653a0e05d0ca02dc resetchannels +cluster|myid +acl|load
      user _momento_exporter on #8343de8e3fafe9588c620932b02fa14f48aec6531b465c015adf65e378a5d0de resetchannels +ping +info +client|setname +cluster|info +slowlog|len +commandlog|len +latency|latest +latency|histogram
      user default on nopass ~* &* +@all
      user _momento_revision off #f6707e2ef2e17313861f556603691f4770afac8ff57f28731f64dd520380aacf
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-25T16:21:20Z"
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
      uid: 2bfa5b17-4aad-4aed-b718-f80cac6ec5a3
    resourceVersion: "235"
    uid: 36b7ac18-40a0-4529-937a-7ff9a9ad5300
- apiVersion: v1
  data:
    valkey.conf: |
      aclfile "/etc/valkey/acl/users.acl"
      bind "* -::*"
      cluster-allow-replica-migration "no"
      cluster-announce-human-nodename "first-plain-c9773"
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
    creationTimestamp: "2026-12-25T16:21:20Z"
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
    name: first-plain-c9773-config
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-plain-c9773
      uid: 5d080c9c-7e76-4c29-910f-c64fc58e3160
    resourceVersion: "240"
    uid: a5751eb0-2773-4b54-95e3-50f8e2e720bc
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      valkey.gomomento.com/refresh: f6707e2ef2e1 joined
    creationTimestamp: "2026-12-25T16:21:20Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
      valkey.gomomento.com/synced: "true"
    name: first-plain-1d04c
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-plain-1d04c
      uid: eb8ced7b-0b1f-49e3-8b94-d1f0ac92aa2c
    resourceVersion: "285"
    uid: f41aaaf9-58b0-4a3b-99ac-3ac68c67af6a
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
        name: first-plain-1d04c-config
      name: config
    - configMap:
        defaultMode: 420
        name: first-plain-acl
      name: acl
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:20Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:24Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:24Z"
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
          startedAt: "2026-12-25T16:21:21Z"
    phase: Running
    podIP: 127.66.0.2
    podIPs:
    - ip: 127.66.0.2
    qosClass: BestEffort
    startTime: "2026-12-25T16:21:20Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      valkey.gomomento.com/refresh: f6707e2ef2e1 joined
    creationTimestamp: "2026-12-25T16:21:20Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-plain
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
      valkey.gomomento.com/synced: "true"
    name: first-plain-c9773
    namespace: first-plain
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-plain-c9773
      uid: 5d080c9c-7e76-4c29-910f-c64fc58e3160
    resourceVersion: "274"
    uid: 780e89e8-5fa6-4ab0-88b4-be30feb4518f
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
        name: first-plain-c9773-config
      name: config
    - configMap:
        defaultMode: 420
        name: first-plain-acl
      name: acl
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:21Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:23Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:23Z"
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
          startedAt: "2026-12-25T16:21:21Z"
    phase: Running
    podIP: 127.66.0.3
    podIPs:
    - ip: 127.66.0.3
    qosClass: BestEffort
    startTime: "2026-12-25T16:21:21Z"
kind: List
metadata:
  resourceVersion: ""
