# Never edit or regenerate this file: see README.md.
apiVersion: v1
items:
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyImage
  metadata:
    creationTimestamp: "2026-12-25T16:21:31Z"
    generation: 1
    name: first-full
    resourceVersion: "322"
    uid: d2da555d-37ba-4a32-9c55-11d9a8bd54f0
  spec:
    repository: valkey/valkey
    tag: 9.1.0
    version: 9.1.0
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T16:21:31Z"
      message: clusters can run this image
      observedGeneration: 1
      reason: Resolved
      status: "True"
      type: Resolved
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyRole
  metadata:
    creationTimestamp: "2026-12-25T16:21:32Z"
    generation: 1
    name: first-full
    resourceVersion: "321"
    uid: 580760dd-dcf9-4d03-9e50-f872ffbc15f1
  spec:
    categories:
    - access: allow
      name: read
    - access: allow
      name: write
    commands:
    - access: deny
      name: flushall
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyConfig
  metadata:
    creationTimestamp: "2026-12-25T16:21:32Z"
    generation: 1
    name: first-full
    resourceVersion: "327"
    uid: e4e8f635-e224-4226-b200-64e00cc5b0d2
  spec:
    abandonShardAfter: 10m
    acl:
    - passwordHashes:
      - 4f4dcf2bc5a8febac4a725bff2b47d89a5b5a7e760933f22f0609525ab9688f0
      permissions:
      - keys:
        - access: readwrite
          pattern: '*'
        roleRef: first-full
      username: late
    baseRef: first-full-base
    exporter:
      image: registry.example.com/redis_exporter:v1.80.0
      resources:
        cpu: 50m
        memory: 32Mi
    pod:
      annotations:
        example.com/owner: platform
      imagePullSecrets:
      - name: registry
      labels:
        example.com/tier: cache
      priorityClassName: caches
      securityContext:
        fsGroup: 2000
        runAsUser: 1000
      serviceAccountName: valkey
      tolerations:
      - effect: NoSchedule
        key: example.com/cache
        operator: Exists
    resources:
      memory: 256Mi
    valkey:
      client-output-buffer-limit: pubsub 32mb 8mb 60
      timeout: "300"
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T16:21:32Z"
      message: clusters can use this config
      observedGeneration: 1
      reason: Resolved
      status: "True"
      type: Resolved
    image: valkey/valkey:9.1.0
    observedGeneration: 1
    resources:
      cpu: 500m
      memory: 256Mi
    settings:
      client-output-buffer-limit: pubsub 32mb 8mb 60
      cluster-node-timeout: "5000"
      cluster-require-full-coverage: "no"
      maxmemory: "201326592"
      maxmemory-policy: allkeys-lru
      repl-diskless-sync-delay: "0"
      replica-lazy-flush: "yes"
      save: ""
      timeout: "300"
    users:
    - late
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyConfig
  metadata:
    creationTimestamp: "2026-12-25T16:21:32Z"
    generation: 1
    name: first-full-base
    resourceVersion: "324"
    uid: 1be8aaca-68a3-4bf8-b610-b5a686dfc89b
  spec:
    imageRef: first-full
    resources:
      cpu: 500m
    valkey:
      Slave-Lazy-Flush: "yes"
      maxmemory-policy: allkeys-lru
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T16:21:32Z"
      message: clusters can use this config
      observedGeneration: 1
      reason: Resolved
      status: "True"
      type: Resolved
    image: valkey/valkey:9.1.0
    observedGeneration: 1
    resources:
      cpu: 500m
    settings:
      cluster-node-timeout: "5000"
      cluster-require-full-coverage: "no"
      maxmemory-policy: allkeys-lru
      repl-diskless-sync-delay: "0"
      replica-lazy-flush: "yes"
      save: ""
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyCluster
  metadata:
    creationTimestamp: "2026-12-25T16:21:32Z"
    finalizers:
    - valkey.gomomento.com/cleanup
    generation: 1
    name: first-full
    namespace: first-full
    resourceVersion: "440"
    uid: 28cb71fc-8cc7-4c3d-bdf0-3521531381e5
  spec:
    acl:
    - passwordHashes:
      - 383fb051b495579bcb9f0ee24ec02a80f7affb5da49654088fca66d02ab503d7
      permissions:
      - channels:
        - orders.*
        keys:
        - access: readwrite
          pattern: cart:*
        roleRef: first-full
      - keys:
        - access: read
          pattern: price:*
        roleRef: first-full
      username: app
    configRef: first-full
    networking:
      clusterDomain: cluster.local
      preferredEndpointType: Hostname
    placement:
      zoneSpread: required
      zones:
      - zone-b
      - zone-a
      - zone-c
    podAnnotations:
      example.com/team: shop
    replicasPerShard: 1
    shards: 2
    tls:
      secretRef: certificate
  status:
    accepted:
      abandonShardAfter: 10m0s
      replicasPerShard: 1
      shards: 2
    conditions:
    - lastTransitionTime: "2026-12-25T16:21:44Z"
      message: every slot is served
      observedGeneration: 1
      reason: SlotsServed
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-25T16:21:46Z"
      message: no shard lacks a synced replica
      observedGeneration: 1
      reason: ReplicasSynced
      status: "False"
      type: Degraded
    - lastTransitionTime: "2026-12-25T16:21:46Z"
      message: nothing is left to do
      observedGeneration: 1
      reason: Settled
      status: "False"
      type: Progressing
    - lastTransitionTime: "2026-12-25T16:21:32Z"
      message: the image is valkey/valkey:9.1.0
      observedGeneration: 1
      reason: Resolved
      status: "True"
      type: Resolved
    - lastTransitionTime: "2026-12-25T16:21:46Z"
      message: every member holds the current ACL
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: ACLApplied
    - lastTransitionTime: "2026-12-25T16:21:44Z"
      message: every member serves the current certificate, valid until 2190-01-01T00:00:00Z
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: TLSReady
    - lastTransitionTime: "2026-12-25T16:21:39Z"
      message: zone zone-a has 1 of 2 primaries, so its loss would need the operator
      observedGeneration: 1
      reason: PrimariesInOneZone
      status: "False"
      type: ZoneResilient
    endpoint: first-full.first-full.svc.cluster.local:6379
    memberTemplate:
      configSettings:
        client-output-buffer-limit: pubsub 32mb 8mb 60
        maxmemory-policy: allkeys-lru
        replica-lazy-flush: "yes"
        timeout: "300"
      cpu: 500m
      exporter:
        image: registry.example.com/redis_exporter:v1.80.0
        resources:
          cpu: 50m
          memory: 32Mi
      image: valkey/valkey:9.1.0
      memory: 256Mi
      networking:
        clusterDomain: cluster.local
        preferredEndpointType: Hostname
      placement:
        zoneSpread: required
        zones:
        - zone-a
        - zone-b
        - zone-c
      pod:
        annotations:
          example.com/owner: platform
        imagePullSecrets:
        - name: registry
        labels:
          example.com/tier: cache
        priorityClassName: caches
        securityContext:
          fsGroup: 2000
          runAsUser: 1000
        serviceAccountName: valkey
        tolerations:
        - effect: NoSchedule
          key: example.com/cache
          operator: Exists
      tlsSecret: certificate
    members: 4
    nextMemberSerial: 4
    observedGeneration: 1
    shards: 2
    state: Active
    upToDateMembers: 4
