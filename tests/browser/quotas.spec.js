import { expect, test } from "../support/fixtures.js";
import { makeFrozenQuota, makeProject, makeQuota } from "../support/objects.js";

const only = (name) => ({ labels: { matchLabels: { "kubernetes.io/metadata.name": name } } });

test("the list puts the fullest first, and names the tightest resource", async ({ ui }) => {
  await ui.open("#/quotas?q=owner-");
  await ui.expectColumn("Quotas", "Fullness", ["Over by 4 GiB", "90%"]);
  await ui.expectRow("Quotas", {
    Name: "owner-payments",
    "Tightest resource": "requests.memory",
    Used: "24 GiB of 20 GiB",
    Projects: "5",
  });
  await ui.filter.fill("crq-test-6");
  await ui.expectRow("Quotas", { Fullness: "Selects no project", Projects: "0" });
});

test("a quota's page splits each resource by project", async ({ ui, page }) => {
  await ui.open("#/quotas/owner-payments");
  await expect(page.getByRole("region", { name: "Selects 5 projects" })).toContainText("tier in (dev, stage, prod)");
  const bar = page.getByRole("group", { name: "pods" }).getByRole("img");
  await expect(bar).toHaveAccessibleName("billing-prod: 13; billing-stage: 6; ledger-dev: 5; ledger-stage: 3");
  await ui.button("secrets").click();
  await ui.expectColumn("Usage by project", "secrets", ["9", "4", "3", "2", "1"]);

  await page.getByRole("link", { name: "billing-stage" }).click();
  await expect(page.getByRole("region", { name: "Share of quotas" })).toContainText(
    /owner-payments.*6 GiB here; in all, 24 GiB of 20 GiB/,
  );
});

test("the whole selector is drawn, scopes included", async ({ ui, page, cluster }) => {
  const labels = {
    matchLabels: { a: "1" },
    matchExpressions: [
      { key: "b", operator: "NotIn", values: ["x"] },
      { key: "c", operator: "DoesNotExist" },
    ],
  };
  const scopeSelector = { matchExpressions: [{ scopeName: "PriorityClass", operator: "In", values: ["high"] }] };
  await makeQuota(
    cluster,
    "whole",
    { labels, annotations: { d: "" } },
    { hard: { pods: 1 }, scopes: ["Terminating"], scopeSelector },
  );
  await ui.open("#/quotas/whole");
  const conditions = page.getByRole("region", { name: "Selects no project" }).getByRole("code");
  await expect(conditions).toHaveText(["a=1", "b notin (x)", "!c", 'd=""', "Terminating", "PriorityClass in (high)"]);
});

test("figures are exact, each in its own unit", async ({ ui, page, cluster }) => {
  const cases = {
    pods: ["1016", "15k", "1,016 of 15,000" + "6.8%"],
    cpu: ["500m", "1k", "0.5 of 1,000 cores" + "0.05%"],
    "services.nodeports": ["0", "0", "0 of 0" + "Not allowed"],
    "services.loadbalancers": ["2", "0", "2 of 0" + "Over by 2"],
    memory: ["1288490188800m", "2Gi", "1.2 GiB of 2 GiB" + "60%"],
    "limits.memory": ["1G", "1Gi", "953.67 MiB of 1 GiB" + "93.1%"],
    "count/deployments.apps": ["2", "2", "2 of 2" + "Full"],
    secrets: ["9999", "10000", "9,999 of 10,000" + "99.9%"],
    "requests.nvidia.com/gpu": ["12", "10", "12 of 10" + "Over by 2"],
    "gold.storageclass.storage.k8s.io/requests.storage": ["1Ti", "2Ti", "1 TiB of 2 TiB" + "50%"],
  };
  const column = (at) => Object.fromEntries(Object.entries(cases).map(([name, row]) => [name, row[at]]));
  await makeProject(cluster, "exact");
  await makeFrozenQuota(cluster, "exact", only("exact"), column(1), column(0), { exact: column(0) });
  await ui.open("#/quotas/exact");
  for (const [name, text] of Object.entries(column(2))) {
    await expect(page.getByRole("group", { name, exact: true })).toHaveText(name + text);
  }
  await expect(page.getByText("Not allowed")).toHaveClass(/quiet/);
  await page.getByRole("checkbox", { name: "Exact values" }).check();
  await expect(page.getByRole("group", { name: "memory", exact: true })).toContainText("1288490188800m");
});

test("a quota with a member and no status is not counted yet, and never 0%", async ({ ui, page, cluster }) => {
  await makeProject(cluster, "uncounted");
  await makeQuota(
    cluster,
    "uncounted",
    only("uncounted"),
    { hard: { pods: 3 } },
    { "sandbox.shiftmeter.example/frozen": "true" },
  );
  await ui.open("#/quotas/uncounted");
  await expect(page.getByRole("group", { name: "pods" })).toHaveText("podsLimit 3Not counted yet");
});

test("the audit says what the usage comes to with a missing project", async ({ ui, page }) => {
  await ui.open("#/quotas/team-search");
  await expect(page.getByRole("region", { name: "Audit" })).toContainText(/Counted afresh.*pods is at 6 of 5/, {
    timeout: 20_000,
  });
  expect(await ui.download("Download HTML")).toMatch(/Counted afresh.*6 of 5/);
});

test("a status that is not true is shown beside what is", async ({ ui, page, cluster }) => {
  await makeProject(cluster, "overlooked");
  await makeFrozenQuota(
    cluster,
    "drifted",
    only("overlooked"),
    { pods: "10" },
    { pods: "1" },
    { departed: { pods: "0" } },
  );
  await ui.open("#/quotas/drifted");
  await expect(page.getByRole("group", { name: "pods" })).toContainText(
    /1 of 10.*total of 1, but its rows add up to 0/,
  );
  await ui.expectRow("Usage by project", { Project: "overlooked", pods: "–", Remark: "Missing from the status" });
  await ui.expectRow("Usage by project", { Project: "departed", Remark: "No longer selected" });
});

test("a table of 3,000 rows draws only those in view", async ({ ui, page, cluster }) => {
  const rows = Object.fromEntries(Array.from({ length: 3000 }, (_, at) => [`row-${at}`, { pods: String(at) }]));
  const path = await makeFrozenQuota(cluster, "long", only("none"), { pods: "5M" }, { pods: "4498500" }, rows);
  await ui.open("#/quotas/long");
  await expect(ui.table("Usage by project")).toHaveAttribute("aria-rowcount", "3001");
  await ui.expectRow("Usage by project", { Project: "row-2999", pods: "2,999" });
  await page.getByRole("link", { name: "row-2999" }).hover();
  await page.mouse.wheel(0, 200_000);
  await expect(page.getByRole("row", { name: "row-0 " })).toHaveAttribute("aria-rowindex", "3001");
  expect(await ui.table("Usage by project").getByRole("row").count()).toBeLessThan(50);
  expect((await ui.download("Export Usage by project as CSV")).trimEnd().split("\n")).toHaveLength(3001);
  await ui.filter.fill("row-1234");
  await ui.expectColumn("Usage by project", "pods", ["1,234"]);
  // The audit may still be reading the quota again when it goes.
  ui.expectErrors(/404/);
  await cluster.delete(path);
  await expect(page.getByRole("main")).toContainText("There is no such quota");
});
