import { setTimeout } from "node:timers/promises";

import { expect, test } from "../support/fixtures.js";
import { NAMESPACES, makeFrozenQuota, makePod, makeProject, makeQuota } from "../support/objects.js";

const byCase = (name) => ({ labels: { matchLabels: { case: name } } });
const inCase = (cluster, name, project = name) => makeProject(cluster, project, { labels: { case: name } });

async function reportOf(ui, route) {
  await ui.open(route);
  await expect(ui.button("Download JSON")).toBeEnabled({ timeout: 30_000 });
  return JSON.parse(await ui.download("Download JSON"));
}

const findingsOf = (quota) =>
  quota.findings.map(({ kind, project, resource, reported, expected }) => [
    kind,
    project,
    resource,
    reported,
    expected,
  ]);

test("in the demo, only the frozen quota differs: it shows the founding bug", async ({ ui, page }) => {
  const report = await reportOf(ui, "#/audit");
  expect(report).toMatchObject({ format: 1, user: "admin", cluster: expect.stringContaining("127.0.0.1") });
  expect(report.quotas).toHaveLength(8);
  expect(
    report.quotas
      .filter((quota) => quota.verdict !== "agrees")
      .map((quota) => [quota.name, quota.verdict, ...findingsOf(quota)]),
  ).toEqual([["team-search", "differs", ["missing-project", "search-prod", null, null, null]]]);
  await ui.expectRow("Findings", { Quota: "team-search", Finding: "Missing project", Project: "search-prod" });
  await ui.expectRow("Advice", { Quota: "team-vision", Advice: "count/deployments limits nothing" });
  await ui.expectRow("Advice", { Quota: "crq-test-6", Advice: "It selects no project" });

  const html = await ui.download("Download HTML");
  await page.goto("about:blank");
  await page.setContent(html);
  await expect(page.locator("body")).toContainText(
    /Cluster.*Useradmin.*team-search: Status differs.*billing-prod: 13 GiB/,
  );
  await expect(page.locator("script, link, img")).toHaveCount(0);
});

test("each kind of untruth is found, by exact value", async ({ ui, page, cluster }) => {
  await Promise.all([inCase(cluster, "lies"), inCase(cluster, "lies", "lies-missing")]);
  await makePod(cluster, "lies", "p", { requests: { memory: "1Gi" } });
  await cluster.post(`${NAMESPACES}/lies/configmaps`, { metadata: { name: "c" } });
  const rows = {
    lies: { memory: "1073741825", pods: "1", "count/configmaps": "0", services: "0" },
    "lies-stale": { pods: "0" },
  };
  const hard = { memory: "2Gi", pods: "10", "count/configmaps": "5" };
  const path = await makeFrozenQuota(
    cluster,
    "lies",
    byCase("lies"),
    hard,
    { memory: "1073741825", pods: "3", services: "0" },
    rows,
  );
  await cluster.patch(path, { spec: { quota: { hard: { memory: "2048Mi", pods: "20" } } } });

  expect(findingsOf((await reportOf(ui, "#/quotas/lies")).quotas[0])).toEqual([
    ["missing-project", "lies-missing", null, null, null],
    ["wrong-total", null, "pods", "3", "1"],
    ["wrong-limit", null, "pods", "10", "20"],
    ["stale-project", "lies-stale", null, null, null],
    ["wrong-usage", "lies", "count/configmaps", "0", "1"],
    ["wrong-usage", "lies", "memory", "1073741825", "1Gi"],
  ]);
  await ui.expectRow("Findings", { Resource: "memory", "Status says": "1,073,741,825 bytes" });
  await expect(page.getByRole("region", { name: "Audit" })).toContainText(/never heals.*heals at the next resync/);
});

test("a status that catches up is no finding; one that never comes is", async ({ ui, page, cluster }) => {
  const frozen = "sandbox.shiftmeter.example/frozen";
  await inCase(cluster, "late");
  const path = await makeQuota(cluster, "late", byCase("late"), { hard: { pods: 1 } }, { [frozen]: "true" });
  expect(findingsOf((await reportOf(ui, "#/quotas/late")).quotas[0])).toEqual([
    ["missing-project", "late", null, null, null],
  ]);
  await ui.button("Audit again").click();
  await expect(page.getByRole("main")).toContainText("Confirming the audit");
  await cluster.patch(path, { metadata: { annotations: { [frozen]: null } } });
  await expect(page.getByRole("main")).toContainText("Status agrees with audit");
});

test("steady pod churn raises no false alarm @slow", async ({ ui, cluster }) => {
  await inCase(cluster, "churn");
  await makeQuota(cluster, "churn", byCase("churn"), { hard: { pods: 1000, cpu: 1000 } });
  let isChurning = true;
  const churn = async () => {
    for (let at = 0; isChurning; at++) {
      await makePod(cluster, "churn", `p${at}`, { requests: { cpu: `${10 + (at % 7)}m` } });
      if (at >= 5) await cluster.delete(`${NAMESPACES}/churn/pods/p${at - 5}`);
      await setTimeout(150);
    }
  };
  const churning = churn();
  try {
    for (let round = 0; round < 6; round++) {
      await ui.page.goto("about:blank");
      expect((await reportOf(ui, "#/quotas/churn")).quotas[0].findings).toEqual([]);
    }
  } finally {
    isChurning = false;
    await churning;
  }
});

