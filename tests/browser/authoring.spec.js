import { execFileSync } from "node:child_process";

import { expect, test } from "../support/fixtures.js";
import { QUOTAS, makePod, makeProject, makeQuota } from "../support/objects.js";

const OWNER = 'CN=Bob O\'Neil,OU="QA"';
const specOf = async (cluster, name) => (await cluster.get(`${QUOTAS}/${name}`)).spec;
const nameBox = (page) => page.getByRole("textbox", { name: "Name", exact: true });

async function setCondition(page, at, { kind = "label", key, operator, value }) {
  const row = page.getByRole("group", { name: "Condition" }).nth(at);
  await row.getByRole("combobox", { name: "Kind" }).selectOption(kind);
  await row.getByRole("combobox", { name: "Key" }).fill(key);
  if (operator) await row.getByRole("combobox", { name: "Operator" }).selectOption({ label: operator });
  if (value) await row.getByRole("combobox", { name: "Value" }).fill(value);
}

async function addLimits(ui, text) {
  await ui.addBox("limit").fill(text);
  await ui.addBox("limit").press("Enter");
}

test("a quota is made in a form that shows who it matches and what they use", async ({ ui, page, cluster }) => {
  await makeProject(cluster, "made", { labels: { stage: "b" }, annotations: { owner: OWNER } });
  await makePod(cluster, "made", "p", { requests: { memory: "256Mi" } });
  await ui.open("#/quotas");
  await page.getByRole("link", { name: "New quota" }).click();
  await nameBox(page).fill("made");
  await expect(ui.applyButton).toBeDisabled();
  await setCondition(page, 0, { key: "stage", operator: "is one of", value: "a, b" });
  await ui.button("Add a condition").click();
  await setCondition(page, 1, { kind: "annotation", key: "special key 1", value: OWNER });
  await expect(ui.panel).toContainText("A key may not hold a space");
  await setCondition(page, 1, { kind: "annotation", key: "owner", value: OWNER });
  await addLimits(ui, "pods=4, requests.memory=512m");
  await expect(ui.preview).toContainText("0.512 B. Did you mean 512Mi?");
  await ui.button("Use 512Mi").click();
  await ui.expectRow("Matching projects", { Project: "made", pods: "1", "requests.memory": "256 MiB" });
  await expect(ui.panel).toContainText("256 MiB of 512 MiB50%");
  await page.getByText("Scopes: none").click();
  await page.getByRole("checkbox", { name: "NotTerminating" }).check();
  await ui.applyButton.click();

  await ui.expectRow("Usage by project", { Project: "made", pods: "1" });
  expect(await specOf(cluster, "made")).toEqual({
    selector: {
      labels: { matchExpressions: [{ key: "stage", operator: "In", values: ["a", "b"] }] },
      annotations: { owner: OWNER },
    },
    quota: { hard: { pods: "4", "requests.memory": "512Mi" }, scopes: ["NotTerminating"] },
  });
});

test("a condition can be typed or pasted whole, and free text suggests an annotation", async ({ ui, page }) => {
  await ui.open("#/quotas?form=new");
  const keys = page.getByRole("combobox", { name: "Key" });
  await keys.pressSequentially("openshift.io/requester=payments+ops@example.com");
  await ui.button("Select by annotation instead").click();
  await expect(ui.panel).toContainText("Matches 6 projects");
  await ui.button("Add a condition").click();
  await keys.last().fill("team!=ledger,tier in (dev,)");
  await expect(page.getByRole("combobox", { name: "Value" }).last()).toHaveValue('"", dev');
  await ui.expectColumn("Matching projects", "Project", ["payments-scratch"]);
});

test("what OpenShift would refuse is refused in the form", async ({ ui, page }) => {
  await ui.open("#/quotas/team-ledger?tab=definition");
  for (const [text, reason] of [
    ["pods=1.5", /whole number/],
    ["deployments=1", /count\/deployments.apps/],
    ["memory=4GB", /1Gi is 1024/],
  ]) {
    await addLimits(ui, text);
    await expect(ui.addBox("limit")).toHaveAccessibleDescription(reason);
  }
  await ui.button("Discard").click();
  await page.getByText("Scopes: none").click();
  await page.getByRole("checkbox", { name: "BestEffort", exact: true }).check();
  await expect(ui.panel).toContainText("BestEffort cannot be used with a limit on requests.cpu");
  await ui.button("Discard").click();
  await ui.button("Remove condition").click();
  await expect(ui.panel).toContainText("needs at least one condition");
  await expect(ui.applyButton).toBeDisabled();
});

