import AxeBuilder from "@axe-core/playwright";

import { expect, test } from "../support/fixtures.js";

const VIEWS = {
  "#/nodes/worker-3": async (ui) => {
    await ui.stage("label", "a=1 rack=r9 region-");
    await ui.stage("label", "e");
  },
  "#/projects/billing-prod?tab=pods": (ui) => ui.expectRow("Pods", { Name: "api-0" }),
  "#/projects/openshift-infra?tab=placement": async (ui) => {
    await ui.page.getByRole("textbox", { name: "Node labels" }).fill("region=gpu");
    await ui.button("Which nodes, and why not the others").click();
  },
  "#/nodes?q=infra": async (ui) => {
    await ui.selectAll();
    await ui.stage("label", "region-");
    await ui.applyButton.click();
  },
  "#/projects?form=new": (ui) => ui.page.getByRole("textbox", { name: "Name", exact: true }).fill("Bad name"),
  "#/": (ui) => ui.table("Heat map").waitFor(),
  "#/audit": (ui) => ui.table("Findings").waitFor(),
  "#/quotas/owner-payments?tab=definition": (ui) =>
    ui.page.getByRole("combobox", { name: "Why not" }).fill("portal-dev"),
  "#/changes": (ui) => ui.table("Changes").waitFor(),
  "#/quotas": (ui) => ui.button("Columns").click(),
  "#/quotas/owner-payments?tab=yaml": (ui) => ui.button("Copy YAML").waitFor(),
};

for (const colorScheme of ["light", "dark"]) {
  for (const [route, prepare] of Object.entries(VIEWS)) {
    test(`${route} passes axe in the ${colorScheme} theme`, async ({ ui, page }) => {
      await page.emulateMedia({ colorScheme });
      await ui.open(route);
      await prepare(ui);
      await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
      const { violations } = await new AxeBuilder({ page })
        .options({ preload: false })
        .withTags(["wcag2a", "wcag2aa", "wcag21aa"])
        .analyze();
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
    });
  }
}

test("a chosen theme overrides the system's, and is remembered", async ({ ui, page }) => {
  await ui.open("#/nodes");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.getByRole("combobox", { name: "Theme" }).selectOption("dark");
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 22, 28)");
});
