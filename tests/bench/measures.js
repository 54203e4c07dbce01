// What is timed. Each measure gets a fresh page with a cold cache, and returns its figures by name.
import { NAMESPACES, NODES, QUOTAS } from "../support/objects.js";

/** What an ordinary console pays before it draws anything: one plain list, parsed. */
const baseline =
  (name, path) =>
  async ({ page, address }) => {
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
const settled = (page) =>
  page.waitForFunction(
    () => [...document.querySelectorAll("nav a")].filter((link) => /\d/.test(link.textContent)).length >= 3,
  );
const typed = (page, selector, text) =>
  page.evaluate((args) => window.probe.work(() => window.probe.type(...args)), [selector, text]);
const sortedBy = (page, title) =>
  page.evaluate(
    (title) => window.probe.work(() => document.querySelector(`[role=columnheader] [title="${title}"]`).click()),
    title,
  );

async function nodes(run) {
  const { page } = run;
  const { rows, complete } = await loaded(run, "#/nodes");
  await settled(page);
  const figures = { "Nodes searchable": rows, "Node columns complete": complete };
  figures["Longest task while loading"] = await page.evaluate(() => window.probe.longestTask());
  figures["Sort nodes"] = await sortedBy(page, "Memory");
  figures["Filter nodes by selector"] = await typed(page, ".filter", "topology.kubernetes.io/zone in (us-east-1b)");
  figures["Change of page"] = await page.evaluate(() =>
    window.probe.until(
      () => (location.hash = "#/projects"),
      () => document.querySelector("[aria-label=Projects] [role=cell]"),
    ),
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

const previewed = (page, selector, text, expected) =>
  page.evaluate(
    ([selector, text, expected]) =>
      window.probe.until(
        () => window.probe.type(selector, text),
        () => document.querySelector("aside").textContent.includes(expected),
      ),
    [selector, text, expected],
  );

async function previews(run) {
  const { page } = run;
  await loaded(run, "#/nodes");
  await settled(page);
  const selectAll = () =>
    window.probe.until(
      () => document.querySelector("[aria-label='Select all']").click(),
      () => document.querySelector("aside li"),
    );
  const figures = { "Select all nodes": await page.evaluate(selectAll) };
  figures["Preview a label on all nodes"] = await previewed(
    page,
    "aside textarea",
    "region=elsewhere",
    "left with no node",
  );
  await page.getByRole("button", { name: "Discard" }).click();
  await page.evaluate(() => (location.hash = "#/projects?form=default-node-selector"));
  await page.getByRole("textbox", { name: "Node labels" }).waitFor();
  figures["Preview a new default selector"] = await previewed(
    page,
    "aside input.mono",
    "region=infra",
    "From “region=primary”",
  );
  return figures;
}

async function audit(run) {
  await run.page.goto(`${run.address}#/audit`, { waitUntil: "commit" });
  const finished = async () => ({
    "Audit of every quota": await window.probe.seen(() => document.querySelector("[aria-label=Verdicts]")),
    "Longest task while auditing": window.probe.longestTask(),
  });
  return run.page.evaluate(finished);
}

const RACKS = `rack in (${Array.from({ length: 20 }, (_, at) => `r${String(at).padStart(3, "0")}`)})`;

/** The first 20 racks, which are 1,000 nodes on the large cluster. */
async function labelling(run) {
  const { page, cluster } = run;
  await loaded(run, `#/nodes?q=${encodeURIComponent(RACKS)}`);
  await settled(page);
  await page.getByRole("checkbox", { name: "Select all" }).click();
  await page.getByRole("textbox", { name: "Add label" }).fill(`bench=${Date.now()}`);
  const apply = () =>
    window.probe.until(
      () => document.querySelector("aside .primary").click(),
      () => document.querySelector("aside footer").textContent.includes("Applied to"),
    );
  const ours = await page.evaluate(apply);
  await page.goto("about:blank");
  const start = performance.now();
  await cluster.kubectl("label", "nodes", "--overwrite", "-l", RACKS, `bench=${Date.now()}`);
  return { "Baseline: kubectl label": performance.now() - start, "Label up to 1,000 nodes": ours };
}

export const MEASURES = [
  baseline("Baseline: nodes", NODES),
  baseline("Baseline: namespaces", NAMESPACES),
  baseline("Baseline: quotas", QUOTAS),
  baseline("Baseline: pods", "/api/v1/pods"),
  nodes,
  projects,
  quotas,
  largestQuota,
  previews,
  audit,
  labelling,
];

/** The baseline of each figure that has one. */
export const BASELINES = {
  "Nodes searchable": "Baseline: nodes",
  "Node columns complete": "Baseline: nodes",
  "Projects searchable": "Baseline: namespaces",
  "Quota list, with usage": "Baseline: quotas",
  "all-prod, with usage by project": "Baseline: quotas",
  "Audit of every quota": "Baseline: pods",
  "Label up to 1,000 nodes": "Baseline: kubectl label",
};
