// All that selects by label: in previews, under Used by, and on the labels page.
import { expect, test } from "../support/fixtures.js";
import { makeOpenProject, makeProject, makeWorker, NAMESPACES, NODES } from "../support/objects.js";

test("a node's label names its DaemonSet, its pool and its workloads, and the kinds that were checked", async ({
  ui,
}) => {
  await ui.open("#/nodes/worker-gpu-0");
  await ui.stage("label", "example.com/accelerator-");
  await expect(ui.preview).toContainText("DaemonSet kube-system/gpu-device-plugin loses worker-gpu-0");
  await expect(ui.preview).toContainText("worker-gpu-0 moves from the MachineConfigPool gpu to worker");
  await expect(ui.preview.locator("> :last-child")).toHaveText("Checked 18 kinds of selector.");
  await expect(ui.pair("region").getByRole("link", { name: /^read by \d/ })).toBeVisible();
  await ui.button("Discard").click();

  await ui.open("#/nodes/worker-1");
  await ui.stage("label", "example.com/storage- shelf=1");
  await expect(ui.preview).toContainText("The Machine will put example.com/storage=ssd back");
  await expect(ui.preview).toContainText("New nodes of the MachineSet workers will lack this value of shelf");
  await expect(ui.preview).toContainText("from the Tuned profile fast-disks to openshift-node");
  await expect(ui.preview).not.toContainText("may restore");
});

test("a project's label names its policies, routers and egress IPs, and follows them", async ({ ui, cluster }) => {
  await ui.open("#/projects/portal-prod");
  await ui.stage("label", "example.com/exposure=internal");
  await expect(ui.preview).toContainText("IngressController openshift-ingress/public drops the routes of portal-prod");
  await expect(ui.preview).toContainText("EgressIP portal-out takes its egress IP from portal-prod");
  await expect(ui.preview).toContainText("NetworkPolicy search-prod/from-internal lets in traffic from portal-prod");
  for (const at of Array(12).keys()) {
    const peer = { namespaceSelector: { matchLabels: { "example.com/exposure": "public" } } };
    await cluster.post("/apis/networking.k8s.io/v1/namespaces/dma/networkpolicies", {
      metadata: { name: `p${at + 10}` },
      spec: { podSelector: {}, ingress: [{ from: [peer] }] },
    });
  }
  await expect(ui.preview).toContainText(
    /Each of 12 NetworkPolicies no longer lets in traffic from portal-prod.*dma\/p19and 2 more/,
  );
  await ui.applyDangerous();
});

test("nothing is read before an edit, a forbidden kind is named, and a failed one asks", async ({ ui }) => {
  const requests = ui.recordRequests();
  await ui.fail(/ingresscontrollers/, 403);
  await ui.open("#/projects/dma");
  await ui.stage("annotation", "a=1");
  await ui.apply();
  expect(requests.filter((url) => /networkpolicies/.test(url))).toEqual([]);
  await ui.stage("label", "a=1");
  await expect(ui.preview).toContainText("Not permitted: IngressController.");
  await ui.apply();

  await ui.fail(/networkpolicies/, 500);
  await ui.page.reload();
  await ui.stage("label", "a=2");
  await expect(ui.preview).toContainText("The effect on what else selects by label is not known");
  await ui.applyDangerous();
});

test("a kind that is not installed is never asked for", async ({ ui, page }) => {
  await page.route(/\/apis\?/, async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: { ...json, groups: json.groups.filter(({ name }) => name !== "k8s.ovn.org") } });
  });
  const requests = ui.recordRequests();
  await ui.open("#/projects/portal-prod?tab=used-by");
  await ui.expectRow("Used by", {
    Kind: "IngressController",
    Name: "openshift-ingress/public",
    Selects: "example.com/exposure=public",
  });
  await ui.expectRow("Used by", { Kind: "ClusterResourceQuota", Name: "all-prod", Selects: "tier=prod" });
  expect(requests.filter((url) => /ovn/.test(url))).toEqual([]);
  await expect(ui.panel).toContainText(/Checked \d+ kinds of selector.(?! Not)/);
});

test("a new project is told in one note of all that selects every project", async ({ ui, page }) => {
  await ui.open("#/projects?form=new");
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("fresh");
  await expect(ui.preview).toContainText(/will select this one too.*1 Prometheus\./);
});

