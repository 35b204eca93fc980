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

resources:
  requests:
    cpu: 100m
    memory: 128Mi
  limits:
    memory: 512Mi

priorityClassName: ""
nodeSelector: {}
# Added to the two tolerations that move the operator off a lost Node.
tolerations: []
podAnnotations: {}

# Render the release's Namespace. For `helm template`; `helm install` has --create-namespace.
createNamespace: false
# Render the valkey-tenant, valkey-menu-reader and valkey-platform ClusterRoles.
teamRoles: true
