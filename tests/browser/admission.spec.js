// Whether pods would be admitted, and which workloads a quota is refusing, with the real controllers.
import { expect, test } from "../support/fixtures.js";
import { makeDeployment, makeOpenProject, makePod, makeQuota, NAMESPACES, QUOTAS } from "../support/objects.js";

const answer = (ui) => ui.page.getByRole("region", { name: "Would it be admitted?" }).getByRole("status").first();
const field = (ui, name) => ui.panel.getByRole("textbox", { name, exact: true });

async function makeLimited(cluster, name, hard) {
  await makeOpenProject(cluster, name, { labels: { room: name } });
  const path = await makeQuota(cluster, name, { labels: { matchLabels: { room: name } } }, { hard });
  await expect.poll(async () => (await cluster.get(path)).status?.total?.used).toBeDefined();
  return path;
}

test("as many pods fit as the server admits, with defaults and under every quota", async ({ ui, cluster }) => {
  await makeLimited(cluster, "sized", { "requests.cpu": "1", "limits.memory": "8Gi" });
  const limits = [{ type: "Container", default: { memory: "1Gi" }, max: { cpu: "2" } }];
  await cluster.post(`${NAMESPACES}/sized/limitranges`, { metadata: { name: "range" }, spec: { limits } });
  await ui.open("#/projects/sized?tab=room");
  await field(ui, "CPU request").fill("300m");
  await field(ui, "Replicas").fill("5");
  await expect(answer(ui)).toContainText("5 new pods would not all be admitted");
  await expect(answer(ui)).toContainText("is limited to 2 cores of CPU and 1 GiB of memory");
  await expect(answer(ui)).toContainText("3 more fit now, bound by requests.cpu of sized");
  await expect(answer(ui)).toContainText("requests.cpu from 1 to 1.5 cores");
  const make = (name) => makePod(cluster, "sized", name, { requests: { cpu: "300m" } });
  for (const name of ["a", "b", "c"]) await make(name);
  await expect(make("d")).rejects.toThrow(/exceeded quota: sized/);
  await expect(answer(ui)).toContainText("No more fit now");

  await field(ui, "CPU request").fill("0");
  await expect(answer(ui)).toContainText("5 new pods would be admitted");
  await cluster.post(`${NAMESPACES}/sized/resourcequotas`, {
    metadata: { name: "own" },
    spec: { hard: { pods: "4" } },
  });
  await expect(answer(ui)).toContainText("1 more fits now, bound by pods of its own ResourceQuota own");
  await expect(answer(ui).getByRole("button", { name: "Copy as a command" })).toBeVisible();
  await field(ui, "CPU limit").fill("3");
  await expect(answer(ui)).toContainText(
    "By the LimitRange range, each container must have a cpu limit of at most 2 cores",
  );
  await field(ui, "Memory request").fill("512m");
  await expect(ui.panel).toContainText("Did you mean 512Mi?");
  await expect(answer(ui)).toBeEmpty();
});

test("a blocked rollout shows everywhere, and finishes after the staged raise", async ({ ui, page, cluster }) => {
  const quota = await makeLimited(cluster, "rolling", { "requests.cpu": "1" });
  const web = await makeDeployment(cluster, "rolling", "web", 2, "400m");
  const containers = [{ name: "main", image: "registry.example/next", resources: { requests: { cpu: "600m" } } }];
  await cluster.patch(web, { spec: { template: { spec: { containers } } } });
  const why = "Its next pod needs 0.6 cores of requests.cpu, and rolling has 0.2 cores left";
  await ui.open("#/quotas/rolling");
  await ui.expectRow("Blocked workloads", { Workload: "Deployment/web", Project: "rolling", Why: why });
  await ui.open("#/");
  await ui.expectRow("Needs attention", { What: "Rollout is blocked", Where: "rolling/web", Detail: why });
  await page.getByRole("link", { name: "rolling/web" }).click();
  await expect(ui.panel).toContainText(`A quota blocks 1 workloadDeployment/web: ${why}`);
  await expect(answer(ui)).toContainText(/The rollout would be blocked.*from 1 to 1.6 cores/);

  await ui.button("Stage this raise").click();
  await expect(ui.pair("requests.cpu")).toContainText("1600m");
  expect((await cluster.get(quota)).spec.quota.hard).toEqual({ "requests.cpu": "1" });
  await ui.apply();
  const status = async () => (await cluster.get(web)).status;
  await expect.poll(status, { timeout: 40_000 }).toMatchObject({ replicas: 2, updatedReplicas: 2 });
  await expect(ui.main).toContainText("No workload is blocked by this quota");
});

