import { readFileSync } from "node:fs";

import { file } from "../support/files.js";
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
  "#/capacity": (ui) => ui.table("Quotas against nodes").waitFor(),
  "#/projects/portal-prod?tab=room&workload=Deployment/web": (ui) => ui.button("Stage this raise").waitFor(),
  "#/import": (ui) => ui.page.getByLabel("Paste cells").waitFor(),
  "#/import?plan": async (ui) => {
    const sheet = "name,label:tier,Owner\nbilling-stage,prod,Ann\nsearch-dev,bad value,\nabsent,dev,\n";
    await ui.page.getByLabel("Import files").setInputFiles(file("teams.csv", sheet));
    await ui.button("Download manifests").waitFor();
  },
  "#/compare": async (ui) => {
    await ui.page.getByLabel("Compare files").setInputFiles("tests/stored/snapshot-1.json");
    await ui.table("Differences").waitFor({ timeout: 30_000 });
  },
  "#/quotas/team-search?enforcement": async (ui) => {
    await ui.button("Test enforcement").click();
    await ui.button("Show: pods in search-prod").click();
  },
  "#/capacity/worker": (ui) => ui.table("Pods with no placement").waitFor(),
  "#/projects/vision-training?pod=train-7&tab=scheduling": (ui) => ui.table("Fit by node").waitFor(),
  "#/projects/vision-training?tab=placement": (ui) => ui.page.getByText("1 Pending pod").waitFor(),
  "#/nodes/worker-gpu-0?tab=pods": (ui) => ui.table("Pods").waitFor(),
  "#/nodes/worker-2?tab=status": (ui) => ui.page.getByText("Up to date").waitFor(),
  "#/nodes/worker-1": async (ui) => {
    await ui.button("Drain…").click();
    await ui.table("Pods to evict").waitFor();
  },
  "#/labels?key=example.com/exposure&tab=used-by": (ui) => ui.table("Used by").waitFor(),
  "#/labels?key=example.com/exposure&tab=rename&to=exposure": (ui) =>
    ui.page.getByText("kinds of selector").first().waitFor(),
  "#/audit": (ui) => ui.table("Findings").waitFor(),
  "#/quotas/owner-payments?tab=definition": (ui) =>
    ui.page.getByRole("combobox", { name: "Why not" }).fill("portal-dev"),
  "#/changes": (ui) => ui.table("Changes").waitFor(),
  "#/quotas": (ui) => ui.button("Columns").click(),
  "#/quotas/owner-payments?tab=yaml": (ui) => ui.button("Copy YAML").waitFor(),
  "#/nodes/worker-2?tab=taints": (ui) => ui.addBox("taint").waitFor(),
  "#/nodes/infra-0?tab=projects": (ui) => ui.table("Projects that may run here").waitFor(),
  "#/projects/ledger-dev?tab=room": (ui) => ui.table("Room").waitFor(),
  "#/projects/ledger-dev?tab=details": (ui) => ui.page.getByRole("textbox", { name: "Description" }).fill("Edited"),
  "#/projects/dma?pod=hello-openshift": (ui) => ui.addBox("label").waitFor(),
  "#/projects/dma": (ui) => ui.button("Delete…").click(),
  "#/projects?form=default-node-selector": (ui) => ui.page.getByRole("radio", { name: "Any node" }).check(),
  "#/quotas?form=new": (ui) => ui.button("Add a condition").click(),
  "#/quotas/team-search": (ui) => ui.table("Findings").waitFor(),
  "#/open": async (ui) => {
    await ui.button("Try the sample").click();
    await ui.table("Kinds").waitFor();
  },
  "#/nodes?q=palette": async (ui) => {
    await ui.button("Jump to…").click();
    await ui.page.keyboard.type("prod");
  },
  "#/nodes?q=keys": (ui) => ui.button("Keys").click(),
  "#/projects?q=billing": async (ui) => {
    await ui.table("Projects").getByRole("row").nth(1).hover();
    await ui.button("Show the whole row").click();
  },
  "#/changes?undo": async (ui) => {
    await ui.open("#/nodes/worker-5");
    await ui.stage("label", `checked=${Date.now()}`);
    await ui.apply();
    await ui.openLastChange();
  },
  "#/nowhere": (ui) => ui.page.getByText("There is no such page").waitFor(),
};

const AXE = readFileSync(new URL(import.meta.resolve("axe-core/axe.min.js")), "utf8");

/** The tags or rules to run in each theme. A theme changes nothing but colours. */
const CHECKS = {
  light: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
  dark: ["color-contrast", "link-in-text-block"],
};

async function violations(runOnly) {
  const results = await globalThis.axe.run({ runOnly, preload: false, resultTypes: ["violations"] });
  return results.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

/** At 200% zoom, a window of 1280 px is 640 wide. */
const SCREENS = [
  [390, 800],
  [640, 400],
  [1024, 700],
  [3840, 2160],
];

/** What reaches past the window's edge without lying in something that scrolls sideways. */
function overflowing() {
  const isOut = (element) =>
    element.getBoundingClientRect().right > innerWidth + 1 && !element.closest(".table, .clip, .gist");
  return [...document.querySelectorAll("body *")]
    .filter(isOut)
    .map((element) => element.outerHTML.slice(0, 120))
    .slice(0, 1);
}

for (const [route, prepare] of Object.entries(VIEWS)) {
  test(`${route} passes axe in both themes, and fits every screen @slow`, async ({ ui, page }) => {
    await ui.open(route);
    await prepare(ui);
    await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
    await page.evaluate(AXE);
    for (const [colorScheme, checks] of Object.entries(CHECKS)) {
      await page.emulateMedia({ colorScheme });
      expect(await page.evaluate(violations, checks), colorScheme).toEqual([]);
    }
    for (const [width, height] of SCREENS) {
      await page.setViewportSize({ width, height });
      expect(await page.evaluate(overflowing), `at ${width} px`).toEqual([]);
    }
  });
}

test("axe finds a fault that is put into the page", async ({ ui, page }) => {
  await ui.open("#/nodes");
  await ui.main.evaluate((main) => {
    const faint = Object.assign(document.createElement("p"), { textContent: "Hard to read" });
    faint.style.color = "#eee";
    main.prepend(faint, document.createElement("input"));
  });
  await page.evaluate(AXE);
  const found = async (checks) => (await page.evaluate(violations, checks)).map((line) => line.split(":")[0]);
  expect(await found(CHECKS.light)).toEqual(["color-contrast", "label"]);
  expect(await found(CHECKS.dark)).toEqual(["color-contrast"]);
});

test("a chosen theme overrides the system's, and is remembered", async ({ ui, page }) => {
  await ui.open("#/nodes");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.getByRole("combobox", { name: "Theme" }).selectOption("dark");
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 22, 28)");
});
