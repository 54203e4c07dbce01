// The lists at 20 Mbit/s and 50 ms, with what they transfer.
import { gzipSync } from "node:zlib";

import { LISTS } from "./pages.js";
import { clicked, loaded, previewed, shown } from "./steps.js";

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

/** Gives the function that tells how much the page has loaded of the console's own files, in gzipped kB. */
function countFiles({ page, address }) {
  const files = new Set();
  page.on("request", (request) => request.url().startsWith(address) && files.add(request.url()));
  const gzipped = async (url) => gzipSync(await (await fetch(url)).arrayBuffer(), { level: 9 }).length;
  return async () => (await Promise.all([...files].map(gzipped))).reduce((sum, size) => sum + size) / 1000;
}

/** The pointer never moves here, since that would load every part. */
async function download(run) {
  const [{ page }, soFar] = [run, countFiles(run)];
  await loaded(run, "#/projects");
  const first = await soFar();
  await clicked(page, "[role=cell] a");
  await shown(page, "aside textarea");
  await previewed(page, "aside textarea", "bench=1", "What this changes");
  return {
    "First download, gzipped kB": first,
    "Further download for a first edit, gzipped kB": (await soFar()) - first,
  };
}

export const NETWORK = [...LISTS.map(throttled), download];
