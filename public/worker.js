// Starts the snapshot reader in its worker. A message that is text tells the page why the reader stopped.

const BINDINGS = "./reader.js";

/** @param {MessageEvent<[Blob[], string]>} event */
async function read({ data: [files, places] }) {
  /** @type {{ default: () => Promise<unknown>, read_files: (files: Blob[], places: string) => Promise<void> }} */
  const reader = await import(BINDINGS);
  await reader.default();
  await reader.read_files(files, places);
}

addEventListener("message", (event) => read(event).catch((cause) => postMessage(String(cause))), { once: true });
// A trap, as when memory runs out, does not reject the reader's promise.
addEventListener("unhandledrejection", ({ reason }) => postMessage(String(reason)));
