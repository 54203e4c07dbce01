// The size `limit`: `large` with each of its pods five times over, which is Kubernetes' stated limit of 150,000.
// etcd could not hold them here, so the list of all pods, the quotas that count them and the pods' changes are relayed.
import protobuf from "protobufjs/minimal.js";

import { QUOTAS } from "../support/objects.js";
import { startRelay } from "./relay.js";

const PROTOBUF = "application/vnd.kubernetes.protobuf";
const MAGIC = Buffer.from("k8s\0");
const COPIES = 5;
const CHANGES_A_SECOND = 200;

/** The fields of a message that has only strings and messages, as pairs of number and bytes. */
function fields(message) {
  const [reader, found] = [protobuf.Reader.create(message), []];
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    if ((tag & 7) === 2) found.push([tag >> 3, reader.bytes()]);
    else reader.skipType(tag & 7);
  }
  return found;
}

const field = (message, number) => fields(message).find(([each]) => each === number)[1];

const message = (pairs) =>
  pairs
    .reduce((writer, [number, bytes]) => writer.uint32((number << 3) | 2).bytes(bytes), protobuf.Writer.create())
    .finish();

/** Of two values of one field, protobuf takes the later. */
function renamed(pod, copy) {
  const [[, metadata], ...rest] = fields(pod);
  const name = message([[1, Buffer.from(`${field(metadata, 1)}${copy || ""}`)]]);
  return message([[1, Buffer.concat([metadata, name])], ...rest]);
}

async function podPages(cluster) {
  const response = await fetch(new URL("../api/v1/pods", cluster.address), { headers: { accept: PROTOBUF } });
  const envelope = Buffer.from(await response.arrayBuffer()).subarray(MAGIC.length);
  const [[, listMeta], ...pods] = fields(field(envelope, 2));
  const all = pods.flatMap(([, pod]) => Array.from({ length: COPIES }, (_, copy) => [pod, copy]));
  return (start, size) => {
    const next = message([[3, Buffer.from(start + size < all.length ? String(start + size) : "")]]);
    const items = all.slice(start, start + size).map(([pod, copy]) => [2, renamed(pod, copy)]);
    const list = message([[1, Buffer.concat([listMeta, next])], ...items]);
    return Buffer.concat([
      MAGIC,
      message([
        [1, field(envelope, 1)],
        [2, list],
      ]),
    ]);
  };
}

/** Multiplies every limit and every figure of usage, so that the statuses stay true. None counts more than pods. */
function multiplied(quotas) {
  const times = ([resource, amount]) => [resource, amount.replace(/^\d+/, (number) => number * COPIES)];
  const scale = (key, value) =>
    ["hard", "used"].includes(key) ? Object.fromEntries(Object.entries(value).map(times)) : value;
  return JSON.stringify(quotas, scale);
}

export async function atTheLimit(cluster) {
  const [page, quotas] = [await podPages(cluster), await cluster.get(QUOTAS)];
  const answers = new Map([quotas, ...quotas.items].map((each) => [each.metadata.name, multiplied(each)]));
  const relay = await startRelay(cluster, ({ pathname, searchParams }) => {
    const size = Number(searchParams.get("limit"));
    if (pathname.endsWith("/api/v1/pods") && size > 1 && !searchParams.has("fieldSelector")) {
      return { type: PROTOBUF, body: page(Number(searchParams.get("continue")), size) };
    }
    const quota = pathname.match(/\/clusterresourcequotas(?:\/(.+))?$/);
    return quota && { type: "application/json", body: answers.get(quota[1]) };
  });

  // In turn, each of these pods changes twice, goes and comes again.
  const { items } = await cluster.get("/api/v1/pods?limit=5000");
  let version = 1e9;
  const change = (pod) => {
    for (const type of ["MODIFIED", "MODIFIED", "DELETED", "ADDED"]) {
      const object = { ...pod, metadata: { ...pod.metadata, resourceVersion: String(++version) } };
      relay.send("pods", JSON.stringify({ type, object }));
    }
  };
  const timer = setInterval(() => change(items[((version / 4) * 7919) % items.length]), 4000 / CHANGES_A_SECOND);
  const stop = () => (clearInterval(timer), relay.stop(), cluster.stop());
  return { ...cluster, address: relay.address, stop };
}
