// `make sample`: saves the demo cluster as the sample that the console ships with.
import { chromium } from "@playwright/test";

import { executablePath, startSandbox } from "./support/launch.js";

const [browser, cluster] = await Promise.all([chromium.launch({ executablePath }), startSandbox()]);
const page = await browser.newPage();
await page.route("**/config.json", (route) => route.fulfill({ json: { clusterName: "Sample" } }));
await page.goto(`${cluster.address}#/open`);
await page.getByRole("banner").getByText("admin").waitFor();
const [file] = await Promise.all([
  page.waitForEvent("download"),
  page.getByRole("button", { name: "Save snapshot" }).click(),
]);
await file.saveAs("public/sample.json");
await Promise.all([browser.close(), cluster.stop()]);
