# The sandbox's own definition. It stores what OpenShift's does; CI runs the same cases against both.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterresourcequotas.quota.openshift.io
spec:
  group: quota.openshift.io
  scope: Cluster
  names: { kind: ClusterResourceQuota, plural: clusterresourcequotas, shortNames: [clusterquota] }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [selector, quota]
              properties:
                selector:
                  type: object
                  properties:
                    annotations: { type: object, nullable: true, additionalProperties: &text { type: string } }
                    labels:
                      type: object
                      nullable: true
                      properties:
                        matchLabels: { type: object, additionalProperties: *text }
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            required: [key, operator]
                            properties: { key: *text, operator: *text, values: &texts { type: array, items: *text } }
                quota:
                  type: object
                  properties:
                    hard: &amounts
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: '^[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?(\d+\.?\d*|\.\d+))?$'
                    scopes: *texts
                    scopeSelector:
                      type: object
                      properties:
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            required: [scopeName, operator]
                            properties: { scopeName: *text, operator: *text, values: *texts }
            status:
              type: object
              required: [total]
              properties:
                total: &usage { type: object, properties: { hard: *amounts, used: *amounts } }
                namespaces:
                  type: array
                  nullable: true
                  items:
                    type: object
                    required: [namespace, status]
                    properties: { namespace: *text, status: *usage }
