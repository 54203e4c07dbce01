// The launcher holds the user's credentials, so its door is closed by default.
import { execFileSync } from "node:child_process";
import { existsSync, readlinkSync } from "node:fs";

import { expect, test } from "../support/fixtures.js";
import { MERGE, UPGRADE, doorAt, testSharedGuards } from "../support/guards.js";
import { startLauncher } from "../support/launch.js";

const door = (address) => doorAt(new URL("..", address));
const statusOf = async (address, ...request) => (await door(address)(...request)).statusCode;

test("nothing answers without the secret, or to another host or origin", async ({ cluster: { address } }) => {
  const { origin, port } = new URL(address);
  const watch = "/api/v1/nodes?watch=true&resourceVersion=0";
  expect(await statusOf(address, "/api/v1/nodes")).toBe(200);
  expect(await statusOf(address, watch, { headers: { ...UPGRADE, origin } })).toBe(101);
  for (const path of ["/", "/console/", "/api/v1/nodes", `/${"0".repeat(32)}/api/v1/nodes`]) {
    expect(await statusOf(`${origin}/console/`, path), path).toBe(403);
  }
  const strangers = [
    { host: `rebound.example:${port}` },
    { host: "127.0.0.1:1" },
    { origin: "http://127.0.0.1:1" },
    { origin: "https://page.example" },
    { origin: "null" },
  ];
  for (const headers of strangers) {
    expect(await statusOf(address, "/api/v1/nodes", { headers }), JSON.stringify(headers)).toBe(403);
    expect(await statusOf(address, watch, { headers: { ...UPGRADE, ...headers } }), JSON.stringify(headers)).toBe(403);
    expect(
      await statusOf(address, "/api/v1/nodes/worker-0", {
        method: "PATCH",
        headers: { ...MERGE, ...headers },
        body: "{}",
      }),
    ).toBe(403);
  }
});

testSharedGuards(test.extend({ door: ({ cluster }, use) => use({ ask: door(cluster.address), user: "admin" }) }));

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(`no process list shows the secret, and ${signal} leaves nothing running`, async ({ cluster }) => {
    test.skip(process.platform !== "linux", "reads /proc");
    const launcher = await startLauncher(cluster.kubeconfigs.admin);
    const secret = new URL(launcher.address).pathname.split("/")[1];
    expect(cluster.address).not.toContain(secret);
    const children = execFileSync("cat", [`/proc/${launcher.pid}/task/${launcher.pid}/children`], { encoding: "utf8" })
      .trim()
      .split(" ");
    expect(children).toHaveLength(2);
    const shown = [launcher.pid, ...children].flatMap((pid) => [`/proc/${pid}/cmdline`, `/proc/${pid}/environ`]);
    expect(execFileSync("cat", shown, { encoding: "utf8" }).includes(secret)).toBe(false);

    const folder = readlinkSync(`/proc/${children[1]}/cwd`);
    await launcher.stop(signal);
    await expect.poll(() => children.filter((pid) => existsSync(`/proc/${pid}/exe`))).toEqual([]);
    if (signal === "SIGINT") expect(existsSync(folder)).toBe(false);
    else execFileSync("rm", ["-r", folder]);
  });
}

test("with no cluster to serve, the launcher says what to do", async () => {
  await expect(startLauncher("/nonexistent/kubeconfig")).rejects.toThrow(/no cluster to serve.*make demo/s);
});

test("a user with no rights sees “not permitted”, never “none”", async ({ ui, page, cluster }) => {
  ui.expectErrors(/403/);
  await ui.signInAs(cluster.kubeconfigs.guest);
  await ui.open("#/nodes");
  await expect(page.getByRole("banner")).toContainText("guest");
  await expect(page.getByRole("main")).toContainText(/not permitted to list nodes.*cannot list resource/);
  await expect(ui.table("Nodes")).toHaveAttribute("aria-busy", "false");
});
