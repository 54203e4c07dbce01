import { expect, test } from "../support/fixtures.js";
import { makeNode, makeProject } from "../support/objects.js";

test("a node's row reads the same from the list and from the watch", async ({ ui, page, cluster }) => {
  await page.setViewportSize({ width: 1920, height: 900 });
  await ui.open("#/nodes?q=worker-");
  const cells = {
    Name: "worker-gpu-0",
    Status: "Ready",
    Roles: "worker",
    Version: "v1.34.3",
    CPU: "63.5",
    Memory: "255.99 GiB",
  };
  await ui.expectRow("Nodes", { ...cells, Taints: "gpu=present:NoSchedule", Age: expect.stringMatching(/^\d+[sm]$/) });
  await ui.expectRow("Nodes", { Name: "worker-2", Status: "Not ready" });
  await ui.expectRow("Nodes", { Name: "worker-3", Status: "Cordoned" });
  await cluster.kubectl("label", "node", "worker-gpu-0", "a=seen");
  await ui.expectRow("Nodes", {
    ...cells,
    Taints: "gpu=present:NoSchedule",
    Labels: expect.stringContaining("a=seen"),
  });
});

test("a project's row names the quotas that select it", async ({ ui }) => {
  await ui.open("#/projects?q=billing");
  const cells = { "Display name": "Billing", Requester: "payments+ops@example.com", Phase: "Active" };
  await ui.expectRow("Projects", { Name: "billing-prod", ...cells, Quotas: "all-prod owner-payments" });
  await ui.filter.fill("terminating");
  await ui.expectColumn("Projects", "Name", ["old-campaign"]);
});

test("a label selector filters as oc does", async ({ ui, page, cluster }) => {
  await ui.open("#/nodes");
  for (const selector of [
    "region in (infra),!example.com/edge",
    "rack=r002,example.com/storage!=ssd",
    "node-role.kubernetes.io/master",
  ]) {
    await ui.filter.fill(selector);
    const names = await cluster.kubectl("get", "nodes", "-l", selector, "--output=jsonpath={.items[*].metadata.name}");
    await ui.expectColumn("Nodes", "Name", names.split(" "));
  }
  await ui.filter.fill("owner=test+user@example.com");
  await expect(page.getByRole("main")).toContainText(/not a label selector.*annotation.*No node matches/);
});

test("a click on an empty-valued label filters by it", async ({ ui, page, cluster }) => {
  for (const [at, role] of ["master", "master", "master", "worker", "worker"].entries()) {
    await makeNode(cluster, `five-${at}`, { labels: { group: "five", [`node-role.kubernetes.io/${role}`]: "" } });
  }
  await ui.open("#/nodes?q=group=five");
  await page.getByRole("link", { name: "worker", exact: true }).first().click();
  await ui.expectColumn("Nodes", "Name", ["five-3", "five-4"]);
  await expect(page).toHaveURL(/q=group=five,node-role.kubernetes.io\/worker=$/);
  await page.goBack();
  await expect(ui.table("Nodes")).toHaveAttribute("aria-rowcount", "6");
});

test("filter, sort, columns and the open object survive a reload", async ({ ui, page }) => {
  await ui.open("#/projects");
  await ui.filter.fill("team in (ledger, search)");
  await ui.button("Columns").click();
  await page.getByRole("group", { name: "Labels" }).getByRole("checkbox", { name: "tier" }).check();
  await page.getByRole("checkbox", { name: "openshift.io/node-selector" }).check();
  await page.keyboard.press("Escape");
  await ui.button("tier").click();
  await ui.button("tier").click();
  await page.getByRole("cell", { name: "Search", exact: true }).click();
  await expect(ui.panel).toHaveAccessibleName("search-prod");
  await page.reload();
  await ui.expectColumn("Projects", "Name", ["ledger-stage", "search-prod", "ledger-dev", "search-dev"]);
  await ui.expectRow("Projects", { tier: "prod", "openshift.io/node-selector": "example.com/storage=ssd" });
  await expect(ui.panel).toHaveAccessibleName("search-prod");
});

