// Who manages an object, and the way back to Git. The real `oc` is the judge of each download.
import { mkdirSync, writeFileSync } from "node:fs";

import { expect, test } from "../support/fixtures.js";
import { apply, editable, oc } from "../support/files.js";
import { makeProject, NAMESPACES, NODES, QUOTAS } from "../support/objects.js";

const namespace = (name, metadata) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name, ...metadata } });
const tracked = (name) => ({ "argocd.argoproj.io/tracking-id": `tenants:/Namespace:/${name}` });

test("each tool is named in the list and the panel, and a copied mark is not", async ({ ui, cluster }) => {
  await makeProject(cluster, "git-argo", { annotations: tracked("git-argo") });
  await makeProject(cluster, "git-copy", { annotations: tracked("git-argo") });
  await makeProject(cluster, "git-flux", { labels: { "kustomize.toolkit.fluxcd.io/name": "apps" } });
  await makeProject(cluster, "git-helm", {
    labels: { "app.kubernetes.io/managed-by": "Helm" },
    annotations: { "meta.helm.sh/release-name": "shop" },
  });
  apply(cluster, [namespace("git-acm", { labels: { a: "1" } })], "--server-side", "--field-manager=work-agent");
  await ui.open("#/projects?q=git-");
  await ui.expectColumn("Projects", "Managed by", ["ACM", "Argo CD (tenants)", "–", "Flux (apps)", "Helm (shop)"]);
  await ui.open("#/projects/git-argo");
  await expect(ui.panel).toContainText("Managed byArgo CD (tenants)");
});

test("a preview says whether the tool holds the key", async ({ ui, cluster }) => {
  const manifest = namespace("held", {
    labels: { team: "a", "pod-security.kubernetes.io/warn": "baseline" },
    annotations: tracked("held"),
  });
  apply(cluster, [manifest], "--server-side", "--field-manager=argocd-controller");
  await ui.open("#/projects/held");
  await ui.stage("label", "other=1");
  await expect(ui.preview).toContainText("Argo CD manages this project, from tenants");
  await expect(ui.preview).not.toContainText("may put it back");
  await ui.stage("label", "team=b");
  await expect(ui.preview).toContainText("Argo CD holds the label team, and may put it back");
  const download = await ui.download("Download manifests");
  expect(download).toContain("pod-security.kubernetes.io/warn: baseline");
  expect(download).not.toContain("tracking-id");
});

const cases = {
  project: {
    path: NAMESPACES,
    manifest: (name) => namespace(name, { labels: { old: "1", kept: "1" }, annotations: { note: "x" } }),
    async edit(ui, name) {
      await ui.open(`#/projects/${name}`);
      await ui.stage("label", "old- byhand- code=0042 flag=true empty=");
      await ui.stage("annotation", JSON.stringify({ text: "a: b\n# c ", on: "no" }));
    },
  },
  node: {
    path: NODES,
    manifest: (name) => ({
      apiVersion: "v1",
      kind: "Node",
      metadata: { name, labels: { old: "1" } },
      spec: { taints: [{ key: "old", effect: "NoSchedule" }] },
    }),
    async edit(ui, name) {
      await ui.open(`#/nodes/${name}`);
      await ui.stage("label", "old- byhand-");
      await ui.tab("Taints").click();
      await ui.addBox("taint").fill("old:NoSchedule- new=1:PreferNoSchedule");
      await ui.addBox("taint").press("Enter");
    },
  },
  quota: {
    path: QUOTAS,
    manifest: (name) => ({
      apiVersion: "quota.openshift.io/v1",
      kind: "ClusterResourceQuota",
      metadata: { name },
      spec: { selector: { labels: { matchLabels: { a: "1" } } }, quota: { hard: { pods: "5", secrets: "3" } } },
    }),
    async edit(ui, name) {
      await ui.open(`#/quotas/${name}?tab=definition`);
      await ui.addBox("limit").fill("secrets- pods=9 requests.memory=2Gi");
      await ui.addBox("limit").press("Enter");
      await ui.stage("label", "byhand-");
    },
  },
};

for (const [kind, { path, manifest, edit }] of Object.entries(cases)) {
  test(`oc makes of a ${kind}'s downloads what Apply does`, async ({ ui, cluster }, info) => {
    const names = ["by-apply", "by-manifest", "by-patch"];
    for (const name of names) {
      apply(cluster, [manifest(name)]);
      await cluster.patch(`${path}/${name}`, { metadata: { labels: { byhand: "1", stays: "1" } } });
    }
    await edit(ui, "by-apply");
    const manifests = await ui.download("Download manifests");
    const patches = await ui.download("Download kustomize patches");
    expect(manifests + patches).not.toMatch(/uid|resourceVersion|managedFields|creationTimestamp|last-applied|status/);
    await ui.applyConfirming();

    apply(cluster, manifests.replaceAll("by-apply", "by-manifest"));
    const folder = info.outputPath("overlay");
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}/base.json`, JSON.stringify(manifest("by-patch")));
    writeFileSync(`${folder}/patches.yaml`, patches.replaceAll("by-apply", "by-patch"));
    writeFileSync(`${folder}/kustomization.yaml`, "resources: [base.json]\npatches: [{path: patches.yaml}]\n");
    oc(cluster, ["apply", "-k", folder]);
    // What was never in Git is not Git's to remove.
    await cluster.patch(`${path}/by-patch`, { metadata: { labels: { byhand: null } } });
    const [applied, ...others] = await Promise.all(names.map((name) => editable(cluster, `${path}/${name}`, name)));
    expect(others).toEqual([applied, applied]);
  });
}
