// Makes one of the JavaScript products, with the WebAssembly and its worker inside.
// Usage: bundle.mjs PRODUCT WASM
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { marked } from "marked";

const products = {
  "build/program.js": { entry: "web/index.ts", globalName: "api" },
  "dist/index.html": { entry: "web/page/main.ts", page: "web/page/index.html" },
  "build/core.mjs": { entry: "wasm/client.ts", format: "esm" },
};

// Lit records its version and decorator metadata on globalThis. A guest in other pages must not.
const withoutLitGlobals = {
  name: "without-lit-globals",
  setup(bundler) {
    const filter = /(lit-html|lit-element|reactive-element)\.js$/;
    bundler.onLoad({ filter }, ({ path }) => ({
      contents: readFileSync(path, "utf8")
        .replace(/\w+\.\w+Versions\?\?=/g, "")
        .replace(/\w+\.litPropertyMetadata\?\?=/, "")
        .replace("litPropertyMetadata.get", "new Map().get"),
    }));
  },
};

// Chart.js's time and radial scales read properties while being defined, which would keep them and
// all that they use in the bundle. Marking those reads as pure lets them go.
const withoutUnusedScales = {
  name: "without-unused-scales",
  setup(bundler) {
    bundler.onLoad({ filter: /dist[\\/]chart\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        /TimeScale\.defaults|Ticks\.formatters\.numeric/g,
        "/* @__PURE__ */ (() => $&)()",
      ),
    }));
  },
};

// Comments and indentation inside style templates are only weight.
const withoutIndentation = {
  name: "without-indentation",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/\bcss`[^`]*`/g, (rules) =>
        rules.replace(/\/\*.*?\*\//gs, "").replace(/\n\s*/g, " "),
      ),
      loader: "ts",
    }));
  },
};

const markdown = {
  name: "markdown",
  setup(bundler) {
    bundler.onLoad({ filter: /\.md$/ }, ({ path }) => ({
      contents: marked(readFileSync(path, "utf8")),
      loader: "text",
    }));
  },
};

async function bundle(entry, options) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    format: "iife",
    target: "es2022",
    legalComments: "eof",
    loader: { ".txt": "text", ".c": "text" },
    plugins: [withoutLitGlobals, withoutUnusedScales, withoutIndentation, markdown],
    ...options,
  });
  return outputFiles[0].text;
}

// Base64 hides a file's repeats from the server's gzip, so it is compressed first.
const packed = (path) =>
  JSON.stringify(gzipSync(readFileSync(path), { level: 9 }).toString("base64"));

const [target, wasm] = process.argv.slice(2);
const { entry, page, globalName, format = "iife" } = products[target];
let text = await bundle(entry, {
  format,
  globalName,
  define: {
    PACKED_WASM: packed(wasm),
    FORMAT_WASM: JSON.stringify(readFileSync("build/format.wasm", "base64")),
    SAMPLE_RESULTS: JSON.stringify(readFileSync("samples/sample.json", "utf8")),
    WORKER_SOURCE: JSON.stringify(await bundle("wasm/worker.ts")),
  },
});
// The text must survive inside a script element, and in a page of any encoding.
text = text
  .replaceAll("<!--", "\\x3C!--")
  .replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
// As one named function, the embeddable script can give its own text to the Embed dialog.
if (globalName) text = `function switchlabProgram(){${text}return ${globalName}}`;
if (page) {
  const parts = { style: await bundle(page.replace("index.html", "page.css")), script: text };
  // The page never calls that function, so it comes last.
  const program = `<script>${readFileSync("build/program.js", "utf8")}</script>`;
  text = readFileSync(page, "utf8").replace(
    /<!-- (style|script) -->/g,
    (_, tag) => `<${tag}>${parts[tag]}</${tag}>${tag === "script" ? program : ""}`,
  );
}
mkdirSync(dirname(target), { recursive: true });
writeFileSync(target, text);
console.log(`${target}: ${Math.round(gzipSync(text).length / 1000)} KB gzipped`);
