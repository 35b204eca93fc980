{{- if and (gt (int .Values.replicas) 1) (not .Values.leaderElect) }}
{{- fail "more than one replica needs leaderElect=true" }}
{{- end }}
{{- if .Values.createNamespace }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: valkey-operator
    pod-security.kubernetes.io/enforce: restricted
---
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: valkey-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: valkey-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: valkey-operator
  labels:
    app.kubernetes.io/name: valkey-operator
rules:
  - apiGroups: [valkey.gomomento.com]
    resources: [valkeyclusters]
    verbs: [get, list, watch, patch]
  - apiGroups: [valkey.gomomento.com]
    resources: [valkeynodes]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [valkey.gomomento.com]
    resources: [valkeyconfigs, valkeyimages, valkeyroles]
    verbs: [get, list, watch]
  - apiGroups: [valkey.gomomento.com]
    resources: [valkeyclusters/status, valkeyconfigs/status, valkeyimages/status]
    verbs: [patch]
  # An owner reference that blocks deletion needs this.
  - apiGroups: [valkey.gomomento.com]
    resources: [valkeyclusters/finalizers, valkeynodes/finalizers]
    verbs: [update]
  - apiGroups: [""]
    resources: [pods, services, configmaps, secrets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods/resize]
    verbs: [patch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  # A Node's Lease tells a lost Node from one that the operator cannot reach.
  # The writes are for --leader-elect.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [valkey-operator]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: valkey-operator
  labels:
    app.kubernetes.io/name: valkey-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: valkey-operator
subjects:
  - kind: ServiceAccount
    name: valkey-operator
    namespace: {{ .Release.Namespace | quote }}
---
# Optional. Its one key is defaultZoneSpread: bestEffort (the default) or required.
# A key that you add yourself outlives an upgrade.
apiVersion: v1
kind: ConfigMap
metadata:
  name: valkey-operator-config
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: valkey-operator
{{- with .Values.defaultZoneSpread }}
data:
  defaultZoneSpread: {{ . | quote }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: valkey-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: valkey-operator
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/name: valkey-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: valkey-operator
      {{- $annotations := deepCopy .Values.podAnnotations }}
      {{- with .Values.defaultZoneSpread }}
      {{- /* The operator reads its ConfigMap at start, so a new value must restart it. */}}
      {{- $_ := set $annotations "valkey.gomomento.com/default-zone-spread" . }}
      {{- end }}
      {{- with $annotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: valkey-operator
      terminationGracePeriodSeconds: 10
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ . | quote }}
      {{- end }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      tolerations:
        # Kubernetes takes up to 50 s to notice a lost Node, and would then wait 300 s more.
        # That Node's Valkey members need the operator sooner.
        - key: node.kubernetes.io/not-ready
          operator: Exists
          effect: NoExecute
          tolerationSeconds: 2
        - key: node.kubernetes.io/unreachable
          operator: Exists
          effect: NoExecute
          tolerationSeconds: 2
        {{- with .Values.tolerations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- if gt (int .Values.replicas) 1 }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            {{- range list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
            - weight: 100
              podAffinityTerm:
                topologyKey: {{ . }}
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/name: valkey-operator
            {{- end }}
      {{- end }}
      containers:
        - name: operator
          image: {{ printf "%s:%s" .Values.image.repository (default .Chart.AppVersion .Values.image.tag) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:8081
          {{- if .Values.leaderElect }}
            - --leader-elect
          {{- end }}
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: DEFAULT_ZONE_SPREAD
              valueFrom:
                configMapKeyRef:
                  name: valkey-operator-config
                  key: defaultZoneSpread
                  optional: true
          ports:
            - name: metrics
              containerPort: 8080
            - name: probes
              containerPort: 8081
          livenessProbe:
            httpGet:
              path: /healthz
              port: probes
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet:
              path: /readyz
              port: probes
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
