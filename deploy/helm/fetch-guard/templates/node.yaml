{{- if .Values.node.enabled }}
{{- $name := printf "%s-node" (include "fetch-guard.name" .) }}
{{- $node := .Values.node }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "fetch-guard.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "fetch-guard.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [pods, nodes]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "fetch-guard.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace }} }
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "fetch-guard.labels" . | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "fetch-guard.labels" . | nindent 6 }}
      app.kubernetes.io/component: node
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 10% }
  template:
    metadata:
      labels:
        {{- include "fetch-guard.labels" . | nindent 8 }}
        app.kubernetes.io/component: node
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "fetch-guard.placement" . | nindent 6 }}
      # To see the node's addresses, and to learn the cluster's nameserver.
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      containers:
        - name: node
          {{- include "fetch-guard.image" . | nindent 10 }}
          args:
            - node
            - --probe-listen=127.0.0.1:{{ $node.probePort }}
            {{- range .Values.deny }}
            - "--deny={{ . }}"
            {{- end }}
            {{- range $node.nameservers }}
            - "--dns-server={{ . }}"
            {{- end }}
          env:
            - name: FETCH_GUARD_NODE_NAME
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
          startupProbe:
            tcpSocket: { host: 127.0.0.1, port: {{ $node.probePort }} }
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          livenessProbe:
            tcpSocket: { host: 127.0.0.1, port: {{ $node.probePort }} }
            timeoutSeconds: 5
          resources: {{- toYaml $node.resources | nindent 12 }}
          {{- include "fetch-guard.privileged" . | nindent 10 }}
{{- end }}
