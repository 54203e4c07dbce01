// What is typed or pasted is kept as given, or gets a question.
import { expect, test } from "../support/fixtures.js";
import { annotationsOf, labelsOf, makeNode, makeNodes, QUOTAS } from "../support/objects.js";

async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("Control+v");
}

test("after a typed key, what is pasted is its value, byte for byte", async ({ ui, page, cluster }) => {
  const [path, note] = [await makeNode(cluster, "noted"), "Call first\r\nPhone: 555 0100\n"];
  await ui.open("#/nodes/noted?tab=annotations");
  await ui.addBox("annotation").pressSequentially("note=");
  await paste(page, note);
  await ui.apply();
  expect(await annotationsOf(cluster, path)).toEqual({ note });
});

test("lines that read in two ways get a question", async ({ ui, page, cluster }) => {
  const path = await makeNode(cluster, "asked");
  await ui.open("#/nodes/asked?tab=annotations");
  await ui.addBox("annotation").focus();
  await paste(page, "a=1\n# x\nb=2");
  await expect(ui.button("One annotation")).toBeVisible();
  await expect(ui.applyButton).toBeDisabled();
  await ui.button("One on each line").click();
  await ui.apply();
  expect(await annotationsOf(cluster, path)).toEqual({ a: "1", b: "2" });
});

test("too many labels are refused with the limit, and removing an absent one says so", async ({ ui, page }) => {
  await ui.open("#/nodes/worker-0");
  await ui.addBox("label").focus();
  await paste(page, Array.from({ length: 10_000 }, (_, at) => `k${at}=v`).join("\n"));
  await page.keyboard.press("Enter");
  await expect(page.locator("#add-error")).toContainText("500");
  await ui.stage("label", "nosuch-");
  await expect(ui.panel).toContainText("There is no label nosuch to remove");
});

test("typing in a mixed value and deleting it again stages nothing", async ({ ui, page, cluster }) => {
  const paths = await makeNodes(cluster, "mixed", 2);
  await Promise.all(paths.map((path, at) => cluster.patch(path, { metadata: { labels: { rack: `r${at}` } } })));
  await ui.open("#/nodes?q=group=mixed");
  await ui.selectAll();
  await ui.button("Edit rack").click();
  await page.keyboard.type("x");
  await expect(ui.applyButton).toBeEnabled();
  await page.keyboard.press("Backspace");
  await expect(ui.applyButton).toBeDisabled();
});

test("an export tells an empty label from an absent one", async ({ ui, page, cluster }) => {
  const [first] = await makeNodes(cluster, "blank", 2);
  await cluster.patch(first, { metadata: { labels: { flag: "" } } });
  await ui.open("#/nodes?q=group=blank");
  await ui.button("Columns").click();
  await page.getByRole("checkbox", { name: /^flag/ }).check();
  const [head, ...rows] = (await ui.download("Export Nodes as CSV"))
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  expect(rows.map((cells) => cells[head.indexOf('"label:flag"')])).toEqual(['""""""', '""']);
});

test("a duplicate keeps the labels and annotations that no tool owns", async ({ ui, page, cluster }) => {
  const annotations = { note: "kept", "kubectl.kubernetes.io/last-applied-configuration": "{}" };
  await cluster.patch(`${QUOTAS}/crq-test-6`, { metadata: { labels: { cost: "42" }, annotations } });
  await ui.open("#/quotas/crq-test-6?form=new");
  await ui.applyButton.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("crq-test-6-copy");
  const copy = `${QUOTAS}/crq-test-6-copy`;
  expect([await labelsOf(cluster, copy), await annotationsOf(cluster, copy)]).toEqual([
    { cost: "42" },
    { note: "kept" },
  ]);
});
