// Draining, against `oc adm drain` and the real Eviction API, disruption controller and scheduler.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";

import { file } from "../support/files.js";

import { expect, test } from "../support/fixtures.js";
import {
  makeDeployment,
  makePod,
  makePooledProject,
  makeQuota,
  makeWorker,
  NAMESPACES,
  NODES,
  podsOn,
} from "../support/objects.js";

const BUDGETS = "/apis/policy/v1/namespaces/lab/poddisruptionbudgets";
const drainButton = (ui) => ui.dialog.getByRole("button", { name: "Drain", exact: true });
const progress = (ui) => ui.dialog.locator(".drain-progress");
const isCordoned = async (cluster, node) => (await cluster.get(`${NODES}/${node}`)).spec.unschedulable === true;

/** The pods of `web` run on the nodes that are named, and the node `spare` is empty. */
async function lab(cluster, nodes, replicas) {
  await makePooledProject(cluster, "lab");
  await Promise.all(nodes.map((name) => makeWorker(cluster, name, "8", { pool: "lab" })));
  await makeDeployment(cluster, "lab", "web", replicas, "1");
  await makeWorker(cluster, "spare", "16", { pool: "lab" });
}

async function makeBudget(cluster, name, rule, allowed) {
  await cluster.post(BUDGETS, { metadata: { name }, spec: { ...rule, selector: { matchLabels: { app: "web" } } } });
  const status = async () => (await cluster.get(`${BUDGETS}/${name}`)).status;
  await expect.poll(status).toMatchObject({ observedGeneration: 1, disruptionsAllowed: allowed });
}

async function openDrain(ui, node) {
  await ui.open(`#/nodes/${node}`);
  await ui.button("Drain…").click();
}

test("the same pods go as with the oc command that is shown, and the same pods block it", async ({
  ui,
  page,
  cluster,
}) => {
  await makePooledProject(cluster, "lab");
  const nodes = ["by-console", "by-oc"];
  for (const node of nodes) await makeWorker(cluster, node, "8", { pool: "lab", twin: node });
  const template = {
    metadata: { labels: { app: "agent" } },
    spec: { containers: [{ name: "main", image: "x" }], volumes: [{ name: "a", emptyDir: {} }] },
  };
  await cluster.post("/apis/apps/v1/namespaces/lab/daemonsets", {
    metadata: { name: "agent" },
    spec: { selector: { matchLabels: { app: "agent" } }, template },
  });
  for (const node of nodes) {
    await makeDeployment(cluster, "lab", `${node}-cache`, 1, "1", {
      nodeSelector: { twin: node },
      volumes: [{ name: "a", emptyDir: {} }],
    });
    await makePod(cluster, "lab", `${node}-bare`, {}, { nodeName: node });
    const done = await makePod(cluster, "lab", `${node}-done`, {}, { nodeName: node });
    await expect.poll(async () => (await cluster.get(done)).status.phase).toBe("Running");
    await cluster.patch(`${done}/status`, { status: { phase: "Succeeded" } });
    const metadata = { name: `${node}-static`, annotations: { "kubernetes.io/config.mirror": "1" } };
    await cluster.post(`${NAMESPACES}/lab/pods`, {
      metadata,
      spec: { nodeName: node, containers: [{ name: "main", image: "x" }] },
    });
    await expect.poll(async () => (await podsOn(cluster, node)).length).toBe(5);
  }
  const oc = (command) =>
    promisify(execFile)("sh", ["-c", command.replace("by-console", "by-oc")], {
      env: { ...process.env, KUBECONFIG: cluster.kubeconfigs.admin },
    });

  await openDrain(ui, "by-console");
  await expect(ui.dialog).toContainText("What stays: 2 DaemonSet or mirror pods");
  for (const flag of ["--ignore-daemonsets", "--force", "--delete-emptydir-data"]) {
    await expect(drainButton(ui)).toBeDisabled();
    await expect(oc(await ui.dialog.locator("pre").textContent())).rejects.toThrow(flag);
    await expect(ui.dialog.locator(".choice", { hasText: flag })).toContainText("Blocks the drain: 1 pod");
    await page.getByRole("checkbox", { name: flag }).check();
  }
  await oc(await ui.dialog.locator("pre").textContent());
  await drainButton(ui).click();
  await expect(ui.dialog.last()).toContainText("1 pod that nothing will replace. 1 pod whose local data will be lost.");
  await ui.button("Confirm change").click();
  await expect(progress(ui)).toHaveText("Evicted 3 of 3 pods.Drained");
  const left = async (node) =>
    (await podsOn(cluster, node)).map((pod) => pod.metadata.generateName ?? pod.metadata.name.replace(node, ""));
  expect(await Promise.all(nodes.map(left))).toEqual([
    ["agent-", "-static"],
    ["agent-", "-static"],
  ]);
  expect(await isCordoned(cluster, "by-console")).toBe(true);
});

