// The whole console on files, which here are what the real `oc` writes.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

import { expect, test } from "../support/fixtures.js";
import { file } from "../support/files.js";
import { forcePod, makeProject, NAMESPACES } from "../support/objects.js";

const banner = (page) => page.getByText("Snapshot, not a live cluster");
const KINDS =
  "nodes,namespaces,clusterresourcequotas,schedulers,pods,services,persistentvolumeclaims,secrets,resourcequotas";

async function choose(ui, files, label = "Snapshot files") {
  await ui.open("#/open");
  await ui.page.getByLabel(label).setInputFiles(files);
}

const comparable = (quotas) =>
  quotas.map(({ name, verdict, findings, unchecked, advice }) => ({
    name,
    verdict,
    findings,
    advice,
    unchecked: unchecked.map((gap) => [gap.resource, gap.projects]),
  }));

async function auditOf(ui) {
  await ui.open("#/audit");
  await expect(ui.button("Download JSON")).toBeEnabled({ timeout: 20_000 });
  return comparable(JSON.parse(await ui.download("Download JSON")).quotas);
}

test("the command on the page gives a file on which every page works, and nothing is sent", async ({
  ui,
  page,
  cluster,
}, info) => {
  await ui.open("#/open");
  const folder = info.outputPath();
  const env = { ...process.env, KUBECONFIG: cluster.kubeconfigs.admin };
  execFileSync("bash", ["-c", await page.locator("pre").first().textContent()], { cwd: folder, env });
  await choose(ui, `${folder}/cluster.json`);
  await ui.expectRow("Kinds", { Kind: "pods", Objects: "71", "Collected for": "The whole cluster" });
  await ui.expectRow("Kinds", { Kind: "limitranges", "Collected for": "Not collected" });
  await expect(page.getByRole("main")).toContainText("is taken to be whole");

  const requests = [];
  page
    .on("request", (request) => requests.push(request.url()))
    .on("websocket", (socket) => requests.push(socket.url()));
  await ui.open("#/");
  await expect(page.getByRole("row", { name: "Status is not true" })).toContainText("team-search");
  await ui.open("#/projects/ledger-dev?tab=pods");
  await expect(ui.table("Pods")).toHaveAttribute("aria-rowcount", "6");
  await ui.tab("Room").click();
  await ui.expectRow("Room", { Room: "No room", "Bound by": "team-ledger" });
  await ui.tab("YAML").click();
  await expect(ui.panel).toContainText("kind: Namespace");
  await ui.open("#/quotas/owner-payments");
  await ui.expectRow("Usage by project", { Project: "billing-prod", pods: "13" });
  await expect(page.getByRole("region", { name: "Audit" })).toContainText("The secrets were not collected");
  await page.getByRole("button", { name: /^Fix: on portal-dev/ }).click();
  await expect(page.getByRole("main")).toContainText(
    /joins the quota owner-payments.*oc annotate namespace portal-dev/,
  );

  await ui.open("#/nodes/infra-0");
  await expect(banner(page)).toBeVisible();
  await ui.stage("label", "region=moved");
  await expect(ui.preview).toContainText(/left with no node.*edge-router/);
  await expect(ui.panel).toContainText("oc label node infra-0 region=moved --overwrite");
  await expect(ui.applyButton).toBeDisabled();
  await page.keyboard.press("Control+Enter");
  expect(requests.filter((url) => !url.includes("/console/"))).toEqual([]);

  await ui.button("Close snapshot").click();
  await ui.button("Discard and leave").click();
  await expect(page.getByRole("banner")).toContainText("Live");
  await expect(banner(page)).toBeHidden();
});

test("JSON, YAML and PowerShell's UTF-16 all give the live audit @slow", async ({ ui, cluster }) => {
  const live = (await auditOf(ui)).filter((quota) => quota.name !== "team-vision");
  const [json, yaml] = [
    await cluster.kubectl("get", KINDS, "-A", "-o", "json"),
    await cluster.kubectl("get", KINDS, "-A", "-o", "yaml"),
  ];
  for (const content of [json, yaml, Buffer.from(`\ufeff${yaml.replaceAll("\n", "\r\n")}`, "utf16le")]) {
    await choose(ui, file("saved.txt", content));
    expect(await auditOf(ui)).toEqual(expect.arrayContaining(live));
  }
});

