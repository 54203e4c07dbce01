// The release build of the `shiftmeter` command, beside `oc get pods -A -o json`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";

import { programs } from "../support/launch.js";
import { sheetOf } from "./files.js";

const SHIFTMETER = `${programs}/../release/shiftmeter`;

/** Its time, and the peak of its resident memory as last seen before it ended. Linux only. */
async function measured(cluster, name, [program, ...args], output = "/dev/null") {
  const [start, env] = [performance.now(), { ...process.env, KUBECONFIG: cluster.kubeconfigs.admin }];
  const child = spawn(program, args, { env, stdio: ["ignore", openSync(output, "w"), "inherit"] });
  let peak = 0;
  const look = () => (peak = readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)?.[1] ?? peak);
  const timer = setInterval(look, 5);
  const [code] = await once(child, "exit").finally(() => clearInterval(timer));
  if (code === 2 || code === null) throw new Error(`${name} could not run`);
  return { [name]: performance.now() - start, [`${name}, MiB`]: peak / 1024 };
}

async function commands({ cluster }) {
  const folder = mkdtempSync(`${tmpdir()}/shiftmeter-bench-`);
  const [saved, sheet] = [`${folder}/saved.json`, `${folder}/sheet.csv`];
  writeFileSync(sheet, await sheetOf(cluster));
  const figures = {
    ...(await measured(cluster, "Baseline: oc get pods", ["oc", "get", "pods", "-A", "-o", "json"])),
    ...(await measured(cluster, "audit", [SHIFTMETER, "audit"])),
    ...(await measured(cluster, "snapshot", [SHIFTMETER, "snapshot"], saved)),
    ...(await measured(cluster, "audit --from", [SHIFTMETER, "audit", "--from", saved])),
    ...(await measured(cluster, "preview of a row for each project", [SHIFTMETER, "preview", "-f", sheet])),
    ...(await measured(cluster, "diff of two snapshots", [SHIFTMETER, "diff", saved, saved])),
  };
  rmSync(folder, { recursive: true });
  return figures;
}

export const COMMAND = [commands];
export const BASELINES = { audit: "Baseline: oc get pods", "audit, MiB": "Baseline: oc get pods, MiB" };
