import { expect, test } from "../support/fixtures.js";
import { NAMESPACES, SCHEDULER, annotationsOf, makeNode, makeProject } from "../support/objects.js";

const KEY = "openshift.io/node-selector";
const selecting = (selector) => ({ annotations: { [KEY]: selector } });

test("each project shows its effective selector, and where that comes from", async ({ ui, page, cluster }) => {
  await makeProject(cluster, "kubes", {
    annotations: { [KEY]: "region=primary", "scheduler.alpha.kubernetes.io/node-selector": "region=infra" },
  });
  const expected = {
    dma: /region=primary, by the cluster default9 nodes, 6 of them ready, uncordoned and untainted/,
    default: /Any node, by its own annotation, which is empty/,
    "vision-next": /region=gpu, by its own annotationNo node matches/,
    "legacy-reports": /Invalid, so new pods are being refused/,
    kubes: /region=infra, by Kubernetes’ annotation5 nodes, 0 of them/,
  };
  for (const [name, text] of Object.entries(expected)) {
    await ui.open(`#/projects/${name}`);
    await expect(ui.panel).toContainText(text);
  }
  await ui.expectRow("Projects", { Name: "dma", "Runs on": "9 nodes · default region=primary" });
  await page.getByRole("combobox", { name: "Placement" }).selectOption("Invalid selector");
  await ui.expectColumn("Projects", "Name", ["legacy-reports"]);
  await page.getByRole("combobox", { name: "Placement" }).selectOption("Matches no node");
  await page.reload();
  await ui.expectColumn("Projects", "Name", ["vision-next"]);
});

for (const [status, text] of [
  [403, /Unknown: the cluster default cannot be read/],
  [404, /Any node, since the cluster has no default/],
]) {
  test(`a Scheduler that answers ${status} is told apart`, async ({ ui, page }) => {
    ui.expectErrors(new RegExp(status));
    await page.route(/schedulers/, (route) =>
      route.fulfill({ status, json: { kind: "Status", code: status, message: "no" } }),
    );
    await ui.open("#/projects/dma");
    await expect(ui.panel).toContainText(text);
  });
}

test("a project says why each node does not match, and a node lists its projects", async ({ ui, page }) => {
  await ui.open("#/projects/edge-router?tab=placement");
  await ui.button("Which nodes, and why not the others").click();
  await ui.expectRow("Nodes for this selector", { Name: "infra-0", Fit: "Matches" });
  await page.getByRole("button", { name: "Remove the toleration" }).click();
  await ui.expectRow("Nodes for this selector", { Name: "infra-0", Fit: "Matches, but tainted" });
  await ui.button("Discard").click();
  await ui.expectRow("Nodes for this selector", { Name: "infra-1", Fit: "example.com/edge is not set" });
  await page.getByRole("textbox", { name: "Find a node" }).fill("worker-0");
  await ui.expectColumn("Nodes for this selector", "Fit", [
    "example.com/edge is not set; region is primary, not infra",
  ]);

  await ui.open("#/nodes/infra-0?tab=projects");
  await ui.expectRow("Projects that may run here", { Name: "edge-router" });
  await page.getByRole("link", { name: "Open as a list" }).click();
  await ui.filter.fill("er");
  await ui.expectColumn("Projects", "Name", ["edge-router"]);
});

test("the form offers three choices, with a live count", async ({ ui, page, cluster }) => {
  const path = await makeProject(cluster, "choosy", selecting("region=infra"));
  await ui.open("#/projects/choosy?tab=placement");
  await expect(page.getByRole("radio", { name: "These labels" })).toBeChecked();
  await page.getByRole("textbox", { name: "Node labels" }).fill("example.com/storage=ssd");
  await expect(page.getByRole("tabpanel")).toContainText("2 nodes, 2 of them ready");
  await expect(ui.preview).toContainText("1 project gets other nodes for new pods");
  await ui.button("Discard").click();
  await expect(page.getByRole("textbox", { name: "Node labels" })).toHaveValue("region=infra");
  await page.getByRole("textbox", { name: "Node labels" }).fill("");
  await expect(ui.panel).toContainText("Enter a node label first");
  await page.getByRole("textbox", { name: "Node labels" }).fill("region=infra");

  await page.getByRole("radio", { name: "Any node" }).check();
  await ui.apply();
  expect(await annotationsOf(cluster, path)).toEqual({ [KEY]: "" });
  await page.getByRole("radio", { name: "Inherit the default" }).check();
  await ui.apply();
  expect(await annotationsOf(cluster, path)).toEqual({});
});

test("openshift-infra is flagged, and one click exempts it", async ({ ui, page, cluster }) => {
  await ui.open("#/projects");
  await expect(page.getByRole("main")).toContainText("1 platform project inherits the default “region=primary”");
  await page.getByRole("link", { name: "openshift-infra" }).first().click();
  await ui.button("Exempt it").click();
  await ui.expectApplied();
  expect((await annotationsOf(cluster, `${NAMESPACES}/openshift-infra`))[KEY]).toBe("");
  await expect(ui.panel).toContainText("Any node, by its own annotation");
  await expect(page.getByRole("main")).not.toContainText("platform project");
});

test("the cluster default is edited in the same way, and cannot be made invalid", async ({ ui, page, cluster }) => {
  await makeNode(cluster, "spare", { labels: { region: "spare" } });
  await ui.open("#/projects");
  await page.getByRole("link", { name: "Default node selector" }).click();
  await page.getByRole("textbox", { name: "Node labels" }).fill("region in (spare)");
  await expect(ui.panel).toContainText("A node selector is key=value pairs");
  await expect(ui.applyButton).toBeDisabled();
  await page.getByRole("textbox", { name: "Node labels" }).fill("region=spare");
  await expect(ui.preview).toContainText(/projects get other nodes.*billing-prod/);
  // The spare node has no room.
  await expect(ui.preview).toContainText(/\d+ pods could not be placed again/);
  await ui.applyDangerous();
  expect((await cluster.get(SCHEDULER)).spec).toMatchObject({ defaultNodeSelector: "region=spare" });

  await ui.openLastChange();
  await ui.apply();
  expect((await cluster.get(SCHEDULER)).spec).toMatchObject({ defaultNodeSelector: "region=primary" });
});