test("a drain of two nodes waits for a budget, is recorded, and is undone by the uncordon", async ({
  ui,
  page,
  cluster,
}) => {
  ui.expectErrors(/429/);
  await lab(cluster, ["lab-0", "lab-1"], 2);
  await makeBudget(cluster, "web", { maxUnavailable: 1 }, 1);
  await ui.open("#/nodes?q=lab-");
  await ui.selectAll();
  await ui.button("Drain…").click();
  await expect(ui.dialog).toContainText("The budget lab/web allows 1 of the 2 evictions needed");
  await ui.expectColumn("Pods to evict", "Can go to", ["spare", "spare"]);
  await drainButton(ui).click();
  await expect(progress(ui)).toHaveText("Evicted 2 of 2 pods.Drained", { timeout: 30_000 });
  await expect.poll(async () => (await podsOn(cluster, "spare")).length).toBe(2);

  await page.getByRole("link", { name: "Uncordon…" }).click();
  await page.reload();
  await expect(ui.panel).toContainText("2 nodes and 2 pods");
  await expect(ui.panel).toContainText("Evicted: 2 pods");
  await ui.apply();
  expect([await isCordoned(cluster, "lab-0"), await isCordoned(cluster, "lab-1")]).toEqual([false, false]);
});

test("Stop ends the wait, and a second drain takes what is left", async ({ ui, page, cluster }) => {
  ui.expectErrors(/429/);
  await lab(cluster, ["lab-0"], 2);
  await makeBudget(cluster, "web", { minAvailable: 2 }, 0);
  await openDrain(ui, "lab-0");
  await expect(ui.dialog).toContainText("It allows none even with all its pods healthy");
  await drainButton(ui).click();
  await expect(progress(ui)).toContainText("Held back, and tried again every five seconds: 2");
  await page.keyboard.press("Escape");
  await ui.button("Stop").click();
  await expect(progress(ui)).toContainText("Stopped. Evicted 0 of 2 pods.Still held back: 2");
  expect([await isCordoned(cluster, "lab-0"), (await podsOn(cluster, "lab-0")).length]).toEqual([true, 2]);

  await cluster.delete(`${BUDGETS}/web`);
  await expect(ui.dialog).not.toContainText("The budget");
  await drainButton(ui).click();
  await expect(progress(ui)).toHaveText("Evicted 2 of 2 pods.Drained");
  await page.getByRole("link", { name: "Uncordon…" }).click();
  await ui.apply();
  expect(await isCordoned(cluster, "lab-0")).toBe(false);
});

test("no pod is evicted if the cordon fails, and a pod under two budgets is reported", async ({ ui, cluster }) => {
  ui.expectErrors(/500/);
  await lab(cluster, ["lab-0"], 1);
  await Promise.all(["one", "two"].map((name) => makeBudget(cluster, name, { maxUnavailable: 1 }, 1)));
  const recover = await ui.fail(/nodes\/lab-0/, 403, "PATCH");
  const requests = ui.recordRequests();
  await openDrain(ui, "lab-0");
  await expect(ui.dialog).toContainText("Two budgets cover 1 pod");
  await drainButton(ui).click();
  await expect(progress(ui)).toContainText("Failed: 1lab-0: Answer 403.");
  expect(requests.filter((url) => url.includes("eviction"))).toEqual([]);
  recover();
  await drainButton(ui).click();
  await expect(progress(ui)).toContainText(/Failed: 1lab\/web-.*more than one PodDisruptionBudget/);
  await expect(progress(ui)).not.toContainText("Drained");
});

