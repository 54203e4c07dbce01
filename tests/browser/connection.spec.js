// The console recovers by itself, and says how old its data is meanwhile.
import { expect, test } from "../support/fixtures.js";
import { makeNode } from "../support/objects.js";

const NODE_WATCH = /nodes\?.*watch=true/;
const GONE = { kind: "Status", code: 410, message: "too old resource version" };

test("a socket that is cut resumes where it was", async ({ ui, page, cluster }) => {
  const sockets = [];
  await page.routeWebSocket(NODE_WATCH, (socket) => {
    socket.connectToServer();
    sockets.push(socket);
  });
  await ui.open("#/nodes?q=resumed");
  await expect.poll(() => sockets.length).toBe(1);
  await sockets[0].close();
  await makeNode(cluster, "resumed");
  await ui.expectColumn("Nodes", "Name", ["resumed"]);
  await expect(page.getByRole("banner")).toContainText("Live");
});

test("when sockets are refused, it polls @slow", async ({ ui, page, cluster }) => {
  await page.routeWebSocket(/watch=true/, (socket) => socket.close());
  await ui.open("#/nodes?q=polled");
  await expect(page.getByRole("banner")).toContainText(/Polling, \d+s old/);
  await makeNode(cluster, "polled");
  await ui.expectColumn("Nodes", "Name", ["polled"]);
});

for (const place of ["stream", "status"]) {
  test(`a 410 in the ${place} brings one new list, without the node that went`, async ({ ui, page, cluster }) => {
    ui.expectErrors(/410/);
    const path = await makeNode(cluster, `vanishing-${place}`);
    const sockets = [];
    await page.routeWebSocket(NODE_WATCH, (socket) => sockets.push(socket));
    await page.route(NODE_WATCH, (route) => route.fulfill({ status: 410, json: GONE }));
    await ui.open(`#/nodes?q=vanishing-${place}`);
    await expect.poll(() => sockets.length).toBe(1);
    let lists = 0;
    page.on("request", (request) => (lists += /nodes\?pretty=false&limit/.test(request.url())));
    await cluster.delete(path);
    if (place === "stream") sockets[0].send(JSON.stringify({ type: "ERROR", object: GONE }));
    await sockets[0].close();
    await expect(ui.table("Nodes")).toHaveAttribute("aria-rowcount", "1");
    await expect(page.getByRole("banner")).toContainText("Live");
    expect(lists).toBe(1);
  });
}

test("while the server is out of reach, the data stays and shows its age @slow", async ({ ui, page }) => {
  ui.expectErrors(/ERR_FAILED/);
  let isDown = true;
  await page.routeWebSocket(NODE_WATCH, (socket) => (isDown ? socket.close() : socket.connectToServer()));
  await page.route(NODE_WATCH, (route) => (isDown ? route.abort() : route.continue()));
  await ui.open("#/nodes?q=master-0");
  await expect(page.getByRole("main")).toContainText(/could not be reached.*What you see is \d+s old/);
  await ui.expectColumn("Nodes", "Name", ["master-0"]);
  isDown = false;
  await expect(page.getByRole("main")).not.toContainText("Reconnecting");
});

test("names come first, and the table says what is still arriving", async ({ ui, page }) => {
  const held = [];
  await page.route(/nodes\?.*resourceVersion=0/, (route) => held.push(route));
  await ui.open("#/nodes?q=master-0");
  await expect(ui.table("Nodes")).toHaveAttribute("aria-rowcount", "-1");
  await expect.poll(() => held.length).toBe(1);
  await held[0].continue();
  await ui.expectRow("Nodes", { Name: "master-0", Roles: "master", Status: "" });
  await expect(ui.table("Nodes")).toHaveAttribute("aria-busy", "true");
  await expect.poll(() => held.length).toBe(2);
  await held[1].continue();
  await expect(ui.table("Nodes")).toHaveAttribute("aria-busy", "false");
  await ui.expectRow("Nodes", { Name: "master-0", Status: "Ready" });
});
