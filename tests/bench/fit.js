// Weighing nodes: the requested columns, one pod against every node, a taint's preview, a drain's check and the pools.
import { setTimeout } from "node:timers/promises";

import { baseline, clicked, loaded, longestTask, pressed, settled, shown, visited, warmed } from "./steps.js";

const racks = (count) =>
  encodeURIComponent(`rack in (${Array.from({ length: count }, (_, at) => `r${String(at + 1).padStart(3, "0")}`)})`);
const go = (page, route) => page.evaluate((route) => (location.hash = route), route);

const wasmBytes = (page) => page.evaluate(() => window.probe.wasmMemory.buffer.byteLength);

async function requestedColumns({ page, cluster }) {
  const pods = (await cluster.get("/api/v1/pods?limit=1")).metadata.remainingItemCount + 1;
  if (pods <= 20_000) return shown(page, "[role=table] .ticked").then(() => ({}));
  const before = await wasmBytes(page);
  return {
    "Requested columns complete, from the click": await pressed(page, "Read all pods", "[role=table] .ticked"),
    "Wasm memory for each pod, bytes": ((await wasmBytes(page)) - before) / pods,
  };
}

/** The first opening reads the pod's template. The second is the rule and the drawing alone. */
async function onePod({ page, cluster }) {
  const [{ metadata }] = (await cluster.get("/api/v1/pods?limit=1&fieldSelector=metadata.namespace!=kube-system"))
    .items;
  await visited(page, `#/projects/${metadata.namespace}?pod=${metadata.name}`, "aside textarea");
  const first = await pressed(page, "Scheduling", "[aria-label='Fit by node'] [role=cell]");
  await pressed(page, "Labels", "aside textarea");
  const again = () =>
    window.probe.work(() =>
      [...document.querySelectorAll("[role=tab]")].find((it) => it.textContent === "Scheduling").click(),
    );
  return { "A pod's Scheduling tab, with its reads": first, "One pod against every node": await page.evaluate(again) };
}

async function select(page, count) {
  await go(page, `#/nodes?q=${racks(count)}&tab=taints`);
  await shown(page, "[aria-label=Nodes][aria-busy=false]");
  await clicked(page, "[aria-label='Select all']");
  await shown(page, "aside textarea");
}

async function taint({ page }) {
  await select(page, 10);
  const figures = {};
  for (const name of ["Preview a taint on 500 nodes, with its reads", "Preview a taint on 500 nodes"]) {
    const type = () =>
      window.probe.until(
        () => window.probe.type("aside textarea", "a=1:NoSchedule"),
        () => document.querySelector("[aria-label='What this changes'][aria-busy=false]"),
      );
    figures[name] = await page.evaluate(type);
    await pressed(page, "Discard", "aside:not(:has([aria-label='What this changes']))");
  }
  await clicked(page, "[aria-label='Select all']");
  return figures;
}

async function drain({ page }) {
  await select(page, 1);
  const figures = {};
  for (const name of ["Drain check of 50 nodes, with its reads", "Drain check of 50 nodes"]) {
    figures[name] = await pressed(page, "Drain…", "dialog:has([aria-label='Pods to evict'] [role=cell])");
    await pressed(page, "Close", "body:not(:has(dialog))");
  }
  await clicked(page, "[aria-label='Select all']");
  return figures;
}

async function weighing(run) {
  const { page } = run;
  await loaded(run, "#/nodes");
  await settled(page);
  await warmed(page);
  await longestTask(page);
  const figures = { ...(await requestedColumns(run)), "Longest task while reading pods": await longestTask(page) };
  for (const measure of [onePod, taint, drain]) Object.assign(figures, await measure(run));
  await setTimeout(300);
  await longestTask(page);
  figures["Capacity page"] = await visited(page, "#/capacity", "[aria-label=Pools] .ticked");
  const tried = async (start = performance.now()) => {
    await window.probe.present(() => !document.querySelector("[aria-label=Pools] .skeleton"));
    return performance.now() - start;
  };
  figures["Then the loss of every node"] = await page.evaluate(tried);
  return { ...figures, "Longest task on the capacity page": await longestTask(page) };
}

export const FIT = [baseline("Baseline: pods", "/api/v1/pods"), weighing];

export const BASELINES = { "Requested columns complete, from the click": "Baseline: pods" };
