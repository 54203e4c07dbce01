// Writes a Brotli and a gzip copy beside each of the folder's larger files, for the proxies to serve.
import { readFile, readdir, writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { brotliCompress, gzip } from "node:zlib";

/** @param {string} path */
async function compress(path) {
  const content = await readFile(path);
  await writeFile(`${path}.br`, await promisify(brotliCompress)(content));
  await writeFile(`${path}.gz`, await promisify(gzip)(content, { level: 9 }));
}

const folder = process.argv[2];
// Hosts edit config.json, and a compressed copy would hide that.
const names = (await readdir(folder)).filter((name) => /\.(css|js|json|wasm)$/.test(name) && name !== "config.json");
await Promise.all(names.map((name) => compress(`${folder}/${name}`)));
