// The console as each of the roles that `make demo` can start as.
import { expect, test } from "../support/fixtures.js";
import { adminOf } from "../support/launch.js";
import { annotationsOf, BINDINGS, giveToDev, labelsOf, forcePod, makeProject, NAMESPACES } from "../support/objects.js";

test.use({ sandboxArguments: ["--as", "project-admin"] });

async function expectBarred(button, permission) {
  await expect(button).toBeDisabled();
  await expect(button).toHaveAccessibleDescription(`You lack the permission “${permission}”`);
}

async function auditOf(ui) {
  await ui.open("#/audit");
  await expect(ui.button("Download JSON")).toBeEnabled({ timeout: 20_000 });
  return Object.fromEntries(JSON.parse(await ui.download("Download JSON")).quotas.map((quota) => [quota.name, quota]));
}

test.describe("a project admin", () => {
  test.beforeEach(({ ui }) => ui.expectErrors(/403/));

  test("sees their projects, and each quota over them once", async ({ ui, page }) => {
    await ui.open("#/projects");
    await expect(page.getByRole("banner")).toContainText("dev");
    await ui.expectColumn("Projects", "Name", ["billing-prod", "billing-stage", "ledger-dev", "search-prod"]);
    await ui.expectRow("Projects", {
      Name: "billing-prod",
      Quotas: "all-prod owner-payments",
      "Runs on": "Unknown default",
    });
    await expect(ui.table("Projects")).toHaveAttribute("aria-busy", "false");
    await ui.open("#/quotas?sort=name");
    await ui.expectColumn("Quotas", "Name", ["all-prod", "owner-payments", "team-ledger", "team-search"]);
    await expectBarred(ui.button("New quota"), "create clusterresourcequotas.quota.openshift.io");
    await ui.open("#/quotas/team-ledger");
    await ui.expectRow("Usage by project", { Project: "ledger-dev", pods: "5" });
    await ui.expectRow("Usage by project", { Project: "ledger-stage", pods: "3", Remark: "Cannot be seen" });
    await expectBarred(ui.button("Edit quota"), "patch clusterresourcequotas.quota.openshift.io");
    await ui.open("#/quotas/team-ledger?tab=yaml");
    await expect(ui.panel).toContainText("kind: AppliedClusterResourceQuota");
    await ui.open("#/nodes");
    await expect(page.getByRole("main")).toContainText("not permitted to list nodes");
  });

  test("is audited on what they can see, and the rest is never stale", async ({ ui }) => {
    const quotas = await auditOf(ui);
    expect(quotas["team-ledger"]).toMatchObject({
      verdict: "partial",
      findings: [],
      unchecked: [{ resource: "namespaces", projects: 1 }],
    });
    expect(quotas["owner-payments"]).toMatchObject({ verdict: "partial", findings: [], unchecked: [{ projects: 2 }] });
    expect(quotas["team-search"].findings).toMatchObject([{ kind: "missing-project", project: "search-prod" }]);
  });

  test("edits display name and description through the Project, and nothing else", async ({ ui, page, cluster }) => {
    const path = await giveToDev(cluster, "retitled");
    const writes = [];
    page.on("request", (request) => request.method() === "PATCH" && writes.push(new URL(request.url()).pathname));
    await ui.open("#/projects/retitled?tab=details");
    await expect(ui.panel).toContainText("“patch namespaces”, so only the display name and the description");
    await page.getByRole("textbox", { name: "Display name" }).fill("New name");
    await page.getByRole("textbox", { name: "Description" }).fill("two\nlines");
    await expect(ui.panel).toContainText("oc annotate project retitled");
    await ui.apply();
    expect(await annotationsOf(cluster, path)).toEqual({
      "openshift.io/display-name": "New name",
      "openshift.io/description": "two\nlines",
    });
    expect(writes).toEqual([expect.stringMatching(/project\.openshift\.io\/v1\/projects\/retitled$/)]);

    await ui.stage("label", "a=1");
    await expect(ui.preview).toContainText("The effect on other quotas is not known");
    await expect(ui.applyButton).toBeDisabled();
    await expect(ui.panel.locator("footer")).toContainText("You lack the permission “patch namespaces”");
    await ui.button("Discard").click();
    await page.reload();
    await ui.openLastChange();
    await ui.apply();
    expect(await annotationsOf(cluster, path)).toEqual({ "openshift.io/display-name": "" });
  });

  for (const [how, prepare] of [
    ["watched", () => {}],
    ["polled", (page) => page.routeWebSocket(/watch=true/, (socket) => socket.close())],
  ]) {
    test(`follows projects that are ${how}, and the usage in them${how === "polled" ? " @slow" : ""}`, async ({
      ui,
      page,
      cluster,
    }) => {
      await prepare(page);
      await ui.open(`#/projects?q=${how}`);
      await expect(ui.table("Projects")).toHaveAttribute("aria-rowcount", "1");
      await giveToDev(cluster, how, { labels: { tier: "prod" } });
      await ui.expectColumn("Projects", "Name", [how]);
      await ui.open("#/quotas/all-prod");
      await forcePod(cluster, how, "new");
      await ui.expectRow("Usage by project", { Project: how, pods: "1" });
      await ui.open(`#/projects?q=${how}`);
      await cluster.delete(`${BINDINGS(how)}/admin`);
      await expect(ui.table("Projects")).toHaveAttribute("aria-rowcount", "1");
    });
  }

  test("drops a project that went while the watch was down", async ({ ui, page, cluster }) => {
    await giveToDev(cluster, "missed");
    const sockets = [];
    await page.routeWebSocket(/v1\/projects\?/, (socket) => sockets.push(socket));
    await ui.open("#/projects?q=missed");
    await ui.expectColumn("Projects", "Name", ["missed"]);
    await cluster.delete(`${BINDINGS("missed")}/admin`);
    await sockets[0].close();
    await expect(ui.table("Projects")).toHaveAttribute("aria-rowcount", "1");
    expect(sockets.map((socket) => socket.url())).toEqual(
      sockets.map(() => expect.stringMatching(/resourceVersion=0$/)),
    );
  });

  test("requests a project with no dry run, hears first of a label that cannot be set, and deletes it", async ({
    ui,
    page,
    cluster,
  }) => {
    await ui.open("#/projects");
    await page.getByRole("link", { name: "New project" }).click();
    await page.getByRole("textbox", { name: "Name", exact: true }).fill("requested");
    await page.getByRole("textbox", { name: "Display name" }).fill("Requested");
    await ui.stage("label", "a=1");
    await expect(ui.panel).toContainText("oc new-project requested --skip-config-write --display-name=Requested");
    await expect(ui.panel.locator("footer")).toContainText("can be given only a display name and a description");
    await expect(ui.applyButton).toBeDisabled();
    await ui.button("Undo change to a").click();
    await expect(ui.applyButton).toBeEnabled();
    await page.getByRole("textbox", { name: "Name", exact: true }).press("Enter");
    await expect(cluster.get(`${NAMESPACES}/requested`)).rejects.toMatchObject({ code: 404 });
    const posts = ui.recordRequests();
    await ui.applyButton.click();
    await expect(page).toHaveURL(/projects\/requested/);
    expect(posts.filter((url) => url.includes("projectrequests"))).toHaveLength(1);
    expect(await annotationsOf(cluster, `${NAMESPACES}/requested`)).toMatchObject({ "openshift.io/requester": "dev" });

    await ui.button("Delete…").click();
    await expect(page.getByRole("dialog")).toContainText("oc delete project requested");
    await page.keyboard.type("requested\n");
    await expect(ui.panel).toContainText(/no longer yours to see|Terminating/, { timeout: 30_000 });
  });

  test("gets a cleared display name back with Undo", async ({ ui, page, cluster }) => {
    const path = await giveToDev(cluster, "cleared", { annotations: { "openshift.io/display-name": "Before" } });
    await ui.open("#/projects/cleared?tab=details");
    await page.getByRole("textbox", { name: "Display name" }).fill("");
    await ui.apply();
    await ui.openLastChange();
    await ui.apply();
    expect(await annotationsOf(cluster, path)).toEqual({ "openshift.io/display-name": "Before" });
  });

  test("waits for a new project's usage, and is told only what is known when it goes", async ({
    ui,
    page,
    cluster,
  }) => {
    await ui.open("#/projects/fresh");
    await expect(ui.panel).toContainText("It does not exist, or is not yours to see");
    await expect(ui.table("Projects")).toHaveAttribute("aria-busy", "false");
    const release = await ui.hold(/fresh\/applied/);
    await giveToDev(cluster, "fresh", { labels: { tier: "prod" } });
    const shares = page.getByRole("region", { name: "Share of quotas" });
    await expect(shares).toContainText("all-prodWaiting for its usage");
    release();
    await expect(shares).toContainText("0 here");
    await cluster.delete(`${BINDINGS("fresh")}/admin`);
    await expect(ui.panel).toContainText("Deleted, or no longer yours to see");
  });

  test("labels a pod of their own", async ({ ui, cluster }) => {
    await ui.open("#/projects/billing-stage?pod=api-0");
    await ui.stage("label", "checked=yes");
    await ui.apply();
    expect(await labelsOf(cluster, `${NAMESPACES}/billing-stage/pods/api-0`)).toMatchObject({ checked: "yes" });
  });
});

