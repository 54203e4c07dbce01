// The console as a person uses it: by roles and labels.
import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { startLauncher } from "./launch.js";

export class Ui {
  /** A reload cuts off the parts that are still loading in the background. */
  declaredErrors = [/Failed to fetch[^]*parts\.js|WebAssembly compilation aborted/];

  constructor(page, address) {
    this.page = page;
    this.address = address;
    this.panel = page.getByRole("complementary");
    this.preview = page.getByRole("region", { name: "What this changes" });
    this.main = page.getByRole("main");
    this.dialog = page.getByRole("dialog");
    this.filter = page.getByRole("searchbox", { name: "Filter" });
    this.applyButton = page.getByRole("button", { name: /^Apply/ });
  }

  expectErrors(...patterns) {
    this.declaredErrors.push(...patterns);
  }

  async open(route) {
    await this.page.goto(this.address + route);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  tab(name) {
    return this.page.getByRole("tab", { name, exact: true });
  }

  table(name) {
    return this.page.getByRole("table", { name, exact: true });
  }

  addBox(space) {
    return this.page.getByRole("textbox", { name: `Add ${space}` });
  }

  async stage(space, text) {
    await this.tab(space === "label" ? "Labels" : "Annotations").click();
    await this.addBox(space).fill(text);
    await this.addBox(space).press("Enter");
  }

  /** The editor's row for a key. */
  pair(key) {
    return this.panel
      .getByRole("listitem")
      .filter({ has: this.page.getByRole("button", { name: `Edit ${key}`, exact: true }) });
  }

  async apply() {
    await this.applyButton.click();
    await this.expectApplied();
  }

  async applyDangerous() {
    await this.applyButton.click();
    await this.button("Confirm change").click();
    await this.expectApplied();
  }

  /** For a change whose dangers the test is not about. */
  async applyConfirming() {
    await this.applyButton.click();
    const confirm = this.button("Confirm change");
    await expect(confirm.or(this.panel.locator("footer").getByText(/^Applied/))).toBeVisible();
    if (await confirm.isVisible()) await confirm.click();
    await this.expectApplied();
  }

  async selectAll() {
    await expect(this.page.getByRole("table").first()).toHaveAttribute("aria-busy", "false");
    await this.page.getByRole("checkbox", { name: "Select all" }).click();
  }

  /** Opens the newest entry of the change log. */
  async openLastChange() {
    await this.page.getByRole("link", { name: "Changes", exact: true }).click();
    await this.table("Changes").getByRole("link").first().click();
  }

  async expectApplied() {
    await expect(this.panel.locator("footer").getByRole("status")).toHaveText(/^Applied( to [\d,]+ [a-z]+)?$/, {
      timeout: 30_000,
    });
  }

  /** The rows that are drawn, each as its cells' texts by column name. */
  rows(table) {
    return this.table(table).evaluate((element) => {
      const text = (cell) =>
        [...cell.children]
          .map((part) => part.textContent)
          .filter(Boolean)
          .join(" ");
      const [head, ...rows] = [...element.querySelectorAll("[role=row]:not([aria-hidden])")].map((row) =>
        [...row.children].map(text),
      );
      return rows.map((cells) => Object.fromEntries(cells.map((cell, at) => [head[at], cell])));
    });
  }

  async expectRow(table, cells) {
    await expect.poll(() => this.rows(table)).toContainEqual(expect.objectContaining(cells));
  }

  async expectColumn(table, column, texts) {
    await expect.poll(async () => (await this.rows(table)).map((row) => row[column])).toEqual(texts);
  }

  /** The bodies of the writes that the page sends from now on, dry runs aside. */
  recordPatches() {
    const patches = [];
    this.page.on("request", (request) => {
      if (request.method() === "PATCH" && !request.url().includes("dryRun")) patches.push(request.postDataJSON());
    });
    return patches;
  }

  /** The addresses of the requests to the API from now on, sockets too. */
  recordRequests() {
    const urls = [];
    this.page.on("request", (request) => /\/apis?\b/.test(request.url()) && urls.push(request.url()));
    this.page.on("websocket", (socket) => urls.push(socket.url()));
    return urls;
  }

  /** Requests that match get this status, until the function that this returns is called. */
  async fail(url, code, method = "GET") {
    let isFailing = true;
    this.expectErrors(new RegExp(`status of ${code}`));
    await this.page.route(url, (route) =>
      isFailing && route.request().method() === method
        ? route.fulfill({ status: code, json: { kind: "Status", code, message: `Answer ${code}.` } })
        : route.fallback(),
    );
    return () => (isFailing = false);
  }

  /** Requests that match wait, until the function that this returns is called. */
  async hold(url, isMeant = () => true) {
    const { promise, resolve } = Promise.withResolvers();
    await this.page.route(url, async (route) => {
      if (isMeant(route.request())) await promise;
      await route.fallback().catch(() => {});
    });
    return resolve;
  }

  /** The count of the cluster's pods says 50,000, as on a cluster whose pods wait for a click. */
  async pretendManyPods() {
    const json = { kind: "Table", metadata: { continue: "more", remainingItemCount: 49_999 }, rows: [{}] };
    await this.page.route(/\/v1\/pods\?.*includeObject=None/, (route) => route.fulfill({ json }));
  }

  /** As after a user's first move. For a test that then ends the sign-in or the network, which the files need too. */
  async loadAllParts() {
    await this.page.getByRole("navigation").waitFor();
    await this.page.mouse.move(1, 1);
    await this.page.mouse.move(2, 2);
    const hasAll = () => {
      const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
      const files = Object.values(JSON.parse(document.getElementById("parts").textContent)).flat();
      return files.every((file) => loaded.some((name) => name.endsWith(`/${file}.wasm`)));
    };
    await expect.poll(() => this.page.evaluate(hasAll), { timeout: 30_000 }).toBe(true);
  }

  /** The text of the file that a button saves. */
  async download(button) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return readFileSync(await file.path(), "utf8");
  }

  /** From here on, uses the console that `make serve` gives that user. */
  async signInAs(kubeconfig) {
    this.launcher = await startLauncher(kubeconfig);
    this.address = this.launcher.address;
  }

  /** Watches open, and then never say a word. */
  async silenceWatches() {
    await this.page.routeWebSocket(/watch=true/, () => {});
  }
}
