import { expect, test } from "../support/fixtures.js";
import { labelsOf, makeNodes } from "../support/objects.js";

const WRITE = /nodes\/[^?]+\?pretty=false&fieldManager/;
const valuesOf = (cluster, paths, key) => Promise.all(paths.map(async (path) => (await labelsOf(cluster, path))[key]));

test("20 nodes are labelled in three clicks, and unlabelled by an undo", async ({ ui, page, cluster }) => {
  const paths = await makeNodes(cluster, "rack", 20);
  await ui.open("#/nodes?q=group=rack");
  await ui.selectAll();
  await ui.addBox("label").click();
  await page.keyboard.type("disk=ssd");
  await expect(ui.pair("disk")).toContainText("new on 20");
  await expect(ui.applyButton).toHaveText("Apply to 20 nodes");
  await ui.apply();
  expect(await valuesOf(cluster, paths, "disk")).toEqual(Array(20).fill("ssd"));
  await page.getByText("Result for each of 20").click();
  await ui.expectRow("Results", { Name: "rack-03", Result: "Applied." });

  await ui.openLastChange();
  await ui.apply();
  expect(await valuesOf(cluster, paths, "disk")).toEqual(Array(20).fill(undefined));
});

test("a range can be selected, mixed values show, and hidden rows are left alone", async ({ ui, page, cluster }) => {
  const paths = await makeNodes(cluster, "range", 6);
  await cluster.patch(paths[1], { metadata: { labels: { tier: "a" } } });
  await cluster.patch(paths[2], { metadata: { labels: { tier: "b" } } });
  await ui.open("#/nodes?q=group=range");
  await page.getByRole("checkbox", { name: "Select range-01" }).click();
  await page.getByRole("checkbox", { name: "Select range-04" }).click({ modifiers: ["Shift"] });
  await expect(ui.panel).toHaveAccessibleName("4 nodes");
  await expect(ui.pair("group")).toHaveText("group = rangeall 4");
  await expect(ui.pair("tier")).toHaveText("tier = 2 values2 of 4");

  await ui.stage("label", "seen=yes");
  await ui.filter.fill("group=range,tier");
  await expect(ui.panel).toContainText("The filter hides 2 selected nodes");
  await ui.apply();
  expect(await valuesOf(cluster, paths, "seen")).toEqual([undefined, "yes", "yes", undefined, undefined, undefined]);
});

test("a 429 is waited out, and failures can be retried", async ({ ui, page, cluster }) => {
  ui.expectErrors(/429|403/);
  const paths = await makeNodes(cluster, "flaky", 4);
  const throttled = [];
  let isBroken = true;
  await page.route(WRITE, (route) => {
    const url = route.request().url();
    if (url.includes("flaky-00") && throttled.push(Date.now()) === 1) {
      return route.fulfill({ status: 429, headers: { "retry-after": "1" }, json: { code: 429, message: "slow down" } });
    }
    return url.includes("flaky-02") && isBroken
      ? route.fulfill({ status: 403, json: { code: 403, message: "not today" } })
      : route.continue();
  });
  await ui.open("#/nodes?q=group=flaky");
  await ui.selectAll();
  await ui.stage("label", "a=1");
  await ui.applyButton.click();
  await expect(ui.panel).toContainText(/1 node failed.*flaky-02: not today.*Applied to 3 of 4/);
  expect(throttled[1] - throttled[0]).toBeGreaterThanOrEqual(1000);
  isBroken = false;
  await ui.button("Retry the rest").click();
  await ui.expectApplied();
  expect(await valuesOf(cluster, paths, "a")).toEqual(["1", "1", "1", "1"]);
});

test("applying shows progress and can be stopped; only what was written is logged", async ({ ui, page, cluster }) => {
  const paths = await makeNodes(cluster, "stop", 20);
  const held = [];
  await page.route(WRITE, (route) => held.push(route));
  await ui.open("#/nodes?q=group=stop");
  await ui.selectAll();
  await ui.stage("label", "a=1");
  await ui.applyButton.click();
  await expect.poll(() => held.length).toBe(6);
  await expect(page.getByRole("progressbar")).toBeVisible();
  await ui.button("Stop").click();
  await Promise.all(held.map((route) => route.continue()));
  await expect(ui.panel).toContainText(/Stopped with 14 nodes left.*Applied to 6 of 20/);
  expect((await valuesOf(cluster, paths, "a")).filter(Boolean)).toHaveLength(6);
  await ui.button("Discard").click();
  await ui.open("#/changes");
  await ui.expectColumn("Changes", "Objects", ["6 nodes"]);
});

