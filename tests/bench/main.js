// `make bench`: times the release build on the real API server. `make bench ARGS=large` takes one size.
import { randomInt } from "node:crypto";
import { cpus } from "node:os";

import { chromium } from "@playwright/test";

import { executablePath, startSandbox } from "../support/launch.js";
import { BASELINES, MEASURES } from "./measures.js";
import { installProbe } from "./probe.js";

const RUNS = 5;
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function report(browser, cluster, measures = MEASURES) {
  const samples = {};
  for (let run = 0; run < RUNS; run++) {
    for (const measure of measures) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      page.setDefaultTimeout(120_000);
      await page.addInitScript(installProbe);
      for (const [name, time] of Object.entries(await measure({ page, cluster, address: cluster.address }))) {
        (samples[name] ??= []).push(time);
      }
      await page.close();
    }
  }
  for (const [name, times] of Object.entries(samples)) {
    const base = samples[BASELINES[name]];
    const ratio = base ? `${(median(times) / median(base)).toFixed(2)} × baseline` : "";
    console.log(`  ${name.padEnd(44)}${median(times).toFixed(0).padStart(7)} ms  ${ratio}`);
  }
}

if (import.meta.main) {
  const browser = await chromium.launch({ executablePath });
  console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}, medians of ${RUNS} runs`);
  for (const size of process.argv.length > 2 ? process.argv.slice(2) : ["small", "medium", "large"]) {
    const seed = randomInt(1_000_000);
    console.log(`${size}, seed ${seed}`);
    const cluster = await startSandbox("--cluster", size, "--seed", String(seed), "--no-project-api");
    await report(browser, cluster).finally(cluster.stop);
  }
  await browser.close();
}
