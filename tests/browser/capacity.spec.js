// What nodes and pools hold, against what `oc describe node` adds up.
import { expect, test } from "../support/fixtures.js";
import { makeDeployment, makePod, makePooledProject, makeWorker, NODES } from "../support/objects.js";

test("each node's requests are those that kubectl adds up", async ({ ui, cluster }) => {
  await ui.open("#/nodes");
  await expect(ui.table("Nodes")).toHaveAttribute("aria-busy", "false");
  const rows = await ui.rows("Nodes");
  const described = (await cluster.kubectl("describe", "nodes")).split(/^Name: +/m).slice(1);
  expect(described).toHaveLength(14);
  for (const text of described) {
    const row = rows.find((row) => text.startsWith(`${row.Name}\n`));
    expect(parseFloat(row["CPU requested"]), row.Name).toBeCloseTo(text.match(/^ {2}cpu +(\d+)m \(/m)[1] / 1000, 0.9);
    expect(row.Pods).toBe(text.match(/Non-terminated Pods: +\((\d+)/)[1]);
  }
  await expect(ui.table("Nodes").getByTitle(/^12.1 of 63.5 cores requested, [\d.]+ in use$/)).toBeVisible();
});

test("the figures follow the pods, and go when those cannot be read", async ({ ui, page, cluster }) => {
  await makeWorker(cluster, "lab-0", "4");
  const recover = await ui.fail(/\/v1\/pods\?/, 500);
  await ui.fail(/metrics\.k8s\.io/, 503);
  await ui.open("#/nodes?q=lab-0");
  await ui.expectRow("Nodes", { "CPU requested": "? of 4", Pods: "–" });
  await expect(ui.table("Nodes")).toHaveAttribute("aria-busy", "false");
  recover();
  await ui.expectRow("Nodes", { "CPU requested": "0 of 4", Pods: "0" });
  await makePod(cluster, "default", "one", { requests: { cpu: "1500m" } }, { nodeName: "lab-0" });
  await ui.expectRow("Nodes", { "CPU requested": "1.5 of 4", Pods: "1" });
  await expect(page.getByText("Actual use could not be read")).toBeVisible();
});

test("a big cluster's pods wait for a click, but not a node's own or the Pending ones", async ({ ui, page }) => {
  await ui.pretendManyPods();
  // The audit of so few projects would read all pods for its own ends.
  await ui.fail(/clusterresourcequotas/, 404);
  const requests = ui.recordRequests();
  await ui.open("#/");
  await ui.expectRow("Needs attention", { Where: "vision-training/train-7" });
  await expect(page.getByRole("list", { name: "Not checked" })).toContainText("The cluster has 50,000 pods");
  expect(requests.filter((url) => /metrics/.test(url))).toEqual([]);

  await ui.open("#/nodes/worker-gpu-0?tab=pods");
  await page.reload();
  await expect(page.getByRole("group", { name: "Requested" })).toContainText("nvidia.com/gpu3 of 4");
  await expect(ui.table("Pods")).toHaveAttribute("aria-rowcount", "6");
  await ui.open("#/nodes");
  await ui.expectRow("Nodes", { Name: "worker-gpu-0", "CPU requested": "? of 63.5" });
  await expect(ui.table("Nodes")).toHaveAttribute("aria-busy", "false");
  await ui.button("Read all pods").click();
  await ui.expectRow("Nodes", { Name: "worker-gpu-0", "CPU requested": "12.1 of 63.5" });
});

test("a node's conditions and machine config state are shown", async ({ ui, cluster }) => {
  const config = (state) =>
    Object.fromEntries(
      Object.entries(state).map(([key, value]) => [`machineconfiguration.openshift.io/${key}`, value]),
    );
  await ui.open("#/nodes/worker-2?tab=status");
  await expect(ui.panel.getByRole("list", { name: "Conditions" })).toContainText("Ready: False");
  await expect(ui.panel).toContainText("Up to date");
  await cluster.patch(`${NODES}/worker-2`, {
    metadata: { annotations: config({ state: "Degraded", reason: "<b>disk</b> is full", desiredConfig: "next" }) },
  });
  await expect(ui.panel).toContainText(/StateDegradedReason<b>disk<\/b> is full.*Desirednext/);
});

test("pools by a label show their room, their projects, and what the loss of a node does", async ({
  ui,
  page,
  cluster,
}) => {
  await makePooledProject(cluster, "lab");
  await Promise.all(["lab-0", "lab-1"].map((name) => makeWorker(cluster, name, "8", { pool: "lab" })));
  const web = await makeDeployment(cluster, "lab", "web", 2, "3");
  await ui.open("#/capacity");
  await page.getByRole("combobox", { name: "Group nodes by" }).selectOption("pool");
  await expect(page).toHaveURL(/#\/capacity\?by=pool$/);
  const figures = { "CPU requested": "6 of 16", Free: "10 CPU, 64 GiB", "Largest pod that fits": "5 CPU, 32 GiB" };
  await ui.expectRow("Pools", { Pool: "lab", Nodes: "2", ...figures, "If one node fails": "All pods fit" });
  await ui.table("Pools").getByRole("link", { name: "lab" }).click();
  await ui.expectRow("Projects of the pool", { Project: "lab", Pods: "2", "CPU requested": "6" });

  await cluster.patch(web, { spec: { replicas: 3 } });
  await ui.expectRow("Pools", { Pool: "lab", "If one node fails": "No placement found for 1 pod" });
  await cluster.delete(`${NODES}/lab-1`);
  await ui.expectRow("Pools", { Pool: "lab", Nodes: "1" });
});

test("a node whose pod has no controller gets no all-clear", async ({ ui, cluster }) => {
  await makePod(cluster, "dma", "bare", {}, { nodeName: "openshift-minion-2" });
  await ui.open("#/capacity/worker");
  await ui.expectRow("Nodes of the pool", { Node: "openshift-minion-2", "If it fails": "Nothing would replace 1 pod" });
});

test("without the templates or the quotas, no pool is given an all-clear", async ({ ui, page, cluster }) => {
  await makePooledProject(cluster, "lab");
  await Promise.all(["lab-a", "lab-b"].map((name) => makeWorker(cluster, name, "8", { pool: "lab" })));
  await makeDeployment(cluster, "lab", "web", 2, "1");
  await ui.open("#/capacity?by=pool");
  await ui.expectRow("Pools", { Pool: "lab", "If one node fails": "All pods fit" });
  for (const list of [/replicasets/, /clusterresourcequotas/]) {
    const recover = await ui.fail(list, 403);
    await page.reload();
    await ui.expectRow("Pools", { Pool: "lab", "If one node fails": "They fit, as far as was checked" });
    await expect(ui.main).toContainText(/The (replicasets.apps|quotas) are not yours to see/);
    recover();
  }
});

test("the overview has the cluster's totals, and one list with the worst first", async ({ ui, page }) => {
  await ui.open("#/");
  const totals = page.getByRole("region", { name: "Totals" });
  await expect(totals.getByRole("group")).toHaveText([
    /12 of 14.*1 not ready, 1 cordoned/,
    /34.9 of 273 cores.*in use/,
    /117 of 1,120 GiB/,
    /69 of 3,500.*1 waiting/,
  ]);
  await ui.expectRow("Needs attention", { What: "Under no quota", Where: "and 3 more" });
  expect((await ui.rows("Needs attention"))[0]).toMatchObject({
    What: "Quota is over its limit",
    Where: "owner-payments",
  });
  await page.getByRole("button", { name: "Show all: Under no quota" }).click();
  await expect
    .poll(async () => (await ui.rows("Needs attention")).filter((row) => row.What === "Under no quota").length)
    .toBe(6);
});
