// Loads the console. It is a file of its own because the Content-Security-Policy forbids inline scripts.

/** @param {string} message */
function showFailure(message) {
  const notice = document.getElementById("fatal");
  document.getElementById("starting")?.remove();
  if (notice?.hidden) {
    notice.textContent = message;
    notice.hidden = false;
  }
}

/**
 * A panic writes its own message first. This covers a trap without one, such as running out of memory.
 * @param {unknown} cause
 */
function showTrap(cause) {
  if (cause instanceof WebAssembly.RuntimeError) {
    showFailure(`Shiftmeter has stopped because of a fault. Reload the page to go on. (${cause.message})`);
  }
}

async function start() {
  addEventListener("error", (event) => showTrap(event.error));
  addEventListener("unhandledrejection", (event) => showTrap(event.reason));
  /** @type {HTMLScriptElement | null} */
  const script = document.querySelector("script[data-wasm]");
  /** @type {{ default: (options: { module_or_path: string }) => Promise<unknown> }} */
  const bindings = await import(`./${script?.dataset.bindings}`);
  await bindings.default({ module_or_path: `./${script?.dataset.wasm}` });
}

if (typeof WebAssembly === "undefined") {
  showFailure("Shiftmeter needs WebAssembly, which this browser lacks or has turned off.");
} else {
  await start().catch((cause) =>
    showFailure(`Shiftmeter could not start. It may just have been upgraded: reload the page. (${String(cause)})`),
  );
}
