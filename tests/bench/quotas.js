// Quotas in daily work: grouping projects, the question of admission, and the test of enforcement.
import { loaded, longestTask, pressed, settled, shown, typed, visited, warmed } from "./steps.js";

const groupedBy = (page, id) =>
  page.evaluate(
    (id) =>
      window.probe.work(() => {
        const menu = document.querySelector("[aria-label='Group projects by']");
        menu.value = id;
        menu.dispatchEvent(new Event("change", { bubbles: true }));
      }),
    id,
  );

async function review(run) {
  const { page, cluster } = run;
  await loaded(run, "#/nodes");
  await settled(page);
  await warmed(page);
  const pods = (await cluster.get("/api/v1/pods?limit=1")).metadata.remainingItemCount + 1;
  if (pods > 20_000) await pressed(page, "Read all pods", "[role=table] .ticked");
  await visited(page, "#/capacity", "[aria-label='Project groups'] [role=cell]");
  await shown(page, "main:not(:has(.skeleton))");
  await longestTask(page);
  const figures = {
    "Group projects by a label": await groupedBy(page, "label:team"),
    "Group projects into one group each": await groupedBy(page, "label:kubernetes.io/metadata.name"),
    "Group projects by quota": await groupedBy(page, "quota"),
    "Longest task while grouping": await longestTask(page),
  };
  // A team's quota. The sandbox's admission takes most of each probe's time, which would swamp a test of all-prod.
  const { items } = await cluster.get("/apis/quota.openshift.io/v1/clusterresourcequotas?limit=20");
  const { metadata, status } = items.findLast((quota) => quota.status?.namespaces?.length);
  await visited(page, `#/projects/${status.namespaces[0].namespace}?tab=room`, ".admission input");
  await typed(page, ".admission input", "2");
  await shown(page, ".admission .notice");
  figures["Would it be admitted?"] = await typed(page, ".admission input", "30");
  await visited(page, `#/quotas/${metadata.name}`, "#enforcement-title");
  figures["Test one quota's enforcement"] = await pressed(page, "Test enforcement", "[aria-label=Probes]");
  return figures;
}

export const QUOTAS = [review];
