import { execFileSync } from "node:child_process";

import { expect, test } from "../support/fixtures.js";
import {
  NAMESPACES,
  annotationsOf,
  forbidNodeLabel,
  labelsOf,
  makeNode,
  makeNodes,
  forcePod,
  makeProject,
  makeQuota,
} from "../support/objects.js";

const byTeam = (team) => ({ labels: { matchLabels: { team } } });

test("the preview follows the typing, and a dangerous change needs a confirmation", async ({ ui, page, cluster }) => {
  const path = await makeNode(cluster, "island", { labels: { zone: "island" } });
  await makeProject(cluster, "castaway", { annotations: { "openshift.io/node-selector": "zone=island" } });
  await ui.open("#/nodes/island");
  await ui.addBox("label").fill("zone=mainland");
  await expect(ui.preview).toContainText(/1 project is left with no node.*1 node now, 0 after.*castaway/);
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("dialog", { name: "Change the node island?" })).toContainText("castaway");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await labelsOf(cluster, path)).toEqual({ zone: "island" });
  await ui.applyDangerous();
  expect(await labelsOf(cluster, path)).toEqual({ zone: "mainland" });
});

test("joining a quota shows the usage brought, the excess, and the pods that it would refuse", async ({
  ui,
  cluster,
}) => {
  await makeQuota(cluster, "tight", byTeam("tight"), {
    hard: { pods: 1, "requests.cpu": 4, secrets: 5, "count/deployments.apps": 1 },
  });
  await makeProject(cluster, "joiner", { labels: { team: "ledger" } });
  await forcePod(cluster, "joiner", "stating", { requests: { cpu: "250m" } });
  await forcePod(cluster, "joiner", "silent");
  await cluster.post(`${NAMESPACES}/joiner/secrets`, { metadata: { name: "one" } });
  await ui.open("#/projects/joiner");
  await ui.stage("label", "team=tight");
  await expect(ui.preview).toContainText(
    /joins the quota tight, which goes over.*brought: pods 2, requests.cpu 0.25 cores, secrets 1\. Then pods would be at 2 of 1, and no member could get more\.tight/,
  );
  await expect(ui.preview).toContainText(
    /will refuse pods that do not state requests.cpu.*1 present pod.*joiner\/silent/,
  );
  await expect(ui.preview).toContainText(/leaves the quota team-ledgerUsage freed: pods 2/);

  await cluster.post(`${NAMESPACES}/joiner/limitranges`, {
    metadata: { name: "l" },
    spec: { limits: [{ type: "Container", default: { cpu: "1" } }] },
  });
  await ui.button("Discard").click();
  await ui.stage("label", "team=tight");
  await expect(ui.preview).toContainText("joins the quota tight");
  await expect(ui.preview).not.toContainText("will refuse");
  await ui.stage("label", "openshift.io/run-level=0");
  await expect(ui.preview).toContainText("turns off security constraints");
});

test("a dry run tries at most three objects, writes nothing, and delays nothing", async ({ ui, page, cluster }) => {
  ui.expectErrors(/422/);
  const paths = await makeNodes(cluster, "tried", 5);
  await forbidNodeLabel(cluster, "taboo", "not on my nodes", paths[0]);
  const dryRuns = [];
  page.on("request", (request) => request.url().includes("dryRun=All") && dryRuns.push(request));
  await ui.open("#/nodes?q=group=tried");
  await ui.selectAll();
  await ui.stage("label", "a=1");
  await expect(ui.panel).toContainText("Dry run passed on the first 3");
  expect(dryRuns).toHaveLength(3);
  await ui.stage("label", "taboo=1");
  await expect(ui.panel).toContainText(/The server would refuse this.*not on my nodes/);
  expect(await labelsOf(cluster, paths[0])).toEqual({ group: "tried" });

  await page.route(/dryRun=All/, () => {});
  await ui.button("Undo change to taboo").click();
  await ui.apply();
  expect(await labelsOf(cluster, paths[4])).toEqual({ group: "tried", a: "1" });
});

async function runCommand({ ui, page, context, cluster }) {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("region", { name: "Same as" }).getByRole("button", { name: "Copy command" }).click();
  await expect(ui.button("Copied")).toBeVisible();
  const input = await page.evaluate(() => navigator.clipboard.readText());
  execFileSync("sh", ["-e"], { input, env: { ...process.env, KUBECONFIG: cluster.kubeconfigs.admin } });
  // The draft has nothing left to do once the command has done the same.
  await expect(ui.preview).toBeHidden();
}

test("the command, run in a shell with oc, stores the same awkward values", async ({ ui, page, context, cluster }) => {
  const path = await makeProject(cluster, "awkward", { labels: { old: "1", kept: "1" }, annotations: { old: "1" } });
  const annotations = {
    dn: "CN=Bob O'Neil,OU=QA",
    shell: 'a\'b $(id) `id` "q" \\ !! * ~ ; #',
    dash: "--help-",
    padded: " x ",
    empty: "",
    accent: "Zoë 🚀",
    lines: "a\r\n\tb\n",
    bidi: "a\u202eb",
    long: "x".repeat(150_000),
  };
  await ui.open("#/projects/awkward");
  await ui.stage("label", "old- kept=2 example.com/flag=");
  await ui.stage("annotation", JSON.stringify(annotations));
  await ui.stage("annotation", "old-");
  await runCommand({ ui, page, context, cluster });
  expect(await annotationsOf(cluster, path)).toEqual(annotations);
  expect(await labelsOf(cluster, path)).toEqual({
    kept: "2",
    "example.com/flag": "",
    "kubernetes.io/metadata.name": "awkward",
  });
});

test("the commands for taints, cordons, pods and the default work too", async ({ ui, page, context, cluster }) => {
  const taints = [
    { key: "old", effect: "NoSchedule" },
    { key: "same", value: "1", effect: "NoSchedule" },
    { key: "same", effect: "PreferNoSchedule" },
  ];
  const [path] = await Promise.all(["shell-a", "shell-b"].map((name) => makeNode(cluster, name, {}, { taints })));
  await ui.open("#/nodes?q=shell-&tab=taints");
  await ui.selectAll();
  await ui.addBox("taint").fill("old:NoSchedule- same=2:NoSchedule new:PreferNoSchedule");
  await ui.button("Cordon").click();
  await runCommand({ ui, page, context, cluster });
  const { spec } = await cluster.get(path);
  expect([spec.unschedulable, spec.taints.length]).toEqual([true, 3]);
  await ui.button("Discard").click();

  await ui.open("#/projects/billing-prod?pod=api-0");
  await ui.stage("label", "by=oc");
  await runCommand({ ui, page, context, cluster });
  await ui.open("#/projects?form=default-node-selector");
  await page.getByRole("radio", { name: "Any node" }).check();
  await runCommand({ ui, page, context, cluster });
  await page.getByRole("textbox", { name: "Node labels" }).fill("region=primary");
  await runCommand({ ui, page, context, cluster });
});
