// The tabs that measures run in. Each has the probe.
import { setTimeout } from "node:timers/promises";

import { installProbe } from "./probe.js";

const VIEWPORT = { width: 1440, height: 900 };

/** Playwright's own, for measures that pick files, take downloads or count requests. */
export async function drivenTab(browser) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(installProbe);
  return page;
}

/**
 * Playwright has the renderer keep each response and copy out each socket message, which no user's browser does.
 * This tab is spared that, and has only the few methods that the measures of time and memory need.
 * A private tab starts with nothing cached. Only one that is not private can cache on disk, compiled code included.
 */
export async function plainTab(browser, { isPrivate = true } = {}) {
  const session = await browser.newBrowserCDPSession();
  // Playwright leaves alone a context that it did not make.
  const { browserContextId } = isPrivate ? await session.send("Target.createBrowserContext") : {};
  const { targetId } = await session.send("Target.createTarget", { url: "about:blank", browserContextId });
  const { sessionId } = await session.send("Target.attachToTarget", { targetId });

  const waiting = [];
  session.on("Target.receivedMessageFromTarget", ({ message }) => {
    const { id, result, error } = JSON.parse(message);
    if (error) waiting[id]?.reject(new Error(error.message));
    else waiting[id]?.resolve(result);
  });
  async function send(method, params) {
    const id = waiting.push(Promise.withResolvers()) - 1;
    await session.send("Target.sendMessageToTarget", { sessionId, message: JSON.stringify({ id, method, params }) });
    return waiting[id].promise;
  }

  await send("Page.enable");
  await send("Emulation.setDeviceMetricsOverride", { ...VIEWPORT, deviceScaleFactor: 1, mobile: false });
  await send("Page.addScriptToEvaluateOnNewDocument", { source: `(${installProbe})()` });
  const pointer = (type, x, y, more) => send("Input.dispatchMouseEvent", { type, x, y, ...more });
  return {
    send,
    goto: (url) => send("Page.navigate", { url }),
    async evaluate(work, argument) {
      const expression = `(${work})(${JSON.stringify(argument)})`;
      const answer = await send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
      if (answer.exceptionDetails) throw new Error(answer.result.description);
      return answer.result.value;
    },
    mouse: {
      move: (x, y) => pointer("mouseMoved", x, y),
      wheelAt: (x, y, deltaY) => pointer("mouseWheel", x, y, { deltaX: 0, deltaY }),
    },
    async press(key, details = { text: key }) {
      await send("Input.dispatchKeyEvent", { type: "keyDown", key, ...details });
      await send("Input.dispatchKeyEvent", { type: "keyUp", key });
    },
    downloadTo: (downloadPath) =>
      session.send("Browser.setDownloadBehavior", { behavior: "allow", browserContextId, downloadPath }),
    async pickFiles(selector, files) {
      const { result } = await send("Runtime.evaluate", { expression: `document.querySelector("${selector}")` });
      await send("DOM.setFileInputFiles", { files, objectId: result.objectId });
    },
    close: () =>
      isPrivate
        ? session.send("Target.disposeBrowserContext", { browserContextId })
        : session.send("Target.closeTarget", { targetId }),
  };
}

export async function processes(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return processInfo;
}

/** Opening a window keeps the browser busy for a second, and a user does not navigate within that. */
export async function atRest(browser) {
  const spent = async () => (await processes(browser)).reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  for (let before = 0, now = await spent(); Math.abs(now - before) > 0.03; [before, now] = [now, await spent()]) {
    await setTimeout(200);
  }
}
