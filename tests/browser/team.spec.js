// One suite for both proxies in deploy/, each behind oauth2-proxy, with an issuer that the API server trusts.
import { readFileSync } from "node:fs";

import { test as base, expect } from "../support/fixtures.js";
import { MERGE, UPGRADE, doorAt, testSharedGuards } from "../support/guards.js";
import { annotationsOf, labelsOf, makeNode, NAMESPACES } from "../support/objects.js";
import { startTeam } from "../support/team.js";
import { Ui } from "../support/ui.js";

async function signIn(page, user) {
  await page.getByRole("textbox", { name: "User" }).fill(user);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("banner")).toContainText(user);
}

const test = base.extend({
  proxyName: ["", { option: true }],
  team: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const team = await startTeam();
      await team.cluster.kubectl(
        "create",
        "clusterrolebinding",
        "operator",
        "--clusterrole=cluster-admin",
        "--user=operator",
      );
      await use(team);
      await team.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],
  sandbox: [({ team }, use) => use({ ...team.cluster, address: `${team.origin}/console/` }), { scope: "worker" }],
  inner: async ({ team, proxyName }, use) => {
    let stop = await team.startProxy(proxyName);
    await use({ stop: () => stop(), start: async (changes) => (stop = await team.startProxy(proxyName, changes)) });
    await stop();
  },
  /** Signs the page in as a cluster admin. */
  door: async ({ team, inner, page }, use) => {
    await page.goto(team.origin);
    await signIn(page, "operator");
    const cookie = (await page.context().cookies(team.origin)).map(({ name, value }) => `${name}=${value}`).join("; ");
    const ask = doorAt(new URL(team.origin), { cookie, origin: team.origin }, readFileSync(team.certificate.cert));
    await use({ ask, proxy: inner, user: "operator" });
  },
});

test.use({ ignoreHTTPSErrors: true });

