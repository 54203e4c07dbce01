// A browser context that tests use one after another. A new one for each would fetch and compile all the wasm again,
// which takes a tenth of a test's time or more. Each test still gets a new tab, and finds nothing stored.

/** Runs in a tab of its own. Tabs of one site share a process, and with it any module that is still in use. */
async function keepCompiled() {
  const parse = (html) => new DOMParser().parseFromString(html, "text/html");
  const page = parse(await (await fetch(".")).text());
  const assets = page.querySelector("script[data-assets]").dataset.assets;
  const files = new Set(["shiftmeter_bg", ...Object.values(JSON.parse(page.getElementById("parts").text)).flat()]);
  const compile = (file) => WebAssembly.compileStreaming(fetch(`${assets}${file}.wasm`));
  globalThis.modules = await Promise.all([...files].map(compile));
}

export class SharedContext {
  #context;
  #keeper;
  #address;
  #origins = new Set();

  constructor(browser) {
    this.browser = browser;
  }

  async take(address) {
    if (address !== this.#address) {
      await this.close();
      [this.#context, this.#address] = [await this.browser.newContext(), address];
      this.#context.on("page", (page) =>
        page.on("framenavigated", (it) => this.#origins.add(new URL(it.url()).origin)),
      );
      this.#keeper = await this.#context.newPage();
      await this.#keeper.goto(`${address}signed-out.html`);
      await this.#keeper.evaluate(keepCompiled);
    }
    return this.#context;
  }

  async clear() {
    const [context, keeper] = [this.#context, this.#keeper];
    // A test's clock cannot be taken out of a context again.
    if (!(await keeper.evaluate(() => String(Date.now).includes("[native code]")))) return this.close();
    await Promise.all(context.pages().map((page) => page === keeper || page.close()));
    const session = await context.newCDPSession(keeper);
    const clear = (origin) => session.send("Storage.clearDataForOrigin", { origin, storageTypes: "all" });
    await Promise.all([...this.#origins].filter((origin) => origin !== "null").map(clear));
    await Promise.all([session.detach(), context.clearPermissions(), context.unrouteAll({ behavior: "ignoreErrors" })]);
    this.#origins.clear();
  }

  async close() {
    await this.#context?.close();
    this.#context = this.#address = undefined;
  }
}
