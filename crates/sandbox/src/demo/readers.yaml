# Things that select the demo's nodes and projects by label. No operator acts on them.
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: { name: master }
spec: { nodeSelector: { matchLabels: { node-role.kubernetes.io/master: "" } } }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: { name: worker }
spec: { nodeSelector: { matchLabels: { node-role.kubernetes.io/worker: "" } } }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: { name: infra }
spec: { nodeSelector: { matchLabels: { node-role.kubernetes.io/infra: "" } } }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: { name: gpu }
spec: { nodeSelector: { matchExpressions: [{ key: example.com/accelerator, operator: Exists }] } }
---
apiVersion: tuned.openshift.io/v1
kind: Tuned
metadata: { name: default, namespace: kube-system }
spec:
  recommend:
    - { profile: fast-disks, priority: 20, match: [{ label: example.com/storage, value: ssd }] }
    - { profile: openshift-node, priority: 40 }
---
apiVersion: operator.openshift.io/v1
kind: IngressController
metadata: { name: public, namespace: openshift-ingress }
spec:
  nodePlacement: { nodeSelector: { matchLabels: { example.com/edge: "true" } } }
  namespaceSelector: { matchLabels: { example.com/exposure: public } }
---
apiVersion: operator.openshift.io/v1
kind: IngressController
metadata: { name: partners, namespace: openshift-ingress }
spec:
  nodePlacement: { nodeSelector: { matchLabels: { example.com/edge: "true" } } }
  namespaceSelector: { matchLabels: { example.com/exposure: pubilc } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: from-internal, namespace: search-prod }
spec:
  podSelector: {}
  ingress: [{ from: [{ namespaceSelector: { matchLabels: { example.com/exposure: internal } } }] }]
---
apiVersion: k8s.ovn.org/v1
kind: EgressIP
metadata: { name: portal-out }
spec:
  egressIPs: [203.0.113.40]
  namespaceSelector: { matchLabels: { example.com/exposure: public } }
---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: { name: user-workload, namespace: kube-system }
spec:
  serviceMonitorNamespaceSelector: { matchExpressions: [{ key: openshift.io/user-monitoring, operator: NotIn, values: ["false"] }] }