- apiVersion: v1
  data:
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJJRENCMDZBREFnRUNBZ2tBakp0OUtiS2FWVU13QlFZREsyVndNQk14RVRBUEJnTlZCQU1UQ0dacGNuTjAKSUVOQk1DQVhEVGt3TURFd01UQXdNREF3TUZvWUR6SXhPVEF3TVRBeE1EQXdNREF3V2pBVE1SRXdEd1lEVlFRRApFd2htYVhKemRDQkRRVEFxTUFVR0F5dGxjQU1oQUtyL3Z3bk52a2xlOEdyWFN6YVQ1L2pML3R3VHh5SzUvaFpsCjBhOTBGaWVlbzBJd1FEQU9CZ05WSFE4QkFmOEVCQU1DQW9Rd0R3WURWUjBUQVFIL0JBVXdBd0VCL3pBZEJnTlYKSFE0RUZnUVU5MUFYQnlzRzh5ZmE2OGZXQWt4aGVzQ1ZJdlV3QlFZREsyVndBMEVBdmI2RncxRzQ0WWZsYUNZWAprTytSdnRWeUNMempLd3BKaUU5U1BTRjNuRlA5QmNiaWR1MmhKcFF0SFZvTTJxdnhuRGthMy9mY3FTL2pCaWlzCkFJU0ZEdz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJuakNDQVZDZ0F3SUJBZ0lKQU5WQzBxTWFxSTN4TUFVR0F5dGxjREFUTVJFd0R3WURWUVFERXdobWFYSnoKZENCRFFUQWdGdzA1TURBeE1ERXdNREF3TURCYUdBOHlNVGt3TURFd01UQXdNREF3TUZvd0VURVBNQTBHQTFVRQpBeE1HYzNSdmNtVmtNQ293QlFZREsyVndBeUVBb2tqNzVoRURWUjNIUFBrVFhYQzJ1YWFVVWpweVFhZCtrbTJ4CnBEMTV3ZzZqZ2NBd2diMHdEZ1lEVlIwUEFRSC9CQVFEQWdlQU1CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUIKQmdnckJnRUZCUWNEQWpBTUJnTlZIUk1CQWY4RUFqQUFNQjhHQTFVZEl3UVlNQmFBRlBkUUZ3Y3JCdk1uMnV2SAoxZ0pNWVhyQWxTTDFNRjBHQTFVZEVRUldNRlNDSjJacGNuTjBMV1oxYkd3dVptbHljM1F0Wm5Wc2JDNXpkbU11ClkyeDFjM1JsY2k1c2IyTmhiSUlwS2k1bWFYSnpkQzFtZFd4c0xtWnBjbk4wTFdaMWJHd3VjM1pqTG1Oc2RYTjAKWlhJdWJHOWpZV3d3QlFZREsyVndBMEVBdWRkQWFmanBQaTJ3eEpuQjBUT2FJWXVtNlErU2xJOGJlZHpTN0FDbgpjOUE3U2JkSncvZlU3MFdoYktyNWVBWHFWMGRqOE84dWQwQ2xrNXFnekZ5K0NnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSU5WQzBxTWFxSTN4dURwWFMydmZXcHpIR3cxUmVYODU5SzBvRWNFbCtsMVUKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:21:32Z"
    name: certificate
    namespace: first-full
    resourceVersion: "328"
    uid: a74a725b-89e1-4fbe-b180-9a213690ad5b
  type: Opaque
- apiVersion: v1
  data:
    operator-password: ODVhYWM0NjA2NTRmYTM0ZjE2N2U3M2ZhNjk0NDhiOWM3YjkzNWJlYzU3NzFhYzEz
    operator-password-in-force: ODVhYWM0NjA2NTRmYTM0ZjE2N2U3M2ZhNjk0NDhiOWM3YjkzNWJlYzU3NzFhYzEz
    repl-password: ZjE2MjFmOTRjYTgxM2MxNzhlNTYwYWIxMmE1ZGExZDkwZGM0N2NmODE2MzNhZjlh
    repl-password-in-force: ZjE2MjFmOTRjYTgxM2MxNzhlNTYwYWIxMmE1ZGExZDkwZGM0N2NmODE2MzNhZjlh
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:21:32Z"
    finalizers:
    - valkey.gomomento.com/cleanup
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
    name: first-full-operator-auth
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 28cb71fc-8cc7-4c3d-bdf0-3521531381e5
    resourceVersion: "331"
    uid: cfa0afdb-7df3-4b5d-954a-41c962f8589e
  type: Opaque
- apiVersion: v1
  data:
    auth-secret-uid: Y2ZhMGFmZGItN2RmMy00YjVkLTk1NGEtNDFjOTYyZjg1ODll
    exporter-password: YTE2ZWY3YjM3NzgyOGZkYTg2ZDVhYzZkOGJhOWIyYzI2ZDdkNjQzYzkwZTc3Mjc0
    reload-password: MmUzMDIwYTdlYWJlY2VmNTc0N2Q1Zjg0YTU0NzM1ZTQxNzdiMWU0NWRkODg4YThk
    users: dXNlciBhcHAgb24gIzM4M2ZiMDUxYjQ5NTU3OWJjYjlmMGVlMjRlYzAyYTgwZjdhZmZiNWRhNDk2NTQwODhmY2E2NmQwMmFiNTAzZDcgfmNhcnQ6KiByZXNldGNoYW5uZWxzICZvcmRlcnMuKiArQHJlYWQgK0B3cml0ZSArcGluZyAraW5mbyArY29tbWFuZCArcmVhZG9ubHkgK3JlYWR3cml0ZSArYXNraW5nICtjbGllbnR8c2V0bmFtZSArY2xpZW50fHNldGluZm8gK2NsaWVudHxpZCArY2x1c3RlcnxzbG90cyArY2x1c3RlcnxzaGFyZHMgK2NsdXN0ZXJ8bm9kZXMgK2NsdXN0ZXJ8aW5mbyArY2x1c3RlcnxteWlkIC1mbHVzaGFsbCAoJVJ+cHJpY2U6KiByZXNldGNoYW5uZWxzICtAcmVhZCArQHdyaXRlIC1mbHVzaGFsbCkKdXNlciBkZWZhdWx0IG9mZgp1c2VyIGxhdGUgb24gIzRmNGRjZjJiYzVhOGZlYmFjNGE3MjViZmYyYjQ3ZDg5YTViNWE3ZTc2MDkzM2YyMmYwNjA5NTI1YWI5Njg4ZjAgfiogcmVzZXRjaGFubmVscyArQHJlYWQgK0B3cml0ZSArcGluZyAraW5mbyArY29tbWFuZCArcmVhZG9ubHkgK3JlYWR3cml0ZSArYXNraW5nICtjbGllbnR8c2V0bmFtZSArY2xpZW50fHNldGluZm8gK2NsaWVudHxpZCArY2x1c3RlcnxzbG90cyArY2x1c3RlcnxzaGFyZHMgK2NsdXN0ZXJ8bm9kZXMgK2NsdXN0ZXJ8aW5mbyArY2x1c3RlcnxteWlkIC1mbHVzaGFsbAo=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:21:32Z"
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
    name: first-full-operator-state
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 28cb71fc-8cc7-4c3d-bdf0-3521531381e5
    resourceVersion: "409"
    uid: 98fb9a89-c136-4f65-8861-2cfaa5836283
  type: Opaque
