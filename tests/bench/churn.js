// Every page with all the pods read, and a snapshot of them. On `limit`, 200 pods change each second meanwhile.
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { setTimeout } from "node:timers/promises";

import { loaded, longestTask, pressed, rendererMemory, settled, shown, timed, visited, warmed } from "./steps.js";

const STAY = 4000;

/** Each page, and something that it shows once it has worked its figures out. */
const PAGES = {
  Nodes: ["#/nodes", "[aria-label=Nodes] .ticked"],
  Projects: ["#/projects?cols=cpu-requested,pods", "[aria-label=Projects][aria-busy=false]"],
  Quotas: ["#/quotas", "[aria-label=Quotas][aria-busy=false]"],
  "all-prod": ["#/quotas/all-prod", "[aria-label='Usage by project']"],
  Overview: ["#/", "[aria-label=Pools] .ticked"],
  Capacity: ["#/capacity", "[aria-label=Pools] .ticked"],
  Labels: ["#/labels?of=nodes", "[role=table][aria-busy=false]"],
  Audit: ["#/audit", "[aria-label=Verdicts]"],
};

/** `record` notes the time that some work takes or gives, its longest task, and the most memory above a blank page. */
async function recorder({ browser, page }) {
  const [blank, figures] = [await rendererMemory(browser), {}];
  async function record(name, work) {
    let [peak, isDone] = [0, false];
    const running = work().finally(() => (isDone = true));
    for (; !isDone; await setTimeout(50)) peak = Math.max(peak, await rendererMemory(browser));
    figures[name] = await running;
    figures[`${name}: longest task`] = await longestTask(page);
    figures[`${name}: MiB`] = peak - blank;
  }
  return { figures, record };
}

async function everyPage(run) {
  const [{ page }, { figures, record }] = [run, await recorder(run)];
  await loaded(run, "#/nodes");
  await settled(page);
  await warmed(page);
  await longestTask(page);
  await record("Read all pods", () => pressed(page, "Read all pods", "[role=table] .ticked"));
  for (const [name, [route, selector]] of Object.entries(PAGES)) {
    await visited(page, "#/open", ".drop-card");
    await longestTask(page);
    await record(name, () => visited(page, route, selector).finally(() => setTimeout(STAY)));
    figures[`${name}: longest task once open`] = await setTimeout(STAY).then(() => longestTask(page));
  }
  return figures;
}

async function coldAudit(run) {
  const [{ page, address }, { figures, record }] = [run, await recorder(run)];
  const audit = () => page.goto(`${address}#/audit`).then(() => shown(page, "[aria-label=Verdicts]"));
  await record("Audit, from nothing", () => timed(audit));
  return figures;
}

async function snapshot(run) {
  const [{ page, address }, { figures, record }] = [run, await recorder(run)];
  const folder = mkdtempSync(`${tmpdir()}/shiftmeter-bench-`);
  const file = () => readdirSync(folder).find((name) => name.endsWith(".json"));
  const save = async () => {
    await pressed(page, "Save snapshot", ".step", "Reading");
    while (!file()) await setTimeout(50);
  };
  const open = async () => {
    await page.pickFiles("[aria-label='Snapshot files']", [`${folder}/${file()}`]);
    await page.evaluate(() => window.probe.present(() => document.body.textContent.includes("What was read")));
  };
  await page.downloadTo(folder);
  await page.goto(`${address}#/open`);
  await settled(page);
  await record("Save a snapshot", () => timed(save));
  figures["The snapshot, MB"] = statSync(`${folder}/${file()}`).size / 1e6;
  await record("Open it in the same tab", () => timed(open));
  await record("Audit it", () => visited(page, "#/audit", "[aria-label=Verdicts]"));
  rmSync(folder, { recursive: true });
  return figures;
}

export const CHURN = [everyPage, coldAudit, snapshot];
