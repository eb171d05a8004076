# A pod under the kernel guard. The admission policy asks for every securityContext line here.
apiVersion: v1
kind: Pod
metadata:
  name: guarded
  labels:
    fetch-guard/guard: "true"
spec:
  restartPolicy: Never
  securityContext:
    runAsNonRoot: true
    seccompProfile: { type: RuntimeDefault }
  initContainers:
    # The gate. Nothing else starts until the guard stands.
    - name: wait
      image: localhost/fetch-guard:0.1.0
      args: [wait]
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: { drop: [ALL] }
  containers:
    # Your agent goes here.
    - name: agent
      image: localhost/fetch-guard:0.1.0
      args: [doctor]
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: { drop: [ALL] }
