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
  await ui.open("?apiBase=http://127.0.0.1:1/#/nodes?apiBase=http://127.0.0.1:1/");
  await ui.expectRow("Nodes", { Name: "master-0", Status: "Ready" });
  expect([...origins]).toEqual([new URL(cluster.address).origin]);
});

test("a browser without WebAssembly", async ({ page, cluster }) => {
  await page.addInitScript(() => delete window.WebAssembly);
  await page.goto(cluster.address);
  await expect(page.getByRole("alert")).toContainText("needs WebAssembly");
});

for (const file of [/shiftmeter-.*\.wasm/, /shiftmeter-.*\.js/]) {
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