test("an edit touches only what was edited, meets conflicts, and can be undone", async ({ ui, page, cluster }) => {
  const scopeSelector = { matchExpressions: [{ scopeName: "Terminating", operator: "Exists" }] };
  const selector = { labels: { matchLabels: { team: "ledger" } }, annotations: { note: "two\nlines" } };
  const path = await makeQuota(cluster, "edited", selector, { hard: { pods: 10, cpu: "1000m" }, scopeSelector });
  const before = await specOf(cluster, "edited");
  await ui.open("#/quotas/edited");
  await page.getByRole("link", { name: "Edit quota" }).click();
  await ui.button("Remove condition").first().click();
  await addLimits(ui, "pods=20");
  await cluster.patch(path, { spec: { quota: { hard: { pods: "15" } } } });
  await expect(ui.panel).toContainText(/Conflict.*limit pods.*You saw10Now15Yours20/);
  await ui.button("Use mine").click();
  await ui.apply();
  const after = await specOf(cluster, "edited");
  expect(after).toEqual({
    selector: { annotations: selector.annotations },
    quota: { hard: { pods: "20", cpu: "1000m" }, scopeSelector },
  });

  await ui.openLastChange();
  await ui.apply();
  expect(await specOf(cluster, "edited")).toEqual({
    ...before,
    quota: { ...before.quota, hard: { pods: "15", cpu: "1000m" } },
  });
});

test("a limit below present usage needs a confirmation", async ({ ui }) => {
  await ui.open("#/quotas/team-ledger?tab=definition");
  await addLimits(ui, "pods=2");
  await ui.applyButton.click();
  await expect(ui.page.getByRole("dialog")).toContainText(/over the limit.*pods would be at \d+ of 2/);
});

test("a duplicate, its YAML and its command all make the same quota; and one is deleted by name", async ({
  ui,
  page,
  context,
  cluster,
}) => {
  // A dry run may meet the quota that oc has just made.
  ui.expectErrors(/409/);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const labels = {
    matchLabels: { on: "yes", n: "1e3" },
    matchExpressions: [
      { key: "x", operator: "NotIn", values: ["0o7", "no"] },
      { key: "y", operator: "DoesNotExist" },
    ],
  };
  await makeQuota(
    cluster,
    "original",
    { labels, annotations: { owner: OWNER, pad: " a: b " } },
    { hard: { pods: "10", "requests.memory": "1Gi" } },
  );
  const copied = async (name, button) => {
    await nameBox(page).fill(name);
    await ui.button(button).click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain(name);
    return page.evaluate(() => navigator.clipboard.readText());
  };
  const env = { ...process.env, KUBECONFIG: cluster.kubeconfigs.admin };
  await ui.open("#/quotas/original");
  await page.getByRole("link", { name: "Duplicate" }).click();
  execFileSync("sh", ["-e"], { env, input: await copied("by-command", "Copy command") });
  execFileSync("oc", ["create", "-f", "-"], { env, input: await copied("by-yaml", "Copy as YAML") });
  await nameBox(page).fill("by-form");
  await ui.applyButton.click();
  await expect(page.getByRole("heading", { name: "by-form", level: 1 })).toBeVisible();
  for (const name of ["by-command", "by-yaml", "by-form"]) {
    expect(await specOf(cluster, name), name).toEqual(await specOf(cluster, "original"));
  }

  await page.getByRole("link", { name: "Edit quota" }).click();
  await ui.button("Delete…").click();
  await page.keyboard.type("by-form\n");
  await expect(page).toHaveURL(/#\/quotas$/);
  await expect(cluster.get(`${QUOTAS}/by-form`)).rejects.toThrow(/not found/);
});
