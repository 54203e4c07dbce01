// A conclusion lives only as long as its evidence, and says no more than that shows.
import { expect, test } from "../support/fixtures.js";
import {
  forcePod,
  freeze,
  labelsOf,
  makeNode,
  makePod,
  makeProject,
  makeQuota,
  NAMESPACES,
  NODES,
} from "../support/objects.js";

const PODS = /\/pods\?/;
const AGREES = "Status agrees with audit";

test("a pod that arrives after an eviction was previewed is named, and Apply asks", async ({ ui, cluster }) => {
  await makeNode(cluster, "idle");
  await ui.open("#/nodes/idle?tab=taints");
  await ui.addBox("taint").fill("k:NoExecute");
  await expect(ui.preview).toContainText(/evicts no pod/i);
  await forcePod(cluster, "ledger-dev", "latecomer", {}, { nodeName: "idle" });
  await expect(ui.preview).toContainText("ledger-dev/latecomer");
  await ui.applyButton.click();
  await expect(ui.dialog).toContainText("1 pod will be evicted");
});

test("a preview that failed asks, recovers by itself, and then asks for the right reason", async ({ ui }) => {
  const heal = await ui.fail(PODS, 502);
  await ui.open("#/projects/portal-prod");
  await ui.stage("label", "team=ledger");
  await ui.applyButton.click();
  await expect(ui.dialog).toContainText(/The effect on pods is not known.*Answer 502/);
  heal();
  await expect(ui.dialog).toContainText("team-ledger, which goes over its limit");
  await expect(ui.dialog).not.toContainText("not known");
});

test("without the list of projects, neither a quota nor a label is said to have none", async ({ ui }) => {
  const heal = await ui.fail(/\/namespaces\?/, 502);
  for (const [route, place] of [
    ["#/quotas/crq-test-6", ui.page.getByRole("region", { name: "Usage by project" })],
    ["#/labels?key=team", ui.panel],
    ["#/labels?key=team&tab=used-by", ui.panel],
  ]) {
    await ui.open(route);
    await expect(place).toContainText("The projects could not be loaded");
    await expect(place).not.toContainText(/no project/i);
  }
  heal();
  await ui.expectRow("Used by", { Name: "team-ledger", Matches: "2" });
});

test("a click on Apply while the preview loads is kept", async ({ ui }) => {
  const release = await ui.hold(PODS);
  await ui.open("#/projects/portal-prod");
  await ui.stage("label", "team=ledger");
  await ui.applyButton.click();
  await expect(ui.panel).toContainText("Checking the consequences");
  release();
  await expect(ui.dialog).toContainText("goes over its limit");
});

for (const [how, falsify] of [
  ["gains a pod", (cluster) => forcePod(cluster, "ledger-dev", "extra", { requests: { cpu: "1m" } })],
  [
    "swaps a member",
    async (cluster) => {
      await cluster.patch(`${NAMESPACES}/ledger-stage`, { metadata: { labels: { team: null } } });
      await makeProject(cluster, "swapped-in", { labels: { team: "ledger" } });
    },
  ],
]) {
  test(`an open quota that ${how} while frozen differs within 20 s`, async ({ ui, cluster }) => {
    await ui.open("#/quotas/team-ledger");
    await expect(ui.main).toContainText(AGREES, { timeout: 20_000 });
    await freeze(cluster, "team-ledger");
    await falsify(cluster);
    await expect(ui.main).toContainText("Status differs", { timeout: 20_000 });
    expect(JSON.parse(await ui.download("Download JSON")).quotas[0].verdict).toBe("differs");
  });
}

test("the overview and the sidebar follow a quota that goes wrong and heals @slow", async ({ ui, page, cluster }) => {
  await ui.open("#/");
  const untrue = page.getByRole("row", { name: "Status is not true" }).getByRole("link");
  const count = page.locator("nav .alarm");
  await expect(untrue).toHaveText(["team-search"], { timeout: 20_000 });
  await freeze(cluster, "team-ledger");
  await forcePod(cluster, "ledger-dev", "extra");
  await expect(untrue).toHaveText(["team-ledger", "team-search"], { timeout: 20_000 });
  await expect(count).toHaveText("2");
  await freeze(cluster, "team-ledger", false);
  await expect(untrue).toHaveText(["team-search"]);
  await expect(count).toHaveText("1");
});

