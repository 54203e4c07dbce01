// The OpenShift deployment: its Caddy and its settings, behind a stand-in for openshift/oauth-proxy.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:tls";

import { test as base, expect } from "../support/fixtures.js";
import { UPGRADE } from "../support/guards.js";
import { labelsOf, makeNode } from "../support/objects.js";
import { startOpenShiftPod } from "../support/team.js";

const test = base.extend({
  otherFlags: [{}, { option: true }],
  pod: async ({ cluster, ui, otherFlags }, use) => {
    const pod = await startOpenShiftPod(cluster, otherFlags);
    ui.address = `${pod.origin}/console/`;
    ui.expectErrors(/status of 40[13]/, /WebSocket/);
    await use(pod);
    await ui.page.goto("about:blank");
    await pod.stop();
  },
});

test.use({ ignoreHTTPSErrors: true });

async function enterName(page, user) {
  await page.getByRole("textbox", { name: "User" }).fill(user);
  await page.keyboard.press("Enter");
}

async function signIn(ui, route, user = "admin") {
  await ui.open(route);
  await ui.button("Log in with OpenShift").click();
  await enterName(ui.page, user);
  await expect(ui.page.getByRole("banner")).toContainText(user);
}

test("a deep link survives the sign-in, and writes and watches work", async ({ pod, ui, page, cluster }) => {
  const node = await makeNode(cluster, "hosted");
  await signIn(ui, "#/nodes/hosted");
  await ui.stage("label", "a=1");
  await ui.apply();
  await cluster.patch(node, { metadata: { labels: { b: "2" } } });
  await expect(ui.pair("b")).toBeVisible();
  await expect(page.getByRole("banner")).toContainText("Live");
  expect([await labelsOf(cluster, node), pod.refusals]).toEqual([{ a: "1", b: "2" }, ["/console/"]]);
});

test.describe("with a cookie that starts with __Host-", () => {
  test.use({ otherFlags: { "cookie-name": "__Host-shiftmeter" } });
  test("the stand-in fails as the real proxy did", async ({ pod, ui, page }) => {
    await page.goto(`${pod.origin}/oauth/start?rd=/console/`);
    await enterName(ui.page, "admin");
    await expect(page.getByText("http: named cookie not present")).toBeVisible();
  });
});

for (const expiry of ["expireCookies", "expireTokens"]) {
  test(`a draft outlives ${expiry}, and its tab does not disturb the new sign-in @slow`, async ({
    pod,
    ui,
    page,
    context,
    cluster,
  }) => {
    const node = await makeNode(cluster, "waiting");
    await signIn(ui, "#/nodes/waiting");
    await ui.stage("label", "mine=1");
    await expect(ui.panel).toContainText("Server dry run passed");
    // The API server may close a connection that brought a bad token, which fails the other requests on it.
    if (expiry === "expireTokens") ui.expectErrors(/status of 502/);
    await ui.loadAllParts();
    pod[expiry]();
    pod.closeSockets();
    const [tab] = await Promise.all([
      context.waitForEvent("page"),
      page.getByRole("link", { name: "Sign in again" }).click(),
    ]);
    await tab.getByRole("textbox", { name: "User" }).waitFor();

    // The waiting tab goes on asking, and none of its questions may clear the cookie.
    for (let checks = 0; checks < 3; checks++) await page.waitForResponse(/oauth\/auth/);
    pod.refusals.length = 0;
    await ui.applyButton.click();
    await ui.button("Confirm change").click();
    await expect(ui.panel).toContainText(/Your draft is kept.*sign-in has expired/);
    for (let checks = 0; checks < 6; checks++) await page.waitForResponse(/oauth\/auth/);
    expect(pod.refusals).toEqual([]);

    await enterName(tab, "admin");
    await expect(tab.getByRole("banner")).toContainText("admin");
    await tab.close();
    await expect(page.getByRole("banner")).toContainText("Live", { timeout: 20_000 });
    await expect(page.getByRole("link", { name: "Sign in again" })).toBeHidden();
    await ui.apply();
    expect(await labelsOf(cluster, node)).toEqual({ mine: "1" });
  });
}

test("signing out closes the page and its sockets, and Back does not bring it back", async ({ pod, ui, page }) => {
  await signIn(ui, "#/projects", "dev");
  await ui.expectRow("Projects", { Name: "ledger-dev" });
  await expect.poll(pod.openSockets).toBeGreaterThan(0);
  await ui.loadAllParts();
  await page.getByRole("link", { name: "Sign out" }).click();
  await expect(ui.button("Log in with OpenShift")).toBeVisible();
  await expect.poll(pod.openSockets).toBe(0);
  await page.goBack();
  await expect(ui.button("Log in with OpenShift").or(page.getByRole("link", { name: "Sign in again" }))).toBeVisible();
  await expect(page.getByText("ledger-dev")).toBeHidden();
});

test("a refused WebSocket ends its connection, so that a router cannot reuse it", async ({ pod, ui, context }) => {
  await signIn(ui, "#/projects", "dev");
  const { host, hostname, port } = new URL(pod.origin);
  const cookie = (await context.cookies(pod.origin)).map(({ name, value }) => `${name}=${value}`).join("; ");
  // The first is refused by the API server, and the second by Caddy.
  for (const path of ["/api/v1/nodes?watch=true", "/api/v1/secrets?watch=true"]) {
    const socket = connect({ host: "127.0.0.1", port, servername: hostname, ca: readFileSync(pod.certificate.cert) });
    await once(socket, "secureConnect");
    const headers = Object.entries({ host, cookie, origin: pod.origin, ...UPGRADE }).map(
      (pair) => `${pair.join(": ")}\r\n`,
    );
    socket.write(`GET ${path} HTTP/1.1\r\n${headers.join("")}\r\n`);
    expect(Buffer.concat(await socket.toArray()).toString()).toMatch(/^HTTP\/1.1 403.*Connection: close/s);
  }
});
