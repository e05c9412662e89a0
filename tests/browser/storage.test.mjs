// The storage module by itself, on a page opened from disk.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { launch } from "../support/browser.mjs";
import { root, scratch } from "../support/command.mjs";

const program = `
  import * as storage from "./web/shared/storage.ts";
  import { Store } from "./web/shared/store.ts";
  const [seed, text, shelf] = [new Store(""), new Store(""), new storage.Shelf("files")];
  storage.keepSetting("seed", seed);
  const ready = Promise.all([storage.keepWork("text", text), shelf.ready]);
  Object.assign(window, storage, { seed, text, shelf, ready });`;

const path = join(scratch(), "page.html");
let browser;

before(async () => {
  const stdin = { contents: program, resolveDir: root };
  const { outputFiles } = await build({ stdin, bundle: true, write: false });
  writeFileSync(path, `<!doctype html><script>${outputFiles[0].text}</script>`);
  browser = await launch();
});
after(() => browser.close());

async function openTab(context) {
  const page = await context.newPage();
  await page.goto(pathToFileURL(path).href);
  await page.evaluate(() => ready);
  return page;
}

const contents = (page) =>
  page.evaluate(async () => {
    await ready;
    const sizes = [...shelf.items.value].map(([key, value]) => [key, value.length]);
    return { seed: seed.value, text: text.value, files: Object.fromEntries(sizes) };
  });

const work = (page, name, size = 1) =>
  page.evaluate(
    ([name, size]) => {
      seed.value = name;
      text.value = name;
      return shelf.put(name, "x".repeat(size));
    },
    [name, size],
  );

test("work larger than localStorage outlives the tab", async () => {
  const context = await browser.newContext();
  const first = await openTab(context);
  await work(first, "a", 12e6);
  await first.close();
  const expected = { seed: "a", text: "a", files: { a: 12e6 } };
  assert.deepEqual(await contents(await openTab(context)), expected);
});

test("two tabs keep their own work, and share settings and shelves", async () => {
  const context = await browser.newContext();
  const [first, second] = [await openTab(context), await openTab(context)];
  await work(first, "a");
  await work(second, "b");
  await first.waitForFunction(() => shelf.items.value.size === 2 && seed.value === "b");
  await first.reload();
  assert.deepEqual(await contents(first), { seed: "b", text: "a", files: { a: 1, b: 1 } });
  assert.equal((await contents(await openTab(context))).text, "b");
});

test("work that a tab only took over from another stays its own", async () => {
  const context = await browser.newContext();
  const first = await openTab(context);
  await work(first, "a");
  const second = await openTab(context);
  await second.evaluate(() => shelf.put("settled", ""));
  await work(first, "b");
  await second.reload();
  assert.equal((await contents(second)).text, "a");
});

test("forgetting empties every tab", async () => {
  const context = await browser.newContext();
  const tabs = [await openTab(context), await openTab(context)];
  await work(tabs[0], "a");
  const reloads = tabs.map((tab) => tab.waitForEvent("load"));
  await tabs[1].evaluate(() => void forgetEverything());
  await Promise.all(reloads);
  for (const tab of tabs) assert.deepEqual(await contents(tab), { seed: "", text: "", files: {} });
});

test("full storage is reported until the work fits, and the work stays in memory", async () => {
  const page = await openTab(await browser.newContext());
  const problemAfter = (length) =>
    page.evaluate(async (length) => {
      seed.value = "1".repeat(length);
      await shelf.put("settled", "");
      return [storageProblem.value, seed.value.length];
    }, length);
  const [problem, length] = await problemAfter(12e6);
  assert.match(problem, /will be lost.*storage is full/);
  assert.equal(length, 12e6);
  assert.deepEqual(await problemAfter(1), ["", 1]);
});

test("refused storage is reported only once there is work to lose", async () => {
  const context = await browser.newContext();
  await context.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage", "indexedDB"])
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Denied", "SecurityError");
        },
      });
  });
  const page = await openTab(context);
  assert.equal(await page.evaluate(() => storageProblem.value), "");
  await work(page, "a");
  assert.match(await page.evaluate(() => storageProblem.value), /will be lost.*refuses/);
  assert.deepEqual(await contents(page), { seed: "a", text: "a", files: { a: 1 } });
});
