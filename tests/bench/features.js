// The features that have no baseline.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname } from "node:path";

import { loaded, longestTask, settled, timed, typed, visited, warmed } from "./steps.js";

export async function downloaded(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: button }).click()]);
  return file.path();
}

export async function opened({ page, address }, path) {
  await page.goto(`${address}#/open`);
  const input = page.getByLabel("Snapshot files");
  await input.waitFor();
  await settled(page);
  await longestTask(page);
  return timed(() => Promise.all([input.setInputFiles(path), page.getByText("What was read").first().waitFor()]));
}

async function others(run) {
  const { page } = run;
  await loaded(run, "#/projects");
  await settled(page);
  await warmed(page);
  await longestTask(page);
  const figures = { "Export all projects": await timed(() => downloaded(page, "Export Projects")) };
  figures["Longest task while exporting"] = await longestTask(page);
  await page.keyboard.press("Control+k");
  figures["Palette, a key"] = await typed(page, "dialog input", "ledger");
  await page.keyboard.press("Escape");
  figures["A quota's page, with its near misses"] = await visited(
    page,
    "#/quotas/owner-1",
    "[aria-label='Usage by project']",
  );
  figures["Overview"] = await visited(page, "#/", "[role=table][aria-label='Needs attention'] [role=cell]");
  await visited(page, "#/open", ".drop-card");
  await longestTask(page);
  figures["Save a snapshot"] = await timed(() => downloaded(page, "Save snapshot"));
  return { ...figures, "Longest task while saving": await longestTask(page) };
}

const opening = (format) => async (run) => {
  // The sandbox's own folder goes when it stops.
  const { admin } = run.cluster.kubeconfigs;
  const path = `${dirname(admin)}/cluster.${format}`;
  const command = `kubectl --kubeconfig "$0" get nodes,namespaces,clusterresourcequotas,schedulers,pods -A -o ${format} >"$1"`;
  if (!existsSync(path)) execFileSync("bash", ["-c", command, admin, path]);
  return {
    [`Open as ${format}`]: await opened(run, path),
    [`Longest task while opening ${format}`]: await longestTask(run.page),
  };
};

export const FEATURES = [others, opening("json"), opening("yaml")];
