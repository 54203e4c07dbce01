// Tasks done with no pointer, and what live updates may not disturb.
import { expect, test } from "../support/fixtures.js";
import { labelsOf, makeNode, makeNodes, NAMESPACES, NODES } from "../support/objects.js";

const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};
const row = (page, name) => page.getByRole("row").filter({ has: page.getByRole("link", { name, exact: true }) });

async function tabTo(page, control) {
  await control.waitFor();
  for (let presses = 0; presses < 15 && !(await control.evaluate((it) => it === document.activeElement)); presses++) {
    await page.keyboard.press("Tab");
  }
  await expect(control).toBeFocused();
}

async function jump(page, text) {
  await page.getByRole("navigation").waitFor();
  await page.keyboard.press("Control+k");
  await page.keyboard.type(text);
  await expect(page.getByRole("dialog").getByRole("option").first()).toContainText(new RegExp(text, "i"));
  await page.keyboard.press("Enter");
}

test("a rack is filtered, selected, labelled and undone", async ({ ui, page, cluster }) => {
  const paths = await makeNodes(cluster, "keyed", 4);
  await ui.open("#/nodes");
  await expect(ui.table("Nodes")).toHaveAttribute("aria-busy", "false");
  await page.keyboard.type("/group=keyed");
  await press(page, "ArrowDown", "Space", "ArrowDown", "ArrowDown", "Shift+Space");
  await expect(ui.panel.getByRole("heading", { name: "3 nodes" })).toBeVisible();
  await expect(row(page, "keyed-02")).toBeFocused();
  await tabTo(page, ui.addBox("label"));
  await page.keyboard.type("rack=r7\n");
  await page.keyboard.press("Control+Enter");
  await ui.expectApplied();
  const racks = () => Promise.all(paths.map(async (path) => (await labelsOf(cluster, path)).rack));
  expect(await racks()).toEqual(["r7", "r7", "r7", undefined]);

  await jump(page, "undo");
  await ui.table("Changes").getByRole("link").waitFor();
  await press(page, "ArrowDown", "Enter");
  await expect(ui.applyButton).toBeEnabled();
  await page.keyboard.press("Control+Enter");
  await expect.poll(racks).toEqual(paths.map(() => undefined));
});

test("the arrows reach rows that are not drawn yet, and Escape returns to the row", async ({ ui, page, cluster }) => {
  await makeNodes(cluster, "long", 90);
  await ui.open("#/nodes?q=long");
  await expect(ui.table("Nodes")).toHaveAttribute("aria-rowcount", "91");
  await press(page, "ArrowDown", "End");
  await expect(row(page, "long-89")).toBeFocused();
  await expect(row(page, "long-89")).toBeInViewport({ ratio: 0.9 });
  await press(page, "Control+a");
  await expect(ui.panel.getByRole("heading", { name: "90 nodes" })).toBeVisible();
  await press(page, "Control+a");
  await row(page, "long-80").hover();
  await page.mouse.wheel(0, -3000);
  await expect(page.locator(".table-scroller")).toBeFocused();
  await expect(row(page, "long-00")).toBeInViewport();
  await press(page, "ArrowDown", "Home");
  await expect(row(page, "long-00")).toBeFocused();
  await press(page, ...Array(40).fill("ArrowDown"), "Enter");
  await expect(ui.panel).toBeFocused();
  await expect(ui.panel.getByRole("heading", { name: "long-40" })).toBeVisible();
  await press(page, "?");
  await expect(page.getByRole("dialog")).toContainText("Close one layer");
  await press(page, "Escape");
  await expect(ui.panel).toBeVisible();
  await press(page, "Escape");
  await expect(row(page, "long-40")).toBeFocused();
});

test("the palette reaches each kind and its actions, and Back retraces the way", async ({ ui, page, cluster }) => {
  await ui.open("#/nodes?q=master");
  for (const [text, address] of [
    ["team-ledger", "#/quotas/team-ledger"],
    ["worker-1", "#/nodes/worker-1"],
    ["dma", "#/projects/dma"],
  ]) {
    await jump(page, text);
    await expect(page).toHaveURL(ui.address + address);
  }
  for (let steps = 0; steps < 3; steps++) await page.goBack();
  await expect(ui.filter).toHaveValue("master");
  await page.goForward();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("team-ledger");

  await jump(page, "new project");
  await expect(page.getByRole("textbox", { name: "Name", exact: true })).toBeFocused();
  await page.keyboard.type("typed");
  await expect(ui.applyButton).toBeEnabled();
  await page.keyboard.press("Control+Enter");
  await expect(page).toHaveURL(/projects\/typed/);
  expect((await cluster.get(`${NAMESPACES}/typed`)).status.phase).toBe("Active");
});