- apiVersion: v1
  data:
    ca-36121021fc15.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJJRENCMDZBREFnRUNBZ2tBakp0OUtiS2FWVU13QlFZREsyVndNQk14RVRBUEJnTlZCQU1UQ0dacGNuTjAKSUVOQk1DQVhEVGt3TURFd01UQXdNREF3TUZvWUR6SXhPVEF3TVRBeE1EQXdNREF3V2pBVE1SRXdEd1lEVlFRRApFd2htYVhKemRDQkRRVEFxTUFVR0F5dGxjQU1oQUtyL3Z3bk52a2xlOEdyWFN6YVQ1L2pML3R3VHh5SzUvaFpsCjBhOTBGaWVlbzBJd1FEQU9CZ05WSFE4QkFmOEVCQU1DQW9Rd0R3WURWUjBUQVFIL0JBVXdBd0VCL3pBZEJnTlYKSFE0RUZnUVU5MUFYQnlzRzh5ZmE2OGZXQWt4aGVzQ1ZJdlV3QlFZREsyVndBMEVBdmI2RncxRzQ0WWZsYUNZWAprTytSdnRWeUNMempLd3BKaUU5U1BTRjNuRlA5QmNiaWR1MmhKcFF0SFZvTTJxdnhuRGthMy9mY3FTL2pCaWlzCkFJU0ZEdz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    ca.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJJRENCMDZBREFnRUNBZ2tBakp0OUtiS2FWVU13QlFZREsyVndNQk14RVRBUEJnTlZCQU1UQ0dacGNuTjAKSUVOQk1DQVhEVGt3TURFd01UQXdNREF3TUZvWUR6SXhPVEF3TVRBeE1EQXdNREF3V2pBVE1SRXdEd1lEVlFRRApFd2htYVhKemRDQkRRVEFxTUFVR0F5dGxjQU1oQUtyL3Z3bk52a2xlOEdyWFN6YVQ1L2pML3R3VHh5SzUvaFpsCjBhOTBGaWVlbzBJd1FEQU9CZ05WSFE4QkFmOEVCQU1DQW9Rd0R3WURWUjBUQVFIL0JBVXdBd0VCL3pBZEJnTlYKSFE0RUZnUVU5MUFYQnlzRzh5ZmE2OGZXQWt4aGVzQ1ZJdlV3QlFZREsyVndBMEVBdmI2RncxRzQ0WWZsYUNZWAprTytSdnRWeUNMempLd3BKaUU5U1BTRjNuRlA5QmNiaWR1MmhKcFF0SFZvTTJxdnhuRGthMy9mY3FTL2pCaWlzCkFJU0ZEdz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    previous.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJuakNDQVZDZ0F3SUJBZ0lKQU5WQzBxTWFxSTN4TUFVR0F5dGxjREFUTVJFd0R3WURWUVFERXdobWFYSnoKZENCRFFUQWdGdzA1TURBeE1ERXdNREF3TURCYUdBOHlNVGt3TURFd01UQXdNREF3TUZvd0VURVBNQTBHQTFVRQpBeE1HYzNSdmNtVmtNQ293QlFZREsyVndBeUVBb2tqNzVoRURWUjNIUFBrVFhYQzJ1YWFVVWpweVFhZCtrbTJ4CnBEMTV3ZzZqZ2NBd2diMHdEZ1lEVlIwUEFRSC9CQVFEQWdlQU1CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUIKQmdnckJnRUZCUWNEQWpBTUJnTlZIUk1CQWY4RUFqQUFNQjhHQTFVZEl3UVlNQmFBRlBkUUZ3Y3JCdk1uMnV2SAoxZ0pNWVhyQWxTTDFNRjBHQTFVZEVRUldNRlNDSjJacGNuTjBMV1oxYkd3dVptbHljM1F0Wm5Wc2JDNXpkbU11ClkyeDFjM1JsY2k1c2IyTmhiSUlwS2k1bWFYSnpkQzFtZFd4c0xtWnBjbk4wTFdaMWJHd3VjM1pqTG1Oc2RYTjAKWlhJdWJHOWpZV3d3QlFZREsyVndBMEVBdWRkQWFmanBQaTJ3eEpuQjBUT2FJWXVtNlErU2xJOGJlZHpTN0FDbgpjOUE3U2JkSncvZlU3MFdoYktyNWVBWHFWMGRqOE84dWQwQ2xrNXFnekZ5K0NnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJuakNDQVZDZ0F3SUJBZ0lKQU5WQzBxTWFxSTN4TUFVR0F5dGxjREFUTVJFd0R3WURWUVFERXdobWFYSnoKZENCRFFUQWdGdzA1TURBeE1ERXdNREF3TURCYUdBOHlNVGt3TURFd01UQXdNREF3TUZvd0VURVBNQTBHQTFVRQpBeE1HYzNSdmNtVmtNQ293QlFZREsyVndBeUVBb2tqNzVoRURWUjNIUFBrVFhYQzJ1YWFVVWpweVFhZCtrbTJ4CnBEMTV3ZzZqZ2NBd2diMHdEZ1lEVlIwUEFRSC9CQVFEQWdlQU1CMEdBMVVkSlFRV01CUUdDQ3NHQVFVRkJ3TUIKQmdnckJnRUZCUWNEQWpBTUJnTlZIUk1CQWY4RUFqQUFNQjhHQTFVZEl3UVlNQmFBRlBkUUZ3Y3JCdk1uMnV2SAoxZ0pNWVhyQWxTTDFNRjBHQTFVZEVRUldNRlNDSjJacGNuTjBMV1oxYkd3dVptbHljM1F0Wm5Wc2JDNXpkbU11ClkyeDFjM1JsY2k1c2IyTmhiSUlwS2k1bWFYSnpkQzFtZFd4c0xtWnBjbk4wTFdaMWJHd3VjM1pqTG1Oc2RYTjAKWlhJdWJHOWpZV3d3QlFZREsyVndBMEVBdWRkQWFmanBQaTJ3eEpuQjBUT2FJWXVtNlErU2xJOGJlZHpTN0FDbgpjOUE3U2JkSncvZlU3MFdoYktyNWVBWHFWMGRqOE84dWQwQ2xrNXFnekZ5K0NnPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSU5WQzBxTWFxSTN4dURwWFMydmZXcHpIR3cxUmVYODU5SzBvRWNFbCtsMVUKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:21:32Z"
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
    name: first-full-operator-tls
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 28cb71fc-8cc7-4c3d-bdf0-3521531381e5
    resourceVersion: "332"
    uid: 20e023f4-92f1-4a84-977a-0feb6211bd01
  type: Opaque
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T16:21:32Z"
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
    name: first-full
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 28cb71fc-8cc7-4c3d-bdf0-3521531381e5
    resourceVersion: "334"
    uid: b4349b42-dfd9-498f-89c5-d28c5d1bb560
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
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    creationTimestamp: "2026-12-25T16:21:34Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
    name: first-full-shard-0
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 28cb71fc-8cc7-4c3d-bdf0-3521531381e5
    resourceVersion: "439"
    uid: 83ff9f25-c972-4fef-9185-c1c99e7add15
  spec:
    minAvailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/instance: first-full
        valkey.gomomento.com/shard-index: "0"
        valkey.gomomento.com/synced: "true"
  status:
    currentHealthy: 2
    desiredHealthy: 1
    disruptionsAllowed: 1
    expectedPods: 2
    observedGeneration: 1
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    creationTimestamp: "2026-12-25T16:21:34Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "1"
    name: first-full-shard-1
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 28cb71fc-8cc7-4c3d-bdf0-3521531381e5
    resourceVersion: "437"
    uid: f2fd8562-f2e5-4aa0-a149-aedc23da46c9
  spec:
    minAvailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/instance: first-full
        valkey.gomomento.com/shard-index: "1"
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
      valkey.gomomento.com/acl: 2d0222e9720a/03ad23d9cf625e91c8c0e5fa302594d7
      valkey.gomomento.com/address: 127.66.0.7
      valkey.gomomento.com/host: zone-a-2
      valkey.gomomento.com/node-id: f91b6e761cd8b6c180a44dc302b19f86e06c0550
      valkey.gomomento.com/pod-uid: 3d9d33cb-1076-48ad-82da-dbca47ac6a0b
      valkey.gomomento.com/serial: "3"
      valkey.gomomento.com/slot-count: "0"
      valkey.gomomento.com/tls: 36121021fc15
    creationTimestamp: "2026-12-25T16:21:33Z"
    finalizers:
    - valkey.gomomento.com/node-cleanup
    generation: 2
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/join-type: replica
      valkey.gomomento.com/role: replica
      valkey.gomomento.com/shard-index: "1"
      valkey.gomomento.com/synced: "true"
      valkey.gomomento.com/zone: zone-a
    name: first-full-245ae
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 28cb71fc-8cc7-4c3d-bdf0-3521531381e5
    resourceVersion: "432"
    uid: 6f5ebf20-159c-4782-85c3-16c384146cff
  spec:
    aim:
      strict: true
      zone: zone-a
    clusterName: first-full
    configSettings:
      client-output-buffer-limit: pubsub 32mb 8mb 60
      maxmemory-policy: allkeys-lru
      replica-lazy-flush: "yes"
      timeout: "300"
    cpu: 500m
    exporter:
      image: registry.example.com/redis_exporter:v1.80.0
      resources:
        cpu: 50m
        memory: 32Mi
    image: valkey/valkey:9.1.0
    lifecycle: Active
    memory: 256Mi
    networking:
      clusterDomain: cluster.local
      preferredEndpointType: Hostname
    placement:
      zoneSpread: required
      zones:
      - zone-a
      - zone-b
      - zone-c
    pod:
      annotations:
        example.com/owner: platform
      imagePullSecrets:
      - name: registry
      labels:
        example.com/tier: cache
      priorityClassName: caches
      securityContext:
        fsGroup: 2000
        runAsUser: 1000
      serviceAccountName: valkey
      tolerations:
      - effect: NoSchedule
        key: example.com/cache
        operator: Exists
    shardIndex: 1
    tlsSecret: certificate
    valkeySettings:
      aclfile: /etc/valkey/acl/users.acl
      bind: '* -::*'
      client-output-buffer-limit: pubsub 32mb 8mb 60
      cluster-allow-replica-migration: "no"
      cluster-announce-hostname: first-full-245ae.first-full.first-full.svc.cluster.local
      cluster-announce-human-nodename: first-full-245ae
      cluster-config-file: /var/lib/valkey/nodes.conf
      cluster-enabled: "yes"
      cluster-node-timeout: "5000"
      cluster-preferred-endpoint-type: hostname
      cluster-replica-no-failover: "no"
      cluster-replica-validity-factor: "10"
      cluster-require-full-coverage: "no"
      dir: /var/lib/valkey
      maxmemory: "201326592"
      maxmemory-policy: allkeys-lru
      port: "0"
      primaryuser: _momento_repl
      protected-mode: "no"
      repl-diskless-sync-delay: "0"
      replica-lazy-flush: "yes"
      save: ""
      shutdown-on-sigterm: failover
      timeout: "300"
      tls-auth-clients: "no"
      tls-ca-cert-file: /etc/valkey/tls/ca.crt
      tls-cert-file: /etc/valkey/tls/tls.crt
      tls-cluster: "yes"
      tls-key-file: /etc/valkey/tls/tls.key
      tls-port: "6379"
      tls-replication: "yes"
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyNode
  metadata:
    annotations:
      valkey.gomomento.com/acl: 2d0222e9720a/03ad23d9cf625e91c8c0e5fa302594d7
      valkey.gomomento.com/address: 127.66.0.5
      valkey.gomomento.com/host: zone-c-1
      valkey.gomomento.com/node-id: c8f721c71143383e15756d047d5a7e2634dd9254
      valkey.gomomento.com/pod-uid: d8293fe0-7500-4e14-bd1b-da6b08266155
      valkey.gomomento.com/serial: "2"
      valkey.gomomento.com/slot-count: "8192"
      valkey.gomomento.com/slots: 8192-16383
      valkey.gomomento.com/tls: 36121021fc15
    creationTimestamp: "2026-12-25T16:21:33Z"
    finalizers:
    - valkey.gomomento.com/node-cleanup
    generation: 2
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/join-type: shard
      valkey.gomomento.com/role: primary
      valkey.gomomento.com/shard-index: "1"
      valkey.gomomento.com/synced: "true"
      valkey.gomomento.com/zone: zone-c
    name: first-full-394b8
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 28cb71fc-8cc7-4c3d-bdf0-3521531381e5
    resourceVersion: "435"
    uid: 490a9ad1-b710-49c9-b115-c5059f22890d
  spec:
    aim:
      strict: true
      zone: zone-c
    clusterName: first-full
    configSettings:
      client-output-buffer-limit: pubsub 32mb 8mb 60
      maxmemory-policy: allkeys-lru
      replica-lazy-flush: "yes"
      timeout: "300"
    cpu: 500m
    exporter:
      image: registry.example.com/redis_exporter:v1.80.0
      resources:
        cpu: 50m
        memory: 32Mi
    image: valkey/valkey:9.1.0
    lifecycle: Active
    memory: 256Mi
    networking:
      clusterDomain: cluster.local
      preferredEndpointType: Hostname
    placement:
      zoneSpread: required
      zones:
      - zone-a
      - zone-b
      - zone-c
    pod:
      annotations:
        example.com/owner: platform
      imagePullSecrets:
      - name: registry
      labels:
        example.com/tier: cache
      priorityClassName: caches
      securityContext:
        fsGroup: 2000
        runAsUser: 1000
      serviceAccountName: valkey
      tolerations:
      - effect: NoSchedule
        key: example.com/cache
        operator: Exists
    shardIndex: 1
    tlsSecret: certificate
    valkeySettings:
      aclfile: /etc/valkey/acl/users.acl
      bind: '* -::*'
      client-output-buffer-limit: pubsub 32mb 8mb 60
      cluster-allow-replica-migration: "no"
      cluster-announce-hostname: first-full-394b8.first-full.first-full.svc.cluster.local
      cluster-announce-human-nodename: first-full-394b8
      cluster-config-file: /var/lib/valkey/nodes.conf
      cluster-enabled: "yes"
      cluster-node-timeout: "5000"
      cluster-preferred-endpoint-type: hostname
      cluster-replica-no-failover: "no"
      cluster-replica-validity-factor: "10"
      cluster-require-full-coverage: "no"
      dir: /var/lib/valkey
      maxmemory: "201326592"
      maxmemory-policy: allkeys-lru
      port: "0"
      primaryuser: _momento_repl
      protected-mode: "no"
      repl-diskless-sync-delay: "0"
      replica-lazy-flush: "yes"
      save: ""
      shutdown-on-sigterm: failover
      timeout: "300"
      tls-auth-clients: "no"
      tls-ca-cert-file: /etc/valkey/tls/ca.crt
      tls-cert-file: /etc/valkey/tls/tls.crt
      tls-cluster: "yes"
      tls-key-file: /etc/valkey/tls/tls.key
      tls-port: "6379"
      tls-replication: "yes"
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyNode
  metadata:
    annotations:
      valkey.gomomento.com/acl: 2d0222e9720a/03ad23d9cf625e91c8c0e5fa302594d7
      valkey.gomomento.com/address: 127.66.0.6
      valkey.gomomento.com/host: zone-a-1
      valkey.gomomento.com/node-id: 2754c403afbb78b31418497134f1ffa73cfc15a1
      valkey.gomomento.com/pod-uid: 30152505-cc15-49e3-9abd-d66363ab03cb
      valkey.gomomento.com/serial: "0"
      valkey.gomomento.com/slot-count: "8192"
      valkey.gomomento.com/slots: 0-8191
      valkey.gomomento.com/tls: 36121021fc15
    creationTimestamp: "2026-12-25T16:21:33Z"
    finalizers:
    - valkey.gomomento.com/node-cleanup
    generation: 2
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/join-type: shard
      valkey.gomomento.com/role: primary
      valkey.gomomento.com/shard-index: "0"
      valkey.gomomento.com/synced: "true"
      valkey.gomomento.com/zone: zone-a
    name: first-full-82fe1
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 28cb71fc-8cc7-4c3d-bdf0-3521531381e5
    resourceVersion: "433"
    uid: f0e27797-8459-4ae2-81a5-a714a7151d2a
  spec:
    aim:
      strict: true
      zone: zone-a
    clusterName: first-full
    configSettings:
      client-output-buffer-limit: pubsub 32mb 8mb 60
      maxmemory-policy: allkeys-lru
      replica-lazy-flush: "yes"
      timeout: "300"
    cpu: 500m
    exporter:
      image: registry.example.com/redis_exporter:v1.80.0
      resources:
        cpu: 50m
        memory: 32Mi
    image: valkey/valkey:9.1.0
    lifecycle: Active
    memory: 256Mi
    networking:
      clusterDomain: cluster.local
      preferredEndpointType: Hostname
    placement:
      zoneSpread: required
      zones:
      - zone-a
      - zone-b
      - zone-c
    pod:
      annotations:
        example.com/owner: platform
      imagePullSecrets:
      - name: registry
      labels:
        example.com/tier: cache
      priorityClassName: caches
      securityContext:
        fsGroup: 2000
        runAsUser: 1000
      serviceAccountName: valkey
      tolerations:
      - effect: NoSchedule
        key: example.com/cache
        operator: Exists
    shardIndex: 0
    tlsSecret: certificate
    valkeySettings:
      aclfile: /etc/valkey/acl/users.acl
      bind: '* -::*'
      client-output-buffer-limit: pubsub 32mb 8mb 60
      cluster-allow-replica-migration: "no"
      cluster-announce-hostname: first-full-82fe1.first-full.first-full.svc.cluster.local
      cluster-announce-human-nodename: first-full-82fe1
      cluster-config-file: /var/lib/valkey/nodes.conf
      cluster-enabled: "yes"
      cluster-node-timeout: "5000"
      cluster-preferred-endpoint-type: hostname
      cluster-replica-no-failover: "no"
      cluster-replica-validity-factor: "10"
      cluster-require-full-coverage: "no"
      dir: /var/lib/valkey
      maxmemory: "201326592"
      maxmemory-policy: allkeys-lru
      port: "0"
      primaryuser: _momento_repl
      protected-mode: "no"
      repl-diskless-sync-delay: "0"
      replica-lazy-flush: "yes"
      save: ""
      shutdown-on-sigterm: failover
      timeout: "300"
      tls-auth-clients: "no"
      tls-ca-cert-file: /etc/valkey/tls/ca.crt
      tls-cert-file: /etc/valkey/tls/tls.crt
      tls-cluster: "yes"
      tls-key-file: /etc/valkey/tls/tls.key
      tls-port: "6379"
      tls-replication: "yes"
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyNode
  metadata:
    annotations:
      valkey.gomomento.com/acl: 2d0222e9720a/03ad23d9cf625e91c8c0e5fa302594d7
      valkey.gomomento.com/address: 127.66.0.4
      valkey.gomomento.com/host: zone-b-1
      valkey.gomomento.com/node-id: ac57ff65d457868345b2e3595468e86419e8a66e
      valkey.gomomento.com/pod-uid: 061482b1-090c-4d73-8fbe-bd68ec081c67
      valkey.gomomento.com/serial: "1"
      valkey.gomomento.com/slot-count: "0"
      valkey.gomomento.com/tls: 36121021fc15
    creationTimestamp: "2026-12-25T16:21:33Z"
    finalizers:
    - valkey.gomomento.com/node-cleanup
    generation: 2
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/join-type: replica
      valkey.gomomento.com/role: replica
      valkey.gomomento.com/shard-index: "0"
      valkey.gomomento.com/synced: "true"
      valkey.gomomento.com/zone: zone-b
    name: first-full-ce3b5
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 28cb71fc-8cc7-4c3d-bdf0-3521531381e5
    resourceVersion: "434"
    uid: cfc9e57f-12c5-42df-9b57-10c990244f01
  spec:
    aim:
      strict: true
      zone: zone-b
    clusterName: first-full
    configSettings:
      client-output-buffer-limit: pubsub 32mb 8mb 60
      maxmemory-policy: allkeys-lru
      replica-lazy-flush: "yes"
      timeout: "300"
    cpu: 500m
    exporter:
      image: registry.example.com/redis_exporter:v1.80.0
      resources:
        cpu: 50m
        memory: 32Mi
    image: valkey/valkey:9.1.0
    lifecycle: Active
    memory: 256Mi
    networking:
      clusterDomain: cluster.local
      preferredEndpointType: Hostname
    placement:
      zoneSpread: required
      zones:
      - zone-a
      - zone-b
      - zone-c
    pod:
      annotations:
        example.com/owner: platform
      imagePullSecrets:
      - name: registry
      labels:
        example.com/tier: cache
      priorityClassName: caches
      securityContext:
        fsGroup: 2000
        runAsUser: 1000
      serviceAccountName: valkey
      tolerations:
      - effect: NoSchedule
        key: example.com/cache
        operator: Exists
    shardIndex: 0
    tlsSecret: certificate
    valkeySettings:
      aclfile: /etc/valkey/acl/users.acl
      bind: '* -::*'
      client-output-buffer-limit: pubsub 32mb 8mb 60
      cluster-allow-replica-migration: "no"
      cluster-announce-hostname: first-full-ce3b5.first-full.first-full.svc.cluster.local
      cluster-announce-human-nodename: first-full-ce3b5
      cluster-config-file: /var/lib/valkey/nodes.conf
      cluster-enabled: "yes"
      cluster-node-timeout: "5000"
      cluster-preferred-endpoint-type: hostname
      cluster-replica-no-failover: "no"
      cluster-replica-validity-factor: "10"
      cluster-require-full-coverage: "no"
      dir: /var/lib/valkey
      maxmemory: "201326592"
      maxmemory-policy: allkeys-lru
      port: "0"
      primaryuser: _momento_repl
      protected-mode: "no"
      repl-diskless-sync-delay: "0"
      replica-lazy-flush: "yes"
      save: ""
      shutdown-on-sigterm: failover
      timeout: "300"
      tls-auth-clients: "no"
      tls-ca-cert-file: /etc/valkey/tls/ca.crt
      tls-cert-file: /etc/valkey/tls/tls.crt
      tls-cluster: "yes"
      tls-key-file: /etc/valkey/tls/tls.key
      tls-port: "6379"
      tls-replication: "yes"