test("a cluster reader sees all, previews edits, and is told what they lack", async ({ ui, page, cluster }) => {
  ui.expectErrors(/403/);
  await ui.signInAs(cluster.kubeconfigs.reader);
  const patches = ui.recordPatches();
  await ui.open("#/nodes/worker-0");
  await expect(ui.panel).toContainText("You lack the permission “patch nodes”");
  await ui.stage("label", "a=1");
  await expect(ui.panel).toContainText("oc label node worker-0 a=1");
  await expect(ui.applyButton).toBeDisabled();
  await page.keyboard.press("Control+Enter");
  await ui.button("Discard").click();
  await ui.open("#/projects/openshift-infra");
  await expectBarred(ui.button("Exempt it"), "patch namespaces");
  await expectBarred(ui.button("Delete…"), "delete projects.project.openshift.io");
  await expectBarred(ui.button("New project"), "create projectrequests.project.openshift.io");
  await ui.open("#/quotas/owner-payments");
  await expectBarred(page.getByRole("button", { name: /^Fix: on portal-dev/ }), "patch namespaces");
  const quotas = await auditOf(ui);
  expect(quotas["team-ledger"].verdict).toBe("agrees");
  expect(quotas["owner-payments"]).toMatchObject({ verdict: "partial", unchecked: [{ resource: "secrets" }] });
  expect(patches).toEqual([]);
});

