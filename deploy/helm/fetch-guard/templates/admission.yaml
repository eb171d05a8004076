{{- if and .Values.node.enabled .Values.admission.enabled }}
{{- $name := include "fetch-guard.name" . }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "fetch-guard.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    # The pods that `fetch-guard node` selects. An update matches by its old labels too.
    objectSelector:
      matchExpressions:
        - { key: fetch-guard/guard, operator: Exists }
        - { key: fetch-guard/guard, operator: NotIn, values: ["false"] }
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        # A write to the status can change labels too.
        resources: [pods, pods/ephemeralcontainers, pods/status]
  matchConditions:
    # It is privileged so as to put its worker under a guard of its own.
    - name: not-the-fetch-service
      expression: >-
        request.namespace != '{{ .Release.Namespace }}' ||
        object.spec.?serviceAccountName.orValue('') != '{{ $name }}'
    # A pod older than this policy must still be able to shed its finalizers.
    - name: something-that-matters-changed
      expression: >-
        oldObject == null || object.spec != oldObject.spec ||
        object.metadata.?labels[?'fetch-guard/guard'].orValue('false') !=
        oldObject.metadata.?labels[?'fetch-guard/guard'].orValue('false')
  variables:
    - name: containers
      expression: >-
        object.spec.containers + object.spec.?initContainers.orValue([]) +
        object.spec.?ephemeralContainers.orValue([])
    - name: gates
      expression: "has(object.spec.initContainers) ? [object.spec.initContainers[0]] : []"
  validations:
    - message: a guarded pod keeps its label, because the guard stays for the pod's life
      expression: object.metadata.?labels[?'fetch-guard/guard'].orValue('false') != 'false'
    - message: >-
        a guarded pod's first init container must be the gate:
        image {{ .Values.image.repository }}, with args [wait]
      expression: >-
        variables.gates.exists(gate,
          gate.image.matches(r'^{{ regexQuoteMeta .Values.image.repository }}(:[\w.-]+)?(@sha256:[0-9a-f]+)?$') &&
          [gate.?command.orValue(['fetch-guard']) + gate.?args.orValue([])].all(words,
            size(words) >= 2 && words[0] in ['fetch-guard', '/usr/bin/fetch-guard'] && words[1] == 'wait' &&
            (size(words) == 2 || size(words) == 3 && words[2].matches('^--timeout=[0-9.]+$'))))
    # A sidecar holds nothing back. The rest could put another program in the gate's place.
    - message: >-
        the gate must have no restartPolicy, no envFrom, no PATH or LD_* variable,
        and no mount outside /var/run/secrets/
      expression: >-
        variables.gates.all(gate,
          !has(gate.restartPolicy) && !has(gate.envFrom) &&
          gate.?env.orValue([]).all(e, e.name != 'PATH' && !e.name.startsWith('LD_')) &&
          gate.?volumeMounts.orValue([]).all(mount,
            mount.mountPath.startsWith('/var/run/secrets/') && !mount.mountPath.contains('..')))
    # The kubelet starts one without waiting for init containers.
    - message: an ephemeral container must wait until the gate has finished
      expression: >-
        request.?subResource.orValue('') != 'ephemeralcontainers' ||
        oldObject.status.?initContainerStatuses.orValue([]).exists(status,
          variables.gates.exists(gate, gate.name == status.name) &&
          status.?state.?terminated.?exitCode.orValue(1) == 0)
    - message: a guarded pod must not use hostNetwork, hostPID or hostIPC
      expression: >-
        !object.spec.?hostNetwork.orValue(false) && !object.spec.?hostPID.orValue(false) &&
        !object.spec.?hostIPC.orValue(false)
    - message: a guarded pod must have no hostPath volume
      expression: object.spec.?volumes.orValue([]).all(volume, !has(volume.hostPath))
    - message: a guarded pod must have no privileged container
      expression: variables.containers.all(c, !c.?securityContext.?privileged.orValue(false))
    # Runtimes grant it by default, and no hook sees a packet socket.
    - message: each container of a guarded pod must drop the capability NET_RAW, or ALL
      expression: >-
        variables.containers.all(c,
          c.?securityContext.?capabilities.?drop.orValue([]).exists(name, name in ['ALL', 'NET_RAW']))
    - message: >-
        a guarded pod must not add NET_RAW, NET_ADMIN, SYS_ADMIN
        or any other capability beyond the baseline Pod Security Standard
      expression: >-
        variables.containers.all(c,
          c.?securityContext.?capabilities.?add.orValue([]).all(name, name in [
            'AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD',
            'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']))
    # Root needs no capability to write to a cgroup's files.
    - message: each container of a guarded pod must have runAsNonRoot, or a runAsUser above 0
      expression: >-
        variables.containers.all(c,
          c.?securityContext.?runAsNonRoot.orValue(object.spec.?securityContext.?runAsNonRoot.orValue(false)) ||
          c.?securityContext.?runAsUser.orValue(object.spec.?securityContext.?runAsUser.orValue(0)) > 0)
    - message: each container of a guarded pod must set allowPrivilegeEscalation to false
      expression: variables.containers.all(c, !c.?securityContext.?allowPrivilegeEscalation.orValue(true))
    # No hook sees vsock, which the runtime's profile refuses.
    - message: each container of a guarded pod must have a seccompProfile of type RuntimeDefault or Localhost
      expression: >-
        variables.containers.all(c,
          c.?securityContext.?seccompProfile.?type.orValue(
            object.spec.?securityContext.?seccompProfile.?type.orValue('Unconfined')) != 'Unconfined')
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "fetch-guard.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
