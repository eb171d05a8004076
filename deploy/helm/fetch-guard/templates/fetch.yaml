{{- if .Values.fetch.enabled }}
{{- $name := include "fetch-guard.name" . }}
{{- $fetch := .Values.fetch }}
{{- $guardedByNode := and .Values.node.enabled $fetch.guardedByNode }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "fetch-guard.labels" . | nindent 4 }}
# What reads the web holds no credential for the API server.
automountServiceAccountToken: false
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
      app.kubernetes.io/component: fetch
  # A node's callers have no other pod to turn to, so the new one starts first.
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: { maxSurge: 10%, maxUnavailable: 0 }
  template:
    metadata:
      labels:
        {{- include "fetch-guard.labels" . | nindent 8 }}
        app.kubernetes.io/component: fetch
        {{- if $guardedByNode }}
        fetch-guard/guard: "true"
        {{- end }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "fetch-guard.placement" . | nindent 6 }}
      # The pause before SIGTERM, and then a call's 30 seconds.
      terminationGracePeriodSeconds: 40
      {{- if $guardedByNode }}
      initContainers:
        - name: wait
          {{- include "fetch-guard.image" . | nindent 10 }}
          args: [wait]
          resources: {{- toYaml $fetch.resources | nindent 12 }}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      {{- end }}
      containers:
        - name: fetch
          {{- include "fetch-guard.image" . | nindent 10 }}
          args:
            - serve
            - "--listen={{ $fetch.address }}:{{ $fetch.port }}"
            {{- with $fetch.proxyPort }}
            - "--proxy-listen={{ $fetch.address }}:{{ . }}"
            {{- end }}
            - --token-file=/etc/fetch-guard/token/token
            - --deny=$(NODE_ADDRESSES)
            {{- range .Values.deny }}
            - "--deny={{ . }}"
            {{- end }}
            {{- if $fetch.caConfigMap }}
            - --ca-file=/etc/fetch-guard/ca/ca.crt
            {{- end }}
            {{- range $fetch.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: NODE_ADDRESSES
              valueFrom: { fieldRef: { fieldPath: status.hostIPs } }
          ports:
            - { name: http, containerPort: {{ $fetch.port }} }
            {{- with $fetch.proxyPort }}
            - { name: proxy, containerPort: {{ . }} }
            {{- end }}
          startupProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 120
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            # A starved node is no reason to restart.
            periodSeconds: 30
            timeoutSeconds: 30
            failureThreshold: 4
          lifecycle:
            # Time for kube-proxy to stop sending calls here.
            preStop: { sleep: { seconds: 5 } }
          resources: {{- toYaml $fetch.resources | nindent 12 }}
          {{- include "fetch-guard.privileged" . | nindent 10 }}
          volumeMounts:
            - { name: token, mountPath: /etc/fetch-guard/token, readOnly: true }
            {{- if $fetch.caConfigMap }}
            - { name: ca, mountPath: /etc/fetch-guard/ca, readOnly: true }
            {{- end }}
      volumes:
        - name: token
          # 0400: for root alone, which reads it before the worker drops privileges.
          secret: { secretName: {{ include "fetch-guard.tokenSecret" . }}, defaultMode: 256 }
        {{- with $fetch.caConfigMap }}
        - name: ca
          configMap: { name: {{ . }} }
        {{- end }}
{{- end }}