test("a long list opens whole, and gives nothing if it is cut short @firefox", async ({ ui, page }) => {
  const annotations = { note: "é".repeat(1000) };
  const items = Array.from({ length: 6000 }, (_, at) => ({ metadata: { name: `long-${at}`, annotations } }));
  const text = JSON.stringify({ apiVersion: "v1", items, kind: "NamespaceList" }, null, 2);
  await ui.open("#/open");
  await page.getByLabel("Snapshot files").setInputFiles(file("cut.json", text.slice(0, -100)));
  await expect(ui.main).toContainText("cut short");
  await page.getByLabel("Snapshot files").setInputFiles(file("long.json", text));
  await expect(page.getByRole("navigation")).toContainText(/Projects\s*6,000/);
});

test("a saved snapshot gives the same audit, and holds nothing private", async ({ ui, page, cluster }) => {
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": "hunter2", kept: "yes" };
  await makeProject(cluster, "private", {
    labels: { tier: "dev" },
    annotations: { ...annotations, "openshift.io/requester": "payments+ops@example.com" },
  });
  await forcePod(
    cluster,
    "private",
    "p",
    {},
    { containers: [{ name: "c", image: "i", args: ["hunter2"], env: [{ name: "KEY", value: "hunter2" }] }] },
  );
  await cluster.patch(`${NAMESPACES}/private/pods/p`, { metadata: { annotations: { agent: "hunter2" } } });
  await cluster.post(`${NAMESPACES}/private/secrets`, {
    metadata: { name: "hunter2" },
    stringData: { key: "hunter2" },
  });
  await cluster.post(`${NAMESPACES}/private/services`, {
    metadata: { name: "s", annotations: { note: "hunter2" } },
    spec: { ports: [{ port: 80 }] },
  });
  const live = await auditOf(ui);
  await ui.open("#/quotas/owner-payments");
  const one = await ui.download("Save snapshot");
  await ui.open("#/open");
  const whole = await ui.download("Save snapshot");

  for (const text of [whole, one]) {
    expect(text).not.toMatch(/hunter2|aHVudGVyMg|SETTING_0|managedFields/);
    expect(JSON.parse(text)).toMatchObject({
      kind: "List",
      shiftmeter: { format: 3, user: "admin", counts: { secrets: { private: 1 } } },
    });
  }
  expect(one).not.toContain("vision");
  await choose(ui, file("whole.json", whole));
  expect(await auditOf(ui)).toEqual(live);
  await choose(ui, file("one.json", one));
  expect(await auditOf(ui)).toEqual(live.filter((quota) => quota.name === "owner-payments"));
  await ui.open("#/quotas/owner-payments");
  await ui.expectRow("Near misses", { Project: "portal-dev" });
  await ui.expectRow("Usage by project", { Project: "billing-prod", "Also limited by": "Not known" });
  await ui.open("#/projects/ledger-dev");
  await ui.stage("label", "tier=prod");
  await expect(ui.preview).toContainText("The effect on other quotas is not known");
  await ui.button("Discard").click();
  await ui.open("#/nodes");
  await expect(page.getByRole("main")).toContainText("The nodes were not collected");
});

for (const user of ["reader", "dev"]) {
  test(`the snapshot of ${user}, who has fewer rights, gives their audit too @slow`, async ({ ui, cluster }) => {
    ui.expectErrors(/403/);
    await ui.signInAs(cluster.kubeconfigs[user]);
    const live = await auditOf(ui);
    await ui.open("#/open");
    await choose(ui, file("saved.json", await ui.download("Save snapshot")));
    expect(await auditOf(ui)).toEqual(live);
  });
}

test("a row that moves while a snapshot is saved is unchecked, not wrong", async ({ ui, page, cluster }) => {
  await page.route(
    /(namespaces\/ledger-dev|api\/v1)\/pods\?/,
    async (route) => {
      const response = await route.fetch();
      await forcePod(cluster, "ledger-dev", "latecomer");
      await expect
        .poll(() =>
          cluster.kubectl("get", "clusterresourcequota", "team-ledger", "-o", "jsonpath={.status.total.used.pods}"),
        )
        .toBe("9");
      await route.fulfill({ response });
    },
    { times: 1 },
  );
  await ui.open("#/open");
  await choose(ui, file("saved.json", await ui.download("Save snapshot")));
  await expect(banner(page)).toBeVisible();
  expect(await auditOf(ui)).toContainEqual(
    expect.objectContaining({ name: "team-ledger", verdict: "partial", findings: [] }),
  );
});

