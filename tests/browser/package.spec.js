import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { createInterface } from "node:readline";

import { expect, test } from "../support/fixtures.js";
import { onPath, programs } from "../support/launch.js";
import { labelsOf, makeNode } from "../support/objects.js";

test("the package, unpacked elsewhere, serves a cluster with nothing on PATH but kubectl", async ({
  ui,
  cluster,
}, info) => {
  const [packages, folder] = [`${programs}/../package`, info.outputPath("some where")];
  expect(readdirSync(packages)).toEqual([expect.stringMatching(/^shiftmeter-.*\.tar\.gz$/)]);
  mkdirSync(`${folder}/path`, { recursive: true });
  symlinkSync(onPath("kubectl"), `${folder}/path/kubectl`);
  execFileSync("tar", ["-C", folder, "--strip-components=1", "-xzf", `${packages}/${readdirSync(packages)[0]}`]);
  expect(
    ["README.md", "deploy/team.Caddyfile", "deploy/Containerfile"].filter((file) => !existsSync(`${folder}/${file}`)),
  ).toEqual([]);

  const env = { PATH: `${folder}/path`, KUBECONFIG: cluster.kubeconfigs.admin };
  const audit = execFileSync(`${folder}/shiftmeter`, ["audit", "all-prod"], { env: { ...env, PATH: "" } });
  expect(String(audit)).toContain("all-prod: Status agrees");
  const launcher = spawn(`${folder}/shiftmeter-serve`, ["--port", "0"], { cwd: "/", env });
  try {
    [ui.address] = await once(createInterface(launcher.stdout), "line");
    const path = await makeNode(cluster, "packaged");
    await ui.open("#/nodes/packaged");
    await ui.stage("label", "a=1");
    await ui.apply();
    expect(await labelsOf(cluster, path)).toEqual({ a: "1" });
    await ui.page.goto("about:blank");
  } finally {
    await once(launcher.kill() && launcher, "close");
  }
});
