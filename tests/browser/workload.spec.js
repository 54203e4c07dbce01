import { expect, test } from "../support/fixtures.js";
import { NODES, QUOTAS } from "../support/objects.js";

test.use({ sandboxArguments: ["--cluster", "small", "--seed", "7"] });

test("a generated cluster is whole, heavy and counted", async ({ ui, page, cluster }) => {
  const nodes = (await cluster.get(NODES)).items;
  expect(nodes).toHaveLength(50);
  expect(JSON.stringify(nodes[0]).length).toBeGreaterThan(10_000);
  expect((await cluster.get("/api/v1/pods")).items).toHaveLength(600);

  await ui.open("#/projects");
  await expect(ui.table("Projects")).toHaveAttribute("aria-rowcount", String(200 + 4 + 1));
  expect(await page.getByRole("row").count()).toBeLessThan(50);
  const { status } = await cluster.get(`${QUOTAS}/all-prod`);
  await ui.open("#/quotas/all-prod");
  await expect(page.getByRole("heading", { name: `Selects ${status.namespaces.length} projects` })).toBeVisible();
  await expect(page.getByRole("group", { name: "pods" })).toContainText(`${status.total.used.pods} of 400`);
});
