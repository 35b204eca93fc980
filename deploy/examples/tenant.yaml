# Onboards the group shop-team: a namespace, a quota, its own clusters, and sight of the menu.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# The menu limits the size of a member; this limits how many there are.
# Leave room for one extra member a shard, because a successor joins before its predecessor leaves.
apiVersion: v1
kind: ResourceQuota
metadata:
  name: valkey
  namespace: shop
spec:
  hard:
    count/valkeyclusters.valkey.gomomento.com: "10"
    pods: "60"
    limits.memory: 64Gi
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: valkey-tenant
  namespace: shop
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: valkey-tenant}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: shop-team}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: valkey-menu-reader-shop
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: valkey-menu-reader}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: shop-team}
