// What is timed. Each measure gets a fresh page with a cold cache, and returns its figures by name.
import { NAMESPACES, NODES, QUOTAS } from "../support/objects.js";

/** What an ordinary console pays before it draws anything: one plain list, parsed. */
const baseline = (name, path) => async ({ page, address }) => {
  await page.goto(`${address}config.json`);
  const list = async (url) => {
    const start = performance.now();
    await (await fetch(url)).json();
    return performance.now() - start;
  };
  return { [name]: await page.evaluate(list, `..${path}`) };
};

async function loaded({ page, address }, route) {
  await page.goto(address + route, { waitUntil: "commit" });
  return page.evaluate(async () => ({ rows: await window.probe.rows, complete: await window.probe.complete }));
}

/** Waits for the lists that load behind the open page. */
const settled = (page) => page.waitForFunction(() => [...document.querySelectorAll("nav a")].filter((link) => /\d/.test(link.textContent)).length >= 3);
const typed = (page, selector, text) => page.evaluate((args) => window.probe.work(() => window.probe.type(...args)), [selector, text]);
const sortedBy = (page, title) => page.evaluate((title) => window.probe.work(() => document.querySelector(`[role=columnheader] [title="${title}"]`).click()), title);

async function nodes(run) {
  const { page } = run;
  const { rows, complete } = await loaded(run, "#/nodes");
  await settled(page);
  const figures = { "Nodes searchable": rows, "Node columns complete": complete };
  figures["Longest task while loading"] = await page.evaluate(() => window.probe.longestTask());
  figures["Sort nodes"] = await sortedBy(page, "Memory");
  figures["Filter nodes by selector"] = await typed(page, ".filter", "topology.kubernetes.io/zone in (us-east-1b)");
  figures["Change of page"] = await page.evaluate(() =>
    window.probe.until(() => (location.hash = "#/projects"), () => document.querySelector("[aria-label=Projects] [role=cell]")),
  );
  figures["Filter projects by text"] = await typed(page, ".filter", "staff ledger");
  return figures;
}

async function projects(run) {
  return { "Projects searchable": (await loaded(run, "#/projects")).rows };
}

async function quotas(run) {
  return { "Quota list, with usage": (await loaded(run, "#/quotas")).rows };
}

async function largestQuota(run) {
  const { rows } = await loaded(run, "#/quotas/all-prod");
  return { "all-prod, with usage by project": rows, "Sort usage by project": await sortedBy(run.page, "pods") };
}

export const MEASURES = [
  baseline("Baseline: nodes", NODES),
  baseline("Baseline: namespaces", NAMESPACES),
  baseline("Baseline: quotas", QUOTAS),
  nodes,
  projects,
  quotas,
  largestQuota,
];

/** The baseline of each figure that has one. */
export const BASELINES = {
  "Nodes searchable": "Baseline: nodes",
  "Node columns complete": "Baseline: nodes",
  "Projects searchable": "Baseline: namespaces",
  "Quota list, with usage": "Baseline: quotas",
  "all-prod, with usage by project": "Baseline: quotas",
};