test("with a second writer racing it through 500 edits, no update is lost on either side @slow", async ({
  ui,
  cluster,
}) => {
  test.setTimeout(180_000);
  ui.expectErrors(/409/);
  const [NODES, ROUNDS] = [20, 25];
  const paths = await makeNodes(cluster, "race", NODES);
  await ui.open("#/nodes?q=group=race");
  await ui.selectAll();

  // The rival edits the same list of taints, by read, change and write, as a controller does.
  const rivalEdit = async (path, key) => {
    const { metadata, spec } = await cluster.get(path);
    const taints = [...(spec.taints ?? []), { key, effect: "PreferNoSchedule" }];
    const patch = { metadata: { resourceVersion: metadata.resourceVersion, labels: { [key]: "" } }, spec: { taints } };
    await cluster
      .patch(path, patch)
      .catch((error) => (error.code === 409 ? rivalEdit(path, key) : Promise.reject(error)));
  };
  for (let round = 0; round < ROUNDS; round++) {
    await ui.stage("label", `ours-${round}=`);
    await ui.tab("Taints").click();
    await ui.addBox("taint").fill(`ours-${round}:PreferNoSchedule`);
    await ui.applyButton.click();
    await Promise.all([ui.expectApplied(), ...paths.map((path) => rivalEdit(path, `theirs-${round}`))]);
  }
  const expected = Array.from({ length: ROUNDS }, (_, round) => [`ours-${round}`, `theirs-${round}`])
    .flat()
    .sort();
  for (const path of paths) {
    const { metadata, spec } = await cluster.get(path);
    expect(spec.taints.map((taint) => taint.key).sort()).toEqual(expected);
    expect(Object.keys(metadata.labels).sort()).toEqual(["group", ...expected]);
  }
});

test("a retry never reaches rows that have joined the selection since", async ({ ui, page, cluster }) => {
  ui.expectErrors(/403/);
  await makeNodes(cluster, "grown", 4);
  await page.route(/grown-01\?pretty=false&fieldManager/, (route) =>
    route.fulfill({ status: 403, json: { code: 403, message: "no" } }),
  );
  await ui.open("#/nodes?q=group=grown");
  for (const name of ["grown-00", "grown-01"]) await page.getByRole("checkbox", { name }).click();
  await ui.stage("label", "a=1");
  await ui.applyButton.click();
  await expect(ui.button("Retry the rest")).toBeVisible();
  await ui.selectAll();
  await expect(ui.button("Retry the rest")).toBeHidden();
});

test("leaving during a write asks, and goes on by itself once the write is done", async ({ ui, page, cluster }) => {
  const paths = await makeNodes(cluster, "slow", 8);
  const { promise: released, resolve: release } = Promise.withResolvers();
  await page.route(WRITE, (route) => released.then(() => route.continue()));
  await ui.open("#/nodes?q=group=slow");
  await ui.selectAll();
  await ui.stage("label", "a=1");
  await ui.applyButton.click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.getByRole("link", { name: "Quotas", exact: true }).click();
  await expect(page.getByRole("dialog", { name: "A change is being applied" })).toBeVisible();
  release();
  await expect(ui.table("Quotas")).toBeVisible();
  expect(await valuesOf(cluster, paths, "a")).toEqual(Array(8).fill("1"));
});

test("an edit that concerns only hidden rows stays in the draft", async ({ ui, cluster }) => {
  const paths = await makeNodes(cluster, "shy", 2);
  await cluster.patch(paths[1], { metadata: { labels: { old: "1" } } });
  await ui.open("#/nodes?q=shy-");
  await ui.selectAll();
  await ui.button("Remove old").click();
  await ui.filter.fill("shy-00");
  await ui.stage("label", "a=1");
  await ui.apply();
  await ui.filter.fill("shy-");
  await ui.apply();
  expect(await valuesOf(cluster, paths, "old")).toEqual([undefined, undefined]);
});
