// An OIDC issuer on loopback, whose sign-in page takes any name.
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import https from "node:https";

import Provider from "oidc-provider";

export const CLIENT = { client_id: "shiftmeter", client_secret: "test-client-secret" };

export function makeCertificate(folder, name) {
  const [cert, key] = [`${folder}/${name}.crt`, `${folder}/${name}.key`];
  const subject = [
    "-subj",
    "/CN=localhost",
    "-addext",
    "subjectAltName=IP:127.0.0.1,DNS:localhost,DNS:*.apps.localhost",
  ];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject], {
    stdio: "ignore",
  });
  return { cert, key };
}

/** Also writes the file that makes an API server trust it. */
export async function startIssuer(folder, certificate, callback) {
  const tls = { cert: readFileSync(certificate.cert, "utf8"), key: readFileSync(certificate.key) };
  const server = https.createServer(tls).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `https://127.0.0.1:${server.address().port}`;
  const provider = new Provider(url, {
    clients: [{ ...CLIENT, redirect_uris: [callback], grant_types: ["authorization_code", "refresh_token"] }],
    jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["test-cookie-key"] },
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false } },
    ttl: Object.fromEntries(["AccessToken", "Grant", "IdToken", "Interaction", "Session"].map((kind) => [kind, 3600])),
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: `${sub}@example.com`, email_verified: true }),
    }),
  });

  const serve = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return serve(request, response);
    const accountId = new URL(request.url, url).searchParams.get("user");
    if (!accountId) {
      return response
        .setHeader("content-type", "text/html")
        .end('<link rel="icon" href="data:,"><form><input name="user" aria-label="User"></form>');
    }
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });

  const trust = `${folder}/authentication.json`;
  const jwt = {
    issuer: { url, audiences: [CLIENT.client_id], certificateAuthority: tls.cert },
    claimMappings: { username: { claim: "sub", prefix: "" } },
  };
  writeFileSync(
    trust,
    JSON.stringify({ apiVersion: "apiserver.config.k8s.io/v1", kind: "AuthenticationConfiguration", jwt: [jwt] }),
  );
  return { url, trust, stop: () => server.close().closeAllConnections() };
}
