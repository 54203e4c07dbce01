// Awkward clusters, made by bending a snapshot. Some of them no API server on two cores could be filled with.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

import { downloaded, opened } from "./features.js";
import { longestTask, sortedBy, typed, visited } from "./steps.js";
import { atRest } from "./tabs.js";

const many = (count, pair) => Object.fromEntries(Array.from({ length: count }, (_, at) => pair(at)));

const BENDS = {
  "200 labels on each node": ({ kind, metadata }, index) =>
    kind === "Node" &&
    Object.assign(
      metadata.labels,
      many(200, (at) => [`example.com/key-${at}`, `value-${(index * at) % 97}`]),
    ),
  "250 kB annotations on 200 projects": ({ kind, metadata }, index) =>
    kind === "Namespace" &&
    index % 50 === 0 &&
    (metadata.annotations = { ...metadata.annotations, "openshift.io/description": `${index} long `.repeat(25_000) }),
  "Every quota selects every project": (object, index) => {
    if (object.kind !== "ClusterResourceQuota") return;
    object.spec.selector = {
      labels: { matchExpressions: [{ key: "team", operator: "NotIn", values: [`none-${index}`] }] },
    };
    delete object.status;
  },
  "Every project has its own node selector": ({ kind, metadata }, index) =>
    kind === "Namespace" &&
    (metadata.annotations = {
      ...metadata.annotations,
      "openshift.io/node-selector": `rack=r${String(index % 100).padStart(3, "0")},own-${index}=yes`,
    }),
};

async function bent({ page, address, cluster }, name) {
  const [saved, path] = ["saved", name].map((each) => `${dirname(cluster.kubeconfigs.admin)}/${each}.json`);
  if (!existsSync(saved)) {
    await page.goto(`${address}#/open`);
    writeFileSync(saved, readFileSync(await downloaded(page, "Save snapshot")));
  }
  if (!existsSync(path)) {
    const snapshot = JSON.parse(readFileSync(saved, "utf8"));
    snapshot.items.forEach(BENDS[name]);
    writeFileSync(path, JSON.stringify(snapshot));
  }
  return path;
}

const shape = (name) => async (run) => {
  const { page } = run;
  const figures = { open: await opened(run, await bent(run, name)) };
  figures.nodes = await visited(page, "#/nodes", "[aria-label=Nodes] [role=cell]");
  const node = await page.locator("[role=cell] a").first().textContent();
  figures["filter nodes"] = await typed(page, ".filter", "absent");
  figures["a node"] = await visited(page, `#/nodes/${node}`, "aside li");
  figures.projects = await visited(page, "#/projects", "[aria-label=Projects] [role=cell]");
  figures["sort by quotas"] = await sortedBy(page, "Quotas");
  figures.quotas = await visited(page, "#/quotas", "[aria-label=Quotas] [role=cell]");
  figures["a quota"] = await visited(page, "#/quotas/owner-1", "[aria-label='Usage by project']");
  figures.overview = await visited(page, "#/", "[role=table][aria-label='Needs attention'] [role=cell]");
  await atRest(run.browser);
  figures["longest task"] = await longestTask(page);
  return Object.fromEntries(Object.entries(figures).map(([what, figure]) => [`${name}: ${what}`, figure]));
};

export const SHAPES = Object.keys(BENDS).map(shape);
