image:
  # Where you pushed the image that the Dockerfile builds.
  repository: valkey-operator
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# More than one replica needs leaderElect: the others are standbys.
replicas: 1
leaderElect: false

# The zoneSpread of clusters that set none: bestEffort or required. Empty means bestEffort.
defaultZoneSpread: ""

# The requests suit 200 clusters of six members, and the limit 1,000. See docs/performance.md.
resources:
  requests:
    cpu: 200m
    memory: 192Mi
  limits:
    memory: 1Gi

priorityClassName: ""
nodeSelector: {}
# Added to the two tolerations that move the operator off a lost Node.
tolerations: []
podAnnotations: {}

# Render the release's Namespace. For `helm template`; `helm install` has --create-namespace.
createNamespace: false
# Render the valkey-tenant, valkey-menu-reader and valkey-platform ClusterRoles.
teamRoles: true
