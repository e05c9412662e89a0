// The page's frame, and the script as a guest in other pages.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hostPage, pageUrl, scriptUrl, serve, useBrowser } from "../support/browser.mjs";
import { root } from "../support/command.mjs";
import { shows, smallResults } from "../support/machine.mjs";

const visit = useBrowser();
const machine = `<switchlab-machine charts="switch" results='${smallResults("")}'>Fallback</switchlab-machine>`;
const policy = (rules) => `<meta http-equiv="Content-Security-Policy" content="${rules}">`;
const works = (page) => shows(page, ".sentence", "A process switch");

test("the address chooses one section, and going back returns to the last", async () => {
  const page = await visit("#machine");
  const isAt = async (link, tag) => {
    await shows(page, "header nav [aria-current=page]", link);
    const open = await page.$$eval("body > main > :not([hidden])", (all) =>
      all.map((one) => one.localName),
    );
    assert.deepEqual(open, [tag]);
  };
  await isAt("Your machine", "switchlab-your-machine");
  await page.goto(`${pageUrl}#tlb?processes=7`);
  await isAt("Course", "switchlab-course");
  assert.equal(
    await page.$eval("switchlab-course", ({ route }) => route.params.get("processes")),
    "7",
  );
  await page.goBack();
  await isAt("Your machine", "switchlab-your-machine");
});

test("the theme switch reaches every element, and is remembered", async () => {
  const page = await visit("#machine");
  await page.click("#theme");
  await page.waitForSelector("switchlab-chart[data-scheme=dark]");
  await page.reload();
  await page.waitForSelector("switchlab-chart[data-scheme=dark]");
});

test("every task's text is readable on paper, panel, its tint and its fill", async () => {
  const { outputFiles } = await (await import("esbuild")).build({
    entryPoints: [join(root, "web/shared/palette.ts")],
    format: "esm",
    write: false,
  });
  const { palettes } = await import(
    `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
  );
  const luminance = (hex) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => {
      const value = Number.parseInt(hex.slice(1 + 2 * i, 3 + 2 * i), 16) / 255;
      return sum + weight * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    }, 0.05);
  for (const { tasks, paper, panel, ink, muted, accent, good, bad } of Object.values(palettes)) {
    const pairs = [
      ...[ink, muted, accent, good, bad].flatMap((color) => [
        [color, paper],
        [color, panel],
      ]),
      ...tasks.flatMap(({ text, tint, fill, onFill }) => [
        [text, paper],
        [text, panel],
        [text, tint],
        [ink, tint],
        [onFill, fill],
      ]),
    ];
    const contrast = ([a, b]) => Math.exp(Math.abs(Math.log(luminance(a) / luminance(b))));
    assert.deepEqual(
      pairs.filter((pair) => contrast(pair) < 4.5),
      [],
    );
  }
});

test("the page works in a frame that allows only scripts", async () => {
  const page = await visit(
    hostPage(`<iframe sandbox="allow-scripts" height="800" width="1100"></iframe>`),
  );
  const source = readFileSync(join(root, "dist/index.html"), "utf8");
  await page.$eval("iframe", (frame, source) => frame.setAttribute("srcdoc", source), source);
  const frame = page.frameLocator("iframe");
  await frame.locator("#theme").click();
  await frame.locator("body").evaluate(() => location.replace("about:srcdoc#machine"));
  await works(frame);
  assert.deepEqual(page.problems, []);
});

test("the script adds no globals, survives loading twice and starts one worker", async () => {
  const head = `<script>const known = new Set(Object.getOwnPropertyNames(window));
    addEventListener("DOMContentLoaded", () => {
      document.title = Object.getOwnPropertyNames(window).filter((name) => !known.has(name) && !name.includes("playwright")).join() || "none";
    })</script><script src="${scriptUrl}"></script>`;
  const page = await visit(hostPage(machine + machine, head));
  await works(page);
  assert.equal(await page.title(), "none");
  assert.equal(page.workers().length, 1);
  assert.deepEqual(page.problems, []);
});

test("where workers are refused, the core runs in the page", async () => {
  const page = await visit(
    hostPage(machine, policy("default-src 'none'; script-src file: 'wasm-unsafe-eval'")),
  );
  await works(page);
  assert.equal(page.workers().length, 0);
});

test("where WebAssembly is refused, the element says so and keeps its children", async () => {
  const page = await visit(hostPage(machine, policy("script-src file:")));
  await shows(page, ".error", /WebAssembly/);
  assert.match(await page.innerText("switchlab-machine"), /Fallback/);
});

test("the page holds the embeddable script once, and no other copy of the core", () => {
  const [page, program] = ["dist/index.html", "build/program.js"].map((path) =>
    readFileSync(join(root, path), "utf8"),
  );
  assert.ok(page.includes(program));
  const gzippedWasm = /"H4sI[\w+/]{1000,}/g;
  const [core, library, ...others] = page.match(gzippedWasm);
  assert.ok(library.length < core.length / 2);
  assert.deepEqual(others, []);
});

test("the server gives the page on loopback, and nothing outside dist", async (t) => {
  const address = await serve(t);
  assert.match(await (await fetch(address)).text(), /<title>Switchlab/);
  for (const path of ["/package.json", "/..%2Fpackage.json"])
    assert.equal((await fetch(address + path)).status, 404);
});
