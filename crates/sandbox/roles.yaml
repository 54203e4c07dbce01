# The parts of OpenShift's roles that the console meets. tests/project_api.rs checks them against recorded reviews.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: basic-user }
rules:
  - { apiGroups: [project.openshift.io], resources: [projects], verbs: [list, watch] }
  - { apiGroups: [project.openshift.io], resources: [projectrequests], verbs: [list] }
  - { apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], verbs: [get, list, watch] }
  - { apiGroups: [user.openshift.io], resources: [users], resourceNames: ["~"], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: basic-users }
roleRef: { kind: ClusterRole, name: basic-user }
subjects: [{ kind: Group, name: "system:authenticated" }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: self-provisioner }
rules:
  - { apiGroups: [project.openshift.io], resources: [projectrequests], verbs: [create] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: self-provisioners }
roleRef: { kind: ClusterRole, name: self-provisioner }
subjects: [{ kind: Group, name: developers }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: project-viewing
  labels: { rbac.authorization.k8s.io/aggregate-to-view: "true" }
rules:
  - { apiGroups: [project.openshift.io], resources: [projects], verbs: [get] }
  - { apiGroups: [quota.openshift.io], resources: [appliedclusterresourcequotas], verbs: [get, list, watch] }
  - { apiGroups: [metrics.k8s.io], resources: [pods], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: project-administration
  labels: { rbac.authorization.k8s.io/aggregate-to-admin: "true" }
rules:
  - { apiGroups: [project.openshift.io], resources: [projects], verbs: [patch, update, delete] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-viewing
  labels: { rbac.authorization.k8s.io/aggregate-to-cluster-reader: "true" }
rules:
  - { apiGroups: [""], resources: [nodes, persistentvolumes], verbs: [get, list, watch] }
  - { apiGroups: [metrics.k8s.io], resources: [nodes], verbs: [get, list, watch] }
  - { apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [get, list, watch] }
  - { apiGroups: [quota.openshift.io], resources: [clusterresourcequotas], verbs: [get, list, watch] }
  - { apiGroups: [config.openshift.io], resources: [schedulers], verbs: [get, list, watch] }
  - apiGroups:
      - admissionregistration.k8s.io
      - apps.openshift.io
      - gateway.networking.k8s.io
      - k8s.ovn.org
      - machine.openshift.io
      - machineconfiguration.openshift.io
      - monitoring.coreos.com
      - operator.openshift.io
      - operators.coreos.com
      - performance.openshift.io
      - policy.networking.k8s.io
      - storage.k8s.io
      - tuned.openshift.io
    resources: ["*"]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: cluster-reader }
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: { rbac.authorization.k8s.io/aggregate-to-cluster-reader: "true" }
    - matchLabels: { rbac.authorization.k8s.io/aggregate-to-view: "true" }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: cluster-readers }
roleRef: { kind: ClusterRole, name: cluster-reader }
subjects: [{ kind: Group, name: "system:cluster-readers" }]