test("secrets are counted without their contents ever reaching the browser", async ({ ui, page, cluster }) => {
  await inCase(cluster, "vault");
  await cluster.post(`${NAMESPACES}/vault/secrets`, {
    metadata: { name: "s", annotations: { copy: "hunter2" } },
    stringData: { key: "hunter2" },
  });
  await makeQuota(cluster, "vault", byCase("vault"), { hard: { secrets: 5 } });
  const wire = [];
  await page.route(/\/apis?\//, async (route) => {
    const response = await route.fetch();
    wire.push(route.request().url(), (await response.body()).toString("latin1"));
    await route.fulfill({ response });
  });
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => wire.push(payload)));
  expect((await reportOf(ui, "#/quotas/vault")).quotas[0].verdict).toBe("agrees");
  await expect(page.getByRole("group", { name: "secrets" })).toContainText("1 of 5");
  expect(wire.join()).toContain("/vault/secrets");
  expect(wire.join()).not.toMatch(/hunter2|aHVudGVyMg/);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("what a reader may not list, and devices, make the verdict partial", async ({ ui, page, cluster }) => {
  ui.expectErrors(/403/);
  const DEVICES = "gpu.example.com.deviceclass.resource.k8s.io/devices";
  await inCase(cluster, "blind");
  await makeQuota(cluster, "blind", byCase("blind"), { hard: { pods: 5, secrets: 5, [DEVICES]: 5 } });
  await cluster.kubectl(
    "create",
    "clusterrole",
    "reader",
    "--verb=get,list,watch",
    "--resource=nodes,namespaces,pods,clusterresourcequotas,schedulers",
  );
  await cluster.kubectl("create", "clusterrolebinding", "reader", "--clusterrole=reader", "--user=guest");
  await ui.signInAs(cluster.kubeconfigs.guest);
  const [quota] = (await reportOf(ui, "#/quotas/blind")).quotas;
  expect(quota).toMatchObject({
    verdict: "partial",
    findings: [],
    unchecked: [{ resource: DEVICES }, { resource: "secrets" }],
  });
  await expect(page.getByRole("region", { name: "Audit" })).toContainText(/Not checked: secrets.*cannot list resource/);
});

test("the overview lists what needs attention, worst first, each line leading to its fix", async ({ ui, page }) => {
  await ui.open("#/");
  await expect(ui.table("Needs attention")).toContainText("Status is not trueteam-searchMissing project: search-prod", {
    timeout: 20_000,
  });
  await expect(ui.table("Needs attention")).toContainText(
    /over its limit.*owner-payments.*Invalid node selector.*legacy-reports.*Matches no node.*vision-next.*not ready.*worker-2.*full, or nearly.*team-ledger.*Inherits the default.*openshift-infra.*Under no quota.*dma/,
  );
  await ui.expectRow("Heat map", { Quota: "owner-payments", "requests.memory": "Over by 4 GiB", pods: "90%" });
  await page.getByRole("link", { name: "vision-next" }).click();
  await expect(page.getByRole("textbox", { name: "Node labels" })).toHaveValue("region=gpu");
});

test("a status that arrives during the second reading is checked too, and so is one that changes later @slow", async ({
  ui,
  page,
  cluster,
}) => {
  await inCase(cluster, "tardy");
  const path = await makeQuota(
    cluster,
    "tardy",
    byCase("tardy"),
    { hard: { pods: 5 } },
    { "sandbox.shiftmeter.example/frozen": "true" },
  );
  const report = (pods) => {
    const usage = { hard: { pods: "5" }, used: { pods } };
    return cluster.patch(`${path}/status`, {
      status: { total: usage, namespaces: [{ namespace: "tardy", status: usage }] },
    });
  };
  await ui.open("#/quotas/tardy");
  await expect(page.getByRole("main")).toContainText("Confirming the audit");
  await report("3");
  await ui.expectColumn("Findings", "Finding", ["Wrong usage"]);
  await report("0");
  await expect(page.getByRole("main")).toContainText("Status agrees with audit");
  await report("1");
  await expect(page.getByRole("main")).not.toContainText("Status agrees with audit");
  await cluster.delete(path);
});

test("a role that may list usage and not watch it still gets a verdict", async ({ ui, cluster }) => {
  ui.expectErrors(/403/);
  for (const [name, verbs, resources] of [
    ["watcher", "get,list,watch", "nodes,namespaces,clusterresourcequotas,schedulers"],
    ["lister", "list", "pods,services,persistentvolumeclaims,resourcequotas"],
  ]) {
    await cluster.kubectl("create", "clusterrole", name, `--verb=${verbs}`, `--resource=${resources}`);
    await cluster.kubectl("create", "clusterrolebinding", name, `--clusterrole=${name}`, "--user=guest");
  }
  await ui.signInAs(cluster.kubeconfigs.guest);
  await ui.open("#/quotas/team-ledger");
  await expect(ui.main).toContainText("Status agrees with audit", { timeout: 20_000 });
  await expect(ui.page.getByRole("banner")).toContainText("Live");
});
