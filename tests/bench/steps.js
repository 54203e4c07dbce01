// Steps that the measures share. Each measure gets a fresh page with a cold cache, and returns its figures by name.
import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";

import { atRest, processes } from "./tabs.js";

/** What an ordinary console pays before it draws anything: one plain list, parsed. */
export const baseline =
  (name, path) =>
  async ({ browser, page, address }) => {
    await page.goto(`${address}config.json`);
    await atRest(browser);
    const list = async (url) => {
      const start = performance.now();
      await (await fetch(url)).json();
      return performance.now() - start;
    };
    return { [name]: await page.evaluate(list, `..${path}`) };
  };

export async function loaded({ page, address }, route) {
  await page.goto(address + route, { waitUntil: "commit" });
  return page.evaluate(async () => ({ rows: await window.probe.rows, complete: await window.probe.complete }));
}

/** Waits for the lists that load behind the open page. */
export const settled = (page) =>
  page.evaluate(() =>
    window.probe.present(
      () => [...document.querySelectorAll("nav a")].filter((link) => /\d/.test(link.textContent)).length >= 3,
    ),
  );
export const shown = (page, selector) =>
  page.evaluate((selector) => window.probe.find(selector).then(Boolean), selector);
export const clicked = (page, selector) =>
  page.evaluate(async (selector) => (await window.probe.find(selector)).click(), selector);
export const typed = (page, selector, text) =>
  page.evaluate((args) => window.probe.work(() => window.probe.type(...args)), [selector, text]);

/** Types key by key, and times the last. */
export async function lastKey(page, selector, text) {
  for (let length = 1; length < text.length; length++) await typed(page, selector, text.slice(0, length));
  return typed(page, selector, text);
}

export const sortedBy = (page, title) =>
  page.evaluate(
    (title) => window.probe.work(() => document.querySelector(`[role=columnheader] [title="${title}"]`).click()),
    title,
  );

export const previewed = (page, selector, text, expected) =>
  page.evaluate(
    ([selector, text, expected]) =>
      window.probe.until(
        () => window.probe.type(selector, text),
        () => document.querySelector("aside").textContent.includes(expected),
      ),
    [selector, text, expected],
  );

/** From a click on the button or tab with this text, to the frame in which an element has that text. */
export const pressed = (page, text, selector, expected = "") =>
  page.evaluate(
    async ([text, selector, expected]) => {
      const button = () => [...document.querySelectorAll("button")].findLast((it) => it.textContent === text);
      await window.probe.present(button);
      return window.probe.until(
        () => button().click(),
        () => document.querySelector(selector)?.textContent.includes(expected),
      );
    },
    [text, selector, expected],
  );

/** From a change of address to the frame that shows something. */
export const visited = (page, route, selector) =>
  page.evaluate(
    ([route, selector]) =>
      window.probe.until(
        () => (location.hash = route),
        () => document.querySelector(selector),
      ),
    [route, selector],
  );

/** The first move loads the rest of the console. */
export async function warmed(page) {
  await page.mouse.move(5, 5);
  const hasLoaded = () => performance.getEntriesByType("resource").some(({ name }) => name.includes("split_files"));
  while (!(await page.evaluate(hasLoaded))) await setTimeout(50);
  await setTimeout(300);
}

export const longestTask = (page) => page.evaluate(() => window.probe.longestTask());

/** Resident memory of the largest renderer, in MiB, other than the one that draws the browser's own bars. Linux only. */
export async function rendererMemory(browser) {
  // The renderer of a tab that has just closed may go at any moment.
  const read = ({ id }, file) => readFile(`/proc/${id}/${file}`, "utf8").catch(() => "");
  const resident = async (each) =>
    (await read(each, "cmdline")).includes("--top-chrome-webui")
      ? 0
      : ((await read(each, "status")).match(/RssAnon:\s+(\d+)/)?.[1] ?? 0) / 1024;
  const renderers = (await processes(browser)).filter(({ type }) => type === "renderer");
  return Math.max(...(await Promise.all(renderers.map(resident))));
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const discard = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("aside button")].find((it) => it.textContent === "Discard").click(),
  );