- apiVersion: v1
  data:
    valkey.conf: |
      aclfile "/etc/valkey/acl/users.acl"
      bind "* -::*"
      client-output-buffer-limit "pubsub 32mb 8mb 60"
      cluster-allow-replica-migration "no"
      cluster-announce-hostname "first-full-245ae.first-full.first-full.svc.cluster.local"
      cluster-announce-human-nodename "first-full-245ae"
      cluster-config-file "/var/lib/valkey/nodes.conf"
      cluster-enabled "yes"
      cluster-node-timeout "5000"
      cluster-preferred-endpoint-type "hostname"
      cluster-replica-no-failover "no"
      cluster-replica-validity-factor "10"
      cluster-require-full-coverage "no"
      dir "/var/lib/valkey"
      maxmemory "201326592"
      maxmemory-policy "allkeys-lru"
      port "0"
      primaryuser "_momento_repl"
      protected-mode "no"
      repl-diskless-sync-delay "0"
      replica-lazy-flush "yes"
      save ""
      shutdown-on-sigterm "failover"
      timeout "300"
      tls-auth-clients "no"
      tls-ca-cert-file "/etc/valkey/tls/ca.crt"
      tls-cert-file "/etc/valkey/tls/tls.crt"
      tls-cluster "yes"
      tls-key-file "/etc/valkey/tls/tls.key"
      tls-port "6379"
      tls-replication "yes"
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-25T16:21:33Z"
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "1"
    name: first-full-245ae-config
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-245ae
      uid: 6f5ebf20-159c-4782-85c3-16c384146cff
    resourceVersion: "344"
    uid: bc19ea7a-bdf3-44ff-98c6-fe22f1e7f05d
