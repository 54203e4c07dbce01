import { test } from "../support/fixtures.js";

for (const folder of ["/", "/console/", "/tools/x/"]) {
  test(`one build loads at ${folder}`, async ({ ui, page, cluster }) => {
    const { origin, pathname } = new URL(cluster.address);
    const apiBase = new URL("..", cluster.address).pathname;
    const isHostedFile = (url) => url.pathname.startsWith(folder) && !url.pathname.startsWith(apiBase);
    await page.route(isHostedFile, async (route) => {
      const file = new URL(route.request().url()).pathname.slice(folder.length);
      if (file === "config.json") return route.fulfill({ json: { apiBase } });
      return route.fulfill({ response: await route.fetch({ url: origin + pathname + file }) });
    });
    await page.routeWebSocket(/watch=true/, () => {});
    await page.goto(`${origin}${folder}#/quotas/team-ledger`);
    await page.reload();
    await ui.expectRow("Usage by project", { Project: "ledger-dev", pods: "5" });
    await page.unrouteAll({ behavior: "ignoreErrors" });
  });
}
