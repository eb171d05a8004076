image:
  # Where you pushed the image that `cargo xtask dist` makes.
  repository: localhost/fetch-guard
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Networks to deny on top of the built-in ranges: public-looking pod, Service or VPC ranges.
deny: []

# The fetch service: MCP and REST, on every node.
fetch:
  enabled: true
  # Use 0.0.0.0 where the nodes' kernels have no IPv6.
  address: "[::]"
  port: 8080
  # A port for the forward proxy, such as 3128. 0 leaves it off.
  proxyPort: 0
  # A Secret of yours, with the key `token`. Empty means that the chart makes one.
  tokenSecret: ""
  # A ConfigMap with more certificate authorities, under the key `ca.crt`.
  caConfigMap: ""
  # More options of `fetch-guard serve`, such as --allow-domain=example.com.
  extraArgs: []
  # Have the node agent guard these pods too, which denies them every address of their node and
  # not only the main ones. Turn it off to reach a --proxy-url at a private address.
  guardedByNode: true
  resources:
    requests: { cpu: 50m, memory: 256Mi }
    # The service sizes itself to these limits.
    limits: { cpu: "2", memory: 2Gi }

# The node agent, which guards pods with the label fetch-guard/guard=true.
node:
  enabled: true
  # What guarded pods may reach on port 53. Empty means the cluster's nameserver.
  nameservers: []
  # On the node's loopback, for the kubelet's probes.
  probePort: 9853
  resources:
    requests: { cpu: 10m, memory: 32Mi }
    limits: { cpu: "1", memory: 256Mi }

# Rejects a labelled pod that lacks the gate, or that could slip the guard.
admission:
  enabled: true

nodeSelector:
  kubernetes.io/os: linux
# Every node, since a pod can use only the fetch service and the agent of its own node.
tolerations:
  - operator: Exists
priorityClassName: system-node-critical
podAnnotations: {}

# For the plain manifest. With Helm, pass --create-namespace.
renderNamespace: false