- apiVersion: v1
  data:
    valkey.conf: |
      aclfile "/etc/valkey/acl/users.acl"
      bind "* -::*"
      client-output-buffer-limit "pubsub 32mb 8mb 60"
      cluster-allow-replica-migration "no"
      cluster-announce-hostname "first-full-394b8.first-full.first-full.svc.cluster.local"
      cluster-announce-human-nodename "first-full-394b8"
      cluster-config-file "/var/lib/valkey/nodes.conf"
      cluster-enabled "yes"
      cluster-node-timeout "5000"
      cluster-preferred-endpoint-type "hostname"
      cluster-replica-no-failover "no"
      cluster-replica-validity-factor "10"
      cluster-require-full-coverage "no"
      dir "/var/lib/valkey"
      maxmemory "201326592"
      maxmemory-policy "allkeys-lru"
      port "0"
      primaryuser "_momento_repl"
      protected-mode "no"
      repl-diskless-sync-delay "0"
      replica-lazy-flush "yes"
      save ""
      shutdown-on-sigterm "failover"
      timeout "300"
      tls-auth-clients "no"
      tls-ca-cert-file "/etc/valkey/tls/ca.crt"
      tls-cert-file "/etc/valkey/tls/tls.crt"
      tls-cluster "yes"
      tls-key-file "/etc/valkey/tls/tls.key"
      tls-port "6379"
      tls-replication "yes"
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-25T16:21:33Z"
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "1"
    name: first-full-394b8-config
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-394b8
      uid: 490a9ad1-b710-49c9-b115-c5059f22890d
    resourceVersion: "343"
    uid: bc22d49b-f7de-4179-8160-5c79d3a19909
