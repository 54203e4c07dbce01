// Renaming a label everywhere, watched on the real API server.
import { execFileSync } from "node:child_process";

import { expect, test } from "../support/fixtures.js";
import {
  annotationsOf,
  labelsOf,
  makePod,
  makeProject,
  makeQuota,
  makeWorker,
  NAMESPACES,
  NODES,
  QUOTAS,
} from "../support/objects.js";

const steps = (ui) => ui.panel.getByRole("list", { name: "Steps" }).getByRole("listitem");
const newKey = (ui) => ui.page.getByRole("textbox", { name: "New key" });
const selectorOf = async (cluster) => (await cluster.get(`${QUOTAS}/crew`)).spec.selector.labels;

async function crew(cluster) {
  for (const [name, value] of [
    ["c0", "a"],
    ["c1", "a"],
    ["c2", "b"],
  ])
    await makeProject(cluster, name, { labels: { crew: value } });
  await makeQuota(cluster, "crew", { labels: { matchLabels: { crew: "a" } } }, { hard: { pods: 5 } });
}

test("a project key is renamed in one Apply, with both projects in their quota after every write, and undone", async ({
  ui,
  page,
  cluster,
}) => {
  await crew(cluster);
  const members = [];
  await page.route(/fieldManager/, async (route) => {
    const response = await route.fetch();
    const [[key, value]] = Object.entries((await selectorOf(cluster)).matchLabels);
    members.push((await cluster.get(`${NAMESPACES}?labelSelector=${key}=${value}`)).items.length);
    await route.fulfill({ response });
  });
  await ui.open("#/labels?of=projects&key=crew&tab=rename");
  await newKey(ui).fill("bad key");
  await expect(ui.applyButton).toBeDisabled();
  await newKey(ui).fill(" example.com/crew ");
  await expect(steps(ui)).toHaveText(["Add example.com/crew3 projects", /selectors1 quota/, "Remove crew3 projects"]);
  await expect(ui.applyButton).toHaveText("Apply 3 steps");
  await ui.apply();
  await expect(ui.panel).toContainText("There is nothing more to write.");
  expect(await labelsOf(cluster, `${NAMESPACES}/c2`)).toEqual({
    "example.com/crew": "b",
    "kubernetes.io/metadata.name": "c2",
  });

  await page.getByRole("link", { name: "Undo…" }).click();
  await ui.apply();
  expect([await selectorOf(cluster), (await labelsOf(cluster, `${NAMESPACES}/c0`)).crew]).toEqual([
    { matchLabels: { crew: "a" } },
    "a",
  ]);
  expect([members.length >= 14, new Set(members)]).toEqual([true, new Set([2])]);
});

test("a value's rename that fails half way goes on after a reload", async ({ ui, page, cluster }) => {
  await crew(cluster);
  await ui.open("#/labels?key=crew&tab=rename");
  await page.getByRole("combobox", { name: "What to rename" }).selectOption("The value a");
  await page.getByRole("textbox", { name: "New value" }).fill("alpha");
  const recover = await ui.fail(/namespaces\/c1\?/, 403, "PATCH");
  await expect(steps(ui)).toHaveText([/^Widen/, /^Change “a” to “alpha”2 projects/, /^Narrow/]);
  await ui.applyButton.click();
  await expect(ui.panel).toContainText("1 write failed");
  expect(await selectorOf(cluster)).toMatchObject({ matchExpressions: [{ values: ["a", "alpha"] }] });

  recover();
  await page.reload();
  await expect(steps(ui)).toHaveText([/^Change “a” to “alpha”1 project/, /^Narrow/]);
  await ui.apply();
  expect(await selectorOf(cluster)).toMatchObject({ matchLabels: { crew: "alpha" } });
});

test("a rename with no safe order is refused, with the reason", async ({ ui, cluster }) => {
  await crew(cluster);
  await makeQuota(
    cluster,
    "rest",
    { labels: { matchExpressions: [{ key: "squad", operator: "DoesNotExist" }] } },
    { hard: { pods: 999 } },
  );
  await ui.open("#/labels?key=crew&tab=rename&to=squad");
  await expect(ui.panel).toContainText(
    "There is no safe order. At the step “Add squad”, c0 would leave the quota rest",
  );
  await expect(ui.applyButton).toBeDisabled();
});

