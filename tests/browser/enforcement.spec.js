// Whether a quota is enforced, by dry runs against the sandbox's admission.
import { readFileSync } from "node:fs";

import { expect, test } from "../support/fixtures.js";
import {
  forcePod,
  freeze,
  makeFrozenQuota,
  makeOpenProject,
  makeQuota,
  NAMESPACES,
  QUOTAS,
} from "../support/objects.js";

const PROBES = /\/namespaces\/[^/]+\/[a-z]+\?.*dryRun/;
const section = (ui) => ui.page.getByRole("region", { name: "Enforcement" });
const selecting = (name) => ({ labels: { matchLabels: { trial: name } } });

async function expectVerdict(ui, verdict) {
  await ui.button("Test enforcement").click();
  await expect(section(ui).locator(".notice > strong")).toHaveText(verdict, { timeout: 30_000 });
  await expect(section(ui).getByRole("progressbar")).toHaveCount(0, { timeout: 30_000 });
}

async function makeCounted(cluster, name, quota) {
  const path = await makeQuota(cluster, name, selecting(name), quota);
  await expect.poll(async () => (await cluster.get(path)).status?.total?.used).toBeDefined();
}

test.beforeEach(({ ui }) => ui.expectErrors(/status of 403/));

test("the demo shows both outcomes, only when asked, and nothing is made", async ({ ui, page, cluster }) => {
  const [urls, pods] = [ui.recordRequests(), async () => (await cluster.get("/api/v1/pods")).items.length];
  const before = await pods();
  await ui.open("#/quotas/team-ledger");
  await expect(ui.main).toContainText("Status agrees with audit", { timeout: 20_000 });
  expect(JSON.parse(await ui.download("Download JSON")).quotas[0].enforcement).toBeNull();
  expect(urls.filter((url) => PROBES.test(url))).toEqual([]);
  await expectVerdict(ui, "Enforced");
  await ui.expectColumn("Probes", "Outcome", ["Refused", "Refused", "Refused"]);

  await ui.open("#/quotas/team-search");
  await expectVerdict(ui, "Not enforced");
  await ui.expectRow("Probes", {
    Project: "search-prod",
    Outcome: "Accepted",
    Probe: "A Pod that adds 1, with 6 of 5 in use",
  });
  await ui.button("Show: pods in search-prod").click();
  await expect(ui.dialog).toContainText(/201.*POST \/api\/v1\/namespaces\/search-prod\/pods\?.*dryRun=All/s);
  await page.keyboard.press("Escape");
  await ui.open("#/");
  await ui.expectRow("Needs attention", { What: "Quota is not enforced", Where: "team-search" });
  expect(await pods()).toBe(before);
});

test("all quotas are tested from the audit page, and the reports hold each request and answer", async ({ ui }) => {
  await ui.open("#/audit");
  await ui.button("Test enforcement").click();
  await expect(section(ui)).toContainText("Not enforced: 1", { timeout: 30_000 });
  const { quotas } = JSON.parse(await ui.download("Download JSON"));
  expect(Object.fromEntries(quotas.map(({ name, enforcement }) => [name, enforcement.verdict]))).toEqual({
    "all-prod": "enforced",
    "crq-test-6": "inconclusive",
    "limit-bob": "inconclusive",
    "owner-payments": "enforced",
    "owner-web": "enforced",
    "team-ledger": "enforced",
    "team-search": "not-enforced",
    "team-vision": "enforced",
  });
  expect(quotas.find(({ name }) => name === "team-ledger").enforcement.probes[0]).toMatchObject({
    request: { method: "POST", body: { kind: "Pod" } },
    answer: { code: 403, message: expect.stringContaining("exceeded quota: team-ledger") },
  });
  expect(await ui.download("Download HTML")).toMatch(/Not enforced.*dryRun=All/s);
});

test("a status that misses a project refuses a huge pod, and is still found out", async ({ ui, cluster }) => {
  for (const name of ["seen", "missed"]) {
    await makeOpenProject(cluster, name, { labels: { trial: "gap", "pod-security.kubernetes.io/warn": "restricted" } });
    await forcePod(cluster, name, "one", { requests: { cpu: "400m" } });
  }
  const used = { "requests.cpu": "400m" };
  await makeFrozenQuota(cluster, "gap", selecting("gap"), { "requests.cpu": "1" }, used, { seen: used });
  await ui.open("#/quotas/gap");
  await expectVerdict(ui, "Not enforced");
  await ui.expectRow("Probes", { Project: "missed", Probe: "A Pod that adds 0.201 cores, with 0.8 of 1 core in use" });
});

test("a probe keeps to restricted pod security, the LimitRange and the scope", async ({ ui, cluster }) => {
  await makeOpenProject(cluster, "strict", {
    labels: { trial: "fit", "pod-security.kubernetes.io/enforce": "restricted" },
  });
  await makeOpenProject(cluster, "exempt", { labels: { trial: "fit", "openshift.io/run-level": "1" } });
  const range = (limits) => ({ metadata: { name: "range" }, spec: { limits } });
  await cluster.post(`${NAMESPACES}/strict/limitranges`, range([{ type: "Container", max: { cpu: "1" } }]));
  await makeCounted(cluster, "fit", { hard: { "requests.cpu": "4", pods: "9" }, scopes: ["Terminating"] });
  await ui.open("#/quotas/fit");
  await expectVerdict(ui, "Enforced");
  await ui.expectRow("Probes", { Project: "exempt", Outcome: "Accepted, as expected" });
  await expect(section(ui)).toContainText(
    /OpenShift never enforces in exempt.*Not tested: pods. It still has room for 9/,
  );

  await cluster.patch(`${NAMESPACES}/strict/limitranges/range`, range([{ type: "Pod", max: { cpu: "2" } }]));
  await expectVerdict(ui, "Inconclusive");
  await expect(section(ui)).toContainText("A LimitRange answered first");
});