test("an eviction whose answer is lost counts once, and a pod that arrives meanwhile keeps the node from being drained", async ({
  ui,
  page,
  cluster,
}) => {
  ui.expectErrors(/ERR_FAILED|404/);
  await lab(cluster, ["lab-0"], 1);
  await page.route(/eviction/, async (route) => {
    await makePod(cluster, "lab", "late", {}, { nodeName: "lab-0" });
    await route.fetch();
    await route.abort();
  });
  await openDrain(ui, "lab-0");
  await drainButton(ui).click();
  await expect(progress(ui)).toHaveText("Evicted 1 of 1 pod.Some pods block the drain until you allow for them");
  await expect(ui.dialog.getByRole("link", { name: "lab/late" }).first()).toBeVisible();
});

test("a quota that would keep the replacements out is a danger", async ({ ui, page }) => {
  await openDrain(ui, "worker-4");
  await ui.expectRow("Pods to evict", { "Can go to": "Quota owner-payments is over its limit" });
  for (const box of await page.getByRole("group", { name: "Choices" }).getByRole("checkbox").all()) await box.check();
  await drainButton(ui).click();
  await expect(ui.dialog.last()).toContainText("that a quota may not let back in");
});

test("a user who may not evict is told so", async ({ ui, cluster }) => {
  await cluster.post("/apis/rbac.authorization.k8s.io/v1/clusterroles", {
    metadata: { name: "labeller" },
    rules: [{ apiGroups: [""], resources: ["nodes"], verbs: ["patch"] }],
  });
  await cluster.kubectl("create", "clusterrolebinding", "labeller", "--clusterrole=labeller", "--user=reader");
  await ui.signInAs(cluster.kubeconfigs.reader);
  await ui.open("#/nodes/worker-5");
  await expect(ui.button("Drain…")).toHaveAccessibleDescription("You lack the permission “create pods/eviction”");
});

test("an uncordon by someone else calls a waiting drain off", async ({ ui, cluster }) => {
  ui.expectErrors(/429/);
  await lab(cluster, ["lab-0"], 1);
  await makeBudget(cluster, "web", { minAvailable: 1 }, 0);
  await openDrain(ui, "lab-0");
  await drainButton(ui).click();
  await expect(progress(ui)).toContainText("Held back");
  await cluster.kubectl("uncordon", "lab-0");
  await expect(progress(ui)).toContainText("Stopped, since someone uncordoned lab-0. Evicted 0 of 1 pod.");
});

test("a pod that was heard of, and not yet shown, is not evicted", async ({ ui, page, cluster }) => {
  await lab(cluster, ["lab-0"], 1);
  const heard = Promise.withResolvers();
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => payload.includes('"late"') && heard.resolve()),
  );
  await openDrain(ui, "lab-0");
  await expect(ui.dialog).toContainText("Where the 1 pod can go");
  // With no frames, what the watch brings is held back from the views.
  await page.evaluate(() => (window.requestAnimationFrame = () => 0));
  await makePod(cluster, "lab", "late", {}, { nodeName: "lab-0" });
  await heard.promise;
  await page.waitForTimeout(300);
  await drainButton(ui).dispatchEvent("click");
  await expect(progress(ui)).toHaveText("Some pods block the drain until you allow for them");
  expect(await isCordoned(cluster, "lab-0")).toBe(false);
});

test("a quota that came after the pods, and would refuse them now, is a danger for a drain and for the node's loss", async ({
  ui,
  cluster,
}) => {
  await lab(cluster, ["lab-a"], 2);
  const selector = { labels: { matchLabels: { "kubernetes.io/metadata.name": "lab" } } };
  await makeQuota(cluster, "late", selector, { hard: { "limits.memory": "8Gi" } });
  await openDrain(ui, "lab-a");
  await ui.expectColumn(
    "Pods to evict",
    "Can go to",
    Array(2).fill("late refuses a pod unless every container states limits.memory."),
  );
  await drainButton(ui).click();
  await expect(ui.dialog.last()).toContainText("2 pods that a quota may not let back in");
  await ui.button("Cancel").click();
  await ui.open("#/capacity?by=pool");
  await ui.expectRow("Pools", { Pool: "lab", "If one node fails": "A quota may refuse 2 pods" });
});

