// The `shiftmeter` command, on the same cluster as the console.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { resolve } from "node:path";
import { pipeline } from "node:stream";

import { apply, oc } from "../support/files.js";
import { expect, test } from "../support/fixtures.js";
import { freePort, programs, startLauncher } from "../support/launch.js";
import {
  forcePod,
  freeze,
  makeFrozenQuota,
  makeOpenProject,
  makeProject,
  makeQuota,
  NAMESPACES,
} from "../support/objects.js";

const COMMAND = resolve(programs, "shiftmeter");

function run(program, args, env, input = "") {
  return new Promise((done) => {
    const child = execFile(program, args, { env, maxBuffer: Infinity }, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

/** With nothing in its environment but the kubeconfig, so with no `oc` either. */
const as = (kubeconfig) => (args, input) => run(COMMAND, args, { KUBECONFIG: kubeconfig }, input);

function written(name, content) {
  const path = test.info().outputPath(name);
  writeFileSync(path, content);
  return path;
}

/** The admin's kubeconfig, with a second context whose user or cluster differs. */
function withContext(cluster, { user, server }) {
  const config = JSON.parse(readFileSync(cluster.kubeconfigs.admin, "utf8"));
  config.users.push({ name: "other", user: user ?? config.users[0].user });
  config.clusters.push({ name: "other", cluster: { ...config.clusters[0].cluster, ...server } });
  config.contexts.push({ name: "other", context: { user: "other", cluster: "other" } });
  return written("kubeconfig", JSON.stringify(config));
}

async function consoleAudit(ui) {
  await ui.open("#/audit");
  await expect(ui.button("Download JSON")).toBeEnabled({ timeout: 30_000 });
  return JSON.parse(await ui.download("Download JSON"));
}

for (const user of ["admin", "dev"]) {
  test(`the audit equals the console's for ${user}, live and from the command's snapshot @slow`, async ({
    ui,
    cluster,
  }) => {
    test.slow();
    ui.expectErrors(/status of 403/);
    const shiftmeter = as(cluster.kubeconfigs[user]);
    await ui.signInAs(cluster.kubeconfigs[user]);
    const [live, shown] = await Promise.all([shiftmeter(["audit", "-o", "json"]), consoleAudit(ui)]);
    expect(live.code).toBe(1);
    expect({ ...JSON.parse(live.stdout), time: "" }).toEqual({ ...shown, time: "" });

    expect((await shiftmeter(["snapshot", "team-search"])).code).toBe(user === "admin" ? 0 : 3);
    const saved = await shiftmeter(["snapshot"]);
    expect(saved.code).toBe(user === "admin" ? 0 : 3);
    const path = written("saved.json", saved.stdout);
    await ui.open("#/open");
    await ui.page.getByLabel("Snapshot files").setInputFiles(path);
    await expect(ui.main).toContainText("What was read");
    const stored = await run(COMMAND, ["audit", "--from", path, "-o", "json"], {});
    expect(JSON.parse(stored.stdout)).toEqual(await consoleAudit(ui));
  });
}

test("enforcement and JUnit: what is untrue or unenforced fails, and the rest passes", async ({ cluster, page }) => {
  test.slow();
  const shiftmeter = as(cluster.kubeconfigs.admin);
  const { code, stdout } = await shiftmeter(["audit", "team-search", "team-ledger", "--enforcement", "-o", "junit"]);
  const cases = await page.evaluate((xml) => {
    const all = new DOMParser().parseFromString(xml, "text/xml").querySelectorAll("testcase, parsererror");
    const read = (each) => [each.getAttribute("classname"), each.getAttribute("name"), !each.querySelector("failure")];
    return [...all].map(read);
  }, stdout);
  expect([code, ...cases]).toEqual([
    1,
    ["status", "team-ledger", true],
    ["status", "team-search", false],
    ["enforcement", "team-ledger", true],
    ["enforcement", "team-search", false],
  ]);
  expect(await shiftmeter(["audit", "team-ledger"])).toMatchObject({ code: 0, stderr: "" });
});

test("a limit whose probes may not be made is not checked, though the quota refuses others", async ({ cluster }) => {
  await makeOpenProject(cluster, "half", { labels: { trial: "half" } });
  const hard = { "requests.cpu": "2", "requests.storage": "1Gi" };
  const quota = await makeQuota(cluster, "half", { labels: { matchLabels: { trial: "half" } } }, { hard });
  await expect.poll(async () => (await cluster.get(quota)).status?.total?.used).toBeDefined();
  await cluster.kubectl("create", "role", "prober", "-n", "half", "--verb=create", "--resource=pods");
  await cluster.kubectl("create", "rolebinding", "prober", "-n", "half", "--role=prober", "--user=reader");
  const audit = ["audit", "half", "--enforcement", "-o", "junit"];
  const { code, stdout } = await as(cluster.kubeconfigs.reader)(audit);
  expect([code, stdout]).toEqual([3, expect.stringMatching(/<skipped[^]*requests.storage were inconclusive/)]);
  expect(await as(cluster.kubeconfigs.admin)(audit)).toMatchObject({ code: 0 });
});

test("a status that only lags is no finding", async ({ cluster }) => {
  await makeProject(cluster, "late", { labels: { team: "late" } });
  await makeFrozenQuota(
    cluster,
    "late",
    { labels: { matchLabels: { team: "late" } } },
    { pods: "5" },
    { pods: "0" },
    {},
  );
  await forcePod(cluster, "late", "one");
  const audit = as(cluster.kubeconfigs.admin)(["audit", "late"]);
  setTimeout(() => freeze(cluster, "late", false), 1_000);
  expect(await audit).toMatchObject({ code: 0, stdout: expect.stringContaining("late: Status agrees") });
});

const LOWERED = `apiVersion: quota.openshift.io/v1
kind: ClusterResourceQuota
metadata: {name: team-ledger}
spec: {quota: {hard: {pods: 4}}}
`;

test("a preview gives no all-clear for a project that inherits a default which cannot be read", async () => {
  const snapshot = JSON.parse(readFileSync("tests/stored/snapshot-3.json", "utf8"));
  const preview = (name) =>
    run(
      COMMAND,
      ["preview", "--from", written(name, JSON.stringify(snapshot)), "-f", "-"],
      {},
      "apiVersion: v1\nkind: Namespace\nmetadata: {name: new}\n",
    );
  expect(await preview("whole.json")).toMatchObject({ code: 0 });
  snapshot.items = snapshot.items.filter(({ kind }) => kind !== "Scheduler");
  delete snapshot.shiftmeter.collected["schedulers.config.openshift.io"];
  expect(await preview("without.json")).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("in what could be checked"),
  });
});

test("a preview has the console's consequences, exits 1 on a danger, and writes nothing", async ({ ui, cluster }) => {
  const shiftmeter = as(cluster.kubeconfigs.admin);
  const paths = [
    written("quota.yaml", LOWERED),
    written("sheet.csv", "name,label:tier,label:example.com/accelerator\nbilling-stage,prod,\nworker-gpu-0,,h100\n"),
  ];
  const { code, stdout } = await shiftmeter(["preview", ...paths.flatMap((path) => ["-f", path])]);
  await ui.open("#/import");
  await ui.page.getByLabel("Import files").setInputFiles(paths);
  await expect(ui.preview).toContainText("team-ledger: Present usage is over the limit");
  await expect(ui.preview).toHaveAttribute("aria-busy", "false");
  const titles = [...stdout.matchAll(/^(?:Danger|Warning|Note): (.*)$/gm)].map(([, title]) => title);
  await expect(ui.preview.locator(".notice > strong")).toHaveText(titles.slice(0, 10));
  expect([code, (await cluster.get(`${NAMESPACES}/billing-stage`)).metadata.labels.tier]).toEqual([1, "stage"]);

  const harmless = await shiftmeter(["preview", "-f", "-", "-o", "markdown"], "name\tdescription\ndma\t@all \x1b[2J\n");
  expect(harmless).toMatchObject({ code: 0, stdout: expect.stringContaining("### 1 project to change. No danger.") });
  expect(harmless.stdout).toContain("```diff\n+ project dma: description: @all ⟨U+001B⟩[2J\n```");
  expect((await shiftmeter(["preview", "-f", "-"], "name,label:a\nabsent,1\n")).code).toBe(3);
});

test("diff is 0 for the same cluster, 1 for a change, and 3 for what was not collected", async ({ ui, cluster }) => {
  test.slow();
  const shiftmeter = as(cluster.kubeconfigs.admin);
  const before = written("before.json", (await shiftmeter(["snapshot"])).stdout);
  expect(await shiftmeter(["diff", before])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("No differences."),
  });
  await cluster.patch(`${NAMESPACES}/billing-stage`, { metadata: { labels: { team: "other" } } });
  const after = written("after.json", (await shiftmeter(["snapshot"])).stdout);
  const { code, stdout } = await run(COMMAND, ["diff", before, after, "-o", "csv"], {});
  await ui.open("#/compare");
  await ui.page.getByLabel("Compare files").setInputFiles([before, after]);
  expect([code, stdout]).toEqual([1, await ui.download("Download CSV")]);
  const nodes = written("nodes.json", oc(cluster, ["get", "nodes", "-o", "json"]));
  expect((await shiftmeter(["diff", nodes, after])).code).toBe(3);
});

test("what cannot run gets one clear line and exit code 2", async ({ cluster }) => {
  test.slow();
  const [admin, other] = [as(cluster.kubeconfigs.admin), ["audit", "--context", "other"]];
  const server = `https://127.0.0.1:${await freePort()}`;
  const cases = [
    [/could not be reached: Connection refused/, () => as(withContext(cluster, { server: { server } }))(other)],
    [/may have expired/, () => as(withContext(cluster, { user: { token: "expired" } }))(other)],
    [/kubeconfig cannot be used.*other/, () => admin(other)],
    [/kubeconfig cannot be used/, () => as(written("broken", "users: [{token: secret"))(["audit"])],
    [/there is no kubeconfig/, () => run(COMMAND, ["audit"], { HOME: test.info().outputPath() })],
    [/there is no quota “absent”/, () => admin(["audit", "absent"])],
    [/absent.json: No such file/, () => admin(["audit", "--from", "absent.json"])],
    [/bad.json, line 1/, () => admin(["diff", written("bad.json", '{"kind": ')])],
    [/standard input, line 2: The label a/, () => admin(["preview", "-f", "-"], "name,label:a\ndma,b c\n")],
  ];
  for (const [message, start] of cases) {
    const { code, stdout, stderr } = await start();
    expect(stderr).toMatch(message);
    expect([code, stdout, stderr.split("\n").length, stderr.includes("secret")]).toEqual([2, "", 2, false]);
  }
});

test("it takes a credential plugin, is an oc plugin, and survives a closed pipe", async ({ cluster }, info) => {
  const { token } = JSON.parse(readFileSync(cluster.kubeconfigs.reader, "utf8")).users[0].user;
  const apiVersion = "client.authentication.k8s.io/v1";
  const answer = JSON.stringify({ apiVersion, kind: "ExecCredential", status: { token } });
  const exec = { apiVersion, command: "/bin/echo", args: [answer], interactiveMode: "Never" };
  const kubeconfig = withContext(cluster, { user: { exec } });
  symlinkSync(COMMAND, info.outputPath("oc-shiftmeter"));
  const env = { PATH: `${info.outputPath()}:${process.env.PATH}`, KUBECONFIG: kubeconfig };
  const audit = await run("oc", ["shiftmeter", "audit", "team-ledger", "--context", "other", "-o", "json"], env);
  expect(JSON.parse(audit.stdout).user).toBe("reader");
  expect((await run("oc", ["shiftmeter", "--help"], env)).stdout).toContain("Usage: oc shiftmeter");
  const piped = await run("bash", ["--norc", "-c", "set -o pipefail; oc-shiftmeter snapshot | head -c 1"], env);
  expect(piped).toEqual({ code: 0, stdout: "{", stderr: "" });
  const completed = await run(
    "bash",
    ["--norc", "-c", "source <(oc-shiftmeter completion bash); complete -p shiftmeter"],
    env,
  );
  expect(completed.stdout).toContain("_shiftmeter");

  const launcher = await startLauncher(kubeconfig, 0, "--context", "other");
  const review = { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" };
  const asked = fetch(`${launcher.address}../apis/authentication.k8s.io/v1/selfsubjectreviews`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(review),
  });
  const { status } = await asked.then((response) => response.json()).finally(launcher.stop);
  expect(status.userInfo.username).toBe("reader");
});

test("it goes through HTTPS_PROXY", async ({ cluster }) => {
  const [tunnels, { host, port }] = [[], new URL(cluster.server.server)];
  const proxy = createServer().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(port, "127.0.0.1"), socket, () => {});
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const env = { KUBECONFIG: cluster.kubeconfigs.admin, HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}` };
  const { code } = await run(COMMAND, ["audit", "team-ledger"], env).finally(() => proxy.close());
  expect([code, ...new Set(tunnels)]).toEqual([0, host]);
});

test("the shipped roles are enough, and what they may not count is not passed", async ({ cluster }) => {
  apply(cluster, readFileSync("deploy/command-rbac.yaml", "utf8"));
  const token = oc(cluster, ["create", "token", "shiftmeter", "-n", "shiftmeter-ci"]).trim();
  const shiftmeter = (args, input) =>
    as(withContext(cluster, { user: { token } }))([...args, "--context", "other"], input);
  await expect.poll(async () => (await shiftmeter(["audit", "all-prod"])).code).toBe(0);
  const counted = await shiftmeter(["audit", "owner-payments"]);
  expect(counted).toMatchObject({ code: 3, stdout: expect.stringContaining("Not checked: secrets") });
  const preview = await shiftmeter(["preview", "-f", "-"], "name,label:a\ndma,1\nworker-4,1\n");
  expect(preview).toMatchObject({ code: 0, stdout: expect.stringContaining("No danger.") });
});