test("a right that is granted while a draft is open enables Apply", async ({ ui, page, cluster }) => {
  await ui.signInAs(cluster.kubeconfigs.reader);
  await page.clock.install();
  await ui.open("#/nodes/worker-0");
  await ui.stage("label", "a=1");
  await expect(ui.panel.locator("footer")).toContainText("You lack the permission");
  await cluster.kubectl("create", "clusterrolebinding", "granted", "--clusterrole=cluster-admin", "--user=reader");
  await page.clock.runFor(23_000);
  await expect(ui.applyButton).toBeEnabled({ timeout: 7000 });
});

test("a cluster admin's display name goes to the Namespace", async ({ ui, page, cluster }) => {
  await makeProject(cluster, "titled");
  await ui.signInAs(cluster.kubeconfigs.admin);
  await ui.open("#/projects/titled?tab=details");
  await page.getByRole("textbox", { name: "Display name" }).fill("Titled");
  const [request] = await Promise.all([page.waitForRequest((each) => each.method() === "PATCH"), ui.apply()]);
  expect(request.url()).toContain("/api/v1/namespaces/titled");
});

test("the command line reaches the stand-ins too", async ({ cluster }) => {
  const { kubectl } = adminOf(cluster.kubeconfigs.dev);
  expect(await kubectl("get", "projects")).toMatch(/DISPLAY NAME[^]*billing-prod +Billing +Active/);
  expect(await kubectl("get", "appliedclusterresourcequotas", "-n", "search-prod")).toMatch(/team-search +team=search/);
});

test("config.json names the cluster and makes the console read-only", async ({ ui, page, cluster }) => {
  await ui.signInAs(cluster.kubeconfigs.admin);
  await page.route("**/config.json", (route) =>
    route.fulfill({ json: { clusterName: "Frankfurt <b>", readOnly: true } }),
  );
  const patches = ui.recordPatches();
  await ui.open("#/nodes/worker-0");
  await expect(page.getByRole("banner")).toContainText(/Frankfurt <b>.*Read-only/);
  await expect(page).toHaveTitle("worker-0 · Nodes · Frankfurt <b>");
  await ui.stage("label", "a=1");
  await page.keyboard.press("Control+Enter");
  await expect(ui.panel.locator("footer")).toContainText("This console is read-only");
  await expect(ui.applyButton).toBeDisabled();
  expect(patches).toEqual([]);
});
