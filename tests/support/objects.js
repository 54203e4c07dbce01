// Small objects for tests to make. Each helper returns the object's path.
import { expect } from "@playwright/test";

export const NODES = "/api/v1/nodes";
export const NAMESPACES = "/api/v1/namespaces";
export const SCHEDULER = "/apis/config.openshift.io/v1/schedulers/cluster";
export const QUOTAS = "/apis/quota.openshift.io/v1/clusterresourcequotas";

async function create(cluster, collection, object) {
  await cluster.post(collection, object);
  return `${collection}/${object.metadata.name}`;
}

export function makeNode(cluster, name, metadata = {}, spec = {}) {
  const status = { conditions: [{ type: "Ready", status: "True" }] };
  return create(cluster, NODES, { metadata: { name, ...metadata }, spec, status });
}

/** One that can take pods. */
export function makeWorker(cluster, name, cpu, labels = {}, spec = {}) {
  const room = { cpu, memory: "32Gi", pods: "110" };
  const status = { conditions: [{ type: "Ready", status: "True" }], capacity: room, allocatable: room };
  return create(cluster, NODES, { metadata: { name, labels }, spec, status });
}

/** Returns once as many pods as `running` are ready. */
export async function makeDeployment(cluster, project, name, replicas, cpu, spec = {}, running = replicas) {
  const [labels, containers] = [
    { app: name },
    [{ name: "main", image: "registry.example/app", resources: { requests: { cpu } } }],
  ];
  const template = { metadata: { labels }, spec: { containers, ...spec } };
  const path = await create(cluster, `/apis/apps/v1/namespaces/${project}/deployments`, {
    metadata: { name },
    spec: { replicas, selector: { matchLabels: labels }, template },
  });
  await expect.poll(async () => (await cluster.get(path)).status.readyReplicas ?? 0, { timeout: 30_000 }).toBe(running);
  return path;
}

/** A project that runs only on the nodes with the label `pool=NAME`. */
export function makePooledProject(cluster, name) {
  return makeProject(cluster, name, { annotations: { "openshift.io/node-selector": `pool=${name}` } });
}

export async function podsOn(cluster, node) {
  return (await cluster.get(`/api/v1/pods?fieldSelector=spec.nodeName=${node}`)).items;
}

export function makeNodes(cluster, group, count, labels = {}) {
  const name = (at) => `${group}-${String(at).padStart(2, "0")}`;
  return Promise.all(
    Array.from({ length: count }, (_, at) => makeNode(cluster, name(at), { labels: { group, ...labels } })),
  );
}

export function makeProject(cluster, name, metadata = {}) {
  return create(cluster, NAMESPACES, { metadata: { name, ...metadata } });
}

/** One whose pods may run on any node, whatever the cluster's default. */
export function makeOpenProject(cluster, name, metadata = {}) {
  return makeProject(cluster, name, { ...metadata, annotations: { "openshift.io/node-selector": "" } });
}

/** A pod that no cluster quota or project node selector is asked about. */
export function forcePod(cluster, project, name, resources = {}, spec = {}) {
  return makePod(cluster, project, name, resources, spec, { "sandbox.shiftmeter.example/unchecked": "true" });
}

export function makePod(cluster, project, name, resources = {}, spec = {}, labels = undefined) {
  const containers = [{ name: "main", image: "registry.example/app", resources }];
  return create(cluster, `${NAMESPACES}/${project}/pods`, {
    metadata: { name, labels },
    spec: { containers, ...spec },
  });
}

export function makeQuota(cluster, name, selector, quota, annotations = {}) {
  const type = { apiVersion: "quota.openshift.io/v1", kind: "ClusterResourceQuota" };
  return create(cluster, QUOTAS, { ...type, metadata: { name, annotations }, spec: { selector, quota } });
}

export const BINDINGS = (project) => `/apis/rbac.authorization.k8s.io/v1/namespaces/${project}/rolebindings`;

/** A project that the user `dev` is an admin of. */
export async function giveToDev(cluster, project, metadata) {
  const path = await makeProject(cluster, project, metadata);
  await cluster.post(BINDINGS(project), {
    metadata: { name: "admin" },
    roleRef: { kind: "ClusterRole", name: "admin" },
    subjects: [{ kind: "User", name: "dev" }],
  });
  return path;
}

/** Stops or restarts the sandbox's controller for one quota. */
export function freeze(cluster, quota, isFrozen = true) {
  const annotations = { "sandbox.shiftmeter.example/frozen": isFrozen ? "true" : null };
  return cluster.patch(`${QUOTAS}/${quota}`, { metadata: { annotations } });
}

/** A quota that the sandbox's controller leaves alone, with the given usage by project. */
export async function makeFrozenQuota(cluster, name, selector, hard, used, rows) {
  const path = await makeQuota(cluster, name, selector, { hard }, { "sandbox.shiftmeter.example/frozen": "true" });
  const namespaces = Object.entries(rows).map(([namespace, used]) => ({ namespace, status: { hard, used } }));
  await cluster.patch(`${path}/status`, { status: { total: { hard, used }, namespaces } });
  return path;
}

export async function labelsOf(cluster, path) {
  return (await cluster.get(path)).metadata.labels ?? {};
}

export async function annotationsOf(cluster, path) {
  return (await cluster.get(path)).metadata.annotations ?? {};
}

/** Makes the server refuse any node that has this label, as a webhook would. */
export async function forbidNodeLabel(cluster, key, message, path) {
  const group = "/apis/admissionregistration.k8s.io/v1";
  const rule = { apiGroups: [""], apiVersions: ["v1"], operations: ["UPDATE"], resources: ["nodes"] };
  const validations = [
    { expression: `!has(object.metadata.labels) || !("${key}" in object.metadata.labels)`, message },
  ];
  const metadata = { name: key };
  await cluster.post(`${group}/validatingadmissionpolicies`, {
    metadata,
    spec: { matchConstraints: { resourceRules: [rule] }, validations },
  });
  await cluster.post(`${group}/validatingadmissionpolicybindings`, {
    metadata,
    spec: { policyName: key, validationActions: ["Deny"] },
  });
  // The server takes a moment to load a policy.
  const isAllowed = () =>
    cluster.patch(`${path}?dryRun=All`, { metadata: { labels: { [key]: "" } } }).then(Boolean, () => false);
  await expect.poll(isAllowed, { intervals: [100], timeout: 30_000 }).toBe(false);
}
