# It is bound to no role. Its token is mounted for oauth-proxy alone, which needs one to find the OAuth server.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shiftmeter
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shiftmeter
spec:
  template:
    spec:
      serviceAccountName: shiftmeter
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: oauth-proxy
          image: OAUTH_PROXY_IMAGE
          args:
            # Do not add --skip-provider-button, with which /oauth/start loops.
            - --provider=openshift
            - --https-address=:8443
            - --http-address=
            - --tls-cert=/etc/tls/tls.crt
            - --tls-key=/etc/tls/tls.key
            - --client-id=shiftmeter
            - --client-secret-file=/etc/settings/CLIENT_SECRET
            - --scope=user:full
            # Its cookies name a Domain, so browsers would drop one that starts with __Host-.
            - --cookie-name=__Secure-shiftmeter
            - --cookie-secret-file=/etc/settings/COOKIE_SECRET
            - --cookie-samesite=lax
            - --cookie-expire=12h
            - --upstream=http://127.0.0.1:8080
            - --upstream-timeout=70s
            - --pass-access-token
            - --pass-basic-auth=false
          ports:
            - { name: https, containerPort: 8443 }
          readinessProbe:
            httpGet: { path: /oauth/healthz, port: https, scheme: HTTPS }
          resources:
            requests: { cpu: 10m, memory: 32Mi }
          securityContext: &confined
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            readOnlyRootFilesystem: true
          volumeMounts:
            - { name: tls, mountPath: /etc/tls, readOnly: true }
            - { name: settings, mountPath: /etc/settings, readOnly: true }
            - { name: account, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true }
        - name: console
          image: IMAGE
          env:
            - name: HOST
              valueFrom:
                secretKeyRef: { name: shiftmeter, key: HOST }
            - { name: SHIFTMETER_ORIGIN, value: "https://$(HOST)" }
            - { name: SHIFTMETER_API, value: "kubernetes.default.svc:443" }
            - { name: SHIFTMETER_API_CA, value: /etc/cluster/ca.crt }
          resources:
            requests: { cpu: 10m, memory: 32Mi }
          securityContext: *confined
          volumeMounts:
            - { name: authority, mountPath: /etc/cluster, readOnly: true }
            - { name: config, mountPath: /srv/console/config.json, subPath: config.json, readOnly: true }
            - { name: scratch, mountPath: /tmp }
      volumes:
        - { name: tls, secret: { secretName: shiftmeter-tls } }
        - { name: settings, secret: { secretName: shiftmeter } }
        - { name: config, configMap: { name: shiftmeter } }
        - { name: authority, configMap: { name: kube-root-ca.crt } }
        - { name: scratch, emptyDir: {} }
        - name: account
          projected:
            sources:
              - serviceAccountToken: { path: token }
              - configMap: { name: kube-root-ca.crt }
              - downwardAPI:
                  items: [{ path: namespace, fieldRef: { fieldPath: metadata.namespace } }]
