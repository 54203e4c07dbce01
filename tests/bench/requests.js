// What the console asks of the API server, at 50 ms, with a quota that counts three kinds in every project.
import { setTimeout } from "node:timers/promises";

import { startSandbox } from "../support/launch.js";
import { giveToDev, makePod, makeProject, makeQuota, NAMESPACES, QUOTAS } from "../support/objects.js";
import { timed } from "./steps.js";

const COUNTED = ["secrets", "configmaps", "serviceaccounts"];
const HARD = { pods: 1e6, ...Object.fromEntries(COUNTED.map((kind) => [`count/${kind}`, 1e6])) };
const byCase = (name) => ({ labels: { matchLabels: { case: name } } });
const numbered = (name, count) => Array.from({ length: count }, (_, at) => `${name}-${at}`);

/** Returns a function that gives the requests and bytes since it was last called. */
async function metered(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  const conditions = { offline: false, latency: 50, downloadThroughput: -1, uploadThroughput: -1 };
  await session.send("Network.emulateNetworkConditions", conditions);
  let sum = { requests: 0, kB: 0 };
  session.on("Network.requestWillBeSent", ({ request }) => (sum.requests += /\/apis?\b/.test(request.url)));
  session.on("Network.webSocketCreated", () => sum.requests++);
  session.on("Network.loadingFinished", ({ encodedDataLength }) => (sum.kB += encodedDataLength / 1000));
  return () => [sum, (sum = { requests: 0, kB: 0 })][0];
}

/** Runs the measure on a cluster of its own, where the quota `counted` is over that many projects. */
const withProjects =
  (count, make, sandboxArguments, measure) =>
  async ({ page }) => {
    const cluster = await startSandbox("--cluster", "empty", ...sandboxArguments);
    const projects = numbered("p", count);
    await Promise.all(projects.map((name) => make(cluster, name, { labels: { case: "counted" } })));
    await Promise.all(COUNTED.map((kind) => cluster.post(`${NAMESPACES}/p-0/${kind}`, { metadata: { name: "one" } })));
    await makeQuota(cluster, "counted", byCase("counted"), { hard: HARD });
    while ((await cluster.get(`${QUOTAS}/counted`)).status?.namespaces?.length !== count) await setTimeout(200);
    try {
      return await measure({ page, cluster, projects, address: cluster.address, spent: await metered(page) });
    } finally {
      await page.goto("about:blank");
      await cluster.stop();
    }
  };

const hasReport = (page) => page.locator("button:enabled", { hasText: "Download JSON" }).waitFor({ timeout: 300_000 });

const idleTenant = withProjects(100, giveToDev, ["--as", "project-admin"], async ({ page, address, spent }) => {
  await page.goto(address);
  await page.getByRole("list", { name: "Not checked" }).getByText("secrets").waitFor({ timeout: 120_000 });
  spent();
  await setTimeout(60_000);
  const idle = spent();
  await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  await setTimeout(1000);
  spent();
  await setTimeout(60_000);
  return {
    "A project admin with 100 projects, idle: requests a minute": idle.requests,
    "The same: kB a minute": idle.kB,
    "The same, hidden: requests a minute": spent().requests,
  };
});

const overviewTwice = withProjects(490, makeProject, ["--no-project-api"], async ({ page, address, spent }) => {
  const visit = async () => {
    await page.goto(`${address}#/`);
    await page.getByRole("list", { name: "Not checked" }).waitFor();
    const { requests } = spent();
    await page.goto(`${address}#/changes`);
    return requests;
  };
  return { "Overview of 500 projects: requests": await visit(), "A second visit: requests": await visit() };
});

const busyQuota = withProjects(
  24,
  makeProject,
  ["--no-project-api"],
  async ({ page, cluster, projects, address, spent }) => {
    await page.goto(`${address}#/quotas/counted`);
    await hasReport(page);
    spent();
    for (let second = 0; second < 40; second++) {
      await Promise.all([makePod(cluster, projects[second % 24], `pod-${second}`), setTimeout(1000)]);
    }
    return { "A busy quota of 24 projects: requests in 40 s": spent().requests };
  },
);

const countingAudit = withProjects(
  2000,
  makeProject,
  ["--no-project-api"],
  async ({ page, projects, address, spent }) => {
    const paths = COUNTED.flatMap((kind) =>
      projects.map((name) => `..${NAMESPACES}/${name}/${kind}?pretty=false&includeObject=None`),
    );
    const fourAtATime = (paths) => {
      const work = async () => {
        while (paths.length) await (await fetch(paths.pop())).json();
      };
      return Promise.all([work(), work(), work(), work()]);
    };
    await page.goto(`${address}config.json`);
    const baseline = await timed(() => page.evaluate(fourAtATime, paths));
    spent();
    const audit = await timed(() => page.goto(`${address}#/audit`).then(() => hasReport(page)));
    return {
      "Baseline: 6,000 counts, four at a time": baseline,
      "Audit of 2,000 projects": audit,
      "The same: requests": spent().requests,
    };
  },
);

export const REQUESTS = [idleTenant, overviewTwice, busyQuota, countingAudit];
export const BASELINES = { "Audit of 2,000 projects": "Baseline: 6,000 counts, four at a time" };