for (const proxyName of ["caddy", "nginx"]) {
  test.describe(proxyName, () => {
    test.use({ proxyName });
    testSharedGuards(test);

    test("two users sign in, and each acts with their own rights", async ({ door, ui, page, browser, cluster }) => {
      const node = await makeNode(cluster, `shared-${proxyName}`);
      await ui.open(`#/nodes/shared-${proxyName}`);
      await ui.stage("label", `by=${door.user}`);
      await ui.apply();
      expect(await labelsOf(cluster, node)).toEqual({ by: "operator" });
      await cluster.patch(node, { metadata: { labels: { seen: "live" } } });
      await expect(ui.pair("seen")).toBeVisible();
      await expect(page.getByRole("banner")).toContainText("Live");
      expect(await page.evaluate(() => JSON.stringify([document.cookie, localStorage, sessionStorage]))).not.toMatch(
        /shiftmeter=|eyJ/,
      );

      const other = new Ui(await browser.newPage({ ignoreHTTPSErrors: true }), ui.address);
      await other.open("");
      await signIn(other.page, "dev");
      await other.open("#/nodes");
      await expect(other.page.getByRole("main")).toContainText('User "dev" cannot list resource "nodes"');
      await other.open("#/projects/ledger-dev?tab=details");
      await other.page.getByRole("textbox", { name: "Display name" }).fill(`Through ${proxyName}`);
      await other.apply();
      expect(await annotationsOf(cluster, `${NAMESPACES}/ledger-dev`)).toMatchObject({
        "openshift.io/display-name": `Through ${proxyName}`,
      });
      await other.page.close();
    });

    test("signing out ends on a page that does not sign in again", async ({ door, ui, page, context }) => {
      await expect(page.getByRole("banner")).toContainText(door.user);
      await ui.loadAllParts();
      await page.getByRole("link", { name: "Sign out" }).click();
      await expect(page.getByRole("heading", { name: "You have signed out" })).toBeVisible();
      expect((await context.request.get(new URL("../api/v1/nodes", ui.address).href)).status()).toBe(401);
    });

    test("someone else signs in, and the page becomes theirs", async ({ door, ui, page, context }) => {
      ui.expectErrors(/40[13]|WebSocket|Loading the image/);
      await ui.open("#/projects");
      await expect(page.getByRole("banner")).toContainText(door.user);
      await ui.expectRow("Projects", { Name: "dma" });
      await ui.loadAllParts();
      await context.clearCookies();
      await ui.open("#/projects/dma?tab=yaml");
      const [tab] = await Promise.all([
        context.waitForEvent("page"),
        page.getByRole("link", { name: "Sign in again" }).click(),
      ]);
      await signIn(tab, "dev");
      await tab.close();
      await expect(page.getByRole("banner")).toContainText("dev");
      await ui.expectColumn("Projects", "Name", ["billing-prod", "billing-stage", "ledger-dev", "search-prod"]);
    });

    test("someone else signs in from another tab, and the page notices on return", async ({
      door,
      ui,
      page,
      context,
    }) => {
      ui.expectErrors(/40[13]|WebSocket|Loading the image/);
      await ui.open("#/projects");
      await expect(page.getByRole("banner")).toContainText(door.user);
      await ui.expectRow("Projects", { Name: "dma" });
      await ui.loadAllParts();
      await context.clearCookies();
      const tab = await context.newPage();
      await tab.goto(ui.address);
      await signIn(tab, "dev");
      await tab.close();
      // Playwright keeps every page focused.
      await page.evaluate(() => dispatchEvent(new FocusEvent("focus")));
      await expect(page.getByRole("banner")).toContainText("dev");
      await ui.expectColumn("Projects", "Name", ["billing-prod", "billing-stage", "ledger-dev", "search-prod"]);
    });

    test("nothing answers without a sign-in, and the proxy has no rights of its own", async ({
      door: { ask },
      team,
      cluster,
    }) => {
      const token = JSON.parse(readFileSync(cluster.kubeconfigs.admin, "utf8")).users[0].user.token;
      const smuggled = { cookie: null, authorization: `Bearer ${token}` };
      expect(
        (await ask("/api/v1/nodes", { headers: { ...smuggled, "x-forwarded-access-token": token } })).statusCode,
      ).toBe(401);
      expect((await ask("/console/", { headers: smuggled })).statusCode).toBe(302);
      expect((await doorAt(team.inner)("/api/v1/nodes", { headers: smuggled })).statusCode).toBe(401);
    });

    test("writes and sockets come from the console's own origin only", async ({ door: { ask }, team }) => {
      const watch = (origin) => ask("/api/v1/nodes?watch=true&resourceVersion=0", { headers: { ...UPGRADE, origin } });
      const write = (origin) =>
        ask("/api/v1/nodes/worker-0", { method: "PATCH", headers: { ...MERGE, origin }, body: "{}" });
      const statuses = async (origin) => [(await watch(origin)).statusCode, (await write(origin)).statusCode];
      expect(await statuses(team.origin)).toEqual([101, 200]);
      const strangers = [
        null,
        "null",
        "https://tenant.localhost",
        `${team.origin}.example`,
        team.origin.replace("https", "http"),
      ];
      for (const origin of strangers) {
        expect(await statuses(origin), String(origin)).toEqual([403, 403]);
      }
    });

    test("no token goes to a server with the wrong certificate", async ({ door: { ask, proxy }, team }) => {
      await proxy.stop();
      await proxy.start({ SHIFTMETER_API_CA: team.certificate.cert });
      expect((await ask("/api/v1/nodes")).statusCode).toBe(502);
    });

    test("the proxy restarts under an open draft", async ({ door: { proxy }, ui, page, cluster }) => {
      ui.expectErrors(/502|WebSocket/);
      const node = await makeNode(cluster, `restarted-${proxyName}`);
      await ui.open(`#/nodes/restarted-${proxyName}`);
      await ui.stage("label", "mine=1");
      await proxy.stop();
      await cluster.patch(node, { metadata: { labels: { theirs: "2" } } });
      await expect(page.getByRole("main")).toContainText(/Reconnecting.*What you see is \d+s old/);
      await proxy.start();
      await expect(ui.pair("theirs")).toBeVisible();
      await expect(page.getByRole("banner")).toContainText("Live", { timeout: 20_000 });
      await ui.apply();
      expect(await labelsOf(cluster, node)).toEqual({ mine: "1", theirs: "2" });
    });

    test("an expired sign-in is renewed in another tab, and the draft stays", async ({
      door,
      ui,
      page,
      context,
      cluster,
    }) => {
      ui.expectErrors(/401|WebSocket|Loading the image/);
      const node = await makeNode(cluster, `expired-${proxyName}`);
      await ui.open(`#/nodes/expired-${proxyName}`);
      await expect(ui.addBox("label")).toBeVisible();
      await ui.loadAllParts();
      await context.clearCookies();
      // A label's preview would fail on its own reads first, and ask.
      await ui.stage("annotation", "mine=1");
      await ui.applyButton.click();
      await expect(ui.panel).toContainText(/Your draft is kept.*sign-in has expired/);
      const [tab] = await Promise.all([
        context.waitForEvent("page"),
        page.getByRole("link", { name: "Sign in again" }).click(),
      ]);
      await signIn(tab, door.user);
      await tab.close();
      await ui.apply();
      expect((await cluster.get(node)).metadata.annotations).toEqual({ mine: "1" });
      await expect(page.getByRole("link", { name: "Sign in again" })).toBeHidden();
    });
  });
}
