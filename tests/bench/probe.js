// Runs in the page before the console does. Times are in milliseconds from the start of navigation.
export function installProbe() {
  const painted = () =>
    new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
  const seen = (isThere) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => isThere() && (observer.disconnect(), resolve(painted())));
      observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    });
  const tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });

  const present = async (isThere) => isThere() || seen(isThere);

  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...args) => {
    const made = await instantiate(...args);
    window.probe.wasmMemory ??= made.instance.exports.memory;
    return made;
  };

  window.probe = {
    seen,
    present,
    async find(selector) {
      await present(() => document.querySelector(selector));
      return document.querySelector(selector);
    },
    rows: seen(() => document.querySelector("[role=table]:not([aria-rowcount='-1'])")),
    complete: seen(() => document.querySelector("[role=table][aria-busy=false]")),
    /** Since the last call. The browser reports only tasks of 50 ms and more, so 0 stands for "none that long". */
    longestTask: () => Math.max(0, ...tasks.splice(0).map((task) => task.duration)),
    /** From an action to the end of the style and layout that it causes, with no wait for the display. */
    async work(action) {
      await painted();
      const start = performance.now();
      action();
      const { port1, port2 } = new MessageChannel();
      await new Promise((resolve) => ((port1.onmessage = resolve), port2.postMessage(0)));
      document.body.getBoundingClientRect();
      return performance.now() - start;
    },
    /** From an action to the frame that shows its result. */
    async until(action, isThere) {
      await painted();
      const [done, start] = [seen(isThere), performance.now()];
      action();
      return (await done) - start;
    },
    type(selector, text) {
      const box = document.querySelector(selector);
      box.value = text;
      box.dispatchEvent(new InputEvent("input", { bubbles: true }));
    },
  };
}