test("projects that a policy selects keep the old key until its patch has been run", async ({
  ui,
  page,
  context,
  cluster,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await crew(cluster);
  const peers = [
    { namespaceSelector: { matchLabels: { crew: "a" } } },
    { namespaceSelector: { matchExpressions: [{ key: "crew", operator: "In", values: ["a"] }] } },
  ];
  await cluster.post("/apis/networking.k8s.io/v1/namespaces/c2/networkpolicies", {
    metadata: { name: "crew" },
    spec: { podSelector: {}, ingress: [{ from: peers }] },
  });
  await ui.open("#/labels?key=crew&tab=rename&to=example.com/crew");
  await expect(ui.panel).toContainText("The old label stays on 2 projects");
  await ui.apply();
  expect(await labelsOf(cluster, `${NAMESPACES}/c0`)).toMatchObject({ crew: "a", "example.com/crew": "a" });

  await ui.button("Copy patch").click();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  execFileSync("sh", ["-c", command], { env: { ...process.env, KUBECONFIG: cluster.kubeconfigs.admin } });
  await expect(steps(ui)).toHaveText(["Remove crew2 projects"]);
  await ui.apply();
  expect(await labelsOf(cluster, `${NAMESPACES}/c0`)).not.toHaveProperty("crew");
});

test("a node key is removed in a later Apply, once no pod selects by it", async ({ ui, cluster }) => {
  await makeWorker(cluster, "lab-0", "4", { shelf: "top" });
  await makeProject(cluster, "lab", { annotations: { "openshift.io/node-selector": "shelf=top" } });
  const pod = await makePod(cluster, "lab", "old");
  await ui.open("#/labels?of=nodes&key=shelf&tab=rename");
  await newKey(ui).fill("example.com/shelf");
  await expect(steps(ui)).toHaveText([/^Add/, /^Switch the node selectors/]);
  await ui.apply();
  expect((await annotationsOf(cluster, `${NAMESPACES}/lab`))["openshift.io/node-selector"]).toBe(
    "example.com/shelf=top",
  );
  await expect(ui.panel).toContainText("It is still in the selector of 1 pod");
  await expect(ui.applyButton).toBeDisabled();

  await cluster.delete(pod);
  await expect(steps(ui)).toHaveText(["Remove shelf1 node"]);
  await ui.apply();
  expect(await labelsOf(cluster, `${NODES}/lab-0`)).toEqual({ "example.com/shelf": "top" });
});

const POLICIES = "/apis/networking.k8s.io/v1/namespaces/c2/networkpolicies";
const allowing = (crew) => ({
  podSelector: {},
  ingress: [{ from: [{ namespaceSelector: { matchLabels: { crew } } }] }],
});

/** Starts the rename, and lets its second step end only once the page has heard of the latecomer that `make` makes. */
async function interrupt({ ui, page }, make) {
  // The quota's status may change while its write is held.
  ui.expectErrors(/status of 409/);
  const isWrite = (request) => request.method() === "PATCH" && !request.url().includes("dryRun");
  const release = await ui.hold(/clusterresourcequotas\/crew/, isWrite);
  const { promise: heard, resolve: hear } = Promise.withResolvers();
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => payload.includes("latecomer") && hear()),
  );
  await ui.open("#/labels?key=crew&tab=rename&to=example.com/crew");
  await expect(steps(ui)).toHaveCount(3);
  await Promise.all([
    page.waitForRequest((it) => isWrite(it) && it.url().includes("quotas/crew")),
    ui.applyButton.click(),
  ]);
  await make();
  await heard;
  release();
  await expect(page.getByText("The change was stopped between two steps")).toBeVisible();
}

test("a quota that starts to select by the old key during a rename stops it, and is in the next plan", async ({
  ui,
  page,
  cluster,
}) => {
  await crew(cluster);
  const selector = { labels: { matchLabels: { crew: "b" } } };
  await interrupt({ ui, page }, () => makeQuota(cluster, "latecomer", selector, { hard: { pods: 5 } }));
  expect(await labelsOf(cluster, `${NAMESPACES}/c2`)).toMatchObject({ crew: "b" });
  await expect(steps(ui)).toHaveText([/selectors1 quota/, "Remove crew3 projects"]);
});

test("a project that gets the old key during a rename stops it, and is in the next plan", async ({
  ui,
  page,
  cluster,
}) => {
  await crew(cluster);
  await interrupt({ ui, page }, () => makeProject(cluster, "latecomer", { labels: { crew: "a" } }));
  await expect(steps(ui)).toHaveText(["Add example.com/crew1 project", "Remove crew4 projects"]);
});

for (const [what, isKnown] of [
  ["appears", false],
  ["is edited", true],
]) {
  test(`a reader that ${what} during a rename stops it before the old key is removed`, async ({
    ui,
    page,
    cluster,
  }) => {
    await crew(cluster);
    if (isKnown) await cluster.post(POLICIES, { metadata: { name: "latecomer" }, spec: allowing("nobody") });
    await interrupt({ ui, page }, () =>
      isKnown
        ? cluster.patch(`${POLICIES}/latecomer`, { spec: allowing("a") })
        : cluster.post(POLICIES, { metadata: { name: "latecomer" }, spec: allowing("a") }),
    );
    await expect(ui.panel).toContainText("The old label stays on 2 projects");
    expect(await labelsOf(cluster, `${NAMESPACES}/c0`)).toMatchObject({ crew: "a", "example.com/crew": "a" });
  });
}
