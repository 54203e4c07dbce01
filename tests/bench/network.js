// The lists at 20 Mbit/s and 50 ms, with what they transfer.
import { gzipSync } from "node:zlib";

import { LISTS } from "./pages.js";
import { loaded, settled } from "./steps.js";

const throttled = (measure) => async (run) => {
  const session = await run.page.context().newCDPSession(run.page);
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", {
    offline: false,
    latency: 50,
    downloadThroughput: 2_500_000,
    uploadThroughput: 2_500_000,
  });
  const sizes = [];
  session.on("Network.loadingFinished", ({ encodedDataLength }) => sizes.push(encodedDataLength));
  const figures = await measure(run);
  const name = Object.keys(figures).at(-1);
  return {
    ...figures,
    [`${name}: kB`]: sizes.reduce((sum, size) => sum + size) / 1000,
    [`${name}: requests`]: sizes.length,
  };
};

async function download(run) {
  const files = new Set();
  run.page.on("request", (request) => request.url().startsWith(run.address) && files.add(request.url()));
  const gzipped = async () => {
    const sizes = [...files].map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer(), { level: 9 }).length);
    return (await Promise.all(sizes)).reduce((sum, size) => sum + size) / 1000;
  };
  await loaded(run, "#/nodes");
  await settled(run.page);
  const figures = { "Files that the node list loads, gzipped kB": await gzipped() };
  await run.page.getByRole("table").getByRole("link").first().click();
  await run.page.getByRole("complementary").waitFor();
  return { ...figures, "The same, once a panel is open, gzipped kB": await gzipped() };
}

export const NETWORK = [...LISTS.map(throttled), download];
