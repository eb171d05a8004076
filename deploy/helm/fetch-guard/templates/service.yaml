{{- if .Values.fetch.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "fetch-guard.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "fetch-guard.labels" . | nindent 4 }}
spec:
  # The token never crosses the network, and a page's later slices find its snapshot.
  internalTrafficPolicy: Local
  selector:
    {{- include "fetch-guard.labels" . | nindent 4 }}
    app.kubernetes.io/component: fetch
  ports:
    - { name: http, port: {{ .Values.fetch.port }}, targetPort: http }
    {{- with .Values.fetch.proxyPort }}
    - { name: proxy, port: {{ . }}, targetPort: proxy }
    {{- end }}
{{- end }}
