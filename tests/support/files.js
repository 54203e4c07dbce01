// Files for the console to read, and the real `oc` to set against it.
import { execFileSync } from "node:child_process";

export const file = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });

export function oc(cluster, args, input) {
  const options = { input, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity };
  return execFileSync("oc", ["--kubeconfig", cluster.kubeconfigs.admin, ...args], options);
}

/** Takes YAML, or objects. */
export function apply(cluster, manifests, ...args) {
  const text = Array.isArray(manifests) ? manifests.map((each) => JSON.stringify(each)).join("\n") : manifests;
  return oc(cluster, ["apply", "-f", "-", ...args], text);
}

/** All of an object that a manifest can set, with `prefix` taken out of its names. */
export async function editable(cluster, path, prefix) {
  const { metadata, spec } = await cluster.get(path);
  const { "kubectl.kubernetes.io/last-applied-configuration": record, ...annotations } = metadata.annotations ?? {};
  const isSet = (value) => value !== null && JSON.stringify(value) !== "{}";
  const text = JSON.stringify({ labels: metadata.labels, annotations, spec, isRecorded: Boolean(record) });
  return JSON.parse(text.replaceAll(prefix, ""), (_, value) => (isSet(value) ? value : undefined));
}