- apiVersion: v1
  data:
    valkey.conf: |
      aclfile "/etc/valkey/acl/users.acl"
      bind "* -::*"
      client-output-buffer-limit "pubsub 32mb 8mb 60"
      cluster-allow-replica-migration "no"
      cluster-announce-hostname "first-full-82fe1.first-full.first-full.svc.cluster.local"
      cluster-announce-human-nodename "first-full-82fe1"
      cluster-config-file "/var/lib/valkey/nodes.conf"
      cluster-enabled "yes"
      cluster-node-timeout "5000"
      cluster-preferred-endpoint-type "hostname"
      cluster-replica-no-failover "no"
      cluster-replica-validity-factor "10"
      cluster-require-full-coverage "no"
      dir "/var/lib/valkey"
      maxmemory "201326592"
      maxmemory-policy "allkeys-lru"
      port "0"
      primaryuser "_momento_repl"
      protected-mode "no"
      repl-diskless-sync-delay "0"
      replica-lazy-flush "yes"
      save ""
      shutdown-on-sigterm "failover"
      timeout "300"
      tls-auth-clients "no"
      tls-ca-cert-file "/etc/valkey/tls/ca.crt"
      tls-cert-file "/etc/valkey/tls/tls.crt"
      tls-cluster "yes"
      tls-key-file "/etc/valkey/tls/tls.key"
      tls-port "6379"
      tls-replication "yes"
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-25T16:21:33Z"
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
    name: first-full-82fe1-config
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-82fe1
      uid: f0e27797-8459-4ae2-81a5-a714a7151d2a
    resourceVersion: "342"
    uid: 681336b6-28e2-41ba-8095-5be97ad99a17
- apiVersion: v1
  data:
    users.acl: |
      user _momento_operator on #1ee2f21b54bfe02b4642a83dfaa13bcadf88087b0705ec7361bf3ee52dbd33a1 resetchannels +info +config|get +config|set +acl|list +acl|load +acl|setuser +acl|deluser +function|list +function|load +cluster|myid +cluster|info +cluster|nodes +cluster|slot-stats +cluster|meet +cluster|forget +cluster|replicate +cluster|failover +cluster|set-config-epoch +cluster|bumpepoch +cluster|addslotsrange +cluster|delslotsrange +cluster|migrateslots +cluster|getslotmigrations +cluster|cancelslotmigrations
      user _momento_repl on #b6e091634efd6f310a898f49474d3d91c17833fb136009a35f3979fd5ddd16fc resetchannels +psync +sync +replconf +cluster|syncslots +select +@write ~*
      user _momento_reload on #49d5430db8ba193c61968e2bb2dc51d505b1d85bd8feb220e3cd0c70889776d8 resetchannels +cluster|myid +acl|load
      user _momento_exporter on #9bd1f854ac7286ba8efb0fa2025de672c7324b1283bdca8fb45a572acb6fa75a resetchannels +ping +info +client|setname +cluster|info +slowlog|len +commandlog|len +latency|latest +latency|histogram
      user app on #383fb051b495579bcb9f0ee24ec02a80f7affb5da49654088fca66d02ab503d7 ~cart:* resetchannels &orders.* +@read +@write +ping +info +command +readonly +readwrite +asking +client|setname +client|setinfo +client|id +cluster|slots +cluster|shards +cluster|nodes +cluster|info +cluster|myid -flushall (%R~price:* resetchannels +@read +@write -flushall)
      user default off
      user late on #4f4dcf2bc5a8febac4a725bff2b47d89a5b5a7e760933f22f0609525ab9688f0 ~* resetchannels +@read +@write +ping +info +command +readonly +readwrite +asking +client|setname +client|setinfo +client|id +cluster|slots +cluster|shards +cluster|nodes +cluster|info +cluster|myid -flushall
      user _momento_revision off #2d0222e9720ab8f29009c3fbbbd064003b1edc26a80280803595e706aa1e80db
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-25T16:21:33Z"
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
    name: first-full-acl
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 28cb71fc-8cc7-4c3d-bdf0-3521531381e5
    resourceVersion: "411"
    uid: a08c73d6-96af-4195-b676-d8944dd8dfbe
