import { expect, test } from "../support/fixtures.js";
import { NAMESPACES, annotationsOf, labelsOf, makePod, makeProject, makeQuota } from "../support/objects.js";

test("“Why not…?” shows each condition with the wanted and the actual value", async ({ ui, page }) => {
  await ui.open("#/quotas/owner-payments");
  await expect(page.getByRole("region", { name: /^Selects/ })).toContainText(
    /tier in \(dev, stage, prod\)\d+ projectsand.*example.com"6/,
  );
  await page.getByRole("combobox", { name: "Why not" }).fill("portal-dev");
  const answer = page.getByRole("status", { name: "Why not" });
  await expect(answer).toContainText(
    /portal-dev is left outPasses.*it has devFails.*"payments\+ops@example.com"it has "Payments\+ops/,
  );
  await expect(answer.locator("mark")).toHaveText("P");
  await page.getByRole("combobox", { name: "Why not" }).fill("no-such-project");
  await expect(answer).toContainText("There is no project");
});

test("near misses are marked, and one click fixes each", async ({ ui, page, cluster }) => {
  const key = "openshift.io/requester";
  const selector = { labels: { matchLabels: { squad: "team-11" } }, annotations: { [key]: "test+user@example.com" } };
  await makeQuota(cluster, "picky", selector, { hard: { pods: 10 } });
  const make = (name, squad, requester) =>
    makeProject(cluster, name, { labels: { squad }, annotations: { [key]: requester } });
  const cased = await make("near-case", "team-11", "Test+user@example.com");
  await make("near-space", "team-11", "test+user@example.com ");
  await make("far", "team-12", "test+user@example.com");
  const misplaced = await makeProject(cluster, "near-place", {
    annotations: { squad: "team-11", [key]: "test+user@example.com" },
  });

  await ui.open("#/quotas/picky");
  await ui.expectColumn("Near misses", "Why it is left out", [
    "Differs only in letter case",
    "squad is an annotation, not a label",
    "Ends with a space",
  ]);
  await expect(ui.table("Near misses").locator("mark")).toHaveText(["T", "t", "annotation", "label", "·"]);
  for (const name of ["near-case", "near-place"]) {
    await page.getByRole("button", { name: `Fix: on ${name}` }).click();
    await ui.expectRow("Usage by project", { Project: name, pods: "0" });
  }
  expect((await annotationsOf(cluster, cased))[key]).toBe("test+user@example.com");
  expect(await labelsOf(cluster, misplaced)).toMatchObject({ squad: "team-11" });
  await ui.expectColumn("Near misses", "Project", ["near-space"]);
});

test("a project's room is bound by the tightest of its quotas, and a figure leads to its pods", async ({
  ui,
  page,
  cluster,
}) => {
  for (const [name, pods] of Object.entries({ a: 6, b: 3, c: 0 })) {
    await makeProject(cluster, `room-${name}`, { labels: { floor: "1", ...(name === "b" && { wing: "east" }) } });
    for (let at = 0; at < pods; at++)
      await makePod(cluster, `room-${name}`, `p${at}`, { requests: { cpu: `${at + 1}00m` } });
  }
  await makeProject(cluster, "room-d", { labels: { wing: "east" } });
  await makePod(cluster, "room-d", "p");
  await makeQuota(cluster, "floor", { labels: { matchLabels: { floor: "1" } } }, { hard: { pods: 10, cpu: 8 } });
  await makeQuota(cluster, "wing", { labels: { matchLabels: { wing: "east" } } }, { hard: { pods: 4 } });
  await cluster.post(`${NAMESPACES}/room-b/resourcequotas`, {
    metadata: { name: "own" },
    spec: { hard: { "requests.cpu": "1" } },
  });

  await ui.open("#/quotas/floor");
  await ui.expectRow("Usage by project", { Project: "room-c", pods: "0" });
  await ui.expectRow("Usage by project", { Project: "room-b", "Also limited by": "wing has no room for pods" });
  await ui.expectRow("Overlapping quotas", { Quota: "wing", "Shared projects": "1" });
  await page.getByRole("link", { name: "0.6", exact: true }).click();
  await expect(ui.panel).toContainText("3 pods charged to floor for cpu: 0.6 cores in all");
  await ui.expectColumn("Pods", "cpu", ["0.3", "0.2", "0.1"]);
  await ui.tab("Room").click();
  await ui.expectRow("Room", { Resource: "pods", Used: "3", Room: "No room", "Bound by": "wing" });
  await ui.expectRow("Room", { Resource: "requests.cpu", Room: "0.4", "Bound by": "own (its own)" });
});
