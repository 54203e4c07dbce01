// The console is light on the API server. `make bench` has the figures at full size.
import { expect, test } from "../support/fixtures.js";
import { forcePod } from "../support/objects.js";

const COUNTS = /namespaces\/.*includeObject/;
const reads = (urls) => urls.filter((url) => url.startsWith("http") && !url.includes("selfsubject"));

test("a second visit to the overview reads nothing, and the first counts only in a quota that differs", async ({
  ui,
  page,
}) => {
  const urls = ui.recordRequests();
  const visit = async () => {
    await ui.open("#/");
    await expect(page.getByRole("list", { name: "Not checked" })).toContainText("secrets", { timeout: 20_000 });
  };
  await visit();
  expect(urls.splice(0).filter((url) => COUNTS.test(url))).toEqual([]);
  await ui.open("#/changes");
  await visit();
  expect(reads(urls)).toEqual([]);
});

test("an open quota whose status changes is followed with no read", async ({ ui, page, cluster }) => {
  await ui.open("#/quotas/team-ledger");
  await expect(ui.main).toContainText("Status agrees with audit", { timeout: 20_000 });
  await expect(page.getByRole("navigation")).toContainText("Nodes14");
  const urls = ui.recordRequests();
  for (const pods of [6, 7, 8]) {
    await forcePod(cluster, "ledger-dev", `more-${pods}`);
    await ui.expectRow("Usage by project", { Project: "ledger-dev", pods: String(pods) });
  }
  await expect(ui.main).toContainText("Status agrees with audit");
  expect(reads(urls)).toEqual([]);
});

test("an audit carries on while its page is left", async ({ ui }) => {
  const [urls, release] = [ui.recordRequests(), await ui.hold(COUNTS)];
  await ui.open("#/audit");
  await expect.poll(() => urls.some((url) => COUNTS.test(url))).toBe(true);
  await ui.open("#/nodes");
  release();
  await expect(ui.page.locator("nav .alarm")).toHaveText("1", { timeout: 20_000 });
  const counts = urls.filter((url) => COUNTS.test(url));
  await ui.open("#/audit");
  await ui.expectRow("Verdicts", { Quota: "owner-payments", Verdict: "Status agrees" });
  expect(counts).toEqual([...new Set(counts)]);
});