test("a link takes effect before the next key can reach the old page", async ({ ui, page }) => {
  await ui.open("#/nodes");
  await expect(ui.table("Nodes")).toHaveAttribute("aria-busy", "false");
  await page.getByRole("link", { name: "Projects" }).evaluate((link) => {
    link.click();
    const box = document.querySelector(".filter");
    box.value = "edge-router";
    box.dispatchEvent(new InputEvent("input", { bubbles: true }));
  });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Projects");
  expect(page.url()).toContain("#/projects");
});

test("a long undo history is dropped on scrolling, and typing goes on where it was", async ({ ui, page }) => {
  const scroll = async () => {
    await ui.table("Nodes").hover({ force: true });
    await page.evaluate(() => void (window.wheeled = new Promise((done) => addEventListener("wheel", () => done()))));
    await page.mouse.wheel(0, 10);
    await page.evaluate(() => window.wheeled);
  };
  await ui.open("#/nodes");
  await ui.filter.pressSequentially("w");
  await scroll();
  await page.keyboard.press("Control+z");
  await expect(ui.filter).toHaveValue("");

  const long = "x".repeat(201);
  await ui.filter.pressSequentially(long, { timeout: 40_000 });
  await page.keyboard.press("ArrowLeft");
  await scroll();
  await page.keyboard.press("Control+z");
  await page.keyboard.type("y");
  await expect(ui.filter).toHaveValue(`${long.slice(1)}yx`);
});

test("every column sorts, figures by value", async ({ ui, page }) => {
  await page.setViewportSize({ width: 1920, height: 900 });
  await ui.open("#/nodes?q=rack=r003");
  await ui.button("Memory").click();
  await ui.expectColumn("Nodes", "Memory", ["255.99 GiB", "63.99 GiB", "63.99 GiB", "63.99 GiB"]);
  for (const list of ["nodes", "projects", "quotas"]) {
    await ui.open(`#/${list}?sort=none`);
    await expect(page.getByRole("table", { name: list })).toHaveAttribute("aria-busy", "false");
    for (const heading of await page
      .getByRole("columnheader")
      .filter({ has: page.getByRole("button") })
      .all()) {
      await heading.getByRole("button").click();
      await expect(heading).toHaveAttribute("aria-sort", /scending/);
    }
  }
});

test("text from the cluster stays text", async ({ ui, page, cluster }) => {
  const names = ["=1+1", "<img src=x onerror=alert(1)>", "a'b $(id)", "safe\u202egpj.exe"];
  for (const [at, name] of names.entries()) {
    await makeProject(cluster, `odd-${at}`, { annotations: { "openshift.io/display-name": name } });
  }
  await ui.open("#/projects/odd-1?q=odd-&tab=annotations");
  await ui.expectColumn("Projects", "Display name", [...names.slice(0, 3), "safe⟨U+202E⟩gpj.exe"]);
  await expect(ui.pair("openshift.io/display-name")).toContainText(names[1]);
  await expect(page.locator("img")).toHaveCount(0);
  const lines = (await ui.download("Export Projects as CSV")).split("\n");
  expect(lines[0]).toMatch(/^\ufeff"Name","Display name",/);
  expect(lines.slice(1, -1).map((line) => line.split('","')[1])).toEqual([
    "'=1+1",
    names[1],
    names[2],
    "safe⟨U+202E⟩gpj.exe",
  ]);
});

test("an unknown object or page says so", async ({ ui, page }) => {
  await ui.open("#/nodes/nothing%2Fhere");
  await expect(ui.panel).toContainText("There is no such node");
  await ui.open("#/quotas/nothing");
  await expect(page.getByRole("main")).toContainText("There is no such quota");
  await ui.open("#/nothing");
  await expect(page.getByRole("main")).toContainText("There is no such page");
});