async function inspect(cluster, folder) {
  const env = { ...process.env, KUBECONFIG: cluster.kubeconfigs.admin };
  // It fails to fetch logs from pods that never ran, and writes the rest.
  for (const subject of ["namespace/ledger-stage", "clusterresourcequota/team-ledger", "nodes"]) {
    execFileSync("bash", ["-c", `oc adm inspect ${subject} --dest-dir ${folder} >/dev/null 2>&1 || true`], { env });
  }
  mkdirSync(`${folder}/host_service_logs`);
  writeFileSync(`${folder}/host_service_logs/kubelet.log`, "not: [yaml");
}

test("an `oc adm inspect` folder opens, chosen or dropped, and absent projects are unchecked", async ({
  ui,
  page,
  cluster,
  context,
}, info) => {
  const folder = info.outputPath("inspect.local");
  await inspect(cluster, folder);
  await choose(ui, folder, "Snapshot folder");
  await ui.expectRow("Kinds", { Kind: "pods", Objects: "3", "Collected for": "1 project" });
  await expect(page.getByRole("main")).toContainText(/inspect.local, taken .*unread: logs/);
  await expect(page.getByRole("main")).not.toContainText("Skipped");
  expect(await auditOf(ui)).toMatchObject([
    { name: "team-ledger", verdict: "partial", findings: [], unchecked: [["namespaces", 1]] },
  ]);

  await ui.button("Close snapshot").click();
  await ui.open("#/projects");
  await ui.expectRow("Projects", { Name: "dma" });
  const session = await context.newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 600,
      y: 400,
      data: { items: [], files: [folder], dragOperationsMask: 1 },
    });
  }
  await expect(banner(page)).toBeVisible();
  await ui.expectColumn("Projects", "Name", ["ledger-stage"]);
  await ui.open("#/projects/ledger-dev");
  await expect(ui.panel).toContainText("This project was not collected");
});

test("a bad file names its line, and never replaces what is open", async ({ ui, page }) => {
  await choose(ui, "tests/stored/snapshot-1.json");
  await expect(banner(page)).toBeVisible();
  for (const [name, content, message] of [
    [
      "cut.json",
      readFileSync("tests/stored/snapshot-1.json", "utf8").split("\n").slice(0, 9).join("\n"),
      "cut.json, line 9: The JSON ends too soon",
    ],
    ["must-gather.tar.gz", "x", "Unpack it first"],
    ["<img src=x>.yaml", "a: [", "<img src=x>.yaml, line"],
  ]) {
    await choose(ui, file(name, content));
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(page.getByRole("main")).toContainText("snapshot-1.json, taken");
  }
  await ui.open("#/nodes");
  await expect(ui.table("Nodes")).toHaveAttribute("aria-rowcount", "15");
});

test("rules go by the snapshot's time", async ({ ui, page }) => {
  const saved = JSON.parse(readFileSync("tests/stored/snapshot-1.json", "utf8"));
  const pod = saved.items.find((item) => item.kind === "Pod" && item.metadata.namespace === "ledger-dev");
  Object.assign(pod.metadata, { deletionTimestamp: "2020-01-01T00:00:00Z", deletionGracePeriodSeconds: 30 });
  for (const [time, verdict] of [
    ["2020-01-01T00:00:10Z", "agrees"],
    ["2020-01-01T00:01:00Z", "differs"],
  ]) {
    await choose(ui, file("then.json", JSON.stringify({ ...saved, shiftmeter: { ...saved.shiftmeter, time } })));
    expect(await auditOf(ui)).toContainEqual(expect.objectContaining({ name: "team-ledger", verdict }));
  }
  await page.reload();
  await expect(page.getByRole("main")).toContainText("The reload closed your snapshot");
});

