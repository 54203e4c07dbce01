import { expect, test } from "../support/fixtures.js";
import { NAMESPACES, labelsOf } from "../support/objects.js";

test.use({ sandboxArguments: ["--plain-kubernetes"] });

test("without OpenShift's kinds, nodes and projects work and the quota page says why it is empty", async ({
  ui,
  page,
  cluster,
}) => {
  ui.expectErrors(/404/);
  await ui.open("#/nodes");
  await ui.expectRow("Nodes", { Name: "worker-0", Status: "Ready" });
  await ui.open("#/projects");
  await ui.expectRow("Projects", { Name: "dma", Quotas: "Not installed" });
  await expect(ui.table("Projects")).toHaveAttribute("aria-busy", "false");
  await ui.open("#/projects/dma");
  await ui.stage("label", "a=1");
  await ui.apply();
  expect(await labelsOf(cluster, `${NAMESPACES}/dma`)).toMatchObject({ a: "1" });
  for (const route of ["#/quotas", "#/", "#/audit"]) {
    await ui.open(route);
    await expect(page.getByRole("main")).toContainText(/This cluster has no (ClusterResourceQuotas|API for quotas)/);
  }
});
