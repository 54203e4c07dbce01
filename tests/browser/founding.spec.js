// The three bugs that the project grew from.
import { expect, test } from "../support/fixtures.js";
import { NAMESPACES, NODES, annotationsOf, labelsOf, makeProject, makeQuota } from "../support/objects.js";

test("a node and a pod can be labelled", async ({ ui, page, cluster }) => {
  await ui.open("#/nodes");
  await page.getByRole("link", { name: "openshift-minion-1" }).click();
  await ui.stage("label", "key=val");
  await ui.apply();
  expect(await labelsOf(cluster, `${NODES}/openshift-minion-1`)).toMatchObject({ key: "val" });

  await page.getByRole("link", { name: "Projects" }).click();
  await page.getByRole("link", { name: "dma", exact: true }).click();
  await ui.tab("Pods").click();
  await page.getByRole("link", { name: "hello-openshift" }).click();
  await ui.stage("label", "k=v");
  await ui.apply();
  expect(await labelsOf(cluster, `${NAMESPACES}/dma/pods/hello-openshift`)).toMatchObject({ k: "v" });
});

test("openshift-infra can be given an empty node selector", async ({ ui, cluster }) => {
  const path = `${NAMESPACES}/openshift-infra`;
  const before = await annotationsOf(cluster, path);
  expect(before).toHaveProperty(["openshift.io/sa.scc.uid-range"]);
  await ui.open("#/projects/openshift-infra");
  await ui.stage("annotation", "openshift.io/node-selector=");
  await ui.apply();
  expect(await annotationsOf(cluster, path)).toEqual({ ...before, "openshift.io/node-selector": "" });
  await cluster.patch(path, { metadata: { annotations: { "openshift.io/node-selector": null } } });
});

async function joinAndUse({ ui, page, cluster }, quota, project, requester) {
  await ui.open(`#/projects/${project}`);
  await ui.stage("annotation", `openshift.io/requester=${requester}`);
  await ui.apply();
  await ui.panel.getByRole("link", { name: quota }).click();
  const pods = page.getByRole("group", { name: "pods" });
  await ui.expectRow("Usage by project", { Project: project, pods: "0" });
  await expect(pods).toContainText("0 of 10");

  await cluster.kubectl("run", "first", "--image=registry.example/app", "--namespace", project);
  await expect(pods).toContainText("1 of 10");
  await ui.expectRow("Usage by project", { Project: project, pods: "1" });
}

test("a project that is annotated appears under its quota, whose usage is live", async ({ ui, page, cluster }) => {
  await cluster.kubectl("delete", "pods", "--all", "--force", "--namespace=dma");
  await joinAndUse({ ui, page, cluster }, "limit-bob", "dma", "usertest");
});

for (const [at, requester] of ["Bob the builder", "test+user@example.com", "CN=Bob O'Neil,OU=QA"].entries()) {
  test(`a quota selects the requester ${requester}`, async ({ ui, page, cluster }) => {
    await makeProject(cluster, `special-${at}`);
    await makeQuota(
      cluster,
      `limit-${at}`,
      { annotations: { "openshift.io/requester": requester } },
      { hard: { pods: 10 } },
    );
    await joinAndUse({ ui, page, cluster }, `limit-${at}`, `special-${at}`, requester);
  });
}

test("a quota with no status shows its limits, and says that it selects nothing", async ({ ui, page }) => {
  await ui.open("#/quotas/crq-test-6");
  await expect(page.getByRole("region", { name: "Selects no project" })).toContainText(
    /user=qe.*openshift.io\/requester="qwang"/,
  );
  await expect(page.getByRole("group", { name: "pods" })).toContainText("Limit 10");
  await expect(page.getByRole("group", { name: "secrets" })).toContainText("Limit 12");
  await expect(page.getByRole("main")).not.toContainText("0%");
});

test("special characters are refused at the field, and matched literally where they are stored", async ({
  ui,
  page,
  cluster,
}) => {
  const patches = ui.recordPatches();
  await ui.open("#/projects/dma");
  await ui.stage("annotation", "special key 1=special value");
  await expect(ui.addBox("annotation")).toHaveAccessibleDescription(/A key may not hold a space/);
  await ui.button("Discard").click();
  await ui.stage("label", "user=a@b");
  await expect(ui.addBox("label")).toHaveAccessibleDescription(/A label value may not hold “@”/);
  await expect(ui.applyButton).toBeDisabled();
  await ui.button("Discard").click();
  expect(patches).toEqual([]);

  await makeQuota(
    cluster,
    "special-key",
    { annotations: { "special key 1": "special value" } },
    { hard: { pods: 10 } },
  );
  await ui.open("#/quotas/special-key");
  const selector = page.getByRole("region", { name: "Selects no project" });
  await expect(selector).toContainText('special key 1="special value"');
  await expect(selector).toContainText("matched literally");
});
