# For `oauth2-proxy --alpha-config`, which fills in the variables. docs/hosting.md lists them.
server:
  secureBindAddress: ${SHIFTMETER_LISTEN}
  tls:
    cert: { fromFile: "${SHIFTMETER_TLS_CERT}" }
    key: { fromFile: "${SHIFTMETER_TLS_KEY}" }
providers:
  - id: cluster
    provider: oidc
    clientID: ${SHIFTMETER_CLIENT_ID}
    clientSecret: ${SHIFTMETER_CLIENT_SECRET}
    scope: openid email profile offline_access
    code_challenge_method: S256
    oidcConfig:
      issuerURL: ${SHIFTMETER_ISSUER}
      audienceClaims: [aud]
      emailClaim: email
upstreamConfig:
  # The allow-list must see a path as the browser spelled it.
  proxyRawPath: true
  upstreams:
    - { id: console, path: /, uri: "http://127.0.0.1:${SHIFTMETER_PORT}", proxyWebSockets: true, timeout: 70s }
injectRequestHeaders:
  # The API server trusts the ID token. Whatever the browser sent under this name is dropped.
  - name: X-Forwarded-Access-Token
    values:
      - claimSource: { claim: id_token }
