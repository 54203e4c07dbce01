import { defineConfig } from "@playwright/test";

import { executablePath } from "./tests/support/launch.js";

export default defineConfig({
  testDir: "tests/browser",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 10_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 10_000,
    launchOptions: { executablePath },
    screenshot: "only-on-failure",
  },
});
