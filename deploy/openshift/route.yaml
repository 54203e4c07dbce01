apiVersion: v1
kind: Service
metadata:
  name: shiftmeter
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: shiftmeter-tls
spec:
  ports:
    - { name: https, port: 443, targetPort: https }
---
apiVersion: route.openshift.io/v1
kind: Route
metadata:
  name: shiftmeter
  annotations:
    # Longer than the API server's own limit on a request.
    haproxy.router.openshift.io/timeout: 70s
spec:
  host: HOST
  to: { kind: Service, name: shiftmeter }
  tls: { termination: reencrypt, insecureEdgeTerminationPolicy: Redirect }
