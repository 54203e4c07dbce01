// Sheets and manifests as one plan. The real `oc apply` is the judge of what manifests do.
import { mkdirSync, writeFileSync } from "node:fs";

import { expect, test } from "../support/fixtures.js";
import { apply, editable, file } from "../support/files.js";
import { annotationsOf, labelsOf, makeNode, makeProject, NAMESPACES, NODES, QUOTAS } from "../support/objects.js";

async function choose(ui, files, label = "Import files") {
  await ui.open("#/import");
  await ui.page.getByLabel(label).setInputFiles(files);
}

const title = (ui) => ui.panel.getByRole("heading", { level: 2 });
const notes = (ui) => ui.page.getByRole("region", { name: "Notes" });

test("a sheet changes projects, creates others when told to, and is undone", async ({ ui, cluster }) => {
  const path = await makeProject(cluster, "alpha", { labels: { team: "old", kept: "1" } });
  const sheet = "\ufeffTeams 2027;;\r\n\r\n Name ;Display Name;LABEL:team;label:kept;Cost centre\r\n";
  await choose(ui, file("teams.csv", sheet + " alpha ;Alpha;new;;0042\r\n;;\r\nbeta;Beta;new;;7\r\n"));
  await expect(title(ui)).toHaveText("1 project to change");
  await expect(notes(ui)).toContainText("beta teams.csv, line 6");
  await ui.page.getByRole("combobox", { name: "The column Cost centre is" }).selectOption("label");
  await ui.page.getByRole("checkbox", { name: "Create the projects" }).check();
  await expect(title(ui)).toHaveText("1 project to create, 1 project to change");
  await ui.expectRow("Planned changes", { Object: "project alpha", What: "label team", Now: "old", Becomes: "new" });
  await ui.apply();
  expect(await labelsOf(cluster, path)).toMatchObject({ team: "new", kept: "1", "cost-centre": "0042" });
  expect(await labelsOf(cluster, `${NAMESPACES}/beta`)).toMatchObject({ team: "new", "cost-centre": "7" });
  expect(await annotationsOf(cluster, `${NAMESPACES}/beta`)).toMatchObject({ "openshift.io/display-name": "Beta" });
  await expect(title(ui)).toHaveText("Nothing to change");

  await ui.openLastChange();
  await ui.apply();
  expect(await labelsOf(cluster, path)).toEqual({ team: "old", kept: "1", "kubernetes.io/metadata.name": "alpha" });
});

test("a bad row is named, and blocks Apply until it is left out", async ({ ui, cluster }) => {
  const [good, bad] = await Promise.all(["good", "bad"].map((name) => makeNode(cluster, name)));
  const patches = ui.recordPatches();
  await choose(ui, file("racks.tsv", "name\tlabel:rack\ngood\ta1\nbad\t<b>a 2</b>\n"));
  await expect(notes(ui)).toContainText("racks.tsv, line 3: The label rack of bad");
  await expect(ui.applyButton).toHaveAttribute("aria-disabled", "true");
  await ui.page.keyboard.press("Control+Enter");
  await ui.button("Leave out racks.tsv, line 3").click();
  await ui.apply();
  expect([patches.length, (await labelsOf(cluster, good)).rack, await labelsOf(cluster, bad)]).toEqual([1, "a1", {}]);
});

