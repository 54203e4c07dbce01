// Where OpenShift differs from Kubernetes, and one version of it from another.
import { expect, test } from "../support/fixtures.js";
import { annotationsOf, makePod, makeProject, NAMESPACES } from "../support/objects.js";

test("before 4.15, the User API tells who is signed in", async ({ ui, page, cluster }) => {
  await ui.fail(/selfsubjectreviews/, 404, "POST");
  await ui.signInAs(cluster.kubeconfigs.dev);
  ui.expectErrors(/403/);
  await ui.open("#/projects");
  await expect(page.getByRole("banner").getByTitle("Signed in as dev")).toBeVisible();
});

test("a name that cannot be requested is caught, and an admin may make a Namespace of it", async ({
  ui,
  page,
  cluster,
}) => {
  await ui.open("#/projects?form=new");
  const [name, offer] = [
    page.getByRole("textbox", { name: "Name", exact: true }),
    page.getByRole("checkbox", { name: /plain Namespace/ }),
  ];
  for (const [text, reason] of [
    ["a", /one character/],
    ["kube", /“kube”/],
    ["openshift-logging", /“openshift-”/],
  ]) {
    await name.fill(text);
    await expect(name).toHaveAccessibleDescription(reason);
    await expect(ui.applyButton).toBeDisabled();
  }
  await offer.check();
  await expect(page.getByRole("region", { name: "Same as" })).toContainText("oc create namespace openshift-logging");
  await name.fill("logging");
  await expect(page.getByRole("region", { name: "Same as" })).toContainText("oc new-project logging");
  await name.fill("openshift-logging");
  await ui.applyButton.click();
  await expect(page).toHaveURL(/projects\/openshift-logging/);
  expect(await annotationsOf(cluster, `${NAMESPACES}/openshift-logging`)).toEqual({});
});

test("a developer is told of such a name, and is offered no Namespace", async ({ ui, page, cluster }) => {
  ui.expectErrors(/403/);
  await ui.signInAs(cluster.kubeconfigs.dev);
  await ui.open("#/projects?form=new");
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("kube-tools");
  await expect(ui.panel).toContainText("OpenShift takes no request");
  await expect(page.getByRole("checkbox", { name: /plain Namespace/ })).toBeHidden();
});

test("a stricter pod security label names the pods that violate it, before and after", async ({ ui, cluster }) => {
  await makeProject(cluster, "lax");
  await makePod(cluster, "lax", "sniffer", {}, { hostNetwork: true });
  await ui.open("#/projects/lax");
  await ui.stage("label", "pod-security.kubernetes.io/enforce=baseline");
  const warnings = /existing pods in namespace "lax" violate.*"baseline:latest"sniffer: host namespaces/;
  await expect(ui.preview).toContainText(warnings);
  await expect(ui.panel.locator("footer")).toContainText("Server dry run passed, with warnings");
  await ui.apply();
  await expect(ui.panel.getByRole("alert")).toContainText(warnings);
});
