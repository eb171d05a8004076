{{- if and .Values.fetch.enabled (not .Values.fetch.tokenSecret) }}
{{- $name := include "fetch-guard.tokenSecret" . }}
{{- /* An upgrade keeps the token. */}}
{{- $existing := lookup "v1" "Secret" .Release.Namespace $name }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "fetch-guard.labels" . | nindent 4 }}
data:
  token: {{ dig "data" "token" (randAlphaNum 43 | b64enc) $existing | quote }}
{{- end }}