test("what Export wrote imports with no change, pasted too", async ({ ui, cluster, page }) => {
  const annotations = { "openshift.io/display-name": '=1+1, "x"', note: " a\r\nb ", empty: "" };
  await makeProject(cluster, "awkward", { annotations, labels: { code: "0042" } });
  await ui.open("#/projects?cols=label:code,annotation:note,annotation:empty");
  await expect(ui.table("Projects")).toHaveAttribute("aria-busy", "false");
  const exported = await ui.download("Export Projects as CSV");
  expect(exported).toContain("label:code");
  await ui.open("#/import");
  await page.getByLabel("Paste cells").evaluate((box, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, exported);
  await expect(ui.main).toContainText(/\d+ objects as the files say already/);
  await expect(title(ui)).toHaveText("Nothing to change");
  await page.getByLabel("Import files").setInputFiles(file("projects.csv", exported.replace("0042", "0043")));
  await ui.expectColumn("Planned changes", "Becomes", ["0043"]);
});

test("a write that fails half way is finished by a second Apply", async ({ ui, cluster }) => {
  const mend = await ui.fail(/namespaces\/second(\?|$)/, 422, "PATCH");
  await choose(ui, file("new.csv", "project,label:team\nfirst,a\nsecond,b\n"));
  await ui.page.getByRole("checkbox", { name: "Create the projects" }).check();
  await ui.applyButton.click();
  await expect(ui.panel.getByRole("alert")).toContainText("Answer 422.");
  await expect(title(ui)).toHaveText("1 project to change");
  mend();
  await ui.apply();
  expect((await labelsOf(cluster, `${NAMESPACES}/second`)).team).toBe("b");
});

test("while the projects cannot be read, no name is called unknown", async ({ ui }) => {
  const mend = await ui.fail(/\/api\/v1\/namespaces\?/, 500);
  await choose(ui, file("a.csv", "name,label:a\ndma,1\n"));
  await expect(ui.main).toContainText("The projects could not be read");
  await expect(ui.main).not.toContainText("not found");
  await expect(title(ui)).toHaveText("Not known yet");
  mend();
  await expect(title(ui)).toHaveText("1 project to change", { timeout: 30_000 });
});

const manifests = (prefix, version) => {
  const of = (first, second) => (version === 1 ? first : second);
  return [
    {
      apiVersion: "v1",
      kind: "Namespace",
      metadata: {
        name: `${prefix}-project`,
        labels: of({ dropped: "1", changed: "1" }, { changed: "2", added: "0042", byhand: null }),
        annotations: of({ dropped: "1" }, undefined),
      },
    },
    {
      apiVersion: "quota.openshift.io/v1",
      kind: "ClusterResourceQuota",
      metadata: { name: `${prefix}-quota` },
      spec: of(
        {
          selector: { labels: { matchLabels: { a: "1", b: "2" } }, annotations: { c: "3" } },
          quota: { hard: { pods: 5, "requests.cpu": "2" }, scopes: ["NotTerminating"] },
        },
        { selector: { labels: { matchLabels: { a: "2" } } }, quota: { hard: { pods: "7", secrets: "3" } } },
      ),
    },
    {
      apiVersion: "v1",
      kind: "Node",
      metadata: { name: `${prefix}-node`, labels: of({ rack: "a", old: "1" }, { rack: "b" }) },
      spec: { taints: [of({ key: "old", effect: "NoSchedule" }, { key: "new", value: "1", effect: "NoSchedule" })] },
    },
    ...of([], [{ apiVersion: "v1", kind: "Namespace", metadata: { name: `${prefix}-new`, labels: { a: "b" } } }]),
  ];
};

test("manifests do what oc apply does, removals included", async ({ ui, cluster }, info) => {
  const paths = (prefix) => [
    `${NAMESPACES}/${prefix}-project`,
    `${QUOTAS}/${prefix}-quota`,
    `${NODES}/${prefix}-node`,
    `${NAMESPACES}/${prefix}-new`,
  ];
  const states = (prefix) => Promise.all(paths(prefix).map((path) => editable(cluster, path, prefix)));
  for (const prefix of ["ours", "theirs"]) {
    apply(cluster, manifests(prefix, 1));
    await cluster.patch(paths(prefix)[0], { metadata: { labels: { byhand: "1", kept: "1" } } });
  }
  const folder = info.outputPath("repo");
  mkdirSync(`${folder}/.git`, { recursive: true });
  writeFileSync(`${folder}/.git/broken.json`, "{");
  writeFileSync(`${folder}/map.yaml`, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n");
  writeFileSync(
    `${folder}/all.yaml`,
    manifests("ours", 2)
      .map((each) => `---\n${JSON.stringify(each)}\n`)
      .join(""),
  );
  await choose(ui, folder, "Import folder");
  await expect(title(ui)).toHaveText("1 project to create, 3 objects to change");
  await expect(notes(ui)).toContainText("ConfigMap settings");
  await ui.applyConfirming();
  apply(cluster, manifests("theirs", 2));
  expect(await states("ours")).toEqual(await states("theirs"));

  // The record that the console left serves oc for the next removal.
  ["ours", "theirs"].forEach((prefix) => apply(cluster, manifests(prefix, 1)));
  expect(await states("ours")).toEqual(await states("theirs"));
});

test("a bad document is named by its line, and a saved snapshot says what it cannot know", async ({ ui }) => {
  await ui.open("#/open");
  await ui.button("Try the sample").click();
  await expect(ui.main).toContainText("What was read");
  const documents = ["dma, labels: {a: b}", "billing-prod, labels: {code: 42}"];
  const text = documents.map((each) => `apiVersion: v1\nkind: Namespace\nmetadata: {name: ${each}}\n`).join("---\n");
  await choose(ui, file("projects.yaml", text));
  await expect(notes(ui)).toContainText(/projects.yaml, line 5: .*Put the value in quotes/);
  await expect(notes(ui)).toContainText("what oc apply would remove is not known");
  await expect(ui.panel).toContainText("A snapshot cannot be changed");
});

test("a sheet past the limit is refused, and leaves no plan", async ({ ui }) => {
  await choose(ui, file("a.csv", "name,label:a\ndma,1\n"));
  await expect(title(ui)).toHaveText("1 project to change");
  await choose(ui, file("a.csv", "name,label:a\n" + "dma,1\n".repeat(100_001)));
  await expect(notes(ui)).toContainText("more than 100,000 rows");
  await expect(title(ui)).toHaveText("Nothing to apply yet");
});
