// The change log holds what happened: written, not written, or unknown until that is found out.
import { expect, test } from "../support/fixtures.js";
import { annotationsOf, labelsOf, makeNode, makeNodes, NAMESPACES, NODES, QUOTAS } from "../support/objects.js";

const WRITE = /\?pretty=false&fieldManager/;
const valuesOf = (cluster, paths, key) => Promise.all(paths.map(async (path) => (await labelsOf(cluster, path))[key]));

/** The next write gets a 504. The function that this returns makes it land. */
async function delayWrite({ ui, page }) {
  ui.expectErrors(/status of (504|404)/);
  const { promise, resolve } = Promise.withResolvers();
  await page.route(WRITE, (route) => route.fulfill({ status: 504 }).then(() => resolve(route.request())), { times: 1 });
  return async () => {
    const request = await promise;
    const headers = { "content-type": request.headers()["content-type"] };
    expect((await fetch(request.url(), { method: request.method(), headers, body: request.postData() })).ok).toBe(true);
  };
}

test("a patch that lands after its time-out is unknown until then, and can be undone", async ({
  ui,
  page,
  cluster,
}) => {
  const [path, land] = [await makeNode(cluster, "late"), await delayWrite({ ui, page })];
  await ui.open("#/nodes/late");
  await ui.stage("label", "a=1");
  await ui.applyButton.click();
  await expect(ui.panel.locator("footer")).toContainText("Not known yet");
  await land();
  await ui.expectApplied();
  await page.getByRole("link", { name: "Undo…" }).click();
  await ui.apply();
  expect(await labelsOf(cluster, path)).toEqual({});
});

test("a late write of a taint is ours, though another manager has added to the taints since", async ({
  ui,
  page,
  cluster,
}) => {
  // The server tracks managers only on an object that was made with some field set.
  const path = await makeNode(cluster, "late", { labels: { rack: "r1" } });
  const land = await delayWrite({ ui, page });
  await ui.open("#/nodes/late");
  await ui.stage("label", "a=1");
  await ui.tab("Taints").click();
  await ui.addBox("taint").fill("ours:PreferNoSchedule");
  await ui.applyButton.click();
  await expect(ui.panel.locator("footer")).toContainText("Not known yet");
  const release = await ui.hold(/\/nodes\/late\b/, (request) => request.method() === "GET");
  await land();
  await cluster.kubectl("taint", "node", "late", "theirs:PreferNoSchedule");
  const { managedFields } = (await cluster.get(path)).metadata;
  const owners = managedFields.filter(({ fieldsV1 }) => fieldsV1["f:spec"]?.["f:taints"]);
  expect(owners.map(({ manager }) => manager)).toEqual(["kubectl-taint"]);
  release();
  await ui.expectApplied();
});

test("a large change whose undo was stopped is not called undone @slow", async ({ ui, page, cluster }) => {
  await makeNodes(cluster, "many", 101);
  await ui.open("#/nodes?q=group=many");
  await ui.selectAll();
  await ui.stage("label", "a=1");
  await ui.apply();
  await page.getByRole("link", { name: "Undo…" }).click();
  const release = await ui.hold(WRITE);
  await Promise.all([page.waitForRequest(WRITE), ui.applyButton.click()]);
  await ui.button("Stop").click();
  release();
  await expect(ui.panel).toContainText("Stopped with");
  await ui.open("#/changes");
  await ui.expectColumn("Changes", "Now", ["Open it to see", "Open it to see"]);
});

test("a write that never lands is unknown across a reload, and then not applied", async ({ ui, page }) => {
  await delayWrite({ ui, page });
  await page.clock.install();
  await ui.open("#/nodes/worker-0");
  await ui.stage("label", "a=1");
  await ui.applyButton.click();
  await expect(ui.panel.locator("footer")).toContainText("Not known yet");
  await ui.button("Discard").click();
  await ui.open("#/changes");
  await page.reload();
  await ui.expectColumn("Changes", "Now", ["Not known"]);
  await page.clock.fastForward(75_000);
  await ui.expectColumn("Changes", "Now", ["Not applied"]);
});

test("a creation that lands late leads to the new object", async ({ ui, page, cluster }) => {
  const land = await delayWrite({ ui, page });
  await ui.open("#/quotas/crq-test-6?form=new");
  await ui.applyButton.click();
  await expect(ui.panel).toContainText("It is not known yet whether the change was made");
  await land();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("crq-test-6-copy");
  await ui.open("#/changes");
  await ui.expectColumn("Changes", "Objects", ["quota crq-test-6-copy"]);
  expect((await cluster.get(`${QUOTAS}/crq-test-6-copy`)).spec.selector).toBeDefined();
});

