// The demo cluster acts: it schedules, runs, replaces and refuses pods.
import { expect, test } from "../support/fixtures.js";
import { makePod, NAMESPACES, NODES } from "../support/objects.js";

test("a new pod gets its project's selector and tolerations, runs, and goes when it is deleted", async ({
  cluster,
}) => {
  const path = await makePod(cluster, "vision-training", "notebook");
  await expect
    .poll(() => cluster.get(path))
    .toMatchObject({
      spec: { nodeName: "worker-gpu-0", nodeSelector: { "example.com/accelerator": "a100" } },
      status: {
        phase: "Running",
        conditions: expect.arrayContaining([expect.objectContaining({ type: "Ready", status: "True" })]),
      },
    });
  await cluster.delete(path);
  await expect.poll(() => cluster.get(path).catch((error) => error.code)).toBe(404);
});

test("a full quota refuses a pod, and a frozen one goes by its frozen status", async ({ cluster }) => {
  const small = { requests: { cpu: "1m", memory: "0" } };
  await expect(makePod(cluster, "ledger-dev", "ninth", small)).rejects.toThrow(
    /exceeded quota: team-ledger, requested: pods=1, used: pods=8/,
  );
  // Its projects have 6 pods of 5, and its status says 2.
  await makePod(cluster, "search-dev", "seventh", small);
});

test("the demo has a Pending pod, a blocked rollout, budgets and metrics", async ({ cluster }) => {
  const conditions = async (path) => (await cluster.get(path)).status.conditions?.map((each) => each.message).join();
  await expect
    .poll(() => conditions(`${NAMESPACES}/vision-training/pods/train-7`))
    .toMatch(/0\/14 nodes.*1 Insufficient nvidia.com\/gpu/);
  await expect
    .poll(() => conditions("/apis/apps/v1/namespaces/portal-prod/deployments/web"))
    .toContain("exceeded quota: owner-web");
  expect(await cluster.kubectl("get", "pdb", "-A", "-o", "jsonpath={.items[*].status.disruptionsAllowed}")).toBe("1 0");
  expect(await cluster.kubectl("top", "nodes")).toMatch(/worker-gpu-0 +\d+m/);
  expect(await cluster.kubectl("top", "pods", "-n", "ledger-dev")).toMatch(/ledger-0 +\d+m/);
});

test("the controllers replace an evicted pod, and follow a node's labels", async ({ cluster }) => {
  const pods = async (project, app) =>
    (await cluster.get(`${NAMESPACES}/${project}/pods?labelSelector=app=${app}`)).items;
  await cluster.patch(`${NODES}/worker-gpu-0`, { metadata: { labels: { "example.com/accelerator": null } } });
  await expect.poll(() => pods("kube-system", "gpu-device-plugin")).toEqual([]);

  await cluster.patch(`${NODES}/infra-1`, { spec: { taints: [{ key: "repair", effect: "NoExecute" }] } });
  await expect
    .poll(async () =>
      (await pods("openshift-ingress", "router")).map(({ spec, status }) => `${status.phase} on ${spec.nodeName}`),
    )
    .toEqual(["Running on infra-0", "Running on infra-0"]);
});
