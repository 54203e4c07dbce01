// Everything can be read and reached on a small laptop with a panel open, and on a phone.
import { expect, test } from "../support/fixtures.js";

test.use({ viewport: { width: 1280, height: 720 } });

const overflow = (locator) => locator.evaluate((element) => element.scrollWidth - element.clientWidth);

for (const [route, table, column] of [
  ["#/nodes", "Nodes", "Labels"],
  ["#/nodes/worker-gpu-0", "Nodes", "Labels"],
  ["#/nodes/worker-gpu-0?tab=taints", "Nodes", "Taints"],
  ["#/projects", "Projects", "Labels"],
  ["#/projects/billing-prod?tab=placement", "Projects", "Runs on"],
  ["#/quotas", "Quotas", "Selector"],
  ["#/quotas?form=new", "Quotas", "Fullness"],
]) {
  test(`${route} shows ${column} with no column cut off`, async ({ ui, page }) => {
    await ui.open(route);
    await expect(ui.table(table)).toHaveAttribute("aria-busy", "false");
    await expect(ui.panel).toHaveCount(/\/.*\/|form/.test(route) ? 1 : 0);
    await expect(page.getByRole("columnheader", { name: column })).toBeInViewport({ ratio: 1 });
    await expect.poll(() => overflow(ui.table(table).locator(".."))).toBe(0);
  });
}

test("Capacity fits 1024 px, and a row's other figures are a click away", async ({ ui, page }) => {
  await page.setViewportSize({ width: 1024, height: 700 });
  await ui.open("#/capacity");
  await expect(ui.table("Unused quota").getByRole("columnheader", { name: "Remark" })).toBeVisible();
  for (const table of ["Project groups", "Quotas against nodes", "Unused quota"]) {
    await expect.poll(() => overflow(ui.table(table).locator("..")), table).toBe(0);
  }
  const row = ui.table("Project groups").getByRole("row").nth(1);
  await row.hover();
  await row.getByRole("button", { name: "Show the whole row" }).click();
  await expect(ui.dialog).toContainText("Memory limits");
});

test("at 1024 px, findings, pools, labels and a panel's tables are not cut off", async ({ ui, page }) => {
  await page.setViewportSize({ width: 1024, height: 700 });
  for (const [route, ...tables] of [
    ["#/labels?key=team&tab=used-by", "Labels", "Used by"],
    ["#/nodes/worker-3?tab=pods", "Pods"],
    ["#/capacity", "Pools"],
    ["#/audit", "Findings"],
  ]) {
    await ui.open(route);
    for (const table of tables) await expect.poll(() => overflow(ui.table(table).locator("..")), table).toBe(0);
  }
});

test("a project's tabs fit on one line", async ({ ui, page }) => {
  await ui.open("#/projects/billing-prod");
  const tabs = page.getByRole("tablist");
  expect([(await tabs.boundingBox()).height < 40, await overflow(tabs)]).toEqual([true, 0]);
});

for (const [width, route] of [
  [390, "#/nodes"],
  [1024, "#/projects/billing-prod"],
]) {
  test(`the Columns menu is on screen at ${width} px`, async ({ ui, page }) => {
    await page.setViewportSize({ width, height: 800 });
    await ui.open(route);
    await ui.button("Columns").click();
    await expect(page.getByRole("group", { name: "Columns" })).toBeInViewport({ ratio: 1 });
  });
}

test("Jump to closes with no keyboard, opens again, and leaves Page Down working", async ({ ui, page }) => {
  await ui.open("#/nodes");
  for (const close of [
    () => ui.button("Close").click(),
    () => page.mouse.click(5, 700),
    () => ui.dialog.evaluate((it) => it.close()),
  ]) {
    await ui.button("Jump to…").click();
    await expect(ui.dialog).toBeVisible();
    await close();
    await expect(page.locator("dialog")).toHaveCount(0);
  }
  await ui.button("Jump to…").click();
  await page.keyboard.type("owner-payments");
  await expect(ui.dialog.getByRole("option").first()).toContainText("owner-payments");
  await page.keyboard.press("Enter");
  await expect(ui.table("Near misses")).toBeVisible();
  await page.keyboard.press("PageDown");
  await expect.poll(() => page.locator(".page.scrolling").evaluate((it) => it.scrollTop)).toBeGreaterThan(100);
});

test("the cluster is named, a quota is found by what it selects, and its page has Delete", async ({ ui, page }) => {
  await ui.open("#/quotas?q=team=ledger");
  await expect(page.getByRole("banner")).toContainText("sandbox");
  await expect(page).toHaveTitle("Quotas · sandbox");
  await ui.expectColumn("Quotas", "Name", ["team-ledger"]);
  await ui.open("#/quotas/team-search");
  await expect(ui.button("Delete…")).toBeVisible();
  await expect(ui.table("Findings")).toHaveAttribute("aria-rowcount", "2", { timeout: 20_000 });
  await expect(ui.button("Export Findings as CSV")).toHaveCount(0);
});
