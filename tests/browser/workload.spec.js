import { expect, test } from "../support/fixtures.js";
import { NODES, QUOTAS } from "../support/objects.js";

test.use({ sandboxArguments: ["--cluster", "small", "--seed", "7"] });

test("a generated cluster is whole, heavy, counted and at rest @slow", async ({ ui, page, cluster }) => {
  const nodes = (await cluster.get(NODES)).items;
  expect(nodes).toHaveLength(50);
  expect(JSON.stringify(nodes[0]).length).toBeGreaterThan(10_000);
  const pods = (await cluster.get("/api/v1/pods")).items;
  expect(pods).toHaveLength(600);
  const sizes = pods.map((pod) => JSON.stringify(pod).length);
  expect([Math.min(...sizes) > 6_000, Math.max(...sizes) < 10_000], String(sizes.slice(0, 9))).toEqual([true, true]);
  expect(pods.filter((pod) => pod.status.phase !== "Running" || !pod.metadata.ownerReferences)).toEqual([]);
  const versions = async () => {
    const kinds = "pods,deployments,replicasets,daemonsets,pdb,clusterresourcequotas";
    return cluster.kubectl("get", kinds, "-A", "-o", "jsonpath={.items[*].metadata.resourceVersion}");
  };
  const atStart = await versions();

  await ui.open("#/projects");
  await expect(ui.table("Projects")).toHaveAttribute("aria-rowcount", String(200 + 4 + 1));
  expect(await page.getByRole("row").count()).toBeLessThan(50);
  const { status } = await cluster.get(`${QUOTAS}/all-prod`);
  await ui.open("#/quotas/all-prod");
  await expect(page.getByRole("heading", { name: `Selects ${status.namespaces.length} projects` })).toBeVisible();
  await expect(page.getByRole("group", { name: "pods" })).toContainText(`${status.total.used.pods} of 400`);
  expect(await versions()).toBe(atStart);
});
