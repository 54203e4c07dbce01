// 500 node events a second and `all-prod` twice a second, while the user types and scrolls. The lists come from the
// API server. The events are copies of its objects, since on two cores it cannot take that many writes.
import { setTimeout } from "node:timers/promises";

import { NODES, QUOTAS } from "../support/objects.js";
import { startRelay } from "./relay.js";
import { loaded, longestTask, rendererMemory, settled, visited } from "./steps.js";

async function startFlood(cluster) {
  const relay = await startRelay(cluster);
  const template = (object) => {
    const metadata = {
      ...object.metadata,
      resourceVersion: "VERSION",
      labels: { ...object.metadata.labels, sent: "SENT" },
    };
    return JSON.stringify({ type: "MODIFIED", object: { ...object, metadata } });
  };
  const [nodes, quota] = [
    (await cluster.get(NODES)).items.map(template),
    template(await cluster.get(`${QUOTAS}/all-prod`)),
  ];
  let [version, ticks, timer] = [1e9, 0, null];
  const send = (kind, text) => relay.send(kind, text.replace("VERSION", ++version).replace("SENT", Date.now()));
  const tick = () => {
    send("nodes", nodes[0]);
    Array.from({ length: 9 }, () => send("nodes", nodes[version % nodes.length]));
    if (++ticks % 25 === 0) send("clusterresourcequotas", quota);
  };
  return {
    address: relay.address,
    start: () => (timer = setInterval(tick, 20)),
    sent: () => version - 1e9,
    stop: () => (clearInterval(timer), relay.stop()),
  };
}

const SELECT_ALL = { modifiers: 2, commands: ["selectAll"] };

async function use(page, seconds, eachRound = () => {}) {
  const overTable = () => document.querySelector(".filter").getBoundingClientRect().bottom + 100;
  await page.evaluate(async () => (await window.probe.find(".filter")).focus());
  for (const end = Date.now() + seconds * 1000; Date.now() < end;) {
    await page.press("a", SELECT_ALL);
    await page.press("Backspace", { windowsVirtualKeyCode: 8 });
    for (const key of "-00") await Promise.all([page.press(key), setTimeout(100)]);
    const [x, y] = [520, await page.evaluate(overTable)];
    await page.mouse.move(x, y);
    for (const by of [400, 400, -400, -400]) await Promise.all([page.mouse.wheelAt(x, y, by), setTimeout(100)]);
    await eachRound();
  }
}

/** As in a hidden tab, which a headless browser does not have. */
async function withholdFrames(seconds) {
  const [request, waiting] = [window.requestAnimationFrame, []];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  await new Promise((resolve) => window.setTimeout(resolve, seconds * 1000));
  window.requestAnimationFrame = request;
  waiting.forEach((callback) => request(callback));
}

export const underLoad = (seconds) => async (run) => {
  const [{ page, browser }, flood, lags] = [run, await startFlood(run.cluster), []];
  await loaded({ page, address: flood.address }, "#/nodes?cols=label:sent");
  await settled(page);
  await use(page, 1);
  await longestTask(page);
  flood.start();
  const lag = () =>
    page.evaluate(async () => {
      const { textContent } = await window.probe.find("[data-place='0'] [title^='Filter by sent']");
      return Date.now() - textContent;
    });
  const figures = {};
  for (let fifth = 1; fifth <= 5; fifth++) {
    await use(page, seconds / 5, async () => lags.push(await lag()));
    figures[`Memory after ${(seconds * fifth) / 5} s, MiB`] = await rendererMemory(browser);
  }
  Object.assign(figures, {
    "Events sent": flood.sent(),
    "Nodes: longest task": await longestTask(page),
    "Nodes: most that the screen lags": Math.max(...lags),
  });

  await page.evaluate(withholdFrames, Math.min(seconds, 60) / 2);
  await setTimeout(500);
  figures["After a time with no frames: longest task"] = await longestTask(page);
  figures["After a time with no frames: lag"] = await lag();

  await visited(page, "#/quotas/all-prod", "[aria-label='Usage by project']");
  await use(page, 1);
  await longestTask(page);
  await use(page, 4);
  figures["all-prod: longest task"] = await longestTask(page);
  await page.goto("about:blank");
  flood.stop();
  return figures;
};
