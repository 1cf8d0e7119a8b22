// Joins the engine, the scripts and the styles into dist/index.html. `./build` runs this last.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

import { buildSync } from "esbuild";

const MOST_BYTES = 5_000_000;

process.chdir(import.meta.dirname);

/** @type {(entry: string, define?: Record<string, string>) => { text: string, licences: string[] }} */
function bundle(entry, define = {}) {
  const options = { bundle: true, minify: true, target: "es2022", metafile: true, define };
  const { outputFiles, metafile } = buildSync({ ...options, entryPoints: [`page/${entry}`], write: false });
  const packages = Object.keys(metafile?.inputs ?? {}).flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const licences = ["..", ...packages].map((folder) => readFileSync(`${folder}/LICENSE`, "utf8"));
  return { text: outputFiles[0].text, licences: [...new Set(licences)] };
}

const style = bundle("playground.css").text;
const WORKER_SCRIPT = JSON.stringify(bundle("worker.js").text);

/**
 * A page that can run no script but its own, and fetch nothing.
 * @type {(entry: string, data: Record<string, string>) => string}
 */
function page(entry, data) {
  const { text: script, licences } = bundle(entry, { WORKER_SCRIPT });
  const hash = createHash("sha256").update(script).digest("base64");
  const policy = `default-src 'none'; script-src 'sha256-${hash}' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  const blocks = Object.entries(data).map(([id, text]) => `<script type="text/plain" id="${id}">${text}</script>`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:,">
<title>gridrule playground</title>
<style>${style}</style>
<!--
${licences.join("\n")}-->
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
${blocks.join("\n")}
<script>${script}</script>
</body>
</html>
`;
}

const html = page("playground.js", {
  engine: deflateSync(readFileSync("generated/engine_bg.wasm"), { level: 9 }).toString("base64url"),
  "game-template": JSON.stringify(page("game.js", { game: "", engine: "" })).replaceAll("<", "\\u003c"),
});
const bytes = Buffer.byteLength(html);
if (bytes > MOST_BYTES && !process.argv.includes("--debug")) throw new Error(`the page has ${bytes} bytes, and may have ${MOST_BYTES}`);
mkdirSync("dist", { recursive: true });
writeFileSync("dist/index.html", html);
console.log(`dist/index.html: ${(bytes / 1e6).toFixed(2)} MB`);
