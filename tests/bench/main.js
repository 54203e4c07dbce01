// `make bench`: times the release build on the real API server. ARGS may name sizes and suites, as in "large load".
import { randomInt } from "node:crypto";
import { cpus } from "node:os";

import { chromium } from "@playwright/test";

import { executablePath, startSandbox } from "../support/launch.js";
import { CHURN } from "./churn.js";
import { COMMAND, BASELINES as COMMAND_BASELINES } from "./command.js";
import { FEATURES } from "./features.js";
import { FILES } from "./files.js";
import { BASELINES as FIT_BASELINES, FIT } from "./fit.js";
import { LABELS } from "./labels.js";
import { atTheLimit } from "./limit.js";
import { underLoad } from "./load.js";
import { NETWORK } from "./network.js";
import { BASELINES, PAGES } from "./pages.js";
import { QUOTAS } from "./quotas.js";
import { BASELINES as REQUEST_BASELINES, REQUESTS } from "./requests.js";
import { SHAPES } from "./shapes.js";
import { atRest, drivenTab, plainTab } from "./tabs.js";

const SIZES = ["small", "medium", "large", "limit"];

/** `sizes` are those that a suite runs on unless it is asked for by name. */
export const SUITES = {
  pages: { measures: PAGES, openTab: plainTab, runs: 5, sizes: ["small", "medium", "large"] },
  features: { measures: FEATURES, openTab: drivenTab, runs: 5, sizes: ["medium", "large"] },
  fit: { measures: FIT, openTab: plainTab, runs: 5, sizes: ["medium", "large"] },
  labels: { measures: LABELS, openTab: plainTab, runs: 5, sizes: ["medium", "large"] },
  quotas: { measures: QUOTAS, openTab: plainTab, runs: 5, sizes: ["medium", "large"] },
  files: { measures: FILES, openTab: drivenTab, runs: 5, sizes: ["small", "large"] },
  command: { measures: COMMAND, openTab: plainTab, runs: 3, sizes: ["small", "large"] },
  network: { measures: NETWORK, openTab: drivenTab, runs: 5, sizes: ["large"] },
  shapes: { measures: SHAPES, openTab: drivenTab, runs: 5, sizes: ["large"] },
  load: { measures: [underLoad(10)], openTab: plainTab, runs: 5, sizes: ["large"] },
  churn: { measures: CHURN, openTab: plainTab, runs: 3, sizes: ["large", "limit"] },
  requests: { measures: REQUESTS, openTab: drivenTab, runs: 1, sizes: ["small"] },
  soak: { measures: [underLoad(600)], openTab: plainTab, runs: 1, sizes: [] },
};

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function report(browser, cluster, { measures, openTab, runs }) {
  const samples = {};
  for (let run = 0; run < runs; run++) {
    for (const measure of measures) {
      const page = await openTab(browser);
      await atRest(browser);
      for (const [name, figure] of Object.entries(
        await measure({ browser, page, cluster, address: cluster.address }),
      )) {
        (samples[name] ??= []).push(figure);
      }
      await page.close();
    }
  }
  for (const [name, figures] of Object.entries(samples)) {
    const base = samples[BASELINES[name] ?? REQUEST_BASELINES[name] ?? FIT_BASELINES[name] ?? COMMAND_BASELINES[name]];
    const ratio = base ? `${(median(figures) / median(base)).toFixed(2)} × baseline` : "";
    console.log(`    ${name.padEnd(64)}${median(figures).toFixed(0).padStart(7)}  ${ratio}`);
  }
}

if (import.meta.main) {
  const asked = (names) => names.filter((name) => process.argv.includes(name));
  const browser = await chromium.launch({ executablePath });
  console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}. Medians, in ms unless said.`);
  for (const size of asked(SIZES).length ? asked(SIZES) : SIZES) {
    const seed = randomInt(1_000_000);
    console.log(`${size}, seed ${seed}`);
    const start = (size) => startSandbox("--cluster", size, "--seed", String(seed), "--no-project-api");
    const cluster = await (size === "limit" ? start("large").then(atTheLimit) : start(size));
    const [all, named] = [Object.keys(SUITES), asked(Object.keys(SUITES))];
    for (const suite of named.length ? named : all.filter((name) => SUITES[name].sizes.includes(size))) {
      console.log(`  ${suite}`);
      await report(browser, cluster, SUITES[suite]);
    }
    await cluster.stop();
  }
  await browser.close();
}
