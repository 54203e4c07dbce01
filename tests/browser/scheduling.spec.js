// Why a pod is Pending, and what previews say of pods. The real scheduler has the last word.
import { expect, test } from "../support/fixtures.js";
import {
  annotationsOf,
  giveToDev,
  makeDeployment,
  makePod,
  makePooledProject,
  makeWorker,
  NAMESPACES,
  NODES,
  podsOn,
} from "../support/objects.js";

const TRAIN = "#/projects/vision-training?pod=train-7&tab=scheduling";
const TOLERATIONS = "scheduler.alpha.kubernetes.io/defaultTolerations";

test("a Pending pod is found from the overview, its project and Ctrl-K, and explained node by node", async ({
  ui,
  page,
  cluster,
}) => {
  const sentence = "Only worker-gpu-0 has the right labels, and it has 1 nvidia.com/gpu free, of the 2 needed";
  await ui.open("#/");
  await ui.expectRow("Needs attention", { What: "Pod is Pending", Where: "vision-training/train-7", Detail: sentence });
  await ui.open("#/projects/vision-training");
  await expect(ui.panel).toContainText("1 Pending podtrain-7: 1 node has too little free nvidia.com/gpu");
  await ui.open("#/quotas");
  await page.keyboard.press("Control+k");
  await page.keyboard.type("pending");
  await page.getByRole("option", { name: "vision-training/train-7 Pending pod" }).click();

  await expect(ui.panel).toContainText(sentence);
  await expect(ui.panel.getByRole("list", { name: "Nodes left" }).getByRole("listitem")).toHaveText([
    /13$/,
    /7$/,
    /a1001$/,
    /gpu 20$/,
  ]);
  await expect(ui.table("Fit by node")).toHaveAttribute("aria-rowcount", "15");
  expect((await ui.rows("Fit by node"))[0]).toMatchObject({ Node: "worker-gpu-0", Verdict: "No room" });
  await ui.expectRow("Fit by node", {
    Node: "worker-3",
    Verdict: "Cordoned",
    Why: expect.stringMatching(/^Is cordoned; lacks example.*; has no nvidia/),
  });
  // The message on an older pod may count nodes that have gone since.
  const gpus = { limits: { "nvidia.com/gpu": 2 } };
  await makePod(cluster, "vision-training", "train-8", gpus);
  await ui.open(TRAIN.replace("train-7", "train-8"));
  await ui.panel.getByText("The scheduler’s own message agrees").click();
  await expect(ui.panel).toContainText("1 Insufficient nvidia.com/gpu");
});

test("the verdicts follow the cluster, and are withheld while the pods cannot be read", async ({
  ui,
  page,
  cluster,
}) => {
  await makePooledProject(cluster, "lab");
  await makeWorker(cluster, "lab-0", "2", { pool: "lab" });
  const first = await makePod(cluster, "lab", "first", { requests: { cpu: "1500m" } }, { nodeName: "lab-0" });
  await makePod(cluster, "lab", "second", { requests: { cpu: "1" } });
  const recover = await ui.fail(/\/v1\/pods\?.*limit=10000/, 500);
  await ui.open("#/projects/lab?pod=second&tab=scheduling");
  await expect(ui.panel).toContainText("It is not set against each node. Answer 500.");
  await expect(page.getByText("Fits", { exact: true })).toHaveCount(0);
  recover();
  await ui.expectRow("Fit by node", { Node: "lab-0", Verdict: "No room", Why: "Has 0.5 CPU free, of the 1 needed" });
  await cluster.delete(first);
  await ui.expectRow("Fit by node", { Node: "lab-0", Verdict: "Fits" });
  await expect(ui.panel).toContainText("It is placed on lab-0");
});

test("no node is said to fit a pod that uses what is not judged, or before the pods are read", async ({
  ui,
  cluster,
}) => {
  await makePod(cluster, "dma", "other", {}, { schedulerName: "volcano" });
  await ui.open("#/projects/dma?pod=other&tab=scheduling");
  await expect(ui.panel).toContainText("The scheduler “volcano” places it");
  await ui.expectRow("Fit by node", { Node: "worker-1", Verdict: "May fit" });

  await ui.pretendManyPods();
  await ui.open(TRAIN);
  await ui.page.reload();
  await ui.expectRow("Fit by node", { Node: "worker-gpu-0", Verdict: "May fit" });
  await ui.button("Read all pods").click();
  await ui.expectRow("Fit by node", { Node: "worker-gpu-0", Verdict: "No room" });
});

