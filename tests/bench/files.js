// Importing a sheet with a row for each project, and comparing two snapshots.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";

import { programs } from "../support/launch.js";
import { loaded, longestTask, pressed, settled, shown, timed, visited, warmed } from "./steps.js";

export async function sheetOf(cluster) {
  const { items } = await cluster.get("/api/v1/namespaces");
  const row = ({ metadata: { name } }, at) => `${name},Project ${at},${String(at % 500).padStart(4, "0")}\n`;
  return "name,display name,label:cost-centre\n" + items.map(row).join("");
}

/** From the choice of files to the frame in which something shows. */
const imported = (page, text, selector) =>
  page.evaluate(
    ([text, selector]) =>
      window.probe.until(
        () => {
          const [input, transfer] = [document.querySelector("[aria-label='Import files']"), new DataTransfer()];
          transfer.items.add(new File([text], "sheet.csv"));
          input.files = transfer.files;
          input.dispatchEvent(new Event("change", { bubbles: true }));
        },
        () => document.querySelector(selector),
      ),
    [text, selector],
  );

async function sheet(run) {
  const [{ page }, text] = [run, await sheetOf(run.cluster)];
  const previewed = "[aria-label='What this changes'][aria-busy=false]";
  await loaded(run, "#/nodes");
  await settled(page);
  await warmed(page);
  await visited(page, "#/import", "[aria-label='Import files']");
  const cold = await imported(page, text, previewed);
  await pressed(page, "Clear", ".drop-card");
  await longestTask(page);
  return {
    "Preview a row for each project, with its reads": cold,
    "Preview a row for each project": await imported(page, text, previewed),
    "Longest task while importing": await longestTask(page),
    "Refuse 200,000 rows": await imported(page, "name,label:a\n" + "a,1\n".repeat(200_000), ".import .notice.bad"),
  };
}

async function compare(run) {
  const [{ page, cluster }, folder] = [run, mkdtempSync(`${tmpdir()}/shiftmeter-bench-`)];
  const args = ["snapshot", "--kubeconfig", cluster.kubeconfigs.admin];
  const saved = execFileSync(`${programs}/../release/shiftmeter`, args, { maxBuffer: Infinity, encoding: "utf8" });
  writeFileSync(`${folder}/a.json`, saved);
  writeFileSync(`${folder}/b.json`, saved.replaceAll('"tier":"dev"', '"tier":"prod"'));
  await loaded(run, "#/nodes");
  await settled(page);
  await visited(page, "#/compare", "[aria-label='Compare files']");
  const open = async () => {
    await page.getByLabel("Compare files").setInputFiles([`${folder}/a.json`, `${folder}/b.json`]);
    await shown(page, "[role=table][aria-label=Differences]");
  };
  const figures = { "Open and compare two snapshots": await timed(open) };
  figures["Compare two that are open"] = await pressed(page, "Swap", "[role=table][aria-label=Differences]");
  rmSync(folder, { recursive: true });
  return figures;
}

export const FILES = [sheet, compare];
