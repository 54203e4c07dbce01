// The guards that every proxy in front of the console must have, as tests to run on each.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";

import { expect } from "@playwright/test";

export const UPGRADE = {
  connection: "Upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==",
};
export const MERGE = { "content-type": "application/merge-patch+json" };

/** A function that sends a path below `root` exactly as it is spelled. A header given as null is left out. */
export function doorAt(root, usualHeaders = {}, ca = undefined) {
  return async (path, { method = "GET", headers = {}, body } = {}) => {
    const request = (ca ? https : http).request({
      hostname: root.hostname,
      port: root.port,
      path: root.pathname.slice(0, -1) + path,
      method,
      headers: Object.fromEntries(Object.entries({ ...usualHeaders, ...headers }).filter(([, value]) => value)),
      agent: false,
      ca,
    });
    const [response, socket] = await Promise.race([once(request.end(body), "response"), once(request, "upgrade")]);
    response.text = socket ? "" : Buffer.concat(await response.toArray()).toString();
    (socket ?? request).destroy();
    return response;
  };
}

/** `test` has the fixture `door`: how to `ask` the proxy as a cluster admin, and that `user`'s name. */
export function testSharedGuards(test) {
  test("only the paths and methods that the console uses get through", async ({ door: { ask } }) => {
    const pod = "/api/v1/namespaces/billing-prod/pods/api-0";
    expect((await ask(pod, { method: "PATCH", headers: MERGE, body: "{}" })).statusCode).toBe(200);
    const eviction = JSON.stringify({ apiVersion: "policy/v1", kind: "Eviction", metadata: { name: "api-0" } });
    const asJson = { method: "POST", headers: { "content-type": "application/json" }, body: eviction };
    expect((await ask(`${pod}/eviction?dryRun=All`, asJson)).statusCode).toBe(201);
    const refused = [
      ["GET", "/version"],
      ["GET", "/api/v1/namespaces/billing-prod/secrets/credentials-0"],
      ["GET", "/api/v1/secrets"],
      ["GET", "/api/v1/events?pretty=false"],
      ["GET", "/api/v1/secrets?pretty=false&includeObject=None&includeObject=Object"],
      ["GET", "/api/v1/secrets?pretty=false&includeObject=None", UPGRADE],
      ["GET", "/api/v1/configmaps?watch=true", UPGRADE],
      ["GET", `${pod}/log`],
      ["GET", `${pod}/eviction`],
      ["POST", `${pod}/eviction/../binding`],
      ["POST", `${pod}/binding`],
      ["DELETE", "/apis/apps/v1/namespaces/billing-prod/statefulsets"],
      ["GET", `${pod}%2Flog`],
      ["GET", `${pod}/../../secrets/credentials-0`],
      ["GET", "/api/v1/namespaces/billing-prod/pods/%2e%2e"],
      ["GET", "/api/v1/nodes/worker-0/status"],
      ["GET", "/console/../api/v1/namespaces/billing-prod/secrets/credentials-0"],
      ["GET", pod, UPGRADE],
      ...["exec", "attach", "portforward", "proxy"].flatMap((name) => [
        ["GET", `${pod}/${name}`, UPGRADE],
        ["POST", `${pod}/${name}`],
        ["GET", `${pod}%2f${name}`],
        ["GET", `${pod}//${name}`],
        ["GET", `${pod}/./${name}/`],
        ["GET", `${pod}/${name}?pretty=false&includeObject=None`],
      ]),
      ["GET", "/api/v1/nodes/worker-0/proxy/"],
      ["GET", "/api/v1/proxy/nodes/worker-0"],
      ["GET", "/api/v1/watch/secrets"],
      ["GET", "/apis/rbac.authorization.k8s.io/v1/clusterroles/admin"],
      ["PATCH", pod, { "content-type": "application/json-patch+json" }],
      ["PUT", pod],
      ["DELETE", pod],
      ["DELETE", "/api/v1/nodes"],
      ["POST", "/api/v1/namespaces/billing-prod/pods"],
      ["POST", "/console/"],
    ];
    for (const [method, path, headers] of refused) {
      const first = await ask(path, { method, headers });
      // oauth2-proxy redirects to the path's plain spelling.
      const { statusCode, text } =
        first.statusCode === 301 ? await ask(first.headers.location, { method, headers }) : first;
      expect([statusCode, text.includes('"kind"')], `${method} ${path}`).toEqual([403, false]);
    }
  });

  test("a probe passes only as a dry run, however the address is spelled", async ({ cluster, door: { ask } }) => {
    const [pods, headers] = ["/api/v1/namespaces/dma/pods", { "content-type": "application/json" }];
    const body = JSON.stringify({ metadata: { name: "guarded" }, spec: { containers: [{ name: "c", image: "x" }] } });
    const post = async (path) => {
      const first = await ask(path, { method: "POST", headers, body });
      return first.statusCode === 301 ? ask(first.headers.location, { method: "POST", headers, body }) : first;
    };
    expect((await post(`${pods}?pretty=false&dryRun=All`)).statusCode).toBe(201);
    const queries = [
      "",
      "dryRun",
      "dryRun=",
      "dryrun=All",
      "xdryRun=All",
      "x=dryRun=All",
      "x=1%26dryRun=All",
      "dryRun%3DAll",
      "pretty=false;dryRun=All",
      "dryRun=All;x",
      "dryRun=All%00",
      "pretty=false?dryRun=All",
      "pretty=false#&dryRun=All",
      "dryRun=&dryRun=All",
    ];
    const others = ["persistentvolumeclaims", "services", "configmaps", "secrets"].map((kind) =>
      pods.replace("pods", kind),
    );
    const elsewhere = [
      `${pods}%3FdryRun=All`,
      `${pods}#?dryRun=All`,
      `${pods}/api-0/binding?dryRun=All`,
      pods.replace("pods", "serviceaccounts?dryRun=All"),
    ];
    for (const path of [...queries.map((query) => `${pods}?${query}`), ...others, ...elsewhere]) {
      const { statusCode, text } = await post(path);
      expect([[400, 403].includes(statusCode), text.includes('"kind"')], path).toEqual([true, false]);
    }
    await expect(cluster.get(`${pods}/guarded`)).rejects.toThrow();
  });

  test("secrets can be counted, and never read", async ({ cluster, door: { ask } }) => {
    const project = `guarded-${Date.now()}`;
    await cluster.post("/api/v1/namespaces", { metadata: { name: project } });
    const secrets = `/api/v1/namespaces/${project}/secrets`;
    await cluster.post(secrets, {
      metadata: { name: "s", annotations: { copy: "hunter2" } },
      stringData: { key: "hunter2" },
    });
    const { text } = await ask(`${secrets}?pretty=false&includeObject=None`, {
      headers: { accept: "application/json" },
    });
    expect(JSON.parse(text).rows).toHaveLength(1);
    const stripped = await ask(`${secrets}?pretty=false&includeObject=None`, { headers: { connection: "Accept" } });
    expect(text + stripped.text).not.toMatch(/hunter2|aHVudGVyMg/);
  });

  test("a page cannot change who it is", async ({ door: { ask, user } }) => {
    const headers = {
      "content-type": "application/json",
      authorization: "Bearer nobody",
      "impersonate-user": "guest",
      "impersonate-group": "guests",
      "impersonate-extra-scopes": "none",
      "x-forwarded-access-token": "nobody",
    };
    const { text } = await ask("/apis/authentication.k8s.io/v1/selfsubjectreviews", {
      method: "POST",
      headers,
      body: "{}",
    });
    expect(JSON.parse(text).status.userInfo.username).toBe(user);
  });

  test("files come compressed and under a strict policy, and only hashed ones are immutable", async ({
    door: { ask },
  }) => {
    const page = await ask("/console/");
    const inPage = page.text.match(/Content-Security-Policy" content="([^"]+)"/)[1];
    expect(inPage).toMatch(/^default-src 'self'; script-src 'self' 'wasm-unsafe-eval';/);
    expect(page.headers["content-security-policy"]).toBe(`${inPage}; frame-ancestors 'none'`);

    const wasm = page.text.match(/assets-\w+\/\w+\.wasm/)[0];
    expect((await ask(`/console/${wasm}`, { headers: { "accept-encoding": "gzip" } })).headers).toMatchObject({
      "content-encoding": "gzip",
      "content-type": "application/wasm",
      "cache-control": expect.stringContaining("immutable"),
    });
    for (const path of ["", "config.json", "boot.js", "assets-0123456789abcdef/style.css"]) {
      expect((await ask(`/console/${path}`)).headers["cache-control"] ?? "no-cache", path).toBe("no-cache");
    }
  });
}
