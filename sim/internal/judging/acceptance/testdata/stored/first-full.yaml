# Never edit or regenerate this file: see README.md.
apiVersion: v1
items:
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyImage
  metadata:
    creationTimestamp: "2026-12-25T16:58:23Z"
    generation: 1
    name: first-full
    resourceVersion: "311"
    uid: 9a8306ae-de7c-4192-a30a-7f987d542ec2
  spec:
    repository: valkey/valkey
    tag: 9.1.0
    version: 9.1.0
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T16:58:23Z"
      message: clusters can run this image
      observedGeneration: 1
      reason: Resolved
      status: "True"
      type: Resolved
- apiVersion: valkey.gomomento.com/v1alpha1
  kind: ValkeyRole
  metadata:
    creationTimestamp: "2026-12-25T16:58:23Z"
    generation: 1
    name: first-full
    resourceVersion: "309"
    uid: fb0992b1-d58a-4b35-821e-3994a399542e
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
    creationTimestamp: "2026-12-25T16:58:23Z"
    generation: 1
    name: first-full
    resourceVersion: "316"
    uid: 517458da-b2e5-4fab-a086-a46372381cc3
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
    - lastTransitionTime: "2026-12-25T16:58:23Z"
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
    creationTimestamp: "2026-12-25T16:58:23Z"
    generation: 1
    name: first-full-base
    resourceVersion: "313"
    uid: d73b1457-214b-4716-8a9f-cf27517bded4
  spec:
    imageRef: first-full
    resources:
      cpu: 500m
    valkey:
      Slave-Lazy-Flush: "yes"
      maxmemory-policy: allkeys-lru
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T16:58:23Z"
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
    creationTimestamp: "2026-12-25T16:58:23Z"
    finalizers:
    - valkey.gomomento.com/cleanup
    generation: 1
    name: first-full
    namespace: first-full
    resourceVersion: "425"
    uid: 87e40492-e999-4feb-b341-49c82bbb7798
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
    - lastTransitionTime: "2026-12-25T16:58:26Z"
      message: every slot is served
      observedGeneration: 1
      reason: SlotsServed
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-25T16:58:28Z"
      message: no shard lacks a synced replica
      observedGeneration: 1
      reason: ReplicasSynced
      status: "False"
      type: Degraded
    - lastTransitionTime: "2026-12-25T16:58:28Z"
      message: nothing is left to do
      observedGeneration: 1
      reason: Settled
      status: "False"
      type: Progressing
    - lastTransitionTime: "2026-12-25T16:58:23Z"
      message: the image is valkey/valkey:9.1.0
      observedGeneration: 1
      reason: Resolved
      status: "True"
      type: Resolved
    - lastTransitionTime: "2026-12-25T16:58:26Z"
      message: every member holds the current ACL
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: ACLApplied
    - lastTransitionTime: "2026-12-25T16:58:25Z"
      message: every member serves the current certificate, valid until 2190-01-01T00:00:00Z
      observedGeneration: 1
      reason: Serving
      status: "True"
      type: TLSReady
    - lastTransitionTime: "2026-12-25T16:58:24Z"
      message: zone-a has 1 of 2 primaries, so its loss would need the operator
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
    creationTimestamp: "2026-12-25T16:58:23Z"
    name: certificate
    namespace: first-full
    resourceVersion: "315"
    uid: 09120352-1594-4cea-ac16-e6402400d8ef
  type: Opaque
- apiVersion: v1
  data:
    operator-password: M2RlNWJlY2E0OGZjMWFhZmVlYjFlN2VmZjQzODkwOThlMjY0ZDg0ZmJlZDRjNDMw
    operator-password-in-force: M2RlNWJlY2E0OGZjMWFhZmVlYjFlN2VmZjQzODkwOThlMjY0ZDg0ZmJlZDRjNDMw
    repl-password: YjFlYWRhN2U4ZTkwMWNkZTk3MzUwNWVjOTQwYTFhMTdjNjM4OGE3MDQ2NzIxZjE2
    repl-password-in-force: YjFlYWRhN2U4ZTkwMWNkZTk3MzUwNWVjOTQwYTFhMTdjNjM4OGE3MDQ2NzIxZjE2
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:58:23Z"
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
      uid: 87e40492-e999-4feb-b341-49c82bbb7798
    resourceVersion: "320"
    uid: 35c81738-8979-4693-8373-e638c8a39177
  type: Opaque
