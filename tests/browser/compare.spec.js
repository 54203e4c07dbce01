// A snapshot against the cluster, and against other snapshots.
import { expect, test } from "../support/fixtures.js";
import { file, oc } from "../support/files.js";
import { forcePod, freeze, makeNode, makeProject, NAMESPACES, NODES, QUOTAS } from "../support/objects.js";

async function save(ui, name) {
  await ui.open("#/open");
  return file(name, await ui.download("Save snapshot"));
}

async function compare(ui, ...files) {
  await ui.open("#/compare");
  await ui.page.getByLabel("Compare files").setInputFiles(files);
}

const differences = (ui) => ui.page.getByRole("region", { name: "Differences" });
const summary = (ui) => differences(ui).getByRole("heading");
const SLOW = { timeout: 30_000 };

test("a snapshot against the cluster shows what came, went, moved, grew and was cured", async ({ ui, cluster }) => {
  test.slow();
  const [gone, moved] = await Promise.all([makeNode(cluster, "gone"), makeProject(cluster, "moved")]);
  await compare(ui, await save(ui, "before.json"));
  await expect(summary(ui)).toHaveText("No differences", SLOW);

  await cluster.delete(gone);
  await makeProject(cluster, "came", { labels: { team: "ledger" } });
  await forcePod(cluster, "came", "one");
  await cluster.patch(moved, {
    metadata: { labels: { tier: "prod" }, annotations: { "openshift.io/node-selector": "region=infra" } },
  });
  await cluster.patch(`${QUOTAS}/limit-bob`, { spec: { quota: { hard: { pods: "12" } } } });
  await cluster.patch(`${NODES}/worker-4`, {
    metadata: { annotations: { "machineconfiguration.openshift.io/state": "Working", note: "=<b>1" } },
  });
  await cluster.patch(`${NAMESPACES}/dma`, {
    metadata: { labels: { "pod-security.kubernetes.io/enforce-version": "v1.30" } },
  });
  await freeze(cluster, "team-search", false);
  const used = async (name) => (await cluster.get(`${QUOTAS}/${name}`)).status.total.used.pods;
  await expect.poll(() => Promise.all(["team-search", "team-ledger"].map(used))).toEqual(["6", "9"]);
  await expect(async () => {
    await ui.button("Compare again").click();
    await expect(ui.table("Usage by quota")).toContainText("team-search", { timeout: 15_000 });
  }).toPass();

  await ui.expectRow("Differences", { Change: "Went", Object: "node gone" });
  await ui.expectRow("Differences", { Change: "Came", Object: "project came" });
  await ui.expectRow("Differences", { Change: "Finding cured", Object: "quota team-search" });
  await ui.expectRow("Differences", { Object: "project moved", What: "quotas", Before: "no quota", After: "all-prod" });
  await ui.expectRow("Differences", { Object: "project moved", What: expect.stringContaining("gained infra-0") });
  await ui.expectRow("Differences", { Object: "quota limit-bob", Before: "10", After: "12" });
  await ui.expectRow("Usage by quota", { Quota: "team-ledger", Resource: "pods", Before: "8", After: "9" });
  await ui.expectRow("Usage by team", { Team: "ledger", Resource: "Pods", Before: "8", After: "9" });
  await ui.expectRow("Differences", { Change: "Changed", Object: "project dma", After: "v1.30" });
  await expect(ui.table("Differences")).not.toContainText("Working");
  await expect(differences(ui)).toContainText("1 set by the system");

  const [csv, html] = [await ui.download("Download CSV"), await ui.download("Download HTML")];
  expect(csv).toContain(`"Changed","node","worker-4","annotation note","","'=<b>1"`);
  expect(csv).toContain(`"Usage","quota","team-ledger","pods","8","9"`);
  expect([html.includes("=&lt;b&gt;1"), /<script|src=|href=/.test(html)]).toEqual([true, false]);
});

test("what one side did not collect is no difference", async ({ ui, cluster }) => {
  await compare(ui, file("nodes.json", oc(cluster, ["get", "nodes", "-o", "json"])));
  await expect(summary(ui)).toHaveText("No differences in what could be compared", SLOW);
  await expect(differences(ui)).toContainText("The whole list of projects: not known of nodes.json.");
});

test("a side that was only partly audited gives no all-clear", async ({ ui }) => {
  const saved = await save(ui, "before.json");
  await ui.fail(/\/secrets\?/, 403);
  await compare(ui, saved);
  await expect(summary(ui)).toHaveText("No differences in what could be compared", SLOW);
  await expect(differences(ui)).toContainText("owner-payments: one side or both were only partly audited.");
});

test("a list that cannot be read does not make its objects seem gone", async ({ ui, cluster }) => {
  await ui.fail(/\/api\/v1\/nodes\?/, 403);
  await compare(ui, file("nodes.json", oc(cluster, ["get", "nodes", "-o", "json"])));
  await expect(summary(ui)).toHaveText("No differences in what could be compared", SLOW);
  await expect(differences(ui)).toContainText("The whole list of nodes: not known of the live cluster.");
});

test("three snapshots show a quota's usage over time, and a bad file replaces none @slow", async ({ ui, cluster }) => {
  test.slow();
  await makeProject(cluster, "bobs", { annotations: { "openshift.io/requester": "usertest" } });
  const files = [];
  for (const name of ["c", "b", "a"]) {
    await forcePod(cluster, "bobs", name);
    const used = async () => (await cluster.get(`${QUOTAS}/limit-bob`)).status?.total?.used?.pods;
    await expect.poll(used).toBe(String(files.length + 1));
    // A snapshot's time is in whole seconds.
    await ui.page.waitForTimeout(1_100);
    files.push(await save(ui, `${name}.json`));
  }
  await compare(ui, ...files);
  await ui.page.getByRole("combobox", { name: "Quota" }).selectOption("limit-bob");
  await ui.expectColumn("Usage over time", "pods", ["1 of 10", "2 of 10", "3 of 10"]);
  await ui.expectRow("Usage by quota", { Quota: "limit-bob", Before: "1", After: "3" });
  await ui.button("Swap").click();
  await ui.expectRow("Usage by quota", { Quota: "limit-bob", Before: "3", After: "1" });
  await compare(ui, file("bad.json", "{"));
  await expect(ui.main.getByRole("alert").filter({ hasText: "Nothing was added" })).toContainText("bad.json");
  await ui.expectRow("Usage by quota", { Quota: "limit-bob", Before: "3", After: "1" });
});

test("Compare again finds what a silent watch has missed, a node's state too", async ({ ui, cluster }) => {
  const path = await makeNode(cluster, "aging");
  const report = (kubeletVersion) => cluster.patch(`${path}/status`, { status: { nodeInfo: { kubeletVersion } } });
  await report("v1.33.1");
  await ui.silenceWatches();
  await compare(ui, file("nodes.json", oc(cluster, ["get", "nodes", "-o", "json"])));
  await expect(summary(ui)).toHaveText("No differences in what could be compared", SLOW);
  await report("v1.34.2");
  await ui.button("Compare again").click();
  await expect(summary(ui)).toContainText("1 difference", SLOW);
  await ui.expectRow("Differences", { Object: "node aging", What: "Version", Before: "v1.33.1", After: "v1.34.2" });
});
