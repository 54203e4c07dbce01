// Loads the console. It is a file of its own because the Content-Security-Policy forbids inline scripts.

/** @param {unknown} cause */
function showFailure(cause) {
  const notice = document.getElementById("fatal");
  if (notice) {
    notice.textContent = `Shiftmeter could not start. Reload the page to try again. (${String(cause)})`;
    notice.hidden = false;
  }
}

try {
  /** @type {HTMLScriptElement | null} */
  const script = document.querySelector("script[data-wasm]");
  /** @type {{ default: (options: { module_or_path: string }) => Promise<unknown> }} */
  const bindings = await import(`./${script?.dataset.bindings}`);
  await bindings.default({ module_or_path: `./${script?.dataset.wasm}` });
} catch (cause) {
  showFailure(cause);
}