- apiVersion: v1
  data:
    auth-secret-uid: MzVjODE3MzgtODk3OS00NjkzLTgzNzMtZTYzOGM4YTM5MTc3
    exporter-password: ZjkxZjFkYzc3MzQ3OWI2ZTM2OTIyNWQ5NzFmOGEwYTM2NTgwMDJkYmYyZjRiMzEx
    reload-password: MWM2ZDdmMzVkMGY1OTMyOGZiOTMzYjZlYzkyNDVmN2MyMTYyMTgxYzdjMGU3MTBl
    users: dXNlciBhcHAgb24gIzM4M2ZiMDUxYjQ5NTU3OWJjYjlmMGVlMjRlYzAyYTgwZjdhZmZiNWRhNDk2NTQwODhmY2E2NmQwMmFiNTAzZDcgfmNhcnQ6KiByZXNldGNoYW5uZWxzICZvcmRlcnMuKiArQHJlYWQgK0B3cml0ZSArcGluZyAraW5mbyArY29tbWFuZCArcmVhZG9ubHkgK3JlYWR3cml0ZSArYXNraW5nICtjbGllbnR8c2V0bmFtZSArY2xpZW50fHNldGluZm8gK2NsaWVudHxpZCArY2x1c3RlcnxzbG90cyArY2x1c3RlcnxzaGFyZHMgK2NsdXN0ZXJ8bm9kZXMgK2NsdXN0ZXJ8aW5mbyArY2x1c3RlcnxteWlkIC1mbHVzaGFsbCAoJVJ+cHJpY2U6KiByZXNldGNoYW5uZWxzICtAcmVhZCArQHdyaXRlIC1mbHVzaGFsbCkKdXNlciBkZWZhdWx0IG9mZgp1c2VyIGxhdGUgb24gIzRmNGRjZjJiYzVhOGZlYmFjNGE3MjViZmYyYjQ3ZDg5YTViNWE3ZTc2MDkzM2YyMmYwNjA5NTI1YWI5Njg4ZjAgfiogcmVzZXRjaGFubmVscyArQHJlYWQgK0B3cml0ZSArcGluZyAraW5mbyArY29tbWFuZCArcmVhZG9ubHkgK3JlYWR3cml0ZSArYXNraW5nICtjbGllbnR8c2V0bmFtZSArY2xpZW50fHNldGluZm8gK2NsaWVudHxpZCArY2x1c3RlcnxzbG90cyArY2x1c3RlcnxzaGFyZHMgK2NsdXN0ZXJ8bm9kZXMgK2NsdXN0ZXJ8aW5mbyArY2x1c3RlcnxteWlkIC1mbHVzaGFsbAo=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:58:23Z"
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
      uid: 87e40492-e999-4feb-b341-49c82bbb7798
    resourceVersion: "386"
    uid: 738226b2-6673-4a70-909b-f595391b64e6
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
    creationTimestamp: "2026-12-25T16:58:23Z"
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
      uid: 87e40492-e999-4feb-b341-49c82bbb7798
    resourceVersion: "319"
    uid: 97b87848-779a-4cf3-bafa-10d317277ae3
  type: Opaque
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T16:58:23Z"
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
      uid: 87e40492-e999-4feb-b341-49c82bbb7798
    resourceVersion: "321"
    uid: 92f19a27-f1cc-49a5-87c9-a169abb878ca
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
    creationTimestamp: "2026-12-25T16:58:23Z"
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
      uid: 87e40492-e999-4feb-b341-49c82bbb7798
    resourceVersion: "424"
    uid: 80f05ea0-c641-4a49-a1d1-68e1acac891b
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
    creationTimestamp: "2026-12-25T16:58:23Z"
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
      uid: 87e40492-e999-4feb-b341-49c82bbb7798
    resourceVersion: "414"
    uid: a78aa26b-cd8a-46f7-8029-5f8146b0ec37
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
      valkey.gomomento.com/acl: f8f2b4d31e8d/9c9b00c958453a1079d4eedab39d5c01
      valkey.gomomento.com/address: 127.160.0.7
      valkey.gomomento.com/host: zone-a-2
      valkey.gomomento.com/node-id: daa22da37848ce31292840ef9a92afab2ded7e8c
      valkey.gomomento.com/pod-uid: be2bda23-da65-434a-8489-8587e37290ad
      valkey.gomomento.com/serial: "3"
      valkey.gomomento.com/slot-count: "0"
      valkey.gomomento.com/tls: 36121021fc15
    creationTimestamp: "2026-12-25T16:58:23Z"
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
    name: first-full-2e807
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 87e40492-e999-4feb-b341-49c82bbb7798
    resourceVersion: "412"
    uid: f1c65fe7-ad9b-43e4-a129-5572c2a854c5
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
      cluster-announce-hostname: first-full-2e807.first-full.first-full.svc.cluster.local
      cluster-announce-human-nodename: first-full-2e807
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
      valkey.gomomento.com/acl: f8f2b4d31e8d/9c9b00c958453a1079d4eedab39d5c01
      valkey.gomomento.com/address: 127.160.0.4
      valkey.gomomento.com/host: zone-c-1
      valkey.gomomento.com/node-id: 6c763427f143b5b45c9de15799c0092eb2168bc2
      valkey.gomomento.com/pod-uid: e0c8ee3f-4b3e-4f99-82b5-7aafad77914a
      valkey.gomomento.com/serial: "2"
      valkey.gomomento.com/slot-count: "8192"
      valkey.gomomento.com/slots: 8192-16383
      valkey.gomomento.com/tls: 36121021fc15
    creationTimestamp: "2026-12-25T16:58:23Z"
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
    name: first-full-92b0c
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 87e40492-e999-4feb-b341-49c82bbb7798
    resourceVersion: "409"
    uid: eec2a969-d6bb-4b54-bb56-6e4cb6783a72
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
      cluster-announce-hostname: first-full-92b0c.first-full.first-full.svc.cluster.local
      cluster-announce-human-nodename: first-full-92b0c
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
      valkey.gomomento.com/acl: f8f2b4d31e8d/9c9b00c958453a1079d4eedab39d5c01
      valkey.gomomento.com/address: 127.160.0.5
      valkey.gomomento.com/host: zone-b-1
      valkey.gomomento.com/node-id: aac31ff453733c519c4d2cfc669423e05a74f753
      valkey.gomomento.com/pod-uid: f75159e8-b6f0-4585-8b20-fe69cff3248c
      valkey.gomomento.com/serial: "1"
      valkey.gomomento.com/slot-count: "0"
      valkey.gomomento.com/tls: 36121021fc15
    creationTimestamp: "2026-12-25T16:58:23Z"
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
    name: first-full-a4f93
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 87e40492-e999-4feb-b341-49c82bbb7798
    resourceVersion: "422"
    uid: 6eb05d0d-a68f-466d-98e2-5e7bff06a54d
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
      cluster-announce-hostname: first-full-a4f93.first-full.first-full.svc.cluster.local
      cluster-announce-human-nodename: first-full-a4f93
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
      valkey.gomomento.com/acl: f8f2b4d31e8d/9c9b00c958453a1079d4eedab39d5c01
      valkey.gomomento.com/address: 127.160.0.6
      valkey.gomomento.com/host: zone-a-1
      valkey.gomomento.com/node-id: 41b2accdfbacb95ea511b87afdfbcef6e13e9ad6
      valkey.gomomento.com/pod-uid: d24985b0-b7ef-47b2-ad40-fa144e679d77
      valkey.gomomento.com/serial: "0"
      valkey.gomomento.com/slot-count: "8192"
      valkey.gomomento.com/slots: 0-8191
      valkey.gomomento.com/tls: 36121021fc15
    creationTimestamp: "2026-12-25T16:58:23Z"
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
    name: first-full-f077d
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyCluster
      name: first-full
      uid: 87e40492-e999-4feb-b341-49c82bbb7798
    resourceVersion: "408"
    uid: fa19c1d9-3208-4704-95be-e54fb08b6d39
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
      cluster-announce-hostname: first-full-f077d.first-full.first-full.svc.cluster.local
      cluster-announce-human-nodename: first-full-f077d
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
      cluster-announce-hostname "first-full-2e807.first-full.first-full.svc.cluster.local"
      cluster-announce-human-nodename "first-full-2e807"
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
    creationTimestamp: "2026-12-25T16:58:23Z"
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "1"
    name: first-full-2e807-config
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-2e807
      uid: f1c65fe7-ad9b-43e4-a129-5572c2a854c5
    resourceVersion: "337"
    uid: b9557caa-310a-414f-92bb-399782cb5704
