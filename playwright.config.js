import { defineConfig } from "@playwright/test";

import { headlessShellPath, onPath } from "./tests/support/launch.js";

// Two sandboxes and two browsers share the cores, so further threads and processes only add to the switching.
process.env.GOMAXPROCS ??= "1";
const FEW_PROCESSES = [
  // tests/support/context.js relies on the tabs of a context having one renderer.
  "--disable-site-isolation-trials",
  "--renderer-process-limit=1",
  "--process-per-site",
  "--enable-features=NetworkServiceInProcess2",
  "--in-process-gpu",
  "--disable-gpu",
  "--disable-software-rasterizer",
];

export default defineConfig({
  testDir: "tests/browser",
  // Each has a sandbox of its own.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 10_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 10_000,
    screenshot: "only-on-failure",
  },
  projects: [
    // A stock Firefox, driven over WebDriver BiDi. From 1.65 Playwright sends a command that Firefox 157 lacks.
    {
      name: "firefox",
      grep: /founding\.spec|@firefox/,
      // It cannot emulate media features.
      use: {
        contextOptions: { colorScheme: null, contrast: null, forcedColors: null, reducedMotion: null },
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: onPath("firefox") },
      },
    },
    { name: "chromium", use: { launchOptions: { executablePath: headlessShellPath, args: FEW_PROCESSES } } },
  ],
});
