// Projects in groups, quota against nodes, and exports that can be summed.
import { expect, test } from "../support/fixtures.js";
import { forcePod, makeOpenProject, NAMESPACES } from "../support/objects.js";

const GIB = 2 ** 30;
const total = (ui) => ui.page.getByRole("group", { name: "Total", exact: true });
const sum = (rows, column) => rows.reduce((all, row) => all + Number(row[column]), 0);

async function exported(ui, table) {
  const lines = (await ui.download(`Export ${table} as CSV`)).trim().split(/\r?\n/);
  const [head, ...rows] = lines.map((line) => line.slice(1, -1).split('","'));
  return rows.map((cells) => Object.fromEntries(cells.map((cell, at) => [head[at], cell])));
}

test("groups follow the cluster, and the total counts each project once", async ({ ui, page, cluster }) => {
  const pods = (await cluster.get("/api/v1/pods?fieldSelector=status.phase!=Succeeded")).items.length;
  await ui.open("#/capacity");
  await ui.expectRow("Project groups", {
    Quota: "team-search",
    Projects: "2",
    "CPU requested": "9",
    Storage: "400 GiB",
  });
  await expect(total(ui)).toContainText(new RegExp(`24 projects.*Pods${pods}Storage400 GiB`));
  expect(sum(await exported(ui, "Project groups"), "Pods")).toBeGreaterThan(pods);

  await page.getByRole("combobox", { name: "Group projects by" }).selectOption("annotation:openshift.io/requester");
  await expect(page).toHaveURL(/group=annotation:openshift.io\/requester$/);
  await makeOpenProject(cluster, "new");
  await cluster.patch(`${NAMESPACES}/new`, { metadata: { annotations: { "openshift.io/requester": "=1+1" } } });
  await forcePod(cluster, "new", "one", { requests: { cpu: "1500m", memory: "1Gi" }, limits: { memory: "2Gi" } });
  await ui.expectRow("Project groups", { "openshift.io/requester": "=1+1", Pods: "1", "Memory limits": "2 GiB" });
  const rows = await exported(ui, "Project groups");
  expect(sum(rows, "Pods")).toBe(pods + 1);
  expect(sum(rows, "CPU in use (cores)")).toBeGreaterThan(1);
  expect(rows.find((row) => row["openshift.io/requester"] === "'=1+1")).toMatchObject({
    "CPU requested (cores)": "1.5",
    "Memory limits (bytes)": String(2 * GIB),
  });
});

test("a figure that was not read is never 0", async ({ ui }) => {
  await ui.pretendManyPods();
  await ui.fail(/persistentvolumeclaims\?/, 403);
  await ui.fail(/clusterresourcequotas/, 404);
  await ui.open("#/capacity?group=label:team");
  await ui.expectRow("Project groups", { team: "search", Pods: "?", Storage: "?", "CPU in use": "?" });
  await expect(ui.main).toContainText("Storage is not known");
  expect((await exported(ui, "Project groups"))[0]).toMatchObject({ Pods: "", "Storage (bytes)": "" });
  await ui.button("Read all pods").click();
  await ui.expectRow("Project groups", { team: "search", Pods: "6", Storage: "?" });
});

test("projects show the same figures as columns, for a project admin too", async ({ ui, page, cluster }) => {
  await ui.open("#/projects?q=search");
  await ui.button("Columns").click();
  await page.getByRole("checkbox", { name: "Memory requested" }).check();
  await expect(page).toHaveURL(/cols=memory-requested/);
  await ui.expectRow("Projects", { Name: "search-prod", "Memory requested": "32 GiB" });

  ui.expectErrors(/status of 403/);
  await ui.signInAs(cluster.kubeconfigs.dev);
  await ui.open("#/projects?cols=cpu-in-use,pods,storage");
  await ui.expectRow("Projects", {
    Name: "search-prod",
    Pods: "4",
    Storage: "400 GiB",
    "CPU in use": expect.stringMatching(/^[2-7]/),
  });
  await ui.open("#/capacity?group=label:team");
  await ui.expectRow("Project groups", { team: "billing", Projects: "2", Pods: "19" });
  await expect(total(ui)).toContainText("4 projects");
});

test("unused quota, and what the quotas allow against the nodes", async ({ ui }) => {
  await ui.open("#/capacity");
  await ui.expectRow("Unused quota", { Quota: "team-ledger", "CPU unused": "2.3 of 4 cores", "Pods unused": "0 of 8" });
  await ui.expectRow("Unused quota", { Quota: "limit-bob", "Pods unused": "10 of 10" });
  await ui.expectRow("Unused quota", { Quota: "team-search", Remark: "status untrue" });
  // team-ledger lies within owner-payments, which overlaps all-prod in part.
  await ui.expectRow("Quotas against nodes", { "Node selector": "All nodes", "CPU allowed": "52 of 273 cores" });

  await ui.open("#/quotas/team-vision?tab=definition");
  await expect(ui.panel).toContainText(
    "requests.nvidia.com/gpu is limited to 8, but there is room for 4 on the 1 node",
  );
  await ui.addBox("limit").fill("requests.nvidia.com/gpu=4");
  await expect(ui.panel).not.toContainText("could never supply");
});

test("exports hold plain numbers in base units", async ({ ui }) => {
  await ui.open("#/quotas?q=owner-");
  const [fullest] = await exported(ui, "Quotas");
  expect(fullest).toMatchObject({ Name: "owner-payments", Unit: "bytes", Limit: String(20 * GIB), Projects: "5" });
  expect(Number(fullest["Fullness (%)"])).toBeCloseTo((100 * fullest.Used) / fullest.Limit, 1);
  const limits = await exported(ui, "limits by resource");
  expect(limits).toHaveLength(7);
  expect(limits).toContainEqual(
    expect.objectContaining({
      Quota: "owner-web",
      Resource: "requests.memory",
      Unit: "bytes",
      Used: String(4.5 * GIB),
      Unused: String(3.5 * GIB),
    }),
  );
  for (const [route, table, column] of [
    ["#/nodes", "Nodes", "CPU (cores)"],
    ["#/capacity", "Pools", "CPU allocatable (cores)"],
  ]) {
    await ui.open(route);
    const rows = await exported(ui, table);
    expect(sum(rows, column)).toBe(273);
    expect(rows.flatMap(Object.values).filter((cell) => /\d of \d|GiB/.test(cell))).toEqual([]);
  }
});