- apiVersion: v1
  data:
    valkey.conf: |
      aclfile "/etc/valkey/acl/users.acl"
      bind "* -::*"
      client-output-buffer-limit "pubsub 32mb 8mb 60"
      cluster-allow-replica-migration "no"
      cluster-announce-hostname "first-full-92b0c.first-full.first-full.svc.cluster.local"
      cluster-announce-human-nodename "first-full-92b0c"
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
    creationTimestamp: "2026-12-25T16:58:23Z"
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "1"
    name: first-full-92b0c-config
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-92b0c
      uid: eec2a969-d6bb-4b54-bb56-6e4cb6783a72
    resourceVersion: "335"
    uid: f72deba1-2ce4-437d-abb6-0a96946b9494
- apiVersion: v1
  data:
    valkey.conf: |
      aclfile "/etc/valkey/acl/users.acl"
      bind "* -::*"
      client-output-buffer-limit "pubsub 32mb 8mb 60"
      cluster-allow-replica-migration "no"
      cluster-announce-hostname "first-full-a4f93.first-full.first-full.svc.cluster.local"
      cluster-announce-human-nodename "first-full-a4f93"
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
    creationTimestamp: "2026-12-25T16:58:23Z"
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
    name: first-full-a4f93-config
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-a4f93
      uid: 6eb05d0d-a68f-466d-98e2-5e7bff06a54d
    resourceVersion: "336"
    uid: 5fcefd26-888d-4900-add4-3d6758ffda8e
