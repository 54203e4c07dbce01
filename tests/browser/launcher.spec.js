// The launcher holds the user's credentials, so its door is closed by default.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readlinkSync } from "node:fs";
import http from "node:http";

import { expect, test } from "../support/fixtures.js";
import { startLauncher } from "../support/launch.js";

const UPGRADE = {
  connection: "Upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==",
};
const MERGE = { "content-type": "application/merge-patch+json" };

/** Sends the path exactly as it is spelled, below the secret unless `bare`. */
async function ask(address, path, { method = "GET", headers = {}, body, bare = false } = {}) {
  const { hostname, port, pathname } = new URL(address);
  const request = http.request({
    hostname,
    port,
    method,
    headers,
    agent: false,
    path: (bare ? "" : `/${pathname.split("/")[1]}`) + path,
  });
  const [response] = await Promise.race([once(request.end(body), "response"), once(request, "upgrade")]);
  request.destroy();
  return response;
}

const statusOf = async (...request) => (await ask(...request)).statusCode;

test("nothing answers without the secret, or to another host or origin", async ({ cluster: { address } }) => {
  const { origin, port } = new URL(address);
  const watch = "/api/v1/nodes?watch=true&resourceVersion=0";
  expect(await statusOf(address, "/api/v1/nodes")).toBe(200);
  expect(await statusOf(address, watch, { headers: { ...UPGRADE, origin } })).toBe(101);
  for (const path of ["/", "/console/", "/api/v1/nodes", `/${"0".repeat(32)}/api/v1/nodes`]) {
    expect(await statusOf(address, path, { bare: true }), path).toBe(403);
  }
  const strangers = [
    { host: `rebound.example:${port}` },
    { host: "127.0.0.1:1" },
    { origin: "http://127.0.0.1:1" },
    { origin: "https://page.example" },
    { origin: "null" },
  ];
  for (const headers of strangers) {
    expect(await statusOf(address, "/api/v1/nodes", { headers }), JSON.stringify(headers)).toBe(403);
    expect(await statusOf(address, watch, { headers: { ...UPGRADE, ...headers } }), JSON.stringify(headers)).toBe(403);
    expect(
      await statusOf(address, "/api/v1/nodes/worker-0", {
        method: "PATCH",
        headers: { ...MERGE, ...headers },
        body: "{}",
      }),
    ).toBe(403);
  }
});

test("only the paths and methods that the console uses get through", async ({ cluster: { address } }) => {
  const pod = "/api/v1/namespaces/billing-prod/pods/api-0";
  expect(await statusOf(address, pod, { method: "PATCH", headers: MERGE, body: "{}" })).toBe(200);
  const refused = [
    ["GET", "/version"],
    ["GET", "/api/v1/namespaces/billing-prod/secrets/credentials-0"],
    ["GET", "/api/v1/secrets"],
    ["GET", "/api/v1/secrets?pretty=false&includeObject=None&includeObject=Object"],
    ["GET", "/api/v1/secrets?pretty=false&includeObject=None", UPGRADE],
    ["GET", "/api/v1/pods?watch=true", UPGRADE],
    ["GET", `${pod}/log`],
    ["GET", `${pod}%2Flog`],
    ["GET", `${pod}/../../secrets/credentials-0`],
    ["GET", "/api/v1/namespaces/billing-prod/pods/%2e%2e"],
    ["GET", "/api/v1/nodes/worker-0/status"],
    ["GET", "/console/../api/v1/namespaces/billing-prod/secrets/credentials-0"],
    ["GET", pod, UPGRADE],
    ["PATCH", pod, { "content-type": "application/json-patch+json" }],
    ["PUT", pod],
    ["DELETE", pod],
    ["DELETE", "/api/v1/nodes"],
    ["POST", "/api/v1/namespaces/billing-prod/pods"],
    ["POST", "/console/"],
  ];
  for (const [method, path, headers] of refused) {
    expect(await statusOf(address, path, { method, headers }), `${method} ${path}`).toBe(403);
  }
});

test("secrets can be counted, and never read", async ({ cluster }) => {
  await cluster.post("/api/v1/namespaces/dma/secrets", {
    metadata: { name: "s", annotations: { copy: "hunter2" } },
    stringData: { key: "hunter2" },
  });
  const url = new URL("../api/v1/namespaces/dma/secrets?pretty=false&includeObject=None", cluster.address);
  const text = await (await fetch(url, { headers: { accept: "application/json" } })).text();
  expect(JSON.parse(text).rows).toHaveLength(1);
  expect(text).not.toMatch(/hunter2|aHVudGVyMg/);
});

test("a page cannot change who it is, and runs under a strict policy", async ({ cluster: { address } }) => {
  const headers = { authorization: "Bearer nobody", "impersonate-user": "guest" };
  expect(await statusOf(address, "/api/v1/nodes", { headers })).toBe(200);
  const policy = (await ask(address, "/console/")).headers["content-security-policy"];
  expect(policy).toMatch(/script-src 'self' 'wasm-unsafe-eval';.*frame-ancestors 'none'/);
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(`no process list shows the secret, and ${signal} leaves nothing running`, async ({ cluster }) => {
    test.skip(process.platform !== "linux", "reads /proc");
    const launcher = await startLauncher(cluster.kubeconfigs.admin);
    const secret = new URL(launcher.address).pathname.split("/")[1];
    expect(cluster.address).not.toContain(secret);
    const children = execFileSync("cat", [`/proc/${launcher.pid}/task/${launcher.pid}/children`], { encoding: "utf8" })
      .trim()
      .split(" ");
    expect(children).toHaveLength(2);
    const shown = [launcher.pid, ...children].flatMap((pid) => [`/proc/${pid}/cmdline`, `/proc/${pid}/environ`]);
    expect(execFileSync("cat", shown, { encoding: "utf8" }).includes(secret)).toBe(false);

    const folder = readlinkSync(`/proc/${children[1]}/cwd`);
    await launcher.stop(signal);
    await expect.poll(() => children.filter((pid) => existsSync(`/proc/${pid}/exe`))).toEqual([]);
    if (signal === "SIGINT") expect(existsSync(folder)).toBe(false);
    else execFileSync("rm", ["-r", folder]);
  });
}

test("with no cluster to serve, the launcher says what to do", async () => {
  await expect(startLauncher("/nonexistent/kubeconfig")).rejects.toThrow(/no cluster to serve.*make demo/s);
});

test("a user with no rights sees “not permitted”, never “none”", async ({ ui, page, cluster }) => {
  ui.expectErrors(/403/);
  await ui.as(cluster.kubeconfigs.guest, async () => {
    await ui.open("#/nodes");
    await expect(page.getByRole("banner")).toContainText("guest");
    await expect(page.getByRole("main")).toContainText(/not permitted to list nodes.*cannot list resource/);
    await expect(ui.table("Nodes")).toHaveAttribute("aria-busy", "false");
  });
});
