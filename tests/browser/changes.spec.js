import { readFileSync } from "node:fs";

import { expect, test } from "../support/fixtures.js";
import { startLauncher } from "../support/launch.js";
import { NAMESPACES, labelsOf, makeNode, makeNodes } from "../support/objects.js";

test("an empty role label is added, and its undo removes the key", async ({ ui, page, cluster }) => {
  const path = await makeNode(cluster, "promoted");
  await ui.open("#/nodes/promoted?q=promoted");
  await ui.stage("label", "node-role.kubernetes.io/infra=");
  await expect(ui.preview).toContainText("moves from no MachineConfigPool to infra");
  await ui.applyDangerous();
  await ui.expectRow("Nodes", { Name: "promoted", Roles: "infra" });

  await page.reload();
  await ui.openLastChange();
  await expect(ui.preview).toContainText("goes from the MachineConfigPool infra to none");
  await ui.applyDangerous();
  expect(await labelsOf(cluster, path)).toEqual({});
  await ui.expectColumn("Changes", "Now", ["In effect", "Undone"]);
});

test("an undo leaves alone what was changed since, or made again", async ({ ui, page, cluster }) => {
  const paths = await makeNodes(cluster, "undo", 3, { tier: "old" });
  await ui.open("#/nodes?q=group=undo");
  await ui.selectAll();
  await ui.stage("label", "tier=new");
  await ui.apply();
  await cluster.patch(paths[1], { metadata: { labels: { tier: "theirs" } } });
  await cluster.delete(paths[2]);
  await makeNode(cluster, "undo-02", { labels: { tier: "new" } });

  await ui.openLastChange();
  await expect(page.getByRole("region", { name: "Undo" })).toContainText(
    /undo-01: the label tier has changed again, to theirs/,
  );
  await expect(page.getByRole("region", { name: "Undo" })).toContainText(/undo-02: it was deleted, and another made/);
  await ui.apply();
  const tiers = await Promise.all(paths.map(async (path) => (await labelsOf(cluster, path)).tier));
  expect(tiers).toEqual(["old", "theirs", "new"]);
});

test("the log says when a controller has put a label back", async ({ ui, cluster }) => {
  const path = await makeNode(cluster, "stubborn", { labels: { owned: "yes" } });
  await ui.open("#/nodes/stubborn");
  await ui.button("Remove owned").click();
  await ui.apply();
  await ui.open("#/changes");
  await ui.expectRow("Changes", { Change: "Remove label owned", Objects: "node stubborn", Now: "In effect" });
  await cluster.patch(path, { metadata: { labels: { owned: "yes" } } });
  await ui.expectColumn("Changes", "Now", ["Changed again since"]);
});

test("a pod's change is undone too", async ({ ui, cluster }) => {
  const before = await labelsOf(cluster, `${NAMESPACES}/billing-prod/pods/api-1`);
  await ui.open("#/projects/billing-prod?pod=api-1");
  await ui.stage("label", "a=1");
  await ui.apply();
  await ui.openLastChange();
  await ui.apply();
  expect(await labelsOf(cluster, `${NAMESPACES}/billing-prod/pods/api-1`)).toEqual(before);
});

test("the log survives a relaunch, and belongs to one user on one cluster", async ({ ui, page, cluster }) => {
  await makeNode(cluster, "remembered");
  const first = await startLauncher(cluster.kubeconfigs.admin);
  await page.goto(`${first.address}#/nodes/remembered`);
  await ui.stage("label", "a=1");
  await ui.apply();
  await page.goto("about:blank");
  await first.stop();

  const second = await startLauncher(cluster.kubeconfigs.admin, new URL(first.address).port);
  try {
    await page.goto(`${second.address}#/changes`);
    await ui.expectColumn("Changes", "Objects", ["node remembered"]);
    const strangers = [
      [/selfsubjectreviews/, { status: { userInfo: { username: "someone-else" } } }],
      [/namespaces\/kube-system/, { metadata: { uid: "another-cluster" } }],
    ];
    for (const [url, json] of strangers) {
      await page.route(url, (route) => route.fulfill({ json }), { times: 1 });
      await page.reload();
      await expect(page.getByRole("banner")).toContainText(/admin|someone-else/);

      await expect(page.getByRole("main")).toContainText("No changes yet");
    }
  } finally {
    await page.goto("about:blank");
    await second.stop();
  }
});

test("what the first release stored opens whole", async ({ ui, page, cluster }) => {
  const entries = JSON.parse(readFileSync("tests/stored/changes-1.json", "utf8"));
  const owner = JSON.stringify([(await cluster.get(`${NAMESPACES}/kube-system`)).metadata.uid, "admin"]);
  await ui.open("config.json");
  await page.evaluate(
    async ({ entries, owner }) => {
      const opening = indexedDB.open("shiftmeter", 1);
      opening.onupgradeneeded = () => {
        const changes = opening.result.createObjectStore("changes");
        entries.forEach((entry) => changes.put(JSON.stringify(entry), owner + entry.id));
      };
      await new Promise((resolve) => (opening.onsuccess = resolve));
    },
    { entries, owner },
  );
  ui.expectErrors(/403/);
  await ui.open("#/changes");
  await expect(ui.table("Changes")).toHaveAttribute("aria-rowcount", String(entries.length + 1));
});