test("the DaemonSet pods that go and come are those that were foretold @slow", async ({ ui, cluster }) => {
  test.slow();
  let seed = 7;
  const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
  const expression = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });
  const terms = (...nodeSelectorTerms) => ({
    affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
  });
  const rules = {
    exact: { nodeSelector: { a: "1" } },
    either: terms(expression("a", "In", "2"), expression("b", "Exists")),
    without: { ...terms(expression("b", "NotIn", "1")), tolerations: [{ key: "quiet", operator: "Exists" }] },
  };
  await makeOpenProject(cluster, "agents");
  const nodes = ["d-cordoned", "d-plain", "d-tainted"];
  for (const name of nodes)
    await makeWorker(cluster, name, "8", { lab: "yes", a: "1" }, { unschedulable: name === "d-cordoned" });
  for (const [name, rule] of Object.entries(rules)) {
    const spec = {
      containers: [{ name: "main", image: "x" }],
      ...rule,
      nodeSelector: { lab: "yes", ...rule.nodeSelector },
    };
    await cluster.post("/apis/apps/v1/namespaces/agents/daemonsets", {
      metadata: { name },
      spec: { selector: { matchLabels: { name } }, template: { metadata: { labels: { name } }, spec } },
    });
  }
  const running = async () => {
    const { items } = await cluster.get(`${NAMESPACES}/agents/pods`);
    return items.map(({ metadata, spec }) => `${metadata.labels.name} ${spec.nodeName}`).sort();
  };
  await expect
    .poll(running, { timeout: 30_000 })
    .toEqual(["exact", "without"].flatMap((name) => nodes.map((node) => `${name} ${node}`)));
  await cluster.patch(`${NODES}/d-tainted`, { spec: { taints: [{ key: "quiet", effect: "NoSchedule" }] } });

  const expected = new Set(await running());
  const verbs = new Set();
  for (let round = 0; round < 14; round++) {
    const [node, key] = [pick(nodes), pick(["a", "b"])];
    const present = (await cluster.get(`${NODES}/${node}`)).metadata.labels[key];
    const value = pick(["1", "2", undefined].filter((each) => each !== present));
    await ui.open(`#/nodes/${node}`);
    await ui.stage("label", value ? `${key}=${value}` : `${key}-`);
    await expect(ui.preview).toContainText("kinds of selector");
    const told = [...(await ui.preview.innerText()).matchAll(/DaemonSet agents\/(\w+) (loses|starts a pod on) (\S+)/g)];
    for (const [, name, verb, on] of told) {
      expect(expected.has(`${name} ${on}`), `${name} ${verb} ${on}`).toBe(verb === "loses");
      expected[verb === "loses" ? "delete" : "add"](`${name} ${on}`);
      verbs.add(verb);
    }
    await (told.some(([, , verb]) => verb === "loses") ? ui.applyDangerous() : ui.apply());
    await expect.poll(running, { timeout: 30_000 }).toEqual([...expected].sort());
  }
  expect(verbs.size).toBe(2);
});

test("the labels page shows values, readers, misspellings and selectors that match nothing", async ({
  ui,
  page,
  cluster,
}) => {
  await makeProject(cluster, "odd", { labels: { tier: "prdo" } });
  await ui.open("#/labels");
  await ui.expectRow("Labels", { Key: "team", "Used by": "3 quotas" });
  await ui.expectRow("Labels", { Key: "example.com/exposrue", Remark: "Misspelt? Others have example.com/exposure" });
  await ui.expectRow("Labels", { Key: "tier", Remark: "A value may be misspelt" });
  await ui.expectRow("Labels", { Key: "user", Projects: "0", Remark: "On no project" });
  await page.getByRole("link", { name: "example.com/exposure", exact: true }).click();
  await ui.expectRow("Values", { Value: "internal", Projects: "2" });
  await ui.tab("Used by").click();
  await expect(ui.panel).toContainText(
    "IngressController openshift-ingress/partners matches no projectNothing has “pubilc”, but some have “public”.",
  );
  await page.getByRole("link", { name: "Of nodes" }).click();
  await ui.expectRow("Labels", { Key: "example.com/storage", Nodes: "2", "Used by": "1 project, 1 Tuned" });
});

test("a saved snapshot carries the readers, and an older one says that they were not collected", async ({
  ui,
  page,
}) => {
  await ui.open("#/open");
  const saved = await ui.download("Save snapshot");
  expect(saved).not.toContain("203.0.113.40");
  await page
    .getByLabel("Snapshot files")
    .setInputFiles({ name: "saved.json", mimeType: "text/plain", buffer: Buffer.from(saved) });
  await expect(ui.main).toContainText("saved.json, taken");
  await ui.open("#/projects/portal-prod");
  await ui.stage("label", "example.com/exposure-");
  await expect(ui.preview).toContainText(/takes its egress IP from portal-prod.*kinds of selector.$/);
  await ui.button("Discard").click();

  await ui.open("#/open");
  await page.getByLabel("Snapshot files").setInputFiles("tests/stored/snapshot-1.json");
  await expect(ui.main).toContainText("snapshot-1.json, taken");
  await ui.open("#/projects/portal-prod?tab=used-by");
  await expect(ui.panel).toContainText(/Checked 0 kinds of selector. Not collected: \d+ kinds/);
});