test("a quota that cannot be read is not said to have room", async ({ ui }) => {
  await ui.fail(/clusterresourcequotas/, 403);
  await ui.open("#/projects/portal-prod");
  await expect(ui.panel).toContainText(/A quota blocks 1 workload.*Its next pod needs/);
  await expect(ui.panel).not.toContainText("has room now");
});

test("a StatefulSet and a Job, which get no condition, are found too", async ({ ui, cluster }) => {
  await makeLimited(cluster, "quiet", { pods: "0" });
  const [labels, containers] = [{ app: "db" }, [{ name: "main", image: "registry.example/app" }]];
  const set = "/apis/apps/v1/namespaces/quiet/statefulsets";
  const template = { metadata: { labels }, spec: { containers } };
  await cluster.post(set, {
    metadata: { name: "db" },
    spec: { replicas: 2, selector: { matchLabels: labels }, template },
  });
  await cluster.post("/apis/batch/v1/namespaces/quiet/jobs", {
    metadata: { name: "once" },
    spec: { template: { spec: { containers, restartPolicy: "Never" } } },
  });
  await ui.open("#/quotas/quiet");
  await ui.expectColumn("Blocked workloads", "Workload", ["Job/once", "StatefulSet/db"]);
  await cluster.patch(`${set}/db`, { spec: { replicas: 0 } });
  await ui.expectColumn("Blocked workloads", "Workload", ["Job/once"]);
});

test("what could not be read gives no all-clear", async ({ ui, page }) => {
  const recover = [await ui.fail(/\/events\?/, 500), await ui.fail(/\/limitranges\?/, 500)];
  await ui.open("#/quotas/owner-web");
  await expect(ui.main).toContainText("Blocked workloads could not be read");
  await ui.open("#/");
  await expect(page.getByRole("list", { name: "Not checked" })).toContainText("blocked rollouts");
  await ui.open("#/projects/dma?tab=room");
  await field(ui, "CPU request").fill("1");
  await expect(answer(ui)).toContainText("The project’s limits could not be read");
  recover.forEach((each) => each());
  await expect(answer(ui)).toContainText(/1 new pod would be admitted.*No quota limits such pods/);
});

test("a project admin gets the same answer, and cannot stage the raise", async ({ ui, cluster }) => {
  ui.expectErrors(/status of 403/);
  await ui.signInAs(cluster.kubeconfigs.dev);
  await ui.open("#/projects/ledger-dev?tab=room");
  await ui.panel.getByRole("combobox", { name: "Workload" }).selectOption("StatefulSet/ledger");
  await expect(field(ui, "Replicas")).toHaveValue("5");
  await field(ui, "Replicas").fill("7");
  await expect(answer(ui)).toContainText("The smallest raise of team-ledger is pods from 8 to 10");
  await expect(ui.button("Stage this raise").first()).toHaveAttribute("title", /You lack the permission/);
});

test("a preview warns of a lower limit, and of a new member, that would stall a rollout", async ({ ui, cluster }) => {
  const quota = await makeLimited(cluster, "tight", { pods: "3" });
  await makeDeployment(cluster, "tight", "web", 2, "100m");
  await expect.poll(async () => (await cluster.get(quota)).status.total.used.pods).toBe("2");
  await ui.open("#/quotas/tight?tab=definition");
  await ui.addBox("limit").fill("pods=2");
  await expect(ui.preview).toContainText(/1 workload could not roll out under tight.*Deployment tight\/web/);
  await ui.button("Discard").click();
  await ui.open("#/projects/dma");
  await ui.stage("label", "room=tight");
  await expect(ui.preview).toContainText("1 workload could not roll out under tight");
  await cluster.patch(`${QUOTAS}/tight`, { spec: { quota: { hard: { pods: "4" } } } });
  await expect(ui.preview).not.toContainText("could not roll out");
});

