// Starts the sandbox and the launcher, as `make demo` and `make serve` do, and talks to the API server directly.
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import https from "node:https";
import { connect, createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

export const programs = `${process.env.CARGO_TARGET_DIR ?? "target"}/debug`;

export const onPath = (names) =>
  spawnSync("bash", ["-c", `command -v ${names}`], { encoding: "utf8" }).stdout.split("\n")[0] || undefined;

/** The Chromium on PATH, or else Playwright's own. */
export const executablePath = onPath("chromium chromium-browser");

/** The same engine without the browser's own bars and menus, which cost more to open than most tests do to run. */
export const headlessShellPath = onPath("chromium-headless-shell") ?? executablePath;

async function start(program, args, env) {
  const child = spawn(`${programs}/${program}`, args, { env: { ...process.env, ...env } });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const exited = once(child, "close");
  const failed = exited.then(() => Promise.reject(new Error(`${program} stopped: ${log}`)));
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  const stop = async (signal = "SIGINT") => {
    child.kill(signal);
    await exited;
  };
  return { line, pid: child.pid, stop };
}

export async function startLauncher(kubeconfig, port = 0, ...args) {
  const { line, ...launcher } = await start("shiftmeter-serve", ["--port", String(port), ...args], {
    KUBECONFIG: kubeconfig,
  });
  return { address: line, ...launcher };
}

export async function startSandbox(...args) {
  const { line, ...sandbox } = await start("shiftmeter-sandbox", ["--json", "--port", "0", ...args]);
  const { address, kubeconfigs } = JSON.parse(line);
  const restartServer = () => process.kill(sandbox.pid, "SIGUSR1");
  return { address, kubeconfigs, restartServer, ...sandbox, ...adminOf(kubeconfigs.admin) };
}

export function adminOf(kubeconfig) {
  const { clusters, users } = JSON.parse(readFileSync(kubeconfig, "utf8"));
  const agent = new https.Agent({
    ca: readFileSync(clusters[0].cluster["certificate-authority"]),
    keepAlive: true,
    maxSockets: 8,
  });
  const request = async (method, path, body) => {
    const headers = {
      authorization: `Bearer ${users[0].user.token}`,
      "content-type": method === "PATCH" ? "application/merge-patch+json" : "application/json",
    };
    const sent = https
      .request(clusters[0].cluster.server + path, { method, agent, headers })
      .end(body && JSON.stringify(body));
    const [response] = await once(sent, "response");
    const text = Buffer.concat(await response.toArray()).toString();
    if (response.statusCode >= 300) {
      throw Object.assign(new Error(`${method} ${path}: ${text}`), { code: response.statusCode });
    }
    return JSON.parse(text);
  };
  return {
    server: clusters[0].cluster,
    get: (path) => request("GET", path),
    post: (path, body) => request("POST", path, body),
    patch: (path, body) => request("PATCH", path, body),
    put: (path, body) => request("PUT", path, body),
    delete: (path) => request("DELETE", path),
    kubectl: async (...args) =>
      (await promisify(execFile)("kubectl", ["--kubeconfig", kubeconfig, ...args], { maxBuffer: Infinity })).stdout,
  };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs a program until the function that this returns is called. It is ready once it listens on the port. */
export async function startServer(port, [program, ...args], options = {}) {
  const child = spawn(program, args, { ...options, env: { ...process.env, ...options.env } });
  let log = "";
  [child.stdout, child.stderr].forEach((stream) => stream.on("data", (text) => (log += text)));
  const exited = once(child, "close");
  const isListening = (socket = connect(port, "127.0.0.1")) =>
    once(socket, "connect").then(
      () => Boolean(socket.destroy()),
      () => false,
    );
  while (!(await isListening())) {
    if (child.exitCode !== null) throw new Error(`${program} stopped: ${log}`);
    await setTimeout(50);
  }
  return async () => {
    child.kill(program === "caddy" ? "SIGKILL" : "SIGTERM");
    await exited;
  };
}