for (const [what, url] of [
  ["quotas", /clusterresourcequotas\?/],
  ["pods", PODS],
  ["counts", /includeObject/],
]) {
  test(`an audit whose ${what} fail says so, and goes on by itself`, async ({ ui }) => {
    const heal = await ui.fail(url, 503);
    await ui.open("#/quotas/owner-payments");
    await expect(ui.main).toContainText("Answer 503");
    await expect(ui.main).not.toContainText(AGREES);
    heal();
    await expect(ui.main).toContainText(AGREES, { timeout: 20_000 });
  });
}

test("a verdict goes while the network is down, and comes back with it", async ({ ui, page }) => {
  const [sockets, watch] = [[], /watch=true/];
  let isDown = false;
  await page.routeWebSocket(watch, (socket) =>
    isDown ? socket.close() : sockets.push(socket) && socket.connectToServer(),
  );
  await ui.open("#/quotas/team-ledger");
  await expect(ui.main).toContainText(AGREES, { timeout: 20_000 });
  const heal = await ui.fail(watch, 502);
  isDown = true;
  await Promise.all(sockets.map((socket) => socket.close()));
  await expect(ui.main).toContainText("The audit is waiting for the server");
  await expect(ui.main).not.toContainText(AGREES);
  isDown = false;
  heal();
  await expect(ui.main).toContainText(AGREES, { timeout: 20_000 });
});

test("a staged cordon that someone else makes, and takes back, is not made again", async ({ ui, cluster }) => {
  await ui.open("#/nodes/worker-0");
  await ui.button("Cordon").click();
  await expect(ui.button("Cordon")).toHaveAttribute("aria-pressed", "true");
  await cluster.kubectl("cordon", "worker-0");
  await expect(ui.button("Uncordon")).toBeVisible();
  await cluster.kubectl("uncordon", "worker-0");
  await expect(ui.button("Cordon")).toHaveAttribute("aria-pressed", "false");
  await ui.stage("label", "a=1");
  await ui.apply();
  expect((await cluster.get(`${NODES}/worker-0`)).spec.unschedulable).toBeUndefined();
});

test("the overview names what it did not check", async ({ ui, page }) => {
  await ui.fail(PODS, 500);
  await ui.open("#/");
  const gaps = page.getByRole("list", { name: "Not checked" });
  await expect(gaps).toContainText(/Not checked: .*pods.*Answer 500.*Not checked: .*secrets/, { timeout: 20_000 });
});

test("a snapshot that lacks its pods says so, and a double click or a change of page still saves it", async ({
  ui,
  page,
}) => {
  await ui.fail(PODS, 500);
  await ui.open("#/open");
  const saved = page.waitForEvent("download", { timeout: 30_000 });
  await ui.button("Save snapshot").dblclick();
  await page.getByRole("link", { name: "Nodes", exact: true }).click();
  await saved;
  await expect(page.locator(".toasts")).toContainText(/The snapshot is not whole.*pods.*Answer 500/);
});

test("an export waits for its columns, and says so if its page is left", async ({ ui, page }) => {
  const release = await ui.hold(/nodes\?/, (request) => !request.headers().accept.includes("Metadata"));
  await ui.open("#/nodes");
  await ui.button("Export Nodes as CSV").click();
  await page.getByRole("link", { name: "Quotas", exact: true }).click();
  await expect(page.locator(".toasts")).toContainText("Nodes was not exported");
  await page.goBack();
  const exported = ui.download("Export Nodes as CSV");
  await expect(ui.button("Export Nodes as CSV")).toHaveText("Waiting to export…");
  release();
  expect(await exported).toMatch(/"worker-0","Ready"/);
});