test("a snapshot gives the same answers, and an older one says that it cannot", async ({ ui, page }) => {
  for (const [format, words] of [
    [3, /A quota blocks 1 workload.*The rollout would be blocked.*from 8 GiB to 36.5 GiB/],
    [2, /since an earlier release saved this snapshot/],
  ]) {
    await ui.open("#/open");
    await page.getByLabel("Snapshot files").setInputFiles(`tests/stored/snapshot-${format}.json`);
    await expect(ui.main).toContainText(`snapshot-${format}.json, taken`);
    await ui.open("#/projects/portal-prod?tab=room&workload=Deployment/web");
    await expect(ui.panel).toContainText(words);
  }
});

test("a Deployment that is refused its new ReplicaSet is foreseen, found, and freed by a raise", async ({
  ui,
  cluster,
}) => {
  const quota = await makeLimited(cluster, "sets", { "count/replicasets.apps": "1", pods: "10" });
  const path = await makeDeployment(cluster, "sets", "web", 1, "100m");
  await ui.open("#/projects/sets?tab=room&workload=Deployment/web");
  await expect(answer(ui)).toContainText("The rollout would be blocked");
  await expect(answer(ui)).toContainText("count/replicasets.apps from 1 to 2");

  await cluster.patch(path, { spec: { template: { metadata: { annotations: { again: "yes" } } } } });
  await ui.open("#/quotas/sets");
  const why = "Its new ReplicaSet needs 1 more of count/replicasets.apps, and sets has none left";
  await ui.expectRow("Blocked workloads", { Workload: "Deployment/web", Why: why });
  await cluster.patch(quota, { spec: { quota: { hard: { "count/replicasets.apps": "2" } } } });
  await expect(ui.main).toContainText("No workload is blocked by this quota.");
});

test("claims that are not counted, a project with no node and an untrue status each keep the answer from being a plain yes", async ({
  ui,
  cluster,
}) => {
  await makeLimited(cluster, "disks", { "requests.storage": "1Gi" });
  const [labels, containers] = [{ app: "db" }, [{ name: "main", image: "registry.example/app" }]];
  const claim = {
    metadata: { name: "data" },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "5Gi" } } },
  };
  await cluster.post("/apis/apps/v1/namespaces/disks/statefulsets", {
    metadata: { name: "db" },
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers } },
      volumeClaimTemplates: [claim],
    },
  });
  await ui.open("#/projects/disks?tab=room&workload=StatefulSet/db");
  await expect(answer(ui)).toContainText(
    /as far as could be checked.*claims that its new pods may get are not counted/,
  );

  for (const [project, warning] of [
    ["vision-next", "its pods would stay Pending"],
    ["search-prod", "which the audit finds untrue"],
  ]) {
    await ui.open(`#/projects/${project}?tab=room`);
    await field(ui, "CPU request").fill("100m");
    for (const name of ["Memory request", "Memory limit"]) await field(ui, name).fill("64Mi");
    await expect(answer(ui)).toContainText(warning, { timeout: 30_000 });
  }
});

test("the question is in the address, so a reload or a link gives the same answer", async ({ ui, page, cluster }) => {
  await makeLimited(cluster, "linked", { "requests.cpu": "1" });
  await ui.open("#/projects/linked?tab=room");
  await field(ui, "CPU request").fill("400m");
  await field(ui, "Replicas").fill("3");
  await expect(page).toHaveURL(/tab=room&replicas=3&requests\.cpu=400m$/);
  await page.reload();
  await expect(field(ui, "CPU request")).toHaveValue("400m");
  await expect(answer(ui)).toContainText(/3 new pods would not all be admitted.*2 more fit now/);
});