test("reading can be cancelled, and a reader that an upgrade took away is told of", async ({ ui, page, context }) => {
  ui.expectErrors(/404/);
  const held = [];
  await context.route(/reader_bg\.wasm/, (route) => held.push(route));
  await choose(ui, "tests/stored/snapshot-1.json");
  await expect(page.getByRole("progressbar", { name: "Reading files" })).toBeVisible();
  await expect.poll(() => held.length).toBe(1);
  await ui.button("Cancel").click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await choose(ui, "tests/stored/snapshot-1.json");
  await expect.poll(() => held.length).toBe(2);
  await held[1].fulfill({ status: 404, body: "" });
  await expect(page.getByRole("alert")).toContainText("If Shiftmeter has just been upgraded, reload");
  await expect(page.getByRole("banner")).toContainText("Live");
});

for (const [host, answer] of [
  ["answers 404", { status: 404, contentType: "text/html", body: "<h1>Not found</h1>" }],
  ["answers every path with a page", { contentType: "text/html", body: "<h1>Home</h1>" }],
]) {
  test(`on a static host that ${host}, the console starts with its sample`, async ({ ui, page }) => {
    ui.expectErrors(/404/);
    await page.route(/\/apis?[/?]/, (route) => route.fulfill(answer));
    await ui.open("");
    await expect(page).toHaveURL(/#\/open$/);
    await expect(page.getByRole("main")).toContainText("There is no cluster behind this page");
    await ui.button("Try the sample").click();
    await ui.open("#/quotas/team-search");
    await ui.expectRow("Findings", { Finding: "Missing project", Project: "search-prod" });
  });
}

test("the second command on the page completes the audit, with no Secret's contents @slow", async ({
  ui,
  page,
  cluster,
}, info) => {
  await cluster.post(`${NAMESPACES}/dma/secrets`, { metadata: { name: "s" }, stringData: { key: "hunter2" } });
  // A list whose objects all lie in one project would vouch for that project alone.
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  await cluster.post(`${NAMESPACES}/dma/persistentvolumeclaims`, { metadata: { name: "c" }, spec });
  const live = await auditOf(ui);
  await ui.open("#/open");
  await expect(page.locator("pre")).toHaveCount(3);
  const options = { cwd: info.outputPath(), env: { ...process.env, KUBECONFIG: cluster.kubeconfigs.admin } };
  execFileSync("bash", ["-ec", (await page.locator("pre").allTextContents()).join("\n")], options);
  expect(readFileSync(info.outputPath("secrets.json"), "utf8")).not.toMatch(/hunter2|aHVudGVyMg/);
  await choose(ui, info.outputPath(), "Snapshot folder");
  await expect(banner(page)).toBeVisible();
  expect(await auditOf(ui)).toEqual(live);
});

test("single objects are shown, and nothing is concluded from them", async ({ ui, page }) => {
  await choose(ui, "tests/files/one-node", "Snapshot folder");
  await ui.expectRow("Kinds", { Kind: "nodes", Objects: "1", "Collected for": "Single objects, not a list" });
  await ui.open("#/nodes");
  await ui.expectColumn("Nodes", "Name", ["worker-0"]);
  await expect(ui.main).toContainText("The cluster may have others");
  await ui.open("#/projects/edge-router");
  await expect(ui.panel).toContainText("Runs on");
  await expect(ui.main).not.toContainText("No node");
  await ui.open("#/projects/elsewhere");
  await expect(ui.panel).toContainText("This project was not collected");

  await choose(ui, "tests/files/no-namespace-file", "Snapshot folder");
  await expect(page.getByRole("status").filter({ hasText: "no-namespace-file" })).toBeVisible();
  await ui.open("#/projects/ledger-dev?tab=pods");
  await expect(ui.panel).toContainText("Its labels and annotations are not known");
  await ui.expectRow("Pods", { Name: "ledger-0" });
});

test("a project whose Namespace is not in the files is not said to be free of quotas", async ({ ui }) => {
  const quotas = { kind: "ClusterResourceQuotaList", apiVersion: "quota.openshift.io/v1", items: [] };
  const { items } = JSON.parse(readFileSync("tests/stored/snapshot-3.json", "utf8"));
  const pods = {
    kind: "List",
    items: items.filter((it) => it.kind === "Pod" && it.metadata.namespace === "ledger-dev"),
  };
  await choose(ui, [file("quotas.json", JSON.stringify(quotas)), file("pods.json", JSON.stringify(pods))]);
  await expect(banner(ui.page)).toBeVisible();
  await ui.open("#/projects/ledger-dev?tab=room");
  await expect(ui.panel).toContainText(/There may be less room.*labels are not known.*No known quota limits/);
});
