// The files in deploy/, run as a team would run them: a sign-in proxy, then Caddy or nginx, then the API server.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";

import { CLIENT, makeCertificate, startIssuer } from "./issuer.js";
import { freePort, startSandbox, startServer } from "./launch.js";
import { flagsOfManifest, startOauthProxy } from "./oauth-proxy.js";

const PROXIES = {
  caddy: () => ["caddy", "run", "--adapter", "caddyfile", "--config", resolve("deploy/team.Caddyfile")],
  nginx(folder, env) {
    const template = readFileSync("deploy/nginx.conf.template", "utf8");
    writeFileSync(
      `${folder}/nginx.conf`,
      template.replaceAll(/\$\{(SHIFTMETER_\w+)\}/g, (_, name) => env[name]),
    );
    cpSync("deploy/allow-list.map", `${folder}/allow-list.map`);
    // Started by root, nginx would work as a user who cannot read the folder.
    const user = process.getuid() === 0 ? ["-g", "user root;"] : [];
    return ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr", ...user];
  },
};

/** A copy of the console with the settings that go with a sign-in proxy. */
function makeFolder(signInProxy) {
  const folder = mkdtempSync(`${tmpdir()}/shiftmeter-team-`);
  cpSync("dist", `${folder}/dist`, { recursive: true });
  cpSync(`deploy/${signInProxy}/config.json`, `${folder}/dist/config.json`);
  return folder;
}

const proxySettings = (folder, origin, port, cluster) => ({
  SHIFTMETER_ORIGIN: origin,
  SHIFTMETER_PORT: port,
  SHIFTMETER_DIST: `${folder}/dist`,
  SHIFTMETER_API: `localhost:${new URL(cluster.server.server).port}`,
  SHIFTMETER_API_CA: cluster.server["certificate-authority"],
  XDG_CONFIG_HOME: folder,
  XDG_DATA_HOME: folder,
});

/** The pod of deploy/openshift, under a host name, since browsers are lenient with the cookies of an IP address. */
export async function startOpenShiftPod(cluster, otherFlags = {}) {
  const folder = makeFolder("openshift");
  const [certificate, upstream, port] = [makeCertificate(folder, "site"), await freePort(), await freePort()];
  const origin = `https://shiftmeter.apps.localhost:${port}`;
  const tokenOf = (file) => JSON.parse(readFileSync(file, "utf8")).users[0].user.token;
  const tokens = Object.fromEntries(Object.entries(cluster.kubeconfigs).map(([user, file]) => [user, tokenOf(file)]));
  const flags = { ...flagsOfManifest(), ...otherFlags };
  const proxy = await startOauthProxy({ origin, certificate, upstream, tokens, flags });
  const stopCaddy = await startServer(upstream, PROXIES.caddy(), {
    env: proxySettings(folder, origin, upstream, cluster),
  });
  return {
    ...proxy,
    origin,
    certificate,
    async stop() {
      await Promise.all([proxy.stop(), stopCaddy()]);
      rmSync(folder, { recursive: true });
    },
  };
}

export async function startTeam() {
  const folder = makeFolder("oauth2-proxy");
  const [certificate, outerPort, innerPort] = [makeCertificate(folder, "site"), await freePort(), await freePort()];
  const origin = `https://localhost:${outerPort}`;
  const issuer = await startIssuer(folder, certificate, `${origin}/oauth2/callback`);
  const cluster = await startSandbox("--authentication-config", issuer.trust);
  const env = {
    ...proxySettings(folder, origin, innerPort, cluster),
    SHIFTMETER_LISTEN: `127.0.0.1:${outerPort}`,
    SHIFTMETER_TLS_CERT: certificate.cert,
    SHIFTMETER_TLS_KEY: certificate.key,
    SHIFTMETER_ISSUER: issuer.url,
    SHIFTMETER_CLIENT_ID: CLIENT.client_id,
    SHIFTMETER_CLIENT_SECRET: CLIENT.client_secret,
    OAUTH2_PROXY_COOKIE_SECRET: "0123456789abcdef0123456789abcdef",
    SSL_CERT_FILE: certificate.cert,
  };
  const signIn = ["--config", "deploy/oauth2-proxy/session.cfg", "--alpha-config", "deploy/oauth2-proxy/upstream.yaml"];
  const stopSignIn = await startServer(outerPort, ["oauth2-proxy", ...signIn], { env });
  return {
    cluster,
    origin,
    certificate,
    inner: new URL(`http://127.0.0.1:${innerPort}/`),
    startProxy: (name, changes) =>
      startServer(innerPort, PROXIES[name](folder, { ...env, ...changes }), { env: { ...env, ...changes } }),
    async stop() {
      await Promise.all([stopSignIn(), cluster.stop(), issuer.stop()]);
      rmSync(folder, { recursive: true });
    },
  };
}
