// Loads the console. It is a file of its own because the Content-Security-Policy forbids inline scripts.

/** @param {string} message */
async function showFailure(message) {
  await parsed;
  const notice = document.getElementById("fatal");
  document.getElementById("starting")?.remove();
  if (notice?.hidden) {
    notice.textContent = message;
    notice.hidden = false;
  }
}

/**
 * A panic writes its own message first. Running out of memory is the one trap that has none.
 * @param {unknown} cause
 */
function showTrap(cause) {
  if (cause instanceof WebAssembly.RuntimeError) {
    const why = cause.message.includes("unreachable") ? "it ran out of memory" : `of a fault (${cause.message})`;
    showFailure(`Shiftmeter has stopped because ${why}. Reload the page to go on.`);
  }
}

/**
 * The request that the page at this address makes first, and what it accepts. The build writes them into the page.
 * @param {string} section
 * @param {string} name
 * @returns {[string, string] | undefined}
 */
function firstRequest(section, name) {
  /** @type {Record<string, [string, string]>} */
  const requests = JSON.parse(document.getElementById("first-requests")?.textContent ?? "{}");
  switch (section) {
    case "nodes":
      return requests["list nodes"];
    case "quotas": {
      const [address, accept] = requests[`${name ? "get" : "list"} clusterresourcequotas`];
      return [address.replace("?", `${name}?`), accept];
    }
    case "audit":
    case "projects":
    case "":
      return requests["list namespaces"];
  }
}

/**
 * Lets the server work while the wasm loads. The console takes an answer from here if it asks for exactly the same.
 * @param {string} section
 * @param {string} name
 */
async function fetchEarly(section, name) {
  const config = fetch("config.json");
  /** @type {Record<string, Promise<Response>>} */
  const early = { "config.json": config.then((response) => response.clone()) };
  Object.assign(globalThis, { shiftmeterEarly: early });
  early["config.json"].catch(() => {});
  const [base, request] = [
    new URL((await (await config).json()).apiBase ?? "../", location.href),
    firstRequest(section, name),
  ];
  if (request && base.origin === location.origin) {
    const [url, accept] = [base.origin + base.pathname.replace(/\/+$/, "") + request[0], request[1]];
    early[`${accept} ${url}`] = fetch(url, { headers: { accept }, cache: "no-store", redirect: "manual" });
    early[`${accept} ${url}`].catch(() => {});
  }
}

/**
 * The further wasm files that the page at this address needs. The parts are those of `src/app/lazy.rs`.
 * @param {string} section
 * @param {string} name
 * @returns {Set<string>}
 */
function laterFiles(section, name) {
  /** @type {Record<string, string[]>} */
  const parts = JSON.parse(document.getElementById("parts")?.textContent ?? "{}");
  if (!name && ["nodes", "projects", "quotas"].includes(section)) return new Set();
  const hasPanel = ["nodes", "projects"].includes(section);
  const part = hasPanel ? "panels" : ["import", "compare", "open"].includes(section) ? "files" : "pages";
  return new Set([...parts.services, ...parts[part]]);
}

/** @type {Promise<unknown>} */
const parsed = new Promise((resolve) =>
  document.readyState === "loading" ? addEventListener("DOMContentLoaded", resolve) : resolve(true),
);

async function start() {
  addEventListener("error", (event) => showTrap(event.error));
  addEventListener("unhandledrejection", (event) => showTrap(event.reason));
  const assets = `./${document.querySelector("script[data-assets]")?.getAttribute("data-assets")}`;
  const [, section = "", name = ""] = location.hash.match(/^#\/([a-z]*)(?:\/([a-z0-9][a-z0-9.-]*))?/) ?? [];
  // The console tells of a bad config.json itself.
  const asked = fetchEarly(section, name).catch(() => {});
  for (const file of laterFiles(section, name)) {
    const later = { rel: "preload", as: "fetch", crossOrigin: "anonymous", href: `${assets}${file}.wasm` };
    document.head.append(Object.assign(document.createElement("link"), later));
  }
  /** @type {[{ default: (options: { module_or_path: Promise<Response> }) => Promise<unknown> }, ...unknown[]]} */
  const [bindings] = await Promise.all([import(`${assets}shiftmeter.js`), asked, parsed]);
  await bindings.default({ module_or_path: fetch(`${assets}shiftmeter_bg.wasm`) });
  // An answer that nothing has taken by now must not serve a later request.
  setTimeout(() => Reflect.deleteProperty(globalThis, "shiftmeterEarly"), 2000);
}

if (typeof WebAssembly === "undefined") {
  showFailure("Shiftmeter needs WebAssembly, which this browser lacks or has turned off.");
} else {
  await start().catch((cause) =>
    showFailure(`Shiftmeter could not start. It may just have been upgraded: reload the page. (${String(cause)})`),
  );
}