test("after a reload half way, an undo takes back only what the console wrote", async ({ ui, page, cluster }) => {
  const paths = await makeNodes(cluster, "half", 14);
  let sent = 0;
  await page.route(WRITE, (route) => ++sent <= 7 && route.continue());
  page.on("dialog", (dialog) => dialog.accept());
  await ui.open("#/nodes?q=group=half");
  await ui.selectAll();
  await ui.stage("label", "a=1");
  await ui.applyButton.click();
  await expect(ui.panel).toContainText("7 of 14");
  await page.reload();
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await cluster.kubectl("label", "node", "half-09", "a=1");
  await ui.openLastChange();
  await expect(ui.panel).toContainText(/Written: 7 nodes.*Not known: 6 nodes.*Not written: 1 node/);
  await ui.apply();
  expect(await valuesOf(cluster, paths, "a")).toEqual(paths.map((path) => (path.endsWith("09") ? "1" : undefined)));
});

test("a retry goes on in the same entry, which has each object's old value", async ({ ui, page, cluster }) => {
  const paths = await makeNodes(cluster, "again", 5);
  await Promise.all(paths.map((path, at) => cluster.patch(path, { metadata: { labels: { rack: `r${at}` } } })));
  const heal = await ui.fail(/again-0[34]\?pretty=false&fieldManager/, 403, "PATCH");
  await ui.open("#/nodes?q=group=again");
  await ui.selectAll();
  await ui.stage("label", "rack=new");
  await ui.applyButton.click();
  await expect(ui.panel).toContainText("2 nodes failed");
  heal();
  await ui.button("Retry the rest").click();
  await ui.expectApplied();
  await page.getByRole("link", { name: "Undo…" }).click();
  await ui.expectColumn("Changes", "Change", ["Change label rack=new"]);
  await ui.expectRow("Old values", { Object: "again-04", "Old value": "“r4”" });
  await ui.apply();
  expect(await valuesOf(cluster, paths, "rack")).toEqual(["r0", "r1", "r2", "r3", "r4"]);
});

test("what a new project could not be given stays staged on it, and is not logged as set", async ({
  ui,
  page,
  cluster,
}) => {
  const heal = await ui.fail(/namespaces\/halfway\?pretty=false&fieldManager/, 503, "PATCH");
  await ui.open("#/projects?form=new");
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("halfway");
  await ui.stage("label", "a=1");
  await ui.applyButton.click();
  await expect(page.locator(".toasts")).toContainText(/halfway was made.*Answer 503/);
  await expect(page).toHaveURL(/projects\/halfway/);
  await expect(ui.pair("a")).toContainText("+a = 1");
  heal();
  await ui.apply();
  expect(await labelsOf(cluster, `${NAMESPACES}/halfway`)).toMatchObject({ a: "1" });
  await ui.open("#/changes");
  await page.getByRole("link", { name: "Create" }).click();
  await expect(page.getByRole("region", { name: "Not written" })).toContainText("a = 1");
});

test("Exempt it is sent again after a failure", async ({ ui, cluster }) => {
  const heal = await ui.fail(WRITE, 503, "PATCH");
  await ui.open("#/projects/openshift-infra");
  await ui.button("Exempt it").click();
  await expect(ui.panel).toContainText("The change failed");
  heal();
  await ui.button("Exempt it").click();
  await ui.expectApplied();
  expect(await annotationsOf(cluster, `${NAMESPACES}/openshift-infra`)).toMatchObject({
    "openshift.io/node-selector": "",
  });
});

test("if the storage is denied, Apply says that there will be no undo", async ({ ui, page, cluster }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Denied", "SecurityError");
    };
  });
  await ui.open("#/nodes/worker-0");
  await ui.stage("label", "a=1");
  await ui.apply();
  await expect(page.locator(".toasts")).toContainText("There will be no undo after a reload");
  expect(await labelsOf(cluster, `${NODES}/worker-0`)).toMatchObject({ a: "1" });
});

test("an entry can be removed, and an unknown one is said to be", async ({ ui, page }) => {
  await ui.open("#/nodes/worker-0");
  await ui.stage("label", "a=1");
  await ui.apply();
  await ui.openLastChange();
  await ui.button("Remove…").click();
  await ui.button("Remove").click();
  await expect(ui.main).toContainText("No changes yet");
  await page.goBack();
  await expect(ui.main).toContainText("There is no such change");
});
