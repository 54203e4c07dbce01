// Every test gets the demo cluster behind the real proxy, and leaves it as it found it.
// A test fails on a console error that it did not declare.
import { test as base, expect } from "@playwright/test";

import { SharedContext } from "./context.js";
import { startSandbox } from "./launch.js";
import { remember } from "./restore.js";
import { Ui } from "./ui.js";

export { expect };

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

  sharedContext: [
    async ({ browser }, use) => {
      const shared = new SharedContext(browser);
      await use(shared);
      await shared.close();
    },
    { scope: "worker" },
  ],

  context: async ({ browser, browserName, cluster, ignoreHTTPSErrors, sharedContext }, use) => {
    // The tests of a sign-in have certificates and cookies of their own.
    const isShared = browserName === "chromium" && !ignoreHTTPSErrors;
    const context = await (isShared ? sharedContext.take(cluster.address) : browser.newContext());
    await use(context);
    await (isShared ? sharedContext.clear() : context.close());
  },

  page: async ({ context, viewport }, use) => {
    const page = await context.newPage();
    await page.setViewportSize(viewport);
    await use(page);
  },

  ui: async ({ page, cluster }, use) => {
    const ui = new Ui(page, cluster.address);
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(String(error)));
    await use(ui);
    const undeclared = errors.filter((error) => !ui.declaredErrors.some((declared) => declared.test(error)));
    const hasStopped = await page.locator("#fatal").isVisible();
    await page.close();
    await ui.launcher?.stop();
    expect({ undeclared, hasStopped }).toEqual({ undeclared: [], hasStopped: false });
  },
});
