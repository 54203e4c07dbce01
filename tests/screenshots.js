// `make screenshots`: takes the pictures under docs/images from the demo cluster.
import { chromium } from "@playwright/test";

import { executablePath, startSandbox } from "./support/launch.js";
import { file } from "./support/files.js";
import { freeze, NAMESPACES } from "./support/objects.js";
import { Ui } from "./support/ui.js";

const SHOTS = {
  async quota(ui) {
    await ui.page.emulateMedia({ colorScheme: "light" });
    await ui.open("#/quotas/owner-payments");
    await ui.page.getByText("Status agrees with audit").waitFor();
  },
  async scheduling(ui) {
    await ui.open("#/projects/vision-training?q=vision&pod=train-7&tab=scheduling");
    await ui.page.getByText("The scheduler’s own message agrees").waitFor();
  },
  async overview(ui) {
    await ui.open("#/");
    await ui.page.getByText("Status is not true").waitFor();
    await ui.page.getByText("Ticks mark actual use").waitFor();
  },
  async nodes(ui) {
    await ui.page.emulateMedia({ colorScheme: "dark" });
    await ui.open("#/nodes?cols=label:region");
    for (const name of ["infra-0", "infra-1"]) await ui.page.getByRole("checkbox", { name }).click();
    await ui.stage("label", "example.com/storage=ssd region-");
    await ui.page.getByText("Server dry run passed").waitFor();
  },
  async import(ui) {
    const rows = ["billing-stage,Billing staging,prod,0042", "search-dev,,in test,0017", "portal-dev,Portal,dev,0108"];
    await ui.open("#/import");
    const sheet = ["name,display name,label:tier,Cost centre", ...rows].join("\n");
    await ui.page.getByLabel("Import files").setInputFiles(file("teams.csv", sheet));
    await ui.page.getByRole("combobox", { name: "The column Cost centre is" }).selectOption("label");
    await ui.page.getByText("joins the quota").last().waitFor();
  },
  // It changes the cluster, so it comes last.
  async compare(ui, cluster) {
    await ui.open("#/open");
    const before = file("before.json", await ui.download("Save snapshot"));
    await cluster.patch(`${NAMESPACES}/billing-stage`, { metadata: { labels: { tier: "prod" } } });
    await cluster.patch(`${NAMESPACES}/dma`, { metadata: { labels: { team: "portal" } } });
    await freeze(cluster, "team-search", false);
    await ui.page.waitForTimeout(2_000);
    await ui.open("#/compare");
    await ui.page.getByLabel("Compare files").setInputFiles(before);
    await ui.page.getByText("Finding cured").waitFor();
  },
};

const [cluster, browser] = await Promise.all([startSandbox(), chromium.launch({ executablePath })]);
try {
  for (const [name, prepare] of Object.entries(SHOTS)) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 960 } });
    await prepare(new Ui(page, cluster.address), cluster);
    await page.screenshot({ path: `docs/images/${name}.png` });
  }
} finally {
  await Promise.all([browser.close(), cluster.stop()]);
}
