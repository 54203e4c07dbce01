# A service account can act as a client too, but its tokens reach only its own project.
apiVersion: oauth.openshift.io/v1
kind: OAuthClient
metadata:
  name: shiftmeter
grantMethod: auto
secret: CLIENT_SECRET
redirectURIs:
  - https://HOST/oauth/callback