- apiVersion: v1
  data:
    users.acl: |
      user _momento_operator on #d35a20f65141694a39a7df14bf20ca06874f690e47233d64b0dc8e59dfe66ed8 resetchannels +info +config|get +config|set +acl|list +acl|load +acl|setuser +acl|deluser +function|list +function|load +cluster|myid +cluster|info +cluster|nodes +cluster|slot-stats +cluster|meet +cluster|forget +cluster|replicate +cluster|failover +cluster|set-config-epoch +cluster|bumpepoch +cluster|addslotsrange +cluster|delslotsrange +cluster|migrateslots +cluster|getslotmigrations +cluster|cancelslotmigrations
      user _momento_repl on #ac5c53f9d8222f699bd32d140dc0a2f767efad92b1363158095b38f8aa785767 resetchannels +psync +sync +replconf +cluster|syncslots +select +@write ~*
      user _momento_reload on #a824738c50d27e6c03995760f3c4508fb3b6a8a1b1ce08476a0bb2c98f789db2 resetchannels +cluster|myid +acl|load
      user _momento_exporter on #7264ea3ba3b33eb3ca4ed5c3742fc7199a4bdae01da0d1755d3d2f826f7de13e resetchannels +ping +info +client|setname +cluster|info +slowlog|len +commandlog|len +latency|latest +latency|histogram
      user app on #383fb051b495579bcb9f0ee24ec02a80f7affb5da49654088fca66d02ab503d7 ~cart:* resetchannels &orders.* +@read +@write +ping +info +command +readonly +readwrite +asking +client|setname +client|setinfo +client|id +cluster|slots +cluster|shards +cluster|nodes +cluster|info +cluster|myid -flushall (%R~price:* resetchannels +@read +@write -flushall)
      user default off
      user late on #4f4dcf2bc5a8febac4a725bff2b47d89a5b5a7e760933f22f0609525ab9688f0 ~* resetchannels +@read +@write +ping +info +command +readonly +readwrite +asking +client|setname +client|setinfo +client|id +cluster|slots +cluster|shards +cluster|nodes +cluster|info +cluster|myid -flushall
      user _momento_revision off #f8f2b4d31e8da1f489b7cb6e599b08fea74ffd03dd37cfd48559b50578e9a9a6
  kind: ConfigMap
  metadata:
    creationTimestamp: "2026-12-25T16:58:23Z"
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
      uid: 87e40492-e999-4feb-b341-49c82bbb7798
    resourceVersion: "388"
    uid: 4d34104c-1822-458a-aae7-73d76e77ba6e
