# The sandbox's own definition, with the fields that matter to placement.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: schedulers.config.openshift.io
spec:
  group: config.openshift.io
  scope: Cluster
  names: { kind: Scheduler, plural: schedulers }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              properties:
                defaultNodeSelector: { type: string }
                mastersSchedulable: { type: boolean }
