// Taints, cordons, and making and deleting projects.
import { expect, test } from "../support/fixtures.js";
import {
  NAMESPACES,
  annotationsOf,
  labelsOf,
  makeNode,
  makeOpenProject,
  makePod,
  makeProject,
} from "../support/objects.js";

test("a NoExecute taint names the pods that it evicts, and keeps another writer's taint", async ({
  ui,
  page,
  cluster,
}) => {
  ui.expectErrors(/409/);
  const path = await makeNode(cluster, "tainted");
  await makeOpenProject(cluster, "tenants");
  await makePod(cluster, "tenants", "fragile", {}, { nodeName: "tainted" });
  await makePod(
    cluster,
    "tenants",
    "hardy",
    {},
    { nodeName: "tainted", tolerations: [{ key: "repair", operator: "Exists" }] },
  );
  await ui.silenceWatches();
  await ui.open("#/nodes/tainted?tab=taints");
  await ui.addBox("taint").fill("repair=disk");
  await page.getByRole("option", { name: "repair=disk:NoExecute" }).click();
  await page.keyboard.press("Enter");
  await expect(ui.preview).toContainText(/1 pod will be evicted.*tenants\/fragile/);
  await expect(ui.preview).not.toContainText("hardy");

  const theirs = { key: "theirs", effect: "NoExecute", timeAdded: "2026-01-02T03:04:05Z" };
  await cluster.patch(path, { spec: { taints: [theirs] } });
  await ui.applyDangerous();
  expect((await cluster.get(path)).spec.taints).toEqual([
    theirs,
    { key: "repair", value: "disk", effect: "NoExecute" },
  ]);
  await ui.button("Remove repair:NoExecute").click();
  await ui.apply();
  expect((await cluster.get(path)).spec.taints).toEqual([theirs]);
});

test("a node is cordoned and uncordoned", async ({ ui, cluster }) => {
  const path = await makeNode(cluster, "resting");
  await ui.open("#/nodes/resting?q=resting");
  await ui.button("Cordon").click();
  await expect(ui.preview).toContainText("have fewer usable nodes");
  await ui.apply();
  await ui.expectRow("Nodes", { Name: "resting", Status: "Cordoned" });
  await ui.button("Uncordon").click();
  await ui.apply();
  expect((await cluster.get(path)).spec).toEqual({});
});

test("a project is made with everything set, after a preview of its quotas", async ({ ui, page, cluster }) => {
  const box = (name) => page.getByRole("textbox", { name, exact: true });
  await ui.open("#/projects");
  await page.getByRole("link", { name: "New project" }).click();
  await box("Name").fill("dma");
  await expect(box("Name")).toHaveAccessibleDescription(/already/);
  await box("Name").fill("Fresh");
  await expect(box("Name")).toHaveAccessibleDescription(/lower-case/);
  await box("Name").fill(" fresh ");
  await box("Display name").pressSequentially("Fresh & new");
  await box("Description").fill("Made in a form");
  await ui.stage("label", "tier=prod");
  await ui.stage("annotation", "owner=CN=A,OU=B");
  await ui.tab("Placement").click();
  await box("Node labels").fill("example.com/storage=ssd");
  await expect(ui.preview).toContainText(/may run on 2 nodes.*joins the quota all-prod.*Creating has no undo/);
  await ui.applyButton.click();
  await expect(ui.panel).toHaveAccessibleName("fresh");
  expect(await labelsOf(cluster, `${NAMESPACES}/fresh`)).toMatchObject({ tier: "prod" });
  expect(await annotationsOf(cluster, `${NAMESPACES}/fresh`)).toMatchObject({
    "openshift.io/display-name": "Fresh & new",
    "openshift.io/description": "Made in a form",
    "openshift.io/node-selector": "example.com/storage=ssd",
    owner: "CN=A,OU=B",
  });
});

test("a project is deleted only after its name is typed", async ({ ui, page, cluster }) => {
  const path = await makeProject(cluster, "doomed", { labels: { tier: "prod" } });
  await ui.open("#/projects/doomed");
  await ui.button("Delete…").click();
  await expect(page.getByRole("dialog")).toContainText(/cannot be undone.*leaves the quota all-prod/);
  await page.keyboard.type("doome\n");
  await expect(ui.button("Delete project")).toBeDisabled();
  expect((await cluster.get(path)).status.phase).toBe("Active");
  await page.keyboard.type("d\n");
  await expect(ui.panel).toContainText("This project is Terminating");
  // The namespace controller takes its time, so the test does its last step for it.
  await cluster
    .put("/api/v1/namespaces/doomed/finalize", { metadata: { name: "doomed" } })
    .catch((error) => expect(error.code).toBe(404));
  await expect(ui.panel).toContainText("This project has been deleted");
  await ui.open("#/changes");
  await ui.expectRow("Changes", { Change: "Delete", Objects: "project doomed", Now: "Cannot be undone" });
});