- apiVersion: v1
  data:
    valkey.conf: |
      aclfile "/etc/valkey/acl/users.acl"
      bind "* -::*"
      client-output-buffer-limit "pubsub 32mb 8mb 60"
      cluster-allow-replica-migration "no"
      cluster-announce-hostname "first-full-f077d.first-full.first-full.svc.cluster.local"
      cluster-announce-human-nodename "first-full-f077d"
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
    creationTimestamp: "2026-12-25T16:58:23Z"
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      valkey.gomomento.com/shard-index: "0"
    name: first-full-f077d-config
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-f077d
      uid: fa19c1d9-3208-4704-95be-e54fb08b6d39
    resourceVersion: "334"
    uid: 2aa3f422-d2c9-44e2-9fed-09057fef0283
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      example.com/owner: platform
      example.com/team: shop
      valkey.gomomento.com/managed-annotations: example.com/owner,example.com/team
      valkey.gomomento.com/refresh: f8f2b4d31e8d36121021fc15 joined
    creationTimestamp: "2026-12-25T16:58:23Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      example.com/tier: cache
      valkey.gomomento.com/shard-index: "1"
      valkey.gomomento.com/synced: "true"
    name: first-full-2e807
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-2e807
      uid: f1c65fe7-ad9b-43e4-a129-5572c2a854c5
    resourceVersion: "413"
    uid: be2bda23-da65-434a-8489-8587e37290ad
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
    hostname: first-full-2e807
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
        name: first-full-2e807-config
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
      lastTransitionTime: "2026-12-25T16:58:23Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:25Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:25Z"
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
          startedAt: "2026-12-25T16:58:24Z"
    phase: Running
    podIP: 127.160.0.7
    podIPs:
    - ip: 127.160.0.7
    qosClass: Guaranteed
    startTime: "2026-12-25T16:58:23Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      example.com/owner: platform
      example.com/team: shop
      valkey.gomomento.com/managed-annotations: example.com/owner,example.com/team
      valkey.gomomento.com/refresh: f8f2b4d31e8d36121021fc15 joined
    creationTimestamp: "2026-12-25T16:58:23Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      example.com/tier: cache
      valkey.gomomento.com/shard-index: "1"
      valkey.gomomento.com/synced: "true"
    name: first-full-92b0c
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-92b0c
      uid: eec2a969-d6bb-4b54-bb56-6e4cb6783a72
    resourceVersion: "395"
    uid: e0c8ee3f-4b3e-4f99-82b5-7aafad77914a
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
    hostname: first-full-92b0c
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
        name: first-full-92b0c-config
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
      lastTransitionTime: "2026-12-25T16:58:23Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:25Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:25Z"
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
          startedAt: "2026-12-25T16:58:23Z"
    phase: Running
    podIP: 127.160.0.4
    podIPs:
    - ip: 127.160.0.4
    qosClass: Guaranteed
    startTime: "2026-12-25T16:58:23Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      example.com/owner: platform
      example.com/team: shop
      valkey.gomomento.com/managed-annotations: example.com/owner,example.com/team
      valkey.gomomento.com/refresh: f8f2b4d31e8d36121021fc15 joined
    creationTimestamp: "2026-12-25T16:58:23Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      example.com/tier: cache
      valkey.gomomento.com/shard-index: "0"
      valkey.gomomento.com/synced: "true"
    name: first-full-a4f93
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-a4f93
      uid: 6eb05d0d-a68f-466d-98e2-5e7bff06a54d
    resourceVersion: "423"
    uid: f75159e8-b6f0-4585-8b20-fe69cff3248c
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
    hostname: first-full-a4f93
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
        name: first-full-a4f93-config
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
      lastTransitionTime: "2026-12-25T16:58:23Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:27Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:27Z"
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
          startedAt: "2026-12-25T16:58:23Z"
    phase: Running
    podIP: 127.160.0.5
    podIPs:
    - ip: 127.160.0.5
    qosClass: Guaranteed
    startTime: "2026-12-25T16:58:23Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
      example.com/owner: platform
      example.com/team: shop
      valkey.gomomento.com/managed-annotations: example.com/owner,example.com/team
      valkey.gomomento.com/refresh: f8f2b4d31e8d36121021fc15 joined
    creationTimestamp: "2026-12-25T16:58:23Z"
    generation: 1
    labels:
      app.kubernetes.io/instance: first-full
      app.kubernetes.io/managed-by: valkey-operator
      app.kubernetes.io/name: valkey
      example.com/tier: cache
      valkey.gomomento.com/shard-index: "0"
      valkey.gomomento.com/synced: "true"
    name: first-full-f077d
    namespace: first-full
    ownerReferences:
    - apiVersion: valkey.gomomento.com/v1alpha1
      blockOwnerDeletion: true
      controller: true
      kind: ValkeyNode
      name: first-full-f077d
      uid: fa19c1d9-3208-4704-95be-e54fb08b6d39
    resourceVersion: "398"
    uid: d24985b0-b7ef-47b2-ad40-fa144e679d77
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
    hostname: first-full-f077d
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
        name: first-full-f077d-config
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
      lastTransitionTime: "2026-12-25T16:58:23Z"
      status: "True"
      type: PodScheduled
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:25Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T16:58:25Z"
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
          startedAt: "2026-12-25T16:58:23Z"
    phase: Running
    podIP: 127.160.0.6
    podIPs:
    - ip: 127.160.0.6
    qosClass: Guaranteed
    startTime: "2026-12-25T16:58:23Z"
kind: List
metadata:
  resourceVersion: ""
