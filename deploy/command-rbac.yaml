# The rights of a job that runs the `shiftmeter` command. docs/command.md says which role each subcommand needs.
apiVersion: v1
kind: Namespace
metadata:
  name: shiftmeter-ci
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shiftmeter
  namespace: shiftmeter-ci
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shiftmeter-audit
rules:
  - apiGroups: [""]
    resources: [namespaces, pods, services, persistentvolumeclaims, limitranges, resourcequotas]
    verbs: [list]
  - apiGroups: [quota.openshift.io]
    resources: [clusterresourcequotas]
    verbs: [get, list]
  # Its uid tells a report which cluster it is of.
  - apiGroups: [""]
    resources: [namespaces]
    resourceNames: [kube-system]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shiftmeter-preview
rules:
  - { verbs: [list], apiGroups: [""], resources: [nodes, persistentvolumes, replicationcontrollers] }
  - { verbs: [list], apiGroups: [apps], resources: [deployments, daemonsets, replicasets, statefulsets] }
  - { verbs: [list], apiGroups: [batch], resources: [jobs, cronjobs] }
  - { verbs: [list], apiGroups: [policy], resources: [poddisruptionbudgets] }
  - { verbs: [list], apiGroups: [node.k8s.io], resources: [runtimeclasses] }
  - { verbs: [list], apiGroups: [storage.k8s.io], resources: [storageclasses] }
  - { verbs: [list], apiGroups: [networking.k8s.io], resources: [networkpolicies] }
  - { verbs: [list], apiGroups: [gateway.networking.k8s.io], resources: [gateways] }
  - { verbs: [list], apiGroups: [config.openshift.io], resources: [schedulers] }
  - { verbs: [list], apiGroups: [apps.openshift.io], resources: [deploymentconfigs] }
  - { verbs: [list], apiGroups: [machineconfiguration.openshift.io], resources: [machineconfigpools] }
  - { verbs: [list], apiGroups: [machine.openshift.io], resources: [machines, machinesets] }
  - { verbs: [list], apiGroups: [operator.openshift.io], resources: [ingresscontrollers] }
  - { verbs: [list], apiGroups: [tuned.openshift.io], resources: [tuneds] }
  - { verbs: [list], apiGroups: [performance.openshift.io], resources: [performanceprofiles] }
  - { verbs: [list], apiGroups: [operators.coreos.com], resources: [operatorgroups] }
  - { verbs: [list], apiGroups: [monitoring.coreos.com], resources: [prometheuses] }
  - { verbs: [list], apiGroups: [k8s.ovn.org], resources: [egressips, egressfirewalls, clusteruserdefinednetworks] }
  - verbs: [list]
    apiGroups: [policy.networking.k8s.io]
    resources: [adminnetworkpolicies, baselineadminnetworkpolicies]
  - verbs: [list]
    apiGroups: [admissionregistration.k8s.io]
    resources:
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
      - validatingwebhookconfigurations
      - mutatingwebhookconfigurations
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shiftmeter-audit
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shiftmeter-audit }
subjects: [{ kind: ServiceAccount, name: shiftmeter, namespace: shiftmeter-ci }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shiftmeter-preview
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shiftmeter-preview }
subjects: [{ kind: ServiceAccount, name: shiftmeter, namespace: shiftmeter-ci }]
