// Whatever keeps the console from running, the page says so.
import { expect, test } from "../support/fixtures.js";

for (const [text, message] of [
  ['{"apibase": "/"}', /config.json.*no setting apibase/],
  ['{"readOnly": "yes"}', /config.json.*readOnly is "yes", and must be true or false/],
  ['{"apiBase": "https://elsewhere.example/"}', /apiBase is .*own origin/],
  ['{"clusterName": "a",}', /config.json.*trailing comma at line 1/],
]) {
  test(`the config.json ${text} gets a message that names its mistake`, async ({ page, cluster }) => {
    await page.route("**/config.json", (route) => route.fulfill({ body: text }));
    await page.goto(cluster.address);
    await expect(page.getByRole("alert")).toContainText(message);
  });
}

test("the page's own address cannot name an API", async ({ ui, page, cluster }) => {
  const origins = new Set();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await ui.open("?apiBase=http://127.0.0.1:1/#/nodes?q=master&apiBase=http://127.0.0.1:1/");
  await ui.expectRow("Nodes", { Name: "master-0", Status: "Ready" });
  expect([...origins]).toEqual([new URL(cluster.address).origin]);
});

test("a browser without WebAssembly", async ({ page, cluster }) => {
  await page.addInitScript(() => delete window.WebAssembly);
  await page.goto(cluster.address);
  await expect(page.getByRole("alert")).toContainText("needs WebAssembly");
});

for (const file of [/shiftmeter_bg\.wasm/, /assets-/]) {
  test(`an upgrade has replaced ${file.source}`, async ({ page, cluster }) => {
    await page.route(file, (route) => route.fulfill({ status: 404, body: "" }));
    await page.goto(cluster.address);
    await expect(page.getByRole("alert")).toContainText("It may just have been upgraded: reload the page");
  });
}

test("a panic", async ({ page, cluster }) => {
  await page.goto(`${cluster.address}#/changes`);
  await expect(page.getByRole("main")).toContainText("No changes yet");
  await page.evaluate(() => {
    Document.prototype.createElement = () => {
      throw new Error("broken on purpose");
    };
    location.hash = "#/nodes";
  });
  await expect(page.getByRole("alert")).toContainText("has stopped because of a fault. Reload the page");
});

test("the node list shows with only the first wasm, and a second that fails to load is told of", async ({
  ui,
  page,
}) => {
  ui.expectErrors(/404|WebAssembly/);
  const recover = await ui.fail(/split_services\.wasm/, 404);
  await ui.open("#/nodes");
  await ui.expectRow("Nodes", { Name: "worker-3", Status: "Cordoned", "CPU requested": "… of 15.5" });
  await expect(page.getByRole("alert")).toContainText(/could not be loaded.*upgraded/);
  recover();
  await ui.button("Try again").click();
  await ui.expectRow("Nodes", { Name: "worker-3", "CPU requested": "0.05 of 15.5" });
});

for (const [route, first] of [
  ["#/nodes", "nodes"],
  ["#/projects/dma", "namespaces"],
  ["#/", "namespaces"],
  ["#/quotas", "clusterresourcequotas"],
  ["#/quotas/all-prod", "all-prod"],
]) {
  test(`at ${route}, the first request starts before the wasm is here, and is not made again`, async ({ ui, page }) => {
    const requests = [];
    page.on("request", (request) => new URL(request.url()).pathname.endsWith(`/${first}`) && requests.push(request));
    await page.route(/shiftmeter_bg/, async (held) => {
      await expect.poll(() => requests.length).toBe(1);
      await held.continue();
    });
    await ui.open(route);
    await expect(page.getByRole("link", { name: "Nodes", exact: true })).toContainText(/\d/);
    const alike = (request) =>
      request.url() === requests[0].url() && request.headers().accept === requests[0].headers().accept;
    // The quota's audit reads it afresh, once the projects are here.
    expect(requests.filter(alike).length).toBeLessThanOrEqual(first === "all-prod" ? 2 : 1);
  });
}

test("the project list counts nodes by their metadata, and a panel has them read whole", async ({ ui, page }) => {
  const wholeLists = [];
  const isWhole = (request) =>
    /\/v1\/nodes\?/.test(request.url()) && !request.headers().accept.includes("PartialObject");
  page.on("request", (request) => isWhole(request) && wholeLists.push(request.url()));
  await ui.open("#/projects");
  await expect(ui.table("Projects")).toHaveAttribute("aria-busy", "false");
  await ui.expectRow("Projects", { Name: "vision-next", "Runs on": expect.stringContaining("No node") });
  expect(wholeLists).toEqual([]);
  await ui.table("Projects").getByRole("link", { name: "dma", exact: true }).click();
  await expect(ui.panel).toContainText("of them ready");
  expect(wholeLists).toHaveLength(1);
});