test("a project admin gets the scheduler's message in plain words", async ({ ui, cluster }) => {
  ui.expectErrors(/403/);
  await giveToDev(cluster, "mine");
  await makePod(cluster, "mine", "huge", { requests: { cpu: "500" } });
  await ui.signInAs(cluster.kubeconfigs.dev);
  await ui.open("#/");
  await ui.table("Needs attention").getByRole("link", { name: "mine/huge" }).click();
  await expect(ui.panel).toContainText("The scheduler has found no node");
  await expect(ui.panel).toContainText("6 nodes have too little free CPU.");
  await expect(ui.panel).toContainText("1 node is cordoned.");
  await expect(ui.table("Fit by node")).toHaveCount(0);
});

test("cordoning the only GPU node, or a node that volumes are tied to, is a danger", async ({ ui }) => {
  for (const [node, pods] of [
    ["worker-gpu-0", "3 pods"],
    ["worker-0", "4 pods"],
  ]) {
    await ui.open(`#/nodes/${node}`);
    await ui.button("Cordon").click();
    await expect(ui.preview).toContainText(`${pods} could not be placed again`);
    await ui.applyButton.click();
    await expect(ui.dialog).toContainText(`${pods} could not be placed again`);
    await ui.button("Cancel").click();
    await ui.button("Discard").click();
  }
});

test("on a big cluster a preview reads only the node's pods, and names the rest", async ({ ui }) => {
  await ui.pretendManyPods();
  const requests = ui.recordRequests();
  await ui.open("#/nodes/worker-gpu-0");
  await ui.button("Cordon").click();
  await expect(ui.preview).toContainText("3 pods could not be placed again");
  await expect(ui.preview).toContainText("The cluster has 50,000 pods, which are read only when you ask.");
  expect(requests.filter((url) => /\/v1\/pods\?/.test(url) && !/fieldSelector|includeObject/.test(url))).toEqual([]);
  await ui.preview.getByRole("button", { name: "Read all pods" }).click();
  await expect(ui.preview).not.toContainText("50,000");
});

test("a preview whose pods cannot be read asks before it writes", async ({ ui }) => {
  await ui.fail(/\/v1\/pods\?/, 500);
  await ui.open("#/nodes/worker-5");
  await ui.stage("label", "a=1");
  await expect(ui.preview).toContainText("The effect on running and Pending pods is not known");
  await ui.applyDangerous();
});

test("a label that frees a Pending pod says so, and the scheduler then places it", async ({ ui, cluster }) => {
  const pod = await makePod(cluster, "dma", "picky", {}, { nodeSelector: { disk: "nvme" } });
  await ui.open("#/nodes/worker-5");
  await ui.stage("label", "disk=nvme");
  await expect(ui.preview).toContainText("1 Pending pod can now be placed");
  await ui.apply();
  await expect.poll(async () => (await cluster.get(pod)).spec.nodeName, { timeout: 30_000 }).toBe("worker-5");
});

