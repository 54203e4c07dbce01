# Needs a settings.env beside it, which docs/hosting.md shows how to write.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml
  - oauth-client.yaml
  - route.yaml

labels:
  - pairs: { app.kubernetes.io/name: shiftmeter }
    includeSelectors: true

secretGenerator:
  - name: shiftmeter
    envs: [settings.env]

configMapGenerator:
  - name: shiftmeter
    files: [config.json]
  # Only feeds the replacements, and is left out of the output.
  - name: settings
    envs: [settings.env]
    options:
      annotations: { config.kubernetes.io/local-config: "true" }

replacements:
  - source: { kind: ConfigMap, name: settings, fieldPath: data.HOST }
    targets:
      - select: { kind: Route }
        fieldPaths: [spec.host]
      - select: { kind: OAuthClient }
        fieldPaths: [redirectURIs.0]
        options: { delimiter: /, index: 2 }
  - source: { kind: ConfigMap, name: settings, fieldPath: data.CLIENT_SECRET }
    targets:
      - select: { kind: OAuthClient }
        fieldPaths: [secret]
  - source: { kind: ConfigMap, name: settings, fieldPath: data.IMAGE }
    targets:
      - select: { kind: Deployment }
        fieldPaths: ["spec.template.spec.containers.[name=console].image"]
  - source: { kind: ConfigMap, name: settings, fieldPath: data.OAUTH_PROXY_IMAGE }
    targets:
      - select: { kind: Deployment }
        fieldPaths: ["spec.template.spec.containers.[name=oauth-proxy].image"]
