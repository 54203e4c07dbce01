// After each fault the console recovers by itself, ends up equal to the server, and has lost no draft.
// These need a browser. The rest are played natively, in crates/client/tests.
import { expect, test } from "../support/fixtures.js";
import { labelsOf, makeNode, makeQuota, QUOTAS } from "../support/objects.js";
import { Ui } from "../support/ui.js";

const NODE_WATCH = /nodes\?.*watch=true/;
const NODE_READ = /\/nodes\?/;
const status = (code, headers) => ({
  status: code,
  headers,
  json: { kind: "Status", code, message: `Answer ${code}.` },
});
const EXPIRED = JSON.stringify({ type: "ERROR", object: status(410).json });

/** Opens a new node with a draft. `recovered` checks that both the draft and a change made meanwhile survive. */
async function withDraft(ui, cluster, name) {
  const path = await makeNode(cluster, name);
  await ui.open(`#/nodes/${name}`);
  await expect(ui.table("Nodes")).toHaveAttribute("aria-busy", "false");
  await ui.stage("label", "mine=1");
  return {
    changeMeanwhile: () => cluster.patch(path, { metadata: { labels: { theirs: "2" } } }),
    async recovered() {
      await expect(ui.pair("theirs")).toBeVisible({ timeout: 30_000 });
      await expect(ui.page.getByRole("banner")).toContainText(/Live|Polling/, { timeout: 30_000 });
      await ui.apply();
      expect(await labelsOf(cluster, path)).toEqual({ mine: "1", theirs: "2" });
    },
  };
}

/** The first node watch opens and hears nothing. The later ones are real. */
async function deafenFirstWatch(page) {
  const sockets = [];
  await page.routeWebSocket(NODE_WATCH, (socket) => sockets.push(socket) > 1 && socket.connectToServer());
  return sockets;
}

const expectStale = (page, reason) =>
  expect(page.getByRole("main")).toContainText(new RegExp(`${reason}.*What you see is \\d+[smh] old`), {
    timeout: 20_000,
  });

const cutShort = async (route) => {
  const response = await route.fetch();
  const body = await response.body();
  await route.fulfill({ contentType: response.headers()["content-type"], body: body.subarray(0, body.length / 2) });
};
const answer = (response) => (route) => route.fulfill(response);

for (const [name, reason, fault] of [
  ["a proxy's 503 page", "answered 503", answer({ status: 503, contentType: "text/html", body: "<h1>Down</h1>" })],
  ["a response cut short", "cut short", cutShort],
  ["a redirect to sign in", "sign-in has expired", answer({ status: 302, headers: { location: "/oauth/start" } })],
]) {
  test(`a list meets ${name}`, async ({ ui, page, cluster }) => {
    ui.expectErrors(/status of [45]/);
    const sockets = await deafenFirstWatch(page);
    const draft = await withDraft(ui, cluster, name.toLowerCase().replaceAll(/\W+/g, "-"));
    await page.route(NODE_READ, fault);
    await draft.changeMeanwhile();
    sockets[0].send(EXPIRED);
    await expectStale(page, reason);
    await page.unrouteAll({ behavior: "wait" });
    await draft.recovered();
  });
}

test("a list in many pages is read to its end", async ({ ui, page }) => {
  await page.route(/limit=[1-9]\d/, (route) =>
    route.continue({
      url: route
        .request()
        .url()
        .replace(/limit=\d+/, "limit=3"),
    }),
  );
  await ui.open("#/audit");
  await ui.expectRow("Verdicts", { Quota: "owner-payments", Verdict: "Status agrees", Projects: "5" });
});

test("the computer sleeps, and its sockets die meanwhile @slow", async ({ ui, page, cluster }) => {
  ui.expectErrors(/ERR_FAILED/);
  await page.clock.install();
  let [isAsleep, sockets] = [true, 0];
  await page.routeWebSocket(NODE_WATCH, (socket) =>
    isAsleep ? ++sockets > 1 && socket.close() : socket.connectToServer(),
  );
  await page.route(NODE_WATCH, (route) => (isAsleep ? route.abort() : route.continue()));
  const draft = await withDraft(ui, cluster, "asleep");
  await draft.changeMeanwhile();
  // The clock jumps, and no timer fires for it.
  await page.clock.setSystemTime(Date.now() + 3 * 3_600_000 + 60_000);
  await expect(page.getByRole("main")).toContainText("What you see is 3h old", { timeout: 5000 });
  isAsleep = false;
  await draft.recovered();
});

test("the answers to a creation and a deletion are lost", async ({ ui, page, cluster }) => {
  ui.expectErrors(/ERR_FAILED|404/);
  await makeQuota(cluster, "unheard", { annotations: { case: "unheard" } }, { hard: { pods: 1 } });
  await page.route(/clusterresourcequotas(?!.*dryRun)/, async (route) => {
    if (route.request().method() === "GET") return route.continue();
    await route.fetch();
    await route.abort();
  });
  await ui.open("#/quotas/unheard?form=new");
  await ui.applyButton.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("unheard-copy");
  await page.getByRole("link", { name: "Edit quota" }).click();
  await ui.button("Delete…").click();
  await page.keyboard.type("unheard-copy\n");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Quotas");
  await expect(cluster.get(`${QUOTAS}/unheard-copy`)).rejects.toMatchObject({ code: 404 });
});

test("one object that cannot be read is flagged, and the rest is shown", async ({ ui, page }) => {
  await page.route(/clusterresourcequotas\?.*resourceVersion=0/, async (route) => {
    const json = await (await route.fetch()).json();
    json.items.find((quota) => quota.metadata.name === "all-prod").status.total.used.pods = "many";
    await route.fulfill({ json });
  });
  await ui.open("#/quotas");
  await expect(page.getByRole("main")).toContainText(/1 quota could not be read.*all-prod: pods is "many"/);
  await ui.expectRow("Quotas", { Name: "team-ledger" });
});

test("six tabs at once all follow the cluster, and can all write @slow", async ({ context, cluster }) => {
  const path = await makeNode(cluster, "watched-by-six");
  const tabs = [];
  for (let at = 0; at < 6; at++) {
    tabs.push(new Ui(await context.newPage(), cluster.address));
    await tabs[at].open("#/nodes/watched-by-six");
  }
  for (const [at, tab] of tabs.entries()) {
    await tab.stage("label", `tab${at}=yes`);
    await tab.apply();
  }
  expect(Object.keys(await labelsOf(cluster, path))).toHaveLength(6);
  for (const tab of tabs) {
    await expect(tab.panel.getByRole("listitem")).toHaveCount(6);
    await expect(tab.page.getByRole("banner")).toContainText("Live");
  }
});

test("the API server restarts @slow", async ({ ui, page, cluster }) => {
  test.slow();
  ui.expectErrors(/status of [45]|WebSocket/);
  const draft = await withDraft(ui, cluster, "outlasting");
  cluster.restartServer();
  await expectStale(page, "Reconnecting");
  await expect(draft.changeMeanwhile).toPass({ timeout: 60_000 });
  await draft.recovered();
  await ui.open("#/quotas/team-ledger");
  await ui.expectRow("Usage by project", { Project: "ledger-dev", pods: "5" });
});