test("a project is weighed against a tainted pool, and offered the toleration that it needs", async ({
  ui,
  page,
  cluster,
}) => {
  await makePooledProject(cluster, "lab");
  await makeWorker(cluster, "roomy", "16", { pool: "lab" });
  await makeWorker(
    cluster,
    "tight",
    "5",
    { pool: "tight" },
    { taints: [{ key: "pool", value: "tight", effect: "NoSchedule" }] },
  );
  await makeDeployment(cluster, "lab", "web", 3, "2");
  await ui.open("#/projects/lab?tab=placement");
  await page.getByRole("textbox", { name: "Node labels" }).fill("pool=tight");
  await expect(ui.preview).toContainText("3 pods could not be placed again");

  const box = page.getByRole("textbox", { name: "Add toleration" });
  await box.fill("pool=tight:Never");
  await box.press("Enter");
  await expect(ui.panel).toContainText("“Never” is no effect");
  await expect(ui.applyButton).toBeDisabled();
  await box.fill("");
  await ui.button("Tolerate pool=tight:NoSchedule").click();
  await expect(ui.preview).toContainText("No placement found for 1 of 3 pods");
  await expect(ui.preview).not.toContainText("no usable node");
  await ui.applyDangerous();
  expect(JSON.parse((await annotationsOf(cluster, `${NAMESPACES}/lab`))[TOLERATIONS])).toEqual([
    { key: "pool", operator: "Equal", value: "tight", effect: "NoSchedule" },
  ]);

  await cluster.kubectl("delete", "pods", "--all", "-n", "lab");
  const phases = async () =>
    (await cluster.get(`${NAMESPACES}/lab/pods`)).items
      .map((pod) => pod.spec.nodeName ?? pod.status.conditions?.[0].reason)
      .sort();
  await expect.poll(phases, { timeout: 30_000 }).toEqual(["Unschedulable", "tight", "tight"]);
  expect(await podsOn(cluster, "roomy")).toEqual([]);
  expect((await cluster.get(`${NODES}/tight`)).spec.taints).toHaveLength(1);
});

test("malformed default tolerations are refused, and those already stored are flagged", async ({ ui, cluster }) => {
  await ui.open("#/projects/dma");
  await ui.stage("annotation", `${TOLERATIONS}=gpu`);
  await expect(ui.panel).toContainText("Tolerations are a JSON array");
  await expect(ui.applyButton).toBeDisabled();
  await ui.button("Discard").click();

  await cluster.patch(`${NAMESPACES}/dma`, { metadata: { annotations: { [TOLERATIONS]: "gpu" } } });
  await ui.open("#/");
  await ui.expectRow("Needs attention", { What: "Malformed tolerations", Where: "dma" });
  await ui.open("#/projects/dma?tab=placement");
  await ui.button("Remove them").click();
  await ui.apply();
  expect(await annotationsOf(cluster, `${NAMESPACES}/dma`)).not.toHaveProperty([TOLERATIONS]);
});

test("a saved snapshot gives the same answers, and an older one says that they were not collected", async ({
  ui,
  page,
}) => {
  await ui.open("#/open");
  const buffer = Buffer.from(await ui.download("Save snapshot"));
  for (const file of [{ name: "saved.json", mimeType: "text/plain", buffer }, "tests/stored/snapshot-2.json"]) {
    await ui.open("#/open");
    await page.getByLabel("Snapshot files").setInputFiles(file);
    await expect(ui.main).toContainText(`${file.name ?? "snapshot-2.json"}, taken`);
    await ui.open(TRAIN);
    await expect(ui.panel).toContainText("Only worker-gpu-0 has the right labels, and it has 1 nvidia.com/gpu free");
    await ui.open("#/capacity/worker");
    await ui.expectRow("Nodes of the pool", { Node: "worker-0", "If it fails": "No placement found for 4 pods" });
    await ui.expectRow("Nodes of the pool", { Node: "worker-1", "If it fails": "A quota may refuse 7 pods" });
    await ui.open("#/nodes/infra-0");
    await ui.button("Drain…").click();
    await expect(ui.dialog).toContainText("The budget edge-router/gateway allows 0 of the 2 evictions needed");
    await expect(ui.dialog).toContainText("A snapshot cannot be changed");
    await page.keyboard.press("Escape");
  }
  await ui.open("#/open");
  await page.getByLabel("Snapshot files").setInputFiles("tests/stored/snapshot-1.json");
  await expect(ui.main).toContainText("snapshot-1.json, taken");
  await ui.open("#/capacity");
  await expect(ui.main).toContainText("The pods were not collected");
  await ui.expectRow("Pools", { Pool: "worker", "If one node fails": "Not checked" });
  await ui.open("#/nodes/worker-gpu-0");
  await ui.button("Cordon").click();
  await expect(ui.preview).toContainText("What pods ask of nodes was not collected");
});
