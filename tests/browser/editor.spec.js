import { expect, test } from "../support/fixtures.js";
import { QUOTAS, annotationsOf, labelsOf, makeNode } from "../support/objects.js";

test("pasted pairs become one row each, and are shown before they are written", async ({
  ui,
  page,
  context,
  cluster,
}) => {
  const path = await makeNode(cluster, "pasted");
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await ui.open("#/nodes/pasted");
  for (const text of ["example.com/tier=gold", "a=1,b=2", "c=3 d=4", "e: 5\r\nf: 6\r\n"]) {
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await ui.addBox("label").press("ControlOrMeta+v");
    await ui.addBox("label").press("Enter");
  }
  await expect(ui.pair("f")).toHaveText("+f = 6");
  expect(await labelsOf(cluster, path)).toEqual({});
  await ui.apply();
  expect(await labelsOf(cluster, path)).toEqual({
    "example.com/tier": "gold",
    a: "1",
    b: "2",
    c: "3",
    d: "4",
    e: "5",
    f: "6",
  });
});

test("the request holds the changed keys only, byte for byte", async ({ ui, page, cluster }) => {
  const annotations = {
    lines: "a\n  b\n",
    crlf: "x\r\ny",
    json: JSON.stringify({ data: "x".repeat(20_000) }),
    "a.io/b": "1",
  };
  const path = await makeNode(cluster, "bytes", { labels: { kept: "1" }, annotations });
  const patches = ui.recordPatches();
  await ui.open("#/nodes/bytes?tab=annotations");
  await ui.button("Edit crlf").click();
  await ui.button("Edit lines").click();
  await page.getByRole("textbox", { name: "Value of lines" }).press("ControlOrMeta+Home");
  await page.keyboard.type("z");
  await ui.button("Remove a.io/b").click();
  await ui.stage("annotation", "pointer=~1/~0");
  await ui.stage("annotation", "owner=CN=Bob O'Neil,OU=QA");
  await ui.apply();

  const changed = { lines: "za\n  b\n", pointer: "~1/~0", owner: "CN=Bob O'Neil,OU=QA" };
  const preconditions = { uid: expect.any(String), resourceVersion: expect.any(String) };
  expect(patches).toEqual([{ metadata: { ...preconditions, annotations: { ...changed, "a.io/b": null } } }]);
  expect(await annotationsOf(cluster, path)).toEqual({ ...changed, crlf: annotations.crlf, json: annotations.json });

  await ui.button("Edit crlf").click();
  await page.keyboard.type("!");
  await ui.apply();
  expect((await annotationsOf(cluster, path)).crlf).toBe("x\r\ny!");
});

test("a bad key or value is refused at the field, with its rule", async ({ ui, page, cluster }) => {
  await makeNode(cluster, "strict", { labels: { rack: "r1" } });
  await ui.open("#/nodes/strict");
  const rules = {
    "a=has space": /a space/,
    "a=-x": /start and end/,
    [`a=${"x".repeat(64)}`]: /at most 63/,
    "a~b=1": /“~”/,
  };
  for (const [text, rule] of Object.entries(rules)) {
    await ui.stage("label", text);
    await expect(ui.addBox("label")).toHaveAccessibleDescription(rule);
    await expect(ui.addBox("label")).toHaveValue(text);
  }
  await ui.button("Discard").click();
  await ui.button("Edit rack").click();
  await page.keyboard.type("r 2");
  await expect(ui.pair("rack")).toContainText("may not hold a space");
  await expect(ui.applyButton).toBeDisabled();
  await page.keyboard.press("Escape");
  await expect(ui.pair("rack")).toHaveText("rack = r1");
});

test("the only label can be removed, and an empty one added", async ({ ui, cluster }) => {
  const path = await makeNode(cluster, "lonely", { labels: { only: "1" } });
  await ui.open("#/nodes/lonely?q=lonely");
  await ui.button("Remove only").click();
  await ui.apply();
  expect(await labelsOf(cluster, path)).toEqual({});
  await ui.stage("label", "flag=");
  await ui.apply();
  expect(await labelsOf(cluster, path)).toEqual({ flag: "" });
  await expect(ui.pair("flag")).toHaveText('flag = ""');
});

test("text that was typed but not entered is applied too, and replaces the key", async ({ ui, cluster }) => {
  const path = await makeNode(cluster, "hasty", { labels: { a: "1" } });
  await ui.open("#/nodes/hasty");
  await ui.addBox("label").fill("a=2");
  await expect(ui.pair("a")).toHaveText("~a = 1 2");
  await ui.addBox("label").press("Control+Enter");
  await ui.expectApplied();
  expect(await labelsOf(cluster, path)).toEqual({ a: "2" });
});

test("keys and values in use are offered, and Enter takes one only after moving into them", async ({ ui, page }) => {
  await ui.open("#/nodes/worker-4");
  await ui.addBox("label").pressSequentially("stor");
  await expect(page.getByRole("option", { name: "example.com/storage" })).toBeVisible();
  for (const key of ["ArrowDown", "Enter", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(ui.addBox("label")).toHaveValue("example.com/storage=ssd");
  await ui.stage("label", "example.com/storage=s");
  await expect(ui.pair("example.com/storage")).toHaveText("+example.com/storage = sread by 2");
});

test("the system's keys are folded away, and edits on another tab stay in sight", async ({ ui, page }) => {
  await ui.open("#/nodes/worker-4");
  await expect(ui.pair("rack")).toBeVisible();
  await expect(ui.pair("kubernetes.io/hostname")).toBeHidden();
  await page.getByRole("button", { name: "set by the system" }).click();
  await expect(ui.pair("kubernetes.io/hostname")).toBeVisible();
  await ui.stage("label", "a=1");
  await ui.tab("Annotations").click();
  await expect(ui.panel).toContainText("+label a = 1");
});

test("leaving a draft asks first", async ({ ui, page }) => {
  await ui.open("#/nodes?q=worker-");
  await page.getByRole("link", { name: "worker-4" }).click();
  await ui.stage("label", "a=1");
  for (const leave of [
    () => page.getByRole("link", { name: "worker-5" }).click(),
    () => page.goBack(),
    () => page.keyboard.press("Escape"),
  ]) {
    await leave();
    await ui.button("Keep editing").click();
    await expect(page).toHaveURL(/nodes\/worker-4/);
    await expect(ui.pair("a")).toBeVisible();
  }
  await page.goBack();
  await ui.button("Discard and leave").click();
  await expect(ui.panel).toBeHidden();
  await page.getByRole("link", { name: "worker-4" }).click();
  await expect(ui.pair("rack")).toBeVisible();
  await expect(ui.pair("a")).toBeHidden();
});

test("a quota has the same editor, and live YAML to copy", async ({ ui, page, context, cluster }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await ui.open("#/quotas/team-ledger");
  await page.getByRole("link", { name: "Labels and annotations" }).click();
  await ui.stage("label", "reviewed=soon");
  await ui.apply();
  expect(await labelsOf(cluster, `${QUOTAS}/team-ledger`)).toEqual({ reviewed: "soon" });

  await ui.tab("YAML").click();
  await expect(ui.panel).toContainText("reviewed: soon");
  await cluster.kubectl("label", "--overwrite", "clusterresourcequota", "team-ledger", "reviewed=done");
  await expect(ui.panel).toContainText("reviewed: done");
  await ui.button("Copy YAML").click();
  const expected = await cluster.kubectl("get", "clusterresourcequota", "team-ledger", "--output=yaml");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(expected);
});
