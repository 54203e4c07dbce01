// Stands in for openshift/oauth-proxy, as 2b9ee00 was recorded to behave, and for the OAuth server behind it.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { connect } from "node:net";

/** The flags that the Deployment gives the proxy, by name. */
export function flagsOfManifest() {
  const lines = readFileSync("deploy/openshift/deployment.yaml", "utf8").matchAll(/^ +- --([\w-]+)(?:=(.*))?$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name, value ?? "true"]));
}

const page = (response, status, html) =>
  response
    .writeHead(status, { "content-type": "text/html; charset=utf-8" })
    .end(`<link rel="icon" href="data:,">${html}`);
const redirect = (response, location) => response.writeHead(302, { location }).end();

/** The real page's button keeps the fragment too. */
const SIGN_IN_PAGE = `<form action="/oauth/start"><input type="hidden" name="rd"><button>Log in with OpenShift</button></form>
<script>document.forms[0].rd.value = location.pathname + location.hash</script>`;

async function listen(tls, port, serve) {
  const server = https.createServer(tls, serve).listen(port, "127.0.0.1");
  await once(server, "listening");
  return server;
}

/** `tokens` are by user, and `upstream` is the port that takes the place of the one in the flag. */
export async function startOauthProxy({ origin, certificate, upstream, tokens, flags }) {
  const tls = { cert: readFileSync(certificate.cert), key: readFileSync(certificate.key) };
  const [name, sessions, tunnels, refusals] = [flags["cookie-name"], new Map(), new Set(), []];
  const attributes = `Path=/; Domain=${new URL(origin).hostname}; HttpOnly; Secure; SameSite=${flags["cookie-samesite"]}`;
  const setCookie = (response, key, value) =>
    response.appendHeader("set-cookie", `${key}=${value}; ${attributes}; Max-Age=${value ? 3600 : 0}`);
  const cookie = (request, key) => request.headers.cookie?.match(`(?:^|; )${key}=([^;]*)`)?.[1];
  const tokenOf = (request) => sessions.get(cookie(request, name));
  const forwarded = (request) => ({
    ...request.headers,
    ...(flags["pass-access-token"] === "true" && { "x-forwarded-access-token": tokenOf(request) }),
  });

  const oauthServer = await listen(tls, 0, (request, response) => {
    const query = new URL(request.url, origin).searchParams;
    if (query.has("code")) return redirect(response, `${origin}/oauth/callback?${query}`);
    const state = `<input type="hidden" name="state" value="${encodeURIComponent(query.get("state"))}">`;
    page(response, 200, `<form>${state}<input name="code" aria-label="User"></form>`);
  });

  function start(response, path) {
    const nonce = randomUUID();
    setCookie(response, `${name}_csrf`, nonce);
    const query = new URLSearchParams({ state: `${nonce}:${path}` });
    redirect(response, `https://oauth.apps.localhost:${oauthServer.address().port}/?${query}`);
  }

  function callback(request, response, query) {
    const [, nonce, path] = decodeURIComponent(query.get("state")).match(/([^:]*):(.*)/);
    const expected = cookie(request, `${name}_csrf`);
    setCookie(response, `${name}_csrf`, "");
    if (expected !== nonce) return page(response, 403, expected ? "csrf failed" : "http: named cookie not present");
    const session = randomUUID();
    sessions.set(session, tokens[query.get("code")]);
    setCookie(response, name, session);
    redirect(response, path);
  }

  const skipsButton = flags["skip-provider-button"] === "true";
  const proxy = await listen(tls, new URL(origin).port, (request, response) => {
    const { pathname, searchParams } = new URL(request.url, origin);
    if (pathname === "/oauth/start") return start(response, skipsButton ? request.url : searchParams.get("rd"));
    if (pathname === "/oauth/callback") return callback(request, response, searchParams);
    if (pathname === "/oauth/auth") return response.writeHead(tokenOf(request) ? 202 : 401).end();
    if (pathname === "/oauth/sign_out") return redirect(setCookie(response, name, ""), "/");
    if (!tokenOf(request)) {
      refusals.push(pathname);
      return skipsButton ? start(response, request.url) : page(setCookie(response, name, ""), 403, SIGN_IN_PAGE);
    }
    const options = { host: "127.0.0.1", port: upstream, path: request.url, method: request.method };
    const passed = http.request({ ...options, headers: forwarded(request) }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.rawHeaders)),
    );
    request.pipe(passed).on("error", () => response.destroy());
  });

  // From the upgrade on, the connection leads straight upstream, whatever the answer.
  proxy.on("upgrade", (request, socket) => {
    socket.on("error", () => {});
    if (!tokenOf(request)) {
      refusals.push(request.url);
      return socket.end(`HTTP/1.1 403 Forbidden\r\nset-cookie: ${name}=; ${attributes}; Max-Age=0\r\n\r\n`);
    }
    const tunnel = connect(upstream, "127.0.0.1").on("error", () => socket.destroy());
    const headers = Object.entries(forwarded(request)).map((pair) => `${pair.join(": ")}\r\n`);
    tunnel.write(`GET ${request.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    tunnels.add(socket.on("close", () => tunnels.delete(socket) && tunnel.destroy()));
    socket.pipe(tunnel).pipe(socket);
  });

  const closeSockets = () => tunnels.forEach((socket) => socket.destroy());
  return {
    /** The paths that were refused for want of a session. Each refusal has cleared the cookie. */
    refusals,
    openSockets: () => tunnels.size,
    closeSockets,
    expireCookies: () => sessions.clear(),
    /** The proxy goes on passing a token that the API server no longer takes. */
    expireTokens: () => sessions.forEach((_, session) => sessions.set(session, "expired")),
    stop() {
      closeSockets();
      [proxy, oauthServer].forEach((server) => server.close().closeAllConnections());
    },
  };
}
