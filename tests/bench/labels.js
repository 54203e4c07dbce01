// Everything that selects by label: the first preview, later ones, the labels page and a rename.
import { clicked, discard, loaded, longestTask, settled, shown, typed, visited, warmed } from "./steps.js";

/** From the text in the box to the frame in which the preview names the kinds that it checked. */
const previewed = (page, text) =>
  page.evaluate(
    (text) =>
      window.probe.until(
        () => window.probe.type("aside textarea", text),
        () => document.querySelector("aside .coverage"),
      ),
    text,
  );

async function readers(run) {
  const { page } = run;
  await loaded(run, "#/projects?q=team=team-1");
  await settled(page);
  await warmed(page);
  await clicked(page, "[aria-label=Projects] [role=cell] a");
  await shown(page, "aside textarea");
  await longestTask(page);
  const figures = { "The first preview of a label, with its reads": await previewed(page, "team=team-2") };
  figures["Longest task meanwhile"] = await longestTask(page);
  figures["Preview a label on one project"] = await typed(page, "aside textarea", "team=team-3");
  await discard(page);
  figures["Labels page"] = await visited(page, "#/labels", "[aria-label=Labels][aria-busy=false]");

  await visited(page, "#/nodes", "[aria-label=Nodes][aria-busy=false]");
  await clicked(page, "[aria-label='Select all']");
  await shown(page, "aside textarea");
  await previewed(page, "region=elsewhere");
  figures["Preview a label on all nodes, with its readers"] = await typed(page, "aside textarea", "region=other");
  await discard(page);

  await visited(page, "#/labels?key=tier&tab=rename", "aside input");
  return { ...figures, "Plan a key's rename on all projects": await typed(page, "aside input", "example.com/tier") };
}

export const LABELS = [readers];