test("a row's own buttons are reached sideways, and the whole row can be read and copied", async ({
  ui,
  page,
  cluster,
  context,
}) => {
  const long = `${"word ".repeat(200)}end`;
  await makeNode(cluster, "wordy", { annotations: { note: long } });
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await ui.open("#/nodes?q=wordy&cols=annotation:note");
  await expect(ui.table("Nodes")).toHaveAttribute("aria-busy", "false");
  await press(page, "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight", "Enter");
  const value = page.getByRole("definition").filter({ hasText: long });
  await tabTo(page, value.getByRole("button"));
  await press(page, "Enter");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(long);
  await press(page, "Escape");
  await expect(row(page, "wordy")).toBeFocused();
});

test("keys that come faster than frames all reach a row", async ({ ui, page, cluster }) => {
  await makeNodes(cluster, "brisk", 90);
  await ui.open("#/nodes?q=group=brisk");
  await expect(ui.table("Nodes")).toHaveAttribute("aria-rowcount", "91");
  await press(page, "ArrowDown");
  await page.evaluate(async () => {
    for (const key of ["End", "Home", "End", "ArrowUp"]) {
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      for (let microtask = 0; microtask < 20; microtask++) await null;
    }
  });
  await expect(row(page, "brisk-88")).toBeFocused();
  await expect(row(page, "brisk-88")).toBeInViewport({ ratio: 0.9 });
  await cluster.delete(`${NODES}?labelSelector=group=brisk`);
});

test("neither the focus nor selected text passes to another row", async ({ ui, page, cluster }) => {
  const make = (group, count) => makeNodes(cluster, group, count, { crowd: "own" });
  await make("own-b", 3);
  await ui.open("#/nodes?q=crowd=own");
  await expect(ui.table("Nodes")).toHaveAttribute("aria-rowcount", "4");
  await press(page, "ArrowDown", "ArrowDown");
  await row(page, "own-b-01").evaluate((element) => getSelection().selectAllChildren(element));
  await make("own-a", 2);
  await expect(row(page, "own-b-01")).toHaveAttribute("aria-rowindex", "5");
  await expect(row(page, "own-b-01")).toBeFocused();
  await expect(row(page, "own-b-01")).toHaveAttribute("tabindex", "0");
  await make("own-0", 40);
  await expect(page.locator(".table-scroller")).toBeFocused();
  expect(await page.evaluate(() => getSelection().toString())).toBe("");
  await cluster.delete(`${NODES}?labelSelector=crowd=own`);
});

test("the focus stays near when its element goes", async ({ ui, page, cluster }) => {
  await makeNodes(cluster, "fleeting", 2);
  await ui.open("#/nodes?q=fleeting");
  await expect(ui.table("Nodes")).toHaveAttribute("aria-busy", "false");
  await press(page, "ArrowDown", "ArrowDown");
  await cluster.delete(`${NODES}/fleeting-01`);
  await expect(row(page, "fleeting-00")).toBeFocused();
  await press(page, "Enter");
  await ui.stage("label", "a=1");
  await press(page, "Escape");
  await ui.button("Keep editing").press("Enter");
  await expect(ui.addBox("label")).toBeFocused();
  await ui.button("Discard").press("Enter");
  await expect(ui.panel).toBeFocused();
});

test("updates move no row from under the pointer, and disturb no field", async ({ ui, page, cluster }) => {
  await Promise.all(["b", "c", "d"].map((name) => makeNode(cluster, `still-${name}`)));
  await ui.open("#/nodes/still-d?q=still-");
  await ui.addBox("label").fill("half=typ");
  await page.keyboard.press("ArrowLeft");
  await row(page, "still-c").hover();
  const place = await row(page, "still-c").boundingBox();

  await makeNode(cluster, "still-a");
  await cluster.patch(`${NODES}/still-d`, { metadata: { labels: { other: "1" } } });
  await expect(ui.pair("other")).toBeVisible();
  await ui.expectColumn("Nodes", "Name", ["still-a", "still-c", "still-b", "still-d"]);
  expect(await row(page, "still-c").boundingBox()).toEqual(place);
  await page.keyboard.type("o");
  await expect(ui.addBox("label")).toHaveValue("half=tyop");

  await cluster.delete(`${NODES}/still-c`);
  await ui.expectColumn("Nodes", "Name", ["still-a", "still-b", "still-d"]);
  expect((await row(page, "still-b").boundingBox()).y).toBeGreaterThan(place.y);
  await page.mouse.move(5, 5);
  await expect.poll(() => row(page, "still-b").boundingBox()).toEqual(place);
});

test("the palette finds label keys, pools and a node's drain, and a Pending pod from the project list", async ({
  ui,
  page,
}) => {
  for (const [text, option, address] of [
    ["pending", "vision-training/train-7 Pending pod", "#/projects/vision-training?pod=train-7&tab=scheduling"],
    ["tier", "tier project label", "#/labels?of=projects&key=tier"],
    ["pool infra", "infra pool", "#/capacity/infra"],
    ["drain worker-1", "Drain worker-1 action", "#/nodes/worker-1?action=drain"],
  ]) {
    await ui.open("#/projects");
    await ui.button("Jump to…").click();
    await page.keyboard.type(text);
    await page.getByRole("option", { name: option, exact: true }).click();
    await expect(page).toHaveURL(ui.address + address);
  }
  await expect(ui.table("Pods to evict")).toBeVisible();
});