test("a status that is untrue is marked wherever it is drawn, beside the true figure", async ({ ui, page }) => {
  await ui.open("#/quotas");
  await expect
    .poll(() => ui.rows("Quotas"), { timeout: 20_000 })
    .toContainEqual(expect.objectContaining({ Name: "team-search", Fullness: "40%, truly 6 of 5" }));
  await ui.open("#/");
  await ui.expectRow("Heat map", { Quota: "team-search", pods: "40%, truly 6 of 5" });
  await ui.open("#/projects/search-dev");
  await expect(page.getByRole("region", { name: "Share of quotas" })).toContainText("truly 6 of 5");
  await ui.open("#/quotas/team-search");
  await expect(page.getByRole("group", { name: "pods" })).toContainText("truly 6 of 5");
  expect(await ui.download("Download HTML")).toContain("truly 6 of 5");
});

test("the room that binds comes first", async ({ ui }) => {
  await ui.open("#/projects/portal-prod?tab=room");
  await ui.expectRow("Room", { Resource: "requests.memory", Room: "3.5 GiB", "Bound by": "owner-web" });
  const pods = (await ui.rows("Room")).filter((row) => row.Resource.startsWith("pods"));
  expect(pods.map((row) => row.Room)).toEqual(["1", "74"]);
});

test("a member's own ResourceQuota is named", async ({ ui, cluster }) => {
  await makeProject(cluster, "blocked", { labels: { case: "blocked" } });
  await makeQuota(cluster, "roomy", { labels: { matchLabels: { case: "blocked" } } }, { hard: { pods: 9 } });
  const quotas = `${NAMESPACES}/blocked/resourcequotas`;
  await cluster.post(quotas, { metadata: { name: "no-pods" }, spec: { hard: { pods: "0" } } });
  await ui.open("#/quotas/roomy");
  await ui.expectRow("Usage by project", {
    Project: "blocked",
    "Also limited by": "no-pods (its own) has no room for pods",
  });
});

test("a pod is never shown under another project, or one that has gone", async ({ ui }) => {
  for (const project of ["ledger-dev", "no-such-project"]) {
    await ui.open("#/projects/billing-prod?pod=api-0");
    await expect(ui.panel).toContainText("Requests");
    await ui.open(`#/projects/${project}?pod=api-0`);
    await expect(ui.panel).toContainText("There is no such pod");
  }
});

test.describe("Apply asks", () => {
  test("before the only node of a tainted pool is cordoned", async ({ ui }) => {
    await ui.open("#/nodes/worker-gpu-0");
    await ui.button("Cordon").click();
    await ui.applyButton.click();
    await expect(ui.dialog).toContainText("vision-training");
  });

  test("before a project leaves its last quota", async ({ ui }) => {
    await ui.open("#/projects/vision-training");
    await ui.button("Remove team").click();
    await ui.applyButton.click();
    await expect(ui.dialog).toContainText(/1 project.*unlimited|1 project.*no quota/);
  });

  test("before a near miss that may be another person is fixed", async ({ ui, page, cluster }) => {
    const path = await makeProject(cluster, "marys", {
      labels: { kept: "1" },
      annotations: { boss: "mary@example.com" },
    });
    await makeProject(cluster, "typo", { annotations: { boss: "mark@example.con" } });
    await makeQuota(cluster, "marks", { annotations: { boss: "mark@example.com" } }, { hard: { pods: 9 } });
    await ui.open("#/projects/marys");
    await expect(ui.panel).toContainText("It just misses marks");
    await ui.open("#/quotas/marks");
    await page.getByRole("button", { name: /^Fix: on marys/ }).click();
    await expect(ui.dialog).toContainText("“mary@example.com” may be another person or team");
    await ui.button("Cancel").click();
    await page.getByRole("button", { name: /^Fix: on typo/ }).click();
    await ui.button("Confirm change").click();
    await expect(ui.main).toContainText("Fixed typo");
    expect([(await cluster.get(path)).metadata.annotations.boss, (await labelsOf(cluster, path)).kept]).toEqual([
      "mary@example.com",
      "1",
    ]);
  });

  test("before a platform project is deleted, with what it holds", async ({ ui, cluster }) => {
    await makeProject(cluster, "openshift-example");
    await makePod(cluster, "openshift-example", "router");
    await ui.open("#/projects/openshift-example");
    await ui.button("Delete…").click();
    await expect(ui.dialog).toContainText(/platform project/);
    await expect(ui.dialog).toContainText("1 pod");
  });
});
