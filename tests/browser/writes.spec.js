// Nobody's work is lost, whatever happens between opening the editor and Apply.
import { expect, test } from "../support/fixtures.js";
import { forbidNodeLabel, labelsOf, makeNode } from "../support/objects.js";

async function draftOn({ ui, cluster }, name) {
  const path = await makeNode(cluster, name);
  await ui.open(`#/nodes/${name}`);
  await ui.stage("label", "a=1");
  return path;
}

test("with a dead watch, another writer's key survives", async ({ ui, cluster }) => {
  ui.expectErrors(/409/);
  await ui.silenceWatches();
  const path = await draftOn({ ui, cluster }, "blind");
  await cluster.kubectl("label", "node", "blind", "b=2");
  await ui.apply();
  expect(await labelsOf(cluster, path)).toEqual({ a: "1", b: "2" });
  await expect(ui.pair("b")).toHaveText("b = 2");
});

test("with a dead watch, the same key is a conflict that Apply alone never settles", async ({ ui, page, cluster }) => {
  ui.expectErrors(/409/);
  await ui.silenceWatches();
  const path = await draftOn({ ui, cluster }, "contested");
  await cluster.kubectl("label", "node", "contested", "a=2");
  await ui.applyButton.click();
  await expect(ui.panel).toContainText(/Conflict.*You sawnot setNow2Yours1/);
  await expect(ui.applyButton).toBeDisabled();
  await page.keyboard.press("Control+Enter");
  await ui.stage("label", "a=1");
  await expect(ui.applyButton).toBeDisabled();
  expect(await labelsOf(cluster, path)).toEqual({ a: "2" });

  await ui.button("Use mine").click();
  await ui.apply();
  expect(await labelsOf(cluster, path)).toEqual({ a: "1" });
});

test("a conflict that the watch brings can be conceded, and the rest applied", async ({ ui, page, cluster }) => {
  const path = await makeNode(cluster, "watched", { labels: { a: "0" } });
  await ui.open("#/nodes/watched");
  await ui.stage("label", "c=3");
  await ui.button("Edit a").click();
  await cluster.kubectl("label", "--overwrite", "node", "watched", "a=2");
  await expect(ui.pair("a")).toContainText("a = 2");
  await page.keyboard.type("1");
  await expect(ui.panel).toContainText(/You saw0Now2Yours1/);
  await ui.button("Keep theirs").click();
  await ui.apply();
  expect(await labelsOf(cluster, path)).toEqual({ a: "2", c: "3" });
});

test("a refusal shows the server's reason and keeps the draft", async ({ ui, cluster }) => {
  ui.expectErrors(/422/);
  const path = await draftOn({ ui, cluster }, "guarded");
  await forbidNodeLabel(cluster, "reserved", "ask the platform team", path);
  await ui.stage("label", "reserved=yes");
  await ui.applyButton.click();
  await expect(ui.panel).toContainText(/Your draft is kept.*ask the platform team/);
  await ui.button("Undo change to reserved").click();
  await ui.apply();
  expect(await labelsOf(cluster, path)).toEqual({ a: "1" });
});

test("a write whose answer is lost is found to have applied", async ({ ui, page, cluster }) => {
  ui.expectErrors(/ERR_CONNECTION_RESET/);
  await ui.silenceWatches();
  await page.route(/nodes\/unanswered\?(?!.*dryRun).*fieldManager/, async (route) => {
    await route.fetch();
    await route.abort("connectionreset");
  });
  const path = await draftOn({ ui, cluster }, "unanswered");
  await ui.apply();
  expect(await labelsOf(cluster, path)).toEqual({ a: "1" });
});

for (const watch of ["live", "dead"]) {
  test(`an object made again under its name is not written to, with a ${watch} watch`, async ({ ui, cluster }) => {
    ui.expectErrors(/404|409|422/);
    if (watch === "dead") await ui.silenceWatches();
    const path = await draftOn({ ui, cluster }, `reborn-${watch}`);
    await cluster.delete(path);
    await makeNode(cluster, `reborn-${watch}`);
    if (watch === "dead") await ui.applyButton.click();
    await expect(ui.panel).toContainText("was deleted and made again");
    await expect(ui.applyButton).toBeDisabled();
    expect(await labelsOf(cluster, path)).toEqual({});
    await ui.button("Move my edits to the new one").click();
    await ui.apply();
    expect(await labelsOf(cluster, path)).toEqual({ a: "1" });
  });
}

test("the screen follows the server when a controller puts a label back", async ({ ui, cluster }) => {
  const path = await makeNode(cluster, "managed", { labels: { owned: "yes" } });
  await ui.open("#/nodes/managed");
  await ui.button("Remove owned").click();
  await ui.apply();
  await expect(ui.pair("owned")).toBeHidden();
  await cluster.patch(path, { metadata: { labels: { owned: "yes" } } });
  await expect(ui.pair("owned")).toHaveText("owned = yes");
});

test("a correction staged while the write is in flight is kept", async ({ ui, page, cluster }) => {
  const path = await makeNode(cluster, "regretted", { labels: { rack: "r1" } });
  const { promise: released, resolve: release } = Promise.withResolvers();
  await page.route(/regretted\?pretty=false&fieldManager/, (route) => released.then(() => route.continue()));
  await ui.open("#/nodes/regretted");
  await ui.stage("label", "rack=oops");
  await ui.applyButton.click();
  await expect(ui.panel).toContainText("Applying");
  await ui.stage("label", "rack=r1");
  release();
  await expect(ui.pair("rack")).toHaveText("~rack = oops r1");
  await ui.apply();
  expect(await labelsOf(cluster, path)).toEqual({ rack: "r1" });
});

test("while only the nodes' names have loaded, a new taint keeps the others", async ({ ui, page, cluster }) => {
  ui.expectErrors(/500/);
  const theirs = { key: "theirs", effect: "NoSchedule" };
  const path = await makeNode(cluster, "half-known", {}, { taints: [theirs] });
  await page.route(/nodes\?pretty=false&resourceVersion=0/, (route) =>
    route.request().headers().accept.includes("PartialObjectMetadata")
      ? route.continue()
      : route.fulfill({ status: 500 }),
  );
  await ui.open("#/nodes/half-known?tab=taints");
  await ui.addBox("taint").fill("mine:NoSchedule");
  await expect(ui.preview).toContainText("The effect on where projects may run is not known");
  await ui.applyDangerous();
  expect((await cluster.get(path)).spec.taints).toEqual([theirs, { key: "mine", effect: "NoSchedule" }]);
});
