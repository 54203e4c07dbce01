// `make screenshots`: takes the pictures under docs/images from the demo cluster.
import { chromium } from "@playwright/test";

import { executablePath, startSandbox } from "./support/launch.js";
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
};

const [cluster, browser] = await Promise.all([startSandbox(), chromium.launch({ executablePath })]);
try {
  for (const [name, prepare] of Object.entries(SHOTS)) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 960 } });
    await prepare(new Ui(page, cluster.address));
    await page.screenshot({ path: `docs/images/${name}.png` });
  }
} finally {
  await Promise.all([browser.close(), cluster.stop()]);
}