test("an edit that moves pods names the quota that would keep them out, or says that it could not ask", async ({
  ui,
  page,
  cluster,
}) => {
  await lab(cluster, ["lab-a"], 2);
  await ui.open("#/nodes/lab-a");
  await ui.stage("label", "pool-");
  await expect(ui.preview).toContainText("2 pods would have to move, and fit elsewhere together");
  await expect(ui.preview).not.toContainText("quota");

  const selector = { labels: { matchLabels: { "kubernetes.io/metadata.name": "lab" } } };
  await makeQuota(cluster, "late", selector, { hard: { pods: 1 } });
  await expect(ui.preview).toContainText(/may refuse the replacements of 2 pods.*Quota late is over its limit/);
  await ui.button("Discard").click();

  await ui.fail(/\/resourcequotas\?/, 403);
  await page.reload();
  await ui.stage("label", "pool-");
  await expect(ui.preview).toContainText("The effect on the quotas over pods that would have to move is not known");
});

test("a project's own quota counts against the pods of an operator too", async ({ ui, cluster }) => {
  await makePooledProject(cluster, "lab");
  await makeWorker(cluster, "lab-a", "8", { pool: "lab" });
  const { metadata: owner } = await cluster.post(`${NAMESPACES}/lab/configmaps`, { metadata: { name: "operand" } });
  const ownerReferences = [{ apiVersion: "v1", kind: "ConfigMap", name: owner.name, uid: owner.uid, controller: true }];
  const pod = await makePod(cluster, "lab", "db");
  await cluster.patch(pod, { metadata: { ownerReferences } });
  await expect.poll(async () => (await cluster.get(pod)).status.phase).toBe("Running");
  await makeWorker(cluster, "spare", "16", { pool: "lab" });
  await cluster.post(`${NAMESPACES}/lab/resourcequotas`, { metadata: { name: "own" }, spec: { hard: { pods: 0 } } });

  await ui.open("#/capacity?by=pool");
  await ui.expectRow("Pools", { Pool: "lab", "If one node fails": "A quota may refuse 1 pod" });
  await openDrain(ui, "lab-a");
  await ui.expectColumn("Pods to evict", "Can go to", ["Quota own is over its limit"]);
  await ui.dialog.getByRole("button", { name: "Close" }).click();
  await ui.stage("label", "pool-");
  await expect(ui.preview).toContainText("A quota may refuse the replacements of 1 pod");
});

test("a drain in a snapshot that has only some of the quotas says so", async ({ ui, page }) => {
  const snapshot = JSON.parse(readFileSync("tests/stored/snapshot-3.json", "utf8"));
  snapshot.shiftmeter.collected["clusterresourcequotas.quota.openshift.io"] = { projects: ["dma"] };
  await ui.open("#/open");
  await page.getByLabel("Snapshot files").setInputFiles(file("some.json", JSON.stringify(snapshot)));
  await expect(ui.main).toContainText("some.json, taken");
  await openDrain(ui, "infra-0");
  await expect(ui.dialog).toContainText("Only some of the cluster’s quotas can be seen");
});

test("a node's drain dialog has an address, which evicts nothing", async ({ ui, page }) => {
  const requests = ui.recordRequests();
  await openDrain(ui, "worker-1");
  await expect(page).toHaveURL(/worker-1\?action=drain$/);
  await ui.loadAllParts();
  await page.reload();
  await expect(ui.table("Pods to evict")).toBeVisible();
  await ui.dialog.getByRole("button", { name: "Close" }).click();
  await expect(page).toHaveURL(/worker-1$/);
  await expect(ui.dialog).toHaveCount(0);
  expect(requests.filter((url) => url.includes("eviction"))).toEqual([]);
});
