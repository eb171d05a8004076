# Rendered from the Helm chart by `cargo xtask dist --manifest`.
# It needs a Secret named fetch-guard-token: see docs/kubernetes.md.
---
# Source: fetch-guard/templates/namespace.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: fetch-guard
  labels:
    pod-security.kubernetes.io/enforce: privileged

---
# Source: fetch-guard/templates/fetch.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: fetch-guard
  namespace: fetch-guard
  labels:
    app.kubernetes.io/name: fetch-guard
    app.kubernetes.io/instance: fetch-guard
# What reads the web holds no credential for the API server.
automountServiceAccountToken: false
---
# Source: fetch-guard/templates/node.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: fetch-guard-node
  namespace: fetch-guard
  labels:
    app.kubernetes.io/name: fetch-guard
    app.kubernetes.io/instance: fetch-guard
---
# Source: fetch-guard/templates/node.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fetch-guard-node
  labels:
    app.kubernetes.io/name: fetch-guard
    app.kubernetes.io/instance: fetch-guard
rules:
  - apiGroups: [""]
    resources: [pods, nodes]
    verbs: [list, watch]
---
# Source: fetch-guard/templates/node.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fetch-guard-node
  labels:
    app.kubernetes.io/name: fetch-guard
    app.kubernetes.io/instance: fetch-guard
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fetch-guard-node }
subjects:
  - { kind: ServiceAccount, name: fetch-guard-node, namespace: fetch-guard }
---
# Source: fetch-guard/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: fetch-guard
  namespace: fetch-guard
  labels:
    app.kubernetes.io/name: fetch-guard
    app.kubernetes.io/instance: fetch-guard
spec:
  # The token never crosses the network, and a page's later slices find its snapshot.
  internalTrafficPolicy: Local
  selector:
    app.kubernetes.io/name: fetch-guard
    app.kubernetes.io/instance: fetch-guard
    app.kubernetes.io/component: fetch
  ports:
    - { name: http, port: 8080, targetPort: http }

---
# Source: fetch-guard/templates/fetch.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: fetch-guard
  namespace: fetch-guard
  labels:
    app.kubernetes.io/name: fetch-guard
    app.kubernetes.io/instance: fetch-guard
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: fetch-guard
      app.kubernetes.io/instance: fetch-guard
      app.kubernetes.io/component: fetch
  # A node's callers have no other pod to turn to, so the new one starts first.
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: { maxSurge: 10%, maxUnavailable: 0 }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: fetch-guard
        app.kubernetes.io/instance: fetch-guard
        app.kubernetes.io/component: fetch
        fetch-guard/guard: "true"
    spec:
      serviceAccountName: fetch-guard
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      priorityClassName: system-node-critical
      # The pause before SIGTERM, and then a call's 30 seconds.
      terminationGracePeriodSeconds: 40
      initContainers:
        - name: wait
          image: "localhost/fetch-guard:0.1.0"
          imagePullPolicy: IfNotPresent
          args: [wait]
          resources:
            limits:
              cpu: "2"
              memory: 2Gi
            requests:
              cpu: 50m
              memory: 256Mi
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      containers:
        - name: fetch
          image: "localhost/fetch-guard:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - "--listen=[::]:8080"
            - --token-file=/etc/fetch-guard/token/token
            - --deny=$(NODE_ADDRESSES)
          env:
            - name: NODE_ADDRESSES
              valueFrom: { fieldRef: { fieldPath: status.hostIPs } }
          ports:
            - { name: http, containerPort: 8080 }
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
          resources:
            limits:
              cpu: "2"
              memory: 2Gi
            requests:
              cpu: 50m
              memory: 256Mi
          securityContext:
            privileged: true
            runAsUser: 0
            runAsGroup: 0
            readOnlyRootFilesystem: true
          volumeMounts:
            - { name: token, mountPath: /etc/fetch-guard/token, readOnly: true }
      volumes:
        - name: token
          # 0400: for root alone, which reads it before the worker drops privileges.
          secret: { secretName: fetch-guard-token, defaultMode: 256 }

---
# Source: fetch-guard/templates/node.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: fetch-guard-node
  namespace: fetch-guard
  labels:
    app.kubernetes.io/name: fetch-guard
    app.kubernetes.io/instance: fetch-guard
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: fetch-guard
      app.kubernetes.io/instance: fetch-guard
      app.kubernetes.io/component: node
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 10% }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: fetch-guard
        app.kubernetes.io/instance: fetch-guard
        app.kubernetes.io/component: node
    spec:
      serviceAccountName: fetch-guard-node
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      priorityClassName: system-node-critical
      # To see the node's addresses, and to learn the cluster's nameserver.
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      containers:
        - name: node
          image: "localhost/fetch-guard:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - node
            - --probe-listen=127.0.0.1:9853
          env:
            - name: FETCH_GUARD_NODE_NAME
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
          startupProbe:
            tcpSocket: { host: 127.0.0.1, port: 9853 }
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          livenessProbe:
            tcpSocket: { host: 127.0.0.1, port: 9853 }
            timeoutSeconds: 5
          resources:
            limits:
              cpu: "1"
              memory: 256Mi
            requests:
              cpu: 10m
              memory: 32Mi
          securityContext:
            privileged: true
            runAsUser: 0
            runAsGroup: 0
            readOnlyRootFilesystem: true

---
# Source: fetch-guard/templates/admission.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fetch-guard
  labels:
    app.kubernetes.io/name: fetch-guard
    app.kubernetes.io/instance: fetch-guard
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
        request.namespace != 'fetch-guard' ||
        object.spec.?serviceAccountName.orValue('') != 'fetch-guard'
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
        image localhost/fetch-guard, with args [wait]
      expression: >-
        variables.gates.exists(gate,
          gate.image.matches(r'^localhost/fetch-guard(:[\w.-]+)?(@sha256:[0-9a-f]+)?$') &&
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
# Source: fetch-guard/templates/admission.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: fetch-guard
  labels:
    app.kubernetes.io/name: fetch-guard
    app.kubernetes.io/instance: fetch-guard
spec:
  policyName: fetch-guard
  validationActions: [Deny]
