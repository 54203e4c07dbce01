// Puts the cluster back as a test found it, so that no test meets another's objects.
import { isDeepStrictEqual } from "node:util";

import { NAMESPACES, NODES, QUOTAS } from "./objects.js";

const RBAC = "/apis/rbac.authorization.k8s.io/v1";
const ADMISSION = "/apis/admissionregistration.k8s.io/v1";
const IN_PROJECTS = [
  "pods",
  "services",
  "persistentvolumeclaims",
  "limitranges",
  "resourcequotas",
  "configmaps",
  "secrets",
];

/** In the order in which they are removed: what could refuse a write first, and the namespaces last. */
const COLLECTIONS = [
  `${ADMISSION}/validatingadmissionpolicybindings`,
  `${ADMISSION}/validatingadmissionpolicies`,
  QUOTAS,
  "/apis/config.openshift.io/v1/schedulers",
  ...["clusterrolebindings", "clusterroles", "rolebindings", "roles"].map((plural) => `${RBAC}/${plural}`),
  "/apis/policy/v1/poddisruptionbudgets",
  "/apis/networking.k8s.io/v1/networkpolicies",
  ...["deployments", "replicasets", "statefulsets", "daemonsets"].map((plural) => `/apis/apps/v1/${plural}`),
  ...IN_PROJECTS.map((plural) => `/api/v1/${plural}`),
  "/api/v1/persistentvolumes",
  "/apis/node.k8s.io/v1/runtimeclasses",
  NODES,
  NAMESPACES,
];

const unless = (code) => (error) => (error.code === code ? undefined : Promise.reject(error));

function pathOf(collection, { metadata: { namespace, name } }) {
  const scoped = namespace ? collection.replace(/[^/]+$/, `namespaces/${namespace}/$&`) : collection;
  return `${scoped}/${name}`;
}

const editable = ({ metadata: { labels, annotations }, spec }) => ({ metadata: { labels, annotations }, spec });

/** The merge patch that turns one value into another. */
function patchBetween(from, to) {
  const isMap = (value) => value?.constructor === Object;
  if (!isMap(from) || !isMap(to)) return to ?? null;
  const keys = Object.keys({ ...from, ...to }).filter((key) => !isDeepStrictEqual(from[key], to[key]));
  return Object.fromEntries(keys.map((key) => [key, patchBetween(from[key], to[key])]));
}

async function remove(cluster, path, object) {
  if (object.metadata.finalizers) await cluster.patch(path, { metadata: { finalizers: null } }).catch(unless(404));
  const left = await cluster.delete(`${path}?gracePeriodSeconds=0`).catch(unless(404)).catch(unless(409));
  if (left?.metadata?.finalizers) await cluster.patch(path, { metadata: { finalizers: null } }).catch(unless(404));
  // What the namespace held has gone already, so there is no need to wait for its controller.
  if (object.spec?.finalizers) {
    await cluster.put(`${path}/finalize`, { metadata: { name: object.metadata.name } }).catch(unless(404));
  }
}

async function makeAgain(cluster, path, object) {
  const { name, labels, annotations } = object.metadata;
  await cluster.post(path.slice(0, -name.length - 1), { ...object, metadata: { name, labels, annotations } });
  if (object.status) await cluster.patch(`${path}/status`, { status: object.status });
}

async function read(cluster) {
  const byPath = async (collection) => {
    const list = await cluster.get(collection).catch(unless(404));
    return new Map(list?.items.map((object) => [pathOf(collection, object), object]));
  };
  return Promise.all(COLLECTIONS.map(byPath));
}

const versions = (all) => all.flatMap((objects) => [...objects.values()].map((it) => it.metadata.resourceVersion));

/** Where each pod of these projects is. A pod that has moved cannot be put back, since its controller would race us. */
function placesOfPods(objects, projects) {
  const isLasting = ({ metadata }) => projects.has(`${NAMESPACES}/${metadata.namespace}`) && metadata.labels?.app;
  const pods = [...objects[COLLECTIONS.indexOf("/api/v1/pods")].values()].filter(isLasting);
  return pods.map(({ metadata, spec }) => [metadata.uid, metadata.deletionTimestamp, spec.nodeName]);
}

/** How a cluster was found after a test that left nothing to put back. The next test need not read it again. */
const untouched = new WeakMap();

/** Notes how the cluster is, and returns the function that puts it back. That tells whether it could. */
export async function remember(cluster) {
  const before = untouched.get(cluster) ?? (await read(cluster));
  untouched.delete(cluster);
  return async () => {
    const after = await read(cluster);
    if (isDeepStrictEqual(versions(before), versions(after))) return Boolean(untouched.set(cluster, after));
    const projects = before[COLLECTIONS.indexOf(NAMESPACES)];
    if (!isDeepStrictEqual(placesOfPods(before, projects), placesOfPods(after, projects))) return false;
    // A frozen status that has been thawed is true from then on.
    const [quotas, quotasAfter] = [before, after].map((all) => all[COLLECTIONS.indexOf(QUOTAS)]);
    const hasThawed = ([path, { metadata, status }]) =>
      metadata.annotations?.["sandbox.shiftmeter.example/frozen"] &&
      quotasAfter.has(path) &&
      !isDeepStrictEqual(status, quotasAfter.get(path).status);
    if ([...quotas].some(hasThawed)) return false;
    const isSame = (at, path) => before[at].get(path)?.metadata.uid === after[at].get(path)?.metadata.uid;
    for (const [at, objects] of after.entries()) {
      await Promise.all([...objects].map(([path, object]) => isSame(at, path) || remove(cluster, path, object)));
    }
    for (const [at, objects] of [...before.entries()].reverse()) {
      for (const [path, object] of objects) {
        if (!isSame(at, path)) await makeAgain(cluster, path, object);
        else if (!isDeepStrictEqual(editable(object), editable(after[at].get(path)))) {
          await cluster.patch(path, patchBetween(editable(after[at].get(path)), editable(object)));
        }
      }
    }
    return true;
  };
}
