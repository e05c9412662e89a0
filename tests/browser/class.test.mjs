import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { overflows, pageUrl, serve, useBrowser, violations } from "../support/browser.mjs";
import { scratch, switchlab } from "../support/command.mjs";
import { choose, downloaded, drawn, shows, smallResults } from "../support/machine.mjs";

const visit = useBrowser();
const labels = (page) => page.locator("switchlab-class tbody td:nth-child(3)").allTextContents();
const files = {
  "a.json": smallResults("<img src=x onerror=alert(1)>", 300, {
    hypervisor: "KVM",
    arch: "x86-64",
  }),
  "b.json": smallResults("=1+1", 100, { hypervisor: "none", arch: "arm64" }),
  "c.json": smallResults("Third", 200, { hypervisor: "none", arch: "x86-64" }),
  "d.json": smallResults("A copy", 200),
  "e.txt": "not results",
};

async function withClass(options) {
  const page = await visit("#machine", options);
  await choose(page, files);
  await shows(page, "switchlab-class h2", "3 machines from 5 files");
  return page;
}

test("bad and duplicate files are named, the rest load, and their text stays text", async () => {
  const page = await withClass({ width: 360 });
  const [copy, bad] = await page.locator(".problems p").allTextContents();
  assert.equal(copy, "d.json: has the very same samples as c.json");
  assert.match(bad, /^e\.txt: not a JSON object/);
  assert.deepEqual(await labels(page), ["<img src=x onerror=alert(1)>", "=1+1", "Third"]);
  assert.equal(await overflows(page), false);
  assert.deepEqual([...(await violations(page)), ...page.problems], []);
});

test("the table sorts both ways", async () => {
  const page = await withClass();
  const header = page.locator("switchlab-class th button", { hasText: "System call" });
  await header.click();
  assert.deepEqual((await labels(page)).slice(0, 2), ["=1+1", "Third"]);
  await header.click();
  assert.deepEqual((await labels(page)).slice(1), ["Third", "=1+1"]);
});

test("distributions group the machines, and ticked ones are overlaid", async () => {
  const page = await withClass();
  const chart = page.locator("switchlab-class .spread switchlab-chart");
  const [medians] = await drawn(chart);
  const groups = await chart.evaluate(({ spec }) => spec.x.categories);
  const median = (group) => medians.points[groups.indexOf(group)].y;
  assert.deepEqual(
    ["All machines (3)", "bare metal (2)", "x86-64 (2)"].map(median),
    [200, 150, 250],
  );

  await page.getByLabel("Overlay b.json").check();
  await page.getByLabel("Overlay c.json").check();
  const curves = page.locator(".curves switchlab-chart");
  await page.waitForFunction(({ spec }) => spec.series.length === 2, await curves.elementHandle());
  const lines = (await drawn(curves)).map(({ label, points }) => [label, points[0].y * 256]);
  assert.deepEqual(lines, [
    ["=1+1", 300],
    ["Third", 600],
  ]);
  assert.match(String(await downloaded(page, curves.getByText("CSV"))), /^'=1\+1,/m);

  await page.getByRole("button", { name: "c.json" }).click();
  await shows(page, "switchlab-machine header h2", "Third");
});

test("a folder of 300 files of one name gives the command's CSV", async () => {
  const cwd = scratch();
  const paths = Array.from({ length: 300 }, (_, i) => `class/${100 + i}/switchlab-results.json`);
  for (const [i, path] of paths.entries()) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), i === 7 ? "" : smallResults(`Bench ${i}`, 100 + i));
  }
  writeFileSync(join(cwd, "class/.DS_Store"), "");
  const page = await visit("#machine");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.click("text=Choose a folder"),
  ]);
  await chooser.setFiles(join(cwd, "class"));
  await shows(page, "switchlab-class h2", "299 machines from 300 files");
  const csv = await downloaded(page, page.getByText("Save as CSV"));
  assert.equal(String(csv), switchlab(["compare", "--csv", ...paths], { cwd }).stdout);

  await choose(page, files);
  await shows(page, "switchlab-class h2", "from 305 files");
  await page.click("text=Clear the class");
  await page.waitForSelector("switchlab-class", { state: "detached" });
});

test("a dropped folder is read to any depth, by Chromium's way and by the standard one", async (t) => {
  const folder = join(scratch(), "lab");
  for (let i = 0; i < 120; i++) {
    mkdirSync(join(folder, `${i}/run`), { recursive: true });
    writeFileSync(join(folder, `${i}/run/results.json`), smallResults("", 100 + i));
  }
  for (const address of [pageUrl, await serve(t)]) {
    const page = await visit(`${address}#diagnose`);
    if (address !== pageUrl)
      await page.evaluate(() => delete DataTransferItem.prototype.getAsFileSystemHandle);
    const devtools = await page.context().newCDPSession(page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await devtools.send("Input.dispatchDragEvent", { type, x: 400, y: 20, data });
    await shows(page, "switchlab-class h2", "120 machines from 120 files");
    await shows(page, "switchlab-class td", "lab/119/run/results.json");
  }
});