test("another quota's refusal, a failure and a lack of rights are inconclusive", async ({ ui, cluster }) => {
  await makeOpenProject(cluster, "both", { labels: { trial: "z-second" } });
  await makeQuota(cluster, "a-first", selecting("z-second"), { hard: { pods: "0" } });
  await makeCounted(cluster, "z-second", { hard: { pods: "0" } });
  await ui.open("#/quotas/z-second");
  await expectVerdict(ui, "Inconclusive");
  await expect(section(ui)).toContainText("Another quota, a-first, answered first");

  const recover = await ui.fail(PROBES, 500, "POST");
  await ui.open("#/quotas/team-ledger");
  await expectVerdict(ui, "Inconclusive");
  await expect(section(ui)).toContainText("The server failed");
  recover();

  await ui.signInAs(cluster.kubeconfigs.reader);
  await ui.open("#/quotas/team-ledger");
  await expectVerdict(ui, "Inconclusive");
  await expect(section(ui)).toContainText("You have no right to create it there");
});

test("a pod that goes between the count and the probe accuses no quota", async ({ ui, page, cluster }) => {
  await makeOpenProject(cluster, "busy", { labels: { trial: "busy" } });
  const pod = await forcePod(cluster, "busy", "one", { requests: { cpu: "500m" } });
  await makeCounted(cluster, "busy", { hard: { "requests.cpu": "1" } });
  const used = async () => (await cluster.get(`${QUOTAS}/busy`)).status.total.used["requests.cpu"];
  const deleteFirst = async (route) => {
    await cluster.delete(pod);
    await expect.poll(used).toBe("0");
    await route.fallback();
  };
  await page.route(PROBES, deleteFirst, { times: 1 });
  await ui.open("#/quotas/busy");
  await expectVerdict(ui, "Enforced");
  await ui.expectColumn("Probes", "Probe", ["A Pod that adds 1.001 cores, with 0 of 1 core in use"]);
});

test("a result outlives its page and a reload, until the spec changes", async ({ ui, page, cluster }) => {
  const release = await ui.hold(PROBES);
  await ui.open("#/quotas/team-ledger");
  await ui.button("Test enforcement").click();
  await expect(ui.button("Download JSON")).toBeDisabled();
  await ui.open("#/audit");
  release();
  await ui.expectRow("Enforcement", { Quota: "team-ledger", Verdict: "Enforced" });
  await ui.open("#/quotas/team-ledger");
  await page.reload();
  await cluster.patch(`${QUOTAS}/team-ledger`, { metadata: { labels: { other: "change" } } });
  await expect(section(ui)).toContainText(/Enforced.*Tested \d/);
  for (const pods of [9, 8]) {
    await cluster.patch(`${QUOTAS}/team-ledger`, { spec: { quota: { hard: { pods } } } });
    await expect(page.getByRole("group", { name: "pods", exact: true })).toContainText(`8 of ${pods}`);
    await expect(section(ui)).toContainText("Not tested. The test asks");
  }
});

test("a project admin tests their own projects, and a snapshot cannot be tested", async ({ ui, page, cluster }) => {
  await ui.signInAs(cluster.kubeconfigs.dev);
  await ui.open("#/quotas/team-search");
  await expectVerdict(ui, "Not enforced");
  await expect(section(ui)).toContainText("Only the projects that can be seen were tried");
  await ui.open("#/open");
  const buffer = readFileSync("tests/stored/snapshot-2.json");
  await page.getByLabel("Snapshot files").setInputFiles({ name: "old.json", mimeType: "text/plain", buffer });
  await expect(ui.main).toContainText("old.json, taken");
  await ui.open("#/quotas/team-search");
  await expect(ui.button("Test enforcement")).toHaveAttribute("title", "A snapshot has no server to ask");
});

test("an enforced quota is put in doubt once its status is untrue", async ({ ui, cluster }) => {
  await makeOpenProject(cluster, "first", { labels: { trial: "drift" } });
  await makeCounted(cluster, "drift", { hard: { "requests.cpu": "2" } });
  await ui.open("#/quotas/drift");
  await expectVerdict(ui, "Enforced");
  await freeze(cluster, "drift");
  await makeOpenProject(cluster, "second", { labels: { trial: "drift" } });
  await expect(section(ui)).toContainText("this may no longer hold", { timeout: 30_000 });
  await expect(ui.main.locator(".page-head")).not.toContainText("Enforced");
  await ui.open("#/audit");
  await ui.expectRow("Enforcement", { Quota: "drift", Verdict: "Enforced, but in doubt" });
  await expect(section(ui)).toContainText(/but in doubt: 1.*Enforced: 0/);
});

test("a limit whose probes fail keeps a quota from an all-clear", async ({ ui, cluster }) => {
  await makeOpenProject(cluster, "first", { labels: { trial: "half" } });
  await makeCounted(cluster, "half", { hard: { "requests.cpu": "2", "requests.storage": "1Gi" } });
  await ui.fail(/persistentvolumeclaims\?.*dryRun/, 403, "POST");
  await ui.open("#/quotas/half");
  await expectVerdict(ui, "Enforced, partly tested");
  await expect(section(ui)).toContainText("The probes of requests.storage were inconclusive");
  await expect(ui.main.locator(".page-head")).not.toContainText("Enforced");
});