- apiVersion: v1
  data:
    valkey.conf: |
      aclfile "/etc/valkey/acl/users.acl"
      bind "* -::*"
      client-output-buffer-limit "pubsub 32mb 8mb 60"
      cluster-allow-replica-migration "no"
      cluster-announce-hostname "first-full-ce3b5.first-full.first-full.svc.cluster.local"
      cluster-announce-human-nodename "first-full-ce3b5"
      cluster-config-file "/var/lib/valkey/nodes.conf"
      cluster-enabled "yes"
      cluster-node-timeout "5000"
      cluster-preferred-endpoint-type "hostname"
      cluster-replica-no-failover "no"
      cluster-replica-validity-factor "10"
      cluster-require-full-coverage "no"
      dir "/var/lib/valkey"
      maxmemory "201326592"
      maxmemory-policy "allkeys-lru"
      port "0"
      primaryuser "_momento_repl"
      protected-mode "no"
      repl-diskless-sync-delay "0"
      replica-lazy-flush "yes"
      save ""
      shutdown-on-sigterm "failover"
      timeout "300"
      tls-auth-clients "no"
      tls-ca-cert-file "/etc/valkey/tls/ca.crt"
      tls-cert-file "/etc/valkey/tls/tls.crt"
      tls-cluster "yes"
      tls-key-file "/etc/valkey/tls/tls.key"
      tls-port "6379"
      tls-replication "yes"
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-25T16:21:33Z"
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
    name: first-full-ce3b5-config
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-ce3b5
      uid: cfc9e57f-12c5-42df-9b57-10c990244f01
    resourceVersion: "345"
    uid: 6bfe33ba-5255-4362-824e-65c9146b0d45
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      example.com/owner: platform
      example.com/team: shop
      valkey.gomomento.com/managed-annotations: example.com/owner,example.com/team
      valkey.gomomento.com/refresh: 2d0222e9720a36121021fc15 joined
    creationTimestamp: "2026-12-25T16:21:33Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      example.com/tier: cache
      valkey.gomomento.com/shard-index: "1"
      valkey.gomomento.com/synced: "true"
    name: first-full-245ae
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-245ae
      uid: 6f5ebf20-159c-4782-85c3-16c384146cff
    resourceVersion: "436"
    uid: 3d9d33cb-1076-48ad-82da-dbca47ac6a0b
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: topology.kubernetes.io/zone
              operator: In
              values:
              - zone-a
              - zone-b
              - zone-c
            - key: topology.kubernetes.io/zone
              operator: In
              values:
              - zone-a
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: first-full
                valkey.gomomento.com/shard-index: "1"
            topologyKey: kubernetes.io/hostname
          weight: 100
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: first-full
                valkey.gomomento.com/shard-index: "1"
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
      image: valkey/valkey:9.1.0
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
          - --tls
          - --insecure
        failureThreshold: 2
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 3
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 500m
          memory: 256Mi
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
      - mountPath: /etc/valkey/tls
        name: tls
        readOnly: true
      workingDir: /var/lib/valkey
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    hostname: first-full-245ae
    imagePullSecrets:
    - name: registry
    initContainers:
    - env:
      - name: REDIS_ADDR
        value: rediss://127.0.0.1:6379
      - name: REDIS_USER
        value: _momento_exporter
      - name: REDIS_PASSWORD
        valueFrom:
          secretKeyRef:
            key: exporter-password
            name: first-full-operator-state
      - name: REDIS_EXPORTER_CONFIG_COMMAND
        value: '-'
      - name: REDIS_EXPORTER_DISABLE_SCRAPE_ENDPOINT
        value: "true"
      - name: REDIS_EXPORTER_SKIP_TLS_VERIFICATION
        value: "true"
      image: registry.example.com/redis_exporter:v1.80.0
      imagePullPolicy: IfNotPresent
      name: exporter
      ports:
      - containerPort: 9121
        name: metrics
        protocol: TCP
      resources:
        limits:
          cpu: 50m
          memory: 32Mi
        requests:
          cpu: 50m
          memory: 32Mi
      restartPolicy: Always
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: zone-a-2
    priorityClassName: caches
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      fsGroup: 2000
      runAsGroup: 999
      runAsNonRoot: true
      runAsUser: 1000
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: valkey
    serviceAccountName: valkey
    subdomain: first-full
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoSchedule
      key: kubernetes.io/arch
      operator: Equal
      value: arm64
    - effect: NoSchedule
      key: example.com/cache
      operator: Exists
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
        name: first-full-245ae-config
      name: config
    - configMap:
        defaultMode: 420
        name: first-full-acl
      name: acl
    - name: tls
      secret:
        defaultMode: 420
        secretName: first-full-operator-tls
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:35Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:43Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:43Z"
      status: "True"
      type: Ready
    containerStatuses:
    - image: valkey/valkey:9.1.0
      imageID: ""
      lastState: {}
      name: valkey
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T16:21:35Z"
    phase: Running
    podIP: 127.66.0.7
    podIPs:
    - ip: 127.66.0.7
    qosClass: Guaranteed
    startTime: "2026-12-25T16:21:34Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      example.com/owner: platform
      example.com/team: shop
      valkey.gomomento.com/managed-annotations: example.com/owner,example.com/team
      valkey.gomomento.com/refresh: 2d0222e9720a36121021fc15 joined
    creationTimestamp: "2026-12-25T16:21:33Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      example.com/tier: cache
      valkey.gomomento.com/shard-index: "1"
      valkey.gomomento.com/synced: "true"
    name: first-full-394b8
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-394b8
      uid: 490a9ad1-b710-49c9-b115-c5059f22890d
    resourceVersion: "413"
    uid: d8293fe0-7500-4e14-bd1b-da6b08266155
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: topology.kubernetes.io/zone
              operator: In
              values:
              - zone-a
              - zone-b
              - zone-c
            - key: topology.kubernetes.io/zone
              operator: In
              values:
              - zone-c
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: first-full
                valkey.gomomento.com/shard-index: "1"
            topologyKey: kubernetes.io/hostname
          weight: 100
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: first-full
                valkey.gomomento.com/shard-index: "1"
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
      image: valkey/valkey:9.1.0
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
          - --tls
          - --insecure
        failureThreshold: 2
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 3
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 500m
          memory: 256Mi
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
      - mountPath: /etc/valkey/tls
        name: tls
        readOnly: true
      workingDir: /var/lib/valkey
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    hostname: first-full-394b8
    imagePullSecrets:
    - name: registry
    initContainers:
    - env:
      - name: REDIS_ADDR
        value: rediss://127.0.0.1:6379
      - name: REDIS_USER
        value: _momento_exporter
      - name: REDIS_PASSWORD
        valueFrom:
          secretKeyRef:
            key: exporter-password
            name: first-full-operator-state
      - name: REDIS_EXPORTER_CONFIG_COMMAND
        value: '-'
      - name: REDIS_EXPORTER_DISABLE_SCRAPE_ENDPOINT
        value: "true"
      - name: REDIS_EXPORTER_SKIP_TLS_VERIFICATION
        value: "true"
      image: registry.example.com/redis_exporter:v1.80.0
      imagePullPolicy: IfNotPresent
      name: exporter
      ports:
      - containerPort: 9121
        name: metrics
        protocol: TCP
      resources:
        limits:
          cpu: 50m
          memory: 32Mi
        requests:
          cpu: 50m
          memory: 32Mi
      restartPolicy: Always
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: zone-c-1
    priorityClassName: caches
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      fsGroup: 2000
      runAsGroup: 999
      runAsNonRoot: true
      runAsUser: 1000
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: valkey
    serviceAccountName: valkey
    subdomain: first-full
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoSchedule
      key: kubernetes.io/arch
      operator: Equal
      value: arm64
    - effect: NoSchedule
      key: example.com/cache
      operator: Exists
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
        name: first-full-394b8-config
      name: config
    - configMap:
        defaultMode: 420
        name: first-full-acl
      name: acl
    - name: tls
      secret:
        defaultMode: 420
        secretName: first-full-operator-tls
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:34Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:43Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:43Z"
      status: "True"
      type: Ready
    containerStatuses:
    - image: valkey/valkey:9.1.0
      imageID: ""
      lastState: {}
      name: valkey
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T16:21:35Z"
    phase: Running
    podIP: 127.66.0.5
    podIPs:
    - ip: 127.66.0.5
    qosClass: Guaranteed
    startTime: "2026-12-25T16:21:34Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      example.com/owner: platform
      example.com/team: shop
      valkey.gomomento.com/managed-annotations: example.com/owner,example.com/team
      valkey.gomomento.com/refresh: 2d0222e9720a36121021fc15
    creationTimestamp: "2026-12-25T16:21:33Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      example.com/tier: cache
      valkey.gomomento.com/shard-index: "0"
      valkey.gomomento.com/synced: "true"
    name: first-full-82fe1
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-82fe1
      uid: f0e27797-8459-4ae2-81a5-a714a7151d2a
    resourceVersion: "417"
    uid: 30152505-cc15-49e3-9abd-d66363ab03cb
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: topology.kubernetes.io/zone
              operator: In
              values:
              - zone-a
              - zone-b
              - zone-c
            - key: topology.kubernetes.io/zone
              operator: In
              values:
              - zone-a
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: first-full
                valkey.gomomento.com/shard-index: "0"
            topologyKey: kubernetes.io/hostname
          weight: 100
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: first-full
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
      image: valkey/valkey:9.1.0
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
          - --tls
          - --insecure
        failureThreshold: 2
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 3
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 500m
          memory: 256Mi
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
      - mountPath: /etc/valkey/tls
        name: tls
        readOnly: true
      workingDir: /var/lib/valkey
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    hostname: first-full-82fe1
    imagePullSecrets:
    - name: registry
    initContainers:
    - env:
      - name: REDIS_ADDR
        value: rediss://127.0.0.1:6379
      - name: REDIS_USER
        value: _momento_exporter
      - name: REDIS_PASSWORD
        valueFrom:
          secretKeyRef:
            key: exporter-password
            name: first-full-operator-state
      - name: REDIS_EXPORTER_CONFIG_COMMAND
        value: '-'
      - name: REDIS_EXPORTER_DISABLE_SCRAPE_ENDPOINT
        value: "true"
      - name: REDIS_EXPORTER_SKIP_TLS_VERIFICATION
        value: "true"
      image: registry.example.com/redis_exporter:v1.80.0
      imagePullPolicy: IfNotPresent
      name: exporter
      ports:
      - containerPort: 9121
        name: metrics
        protocol: TCP
      resources:
        limits:
          cpu: 50m
          memory: 32Mi
        requests:
          cpu: 50m
          memory: 32Mi
      restartPolicy: Always
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: zone-a-1
    priorityClassName: caches
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      fsGroup: 2000
      runAsGroup: 999
      runAsNonRoot: true
      runAsUser: 1000
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: valkey
    serviceAccountName: valkey
    subdomain: first-full
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoSchedule
      key: kubernetes.io/arch
      operator: Equal
      value: arm64
    - effect: NoSchedule
      key: example.com/cache
      operator: Exists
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
        name: first-full-82fe1-config
      name: config
    - configMap:
        defaultMode: 420
        name: first-full-acl
      name: acl
    - name: tls
      secret:
        defaultMode: 420
        secretName: first-full-operator-tls
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:35Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:40Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:40Z"
      status: "True"
      type: Ready
    containerStatuses:
    - image: valkey/valkey:9.1.0
      imageID: ""
      lastState: {}
      name: valkey
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T16:21:35Z"
    phase: Running
    podIP: 127.66.0.6
    podIPs:
    - ip: 127.66.0.6
    qosClass: Guaranteed
    startTime: "2026-12-25T16:21:34Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      example.com/owner: platform
      example.com/team: shop
      valkey.gomomento.com/managed-annotations: example.com/owner,example.com/team
      valkey.gomomento.com/refresh: 2d0222e9720a36121021fc15
    creationTimestamp: "2026-12-25T16:21:33Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      example.com/tier: cache
      valkey.gomomento.com/shard-index: "0"
      valkey.gomomento.com/synced: "true"
    name: first-full-ce3b5
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-ce3b5
      uid: cfc9e57f-12c5-42df-9b57-10c990244f01
    resourceVersion: "438"
    uid: 061482b1-090c-4d73-8fbe-bd68ec081c67
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: topology.kubernetes.io/zone
              operator: In
              values:
              - zone-a
              - zone-b
              - zone-c
            - key: topology.kubernetes.io/zone
              operator: In
              values:
              - zone-b
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: first-full
                valkey.gomomento.com/shard-index: "0"
            topologyKey: kubernetes.io/hostname
          weight: 100
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app.kubernetes.io/instance: first-full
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
      image: valkey/valkey:9.1.0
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
          - --tls
          - --insecure
        failureThreshold: 2
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 3
      resources:
        limits:
          cpu: 500m
          memory: 256Mi
        requests:
          cpu: 500m
          memory: 256Mi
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
      - mountPath: /etc/valkey/tls
        name: tls
        readOnly: true
      workingDir: /var/lib/valkey
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    hostname: first-full-ce3b5
    imagePullSecrets:
    - name: registry
    initContainers:
    - env:
      - name: REDIS_ADDR
        value: rediss://127.0.0.1:6379
      - name: REDIS_USER
        value: _momento_exporter
      - name: REDIS_PASSWORD
        valueFrom:
          secretKeyRef:
            key: exporter-password
            name: first-full-operator-state
      - name: REDIS_EXPORTER_CONFIG_COMMAND
        value: '-'
      - name: REDIS_EXPORTER_DISABLE_SCRAPE_ENDPOINT
        value: "true"
      - name: REDIS_EXPORTER_SKIP_TLS_VERIFICATION
        value: "true"
      image: registry.example.com/redis_exporter:v1.80.0
      imagePullPolicy: IfNotPresent
      name: exporter
      ports:
      - containerPort: 9121
        name: metrics
        protocol: TCP
      resources:
        limits:
          cpu: 50m
          memory: 32Mi
        requests:
          cpu: 50m
          memory: 32Mi
      restartPolicy: Always
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
    nodeName: zone-b-1
    priorityClassName: caches
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext:
      fsGroup: 2000
      runAsGroup: 999
      runAsNonRoot: true
      runAsUser: 1000
      seccompProfile:
        type: RuntimeDefault
    serviceAccount: valkey
    serviceAccountName: valkey
    subdomain: first-full
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoSchedule
      key: kubernetes.io/arch
      operator: Equal
      value: arm64
    - effect: NoSchedule
      key: example.com/cache
      operator: Exists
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
        name: first-full-ce3b5-config
      name: config
    - configMap:
        defaultMode: 420
        name: first-full-acl
      name: acl
    - name: tls
      secret:
        defaultMode: 420
        secretName: first-full-operator-tls
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:33Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:43Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:21:43Z"
      status: "True"
      type: Ready
    containerStatuses:
    - image: valkey/valkey:9.1.0
      imageID: ""
      lastState: {}
      name: valkey
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T16:21:34Z"
    phase: Running
    podIP: 127.66.0.4
    podIPs:
    - ip: 127.66.0.4
    qosClass: Guaranteed
    startTime: "2026-12-25T16:21:33Z"
kind: List
metadata:
  resourceVersion: ""
