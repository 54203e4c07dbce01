// What can be run here of the OpenShift deployment, and the `oc proxy` command as docs/hosting.md gives it.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";

import { expect, test } from "../support/fixtures.js";
import { MERGE, doorAt } from "../support/guards.js";
import { freePort, startServer } from "../support/launch.js";
import { labelsOf, makeNode, makeProject, NAMESPACES } from "../support/objects.js";

const SETTINGS = {
  HOST: "shiftmeter.apps.example",
  CLIENT_SECRET: "client-secret",
  COOKIE_SECRET: "cookie-secret",
  IMAGE: "console:1",
  OAUTH_PROXY_IMAGE: "oauth-proxy:1",
};

test("the kustomization builds, and its pod passes the restricted profile", async ({ cluster }, info) => {
  const folder = info.outputPath("openshift");
  cpSync("deploy/openshift", folder, { recursive: true });
  writeFileSync(
    `${folder}/settings.env`,
    Object.entries(SETTINGS)
      .map((pair) => pair.join("="))
      .join("\n"),
  );
  const toJson = ["label", "--local", "-f", "-", "-o", "json", "read=yes"];
  const printed = execFileSync("kubectl", toJson, {
    input: execFileSync("kubectl", ["kustomize", folder]),
    encoding: "utf8",
  });
  const objects = JSON.parse(`[${printed.replaceAll(/^}\n{/gm, "},{")}]`);
  const the = (kind) => objects.find((object) => object.kind === kind);
  expect(objects.map((object) => object.kind).sort()).toEqual([
    "ConfigMap",
    "Deployment",
    "OAuthClient",
    "Route",
    "Secret",
    "Service",
    "ServiceAccount",
  ]);
  expect(the("OAuthClient")).toMatchObject({
    secret: "client-secret",
    redirectURIs: ["https://shiftmeter.apps.example/oauth/callback"],
  });
  expect(the("Route").spec.host).toBe(SETTINGS.HOST);
  expect(Object.keys(the("ConfigMap").data)).toEqual(["config.json"]);

  const { spec } = the("Deployment").spec.template;
  const proxy = spec.containers.find((container) => container.name === "console");
  expect(proxy.image).toBe(SETTINGS.IMAGE);
  expect(proxy.volumeMounts.map((mount) => mount.name)).toEqual(["authority", "config", "scratch"]);
  expect(proxy.env[0].valueFrom.secretKeyRef.name).toBe(the("Secret").metadata.name);
  await makeProject(cluster, "hosted", { labels: { "pod-security.kubernetes.io/enforce": "restricted" } });
  const strictly = "?dryRun=All&fieldValidation=Strict";
  await cluster.post(`${NAMESPACES}/hosted/pods${strictly}`, { metadata: { name: "console" }, spec });
  await cluster.post(`${NAMESPACES}/hosted/services${strictly}`, the("Service"));
  await cluster.post(`/apis/apps/v1/namespaces/hosted/deployments${strictly}`, the("Deployment"));
});

test("the image and the pod give Caddy every file and variable that it needs", () => {
  const image = readFileSync("deploy/Containerfile", "utf8");
  expect(image).toMatch(/^FROM \w+\.\w+\/\S+\/\S+:\S+$/m);
  const copied = [...image.matchAll(/^COPY (.+) \S+$/gm)].flatMap((match) => match[1].split(" "));
  expect(copied.filter((path) => !existsSync(path))).toEqual([]);
  const config = copied
    .filter((path) => path.endsWith("Caddyfile"))
    .map((path) => readFileSync(path, "utf8"))
    .join("");
  const given = image + readFileSync("deploy/openshift/deployment.yaml", "utf8");
  const needed = [...config.matchAll(/\{\$(\w+)\}|import (\S+\.\w+)/g)].map((match) => match[1] ?? match[2]);
  expect(needed.length).toBeGreaterThan(4);
  expect(needed.filter((name) => !given.includes(name))).toEqual([]);
});

test("`oc proxy --www` serves the console, below a secret and for listed paths only", async ({ ui, cluster }) => {
  const command = readFileSync("docs/hosting.md", "utf8")
    .match(/^oc proxy [^`]+/m)[0]
    .trim();
  const port = await freePort();
  const env = { KUBECONFIG: cluster.kubeconfigs.admin, secret: "0123abcd" };
  const stop = await startServer(port, ["bash", "-c", `exec ${command} --port=${port}`], { env });
  try {
    const path = await makeNode(cluster, "plainly-proxied");
    ui.address = `http://127.0.0.1:${port}/${env.secret}/console/`;
    await ui.open("#/nodes/plainly-proxied");
    ui.expectErrors(/403/);
    await ui.stage("label", "a=1");
    await expect(ui.preview).toContainText("Not permitted: DeploymentConfig");
    await ui.apply();
    await cluster.patch(path, { metadata: { labels: { b: "2" } } });
    await expect(ui.pair("b")).toBeVisible();
    expect(await labelsOf(cluster, path)).toEqual({ a: "1", b: "2" });

    const ask = doorAt(new URL("..", ui.address));
    const pod = `${NAMESPACES}/billing-prod/pods/api-0`;
    for (const refused of [
      "/api/v1/secrets",
      `${NAMESPACES}/billing-prod/secrets/credentials-0`,
      `${pod}/log`,
      `${pod}%2Fexec`,
      "/api/v1/nodes/worker-0/proxy/",
    ]) {
      expect((await ask(refused)).statusCode, refused).toBe(403);
    }
    expect((await ask(pod, { method: "PUT", headers: MERGE, body: "{}" })).statusCode).toBe(403);
    expect((await doorAt(new URL("/", ui.address))("/api/v1/nodes")).statusCode).toBe(404);
    await ui.page.goto("about:blank");
  } finally {
    await stop();
  }
});
