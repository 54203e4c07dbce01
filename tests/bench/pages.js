// Loading, sorting, filtering, previewing and writing.
import { NAMESPACES, NODES, QUOTAS } from "../support/objects.js";
import {
  baseline,
  clicked,
  lastKey,
  loaded,
  longestTask,
  previewed,
  rendererMemory,
  settled,
  shown,
  sortedBy,
  discard,
  timed,
  typed,
  visited,
  warmed,
} from "./steps.js";
import { atRest, plainTab } from "./tabs.js";

async function browsing(run) {
  const { page } = run;
  const blank = await rendererMemory(run.browser);
  await loaded(run, "#/nodes");
  await settled(page);
  const figures = {};
  figures["Longest task while loading"] = await longestTask(page);
  figures["Memory above a blank page, MiB"] = (await rendererMemory(run.browser)) - blank;
  figures["Sort nodes"] = await sortedBy(page, "Memory requested");
  figures["Scroll by a screen"] = await page.evaluate(() =>
    window.probe.work(() => {
      const scroller = document.querySelector(".table-scroller");
      scroller.scrollBy(0, scroller.clientHeight);
      scroller.dispatchEvent(new Event("scroll"));
    }),
  );
  figures["Filter nodes, pasted"] = await typed(page, ".filter", "topology.kubernetes.io/zone=us-east-1a");
  figures["Filter nodes by selector"] = await lastKey(page, ".filter", "topology.kubernetes.io/zone in (us-east-1b)");
  figures["Change of page"] = await visited(page, "#/projects", "[aria-label=Projects] [role=cell]");
  figures["Which quotas select which projects"] = await sortedBy(page, "Quotas");
  figures["Filter projects by text"] = await lastKey(page, ".filter", "staff ledger");
  return figures;
}

async function projects(run) {
  return { "Projects searchable": (await loaded(run, "#/projects")).rows };
}

async function quotas(run) {
  return { "Quota list, with usage": (await loaded(run, "#/quotas")).rows };
}

/** The third visit, by which the browser has cached the files and their compiled code. */
async function warmCache(run) {
  const [figures, page] = [{}, await plainTab(run.browser, { isPrivate: false })];
  for (const list of ["nodes", "projects", "quotas"]) {
    for (const visit of [1, 2, 3]) {
      await page.goto("about:blank");
      await atRest(run.browser);
      const { rows } = await loaded({ ...run, page }, `#/${list}`);
      if (visit === 3) figures[`The ${list}, with a warm cache`] = rows;
    }
  }
  await page.close();
  return figures;
}

async function largestQuota(run) {
  const { rows } = await loaded(run, "#/quotas/all-prod");
  return { "all-prod, with usage by project": rows, "Sort usage by project": await sortedBy(run.page, "pods") };
}

async function previews(run) {
  const { page } = run;
  await loaded(run, "#/nodes");
  await settled(page);
  await warmed(page);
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
  await discard(page);
  await page.evaluate(() => (location.hash = "#/projects?form=default-node-selector"));
  await shown(page, "aside input.mono");
  figures["Preview a new default selector"] = await previewed(
    page,
    "aside input.mono",
    "region=infra",
    "From “region=primary”",
  );
  await discard(page);
  await visited(page, "#/quotas/all-prod?tab=definition", "aside [aria-label=Value]");
  figures["Preview a quota's new selector"] = await previewed(
    page,
    "aside [aria-label=Value]",
    "none",
    "leave this quota",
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
  await clicked(page, "[aria-label='Select all']");
  await shown(page, "aside textarea");
  await typed(page, "aside textarea", `bench=${Date.now()}`);
  const apply = () =>
    window.probe.until(
      () => document.querySelector("aside .primary").click(),
      () => document.querySelector("aside footer").textContent.includes("Applied to"),
    );
  const ours = await page.evaluate(apply);
  await page.goto("about:blank");
  const theirs = await timed(() =>
    cluster.kubectl("label", "nodes", "--overwrite", "-l", RACKS, `bench=${Date.now()}`),
  );
  return { "Baseline: kubectl label": theirs, "Label up to 1,000 nodes": ours };
}

export const LISTS = [
  baseline("Baseline: nodes", NODES),
  baseline("Baseline: namespaces", NAMESPACES),
  baseline("Baseline: quotas", QUOTAS),
  async (run) => {
    const { rows, complete } = await loaded(run, "#/nodes");
    return { "Nodes searchable": rows, "Node columns complete": complete };
  },
  projects,
  quotas,
];

export const PAGES = [
  ...LISTS,
  baseline("Baseline: pods", "/api/v1/pods"),
  warmCache,
  browsing,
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
