// Every test gets the demo cluster behind the real proxy, and leaves it as it found it.
// A test fails on a console error that it did not declare.
import { test as base, expect } from "@playwright/test";

import { startSandbox } from "./launch.js";
import { remember } from "./restore.js";
import { Ui } from "./ui.js";

export { expect };

/** Ends the console before the cluster is put back, and clears what Playwright leaves in a tab that it uses again. */
async function leave(page) {
  await page.goto("about:blank");
  const session = await page.context().newCDPSession(page);
  await session.send("Page.resetNavigationHistory");
  await Promise.all([session.detach(), page.context().clearPermissions()]);
}

export const test = base.extend({
  sandboxArguments: [[], { scope: "worker", option: true }],

  sandbox: [
    async ({ sandboxArguments }, use) => {
      const sandbox = await startSandbox(...sandboxArguments);
      sandbox.replace = async () => {
        await sandbox.stop();
        Object.assign(sandbox, await startSandbox(...sandboxArguments));
      };
      await use(sandbox);
      await sandbox.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],

  cluster: [
    async ({ sandbox }, use) => {
      const restore = await remember(sandbox);
      await use(sandbox);
      if (!(await restore())) await sandbox.replace();
    },
    { timeout: 120_000 },
  ],

  ui: async ({ page, cluster, reuseContext }, use) => {
    const ui = new Ui(page, cluster.address);
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(String(error)));
    await use(ui);
    const undeclared = errors.filter((error) => !ui.declaredErrors.some((declared) => declared.test(error)));
    const hasStopped = await page.locator("#fatal").isVisible();
    if (reuseContext) await leave(page);
    else await page.close();
    await ui.launcher?.stop();
    expect({ undeclared, hasStopped }).toEqual({ undeclared: [], hasStopped: false });
  },
});
