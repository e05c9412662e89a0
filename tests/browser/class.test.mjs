import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { overflows, pageUrl, serve, useBrowser, violations } from "../support/browser.mjs";
import { scratch, switchlab } from "../support/command.mjs";
import {
  choose,
  downloaded,
  drawn,
  perfBench,
  shows,
  smallResults,
  transfer,
  wrongFiles,
} from "../support/machine.mjs";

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

async function chooseFolder(page, folder) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.click("text=Choose a folder"),
  ]);
  await chooser.setFiles(folder);
}

test("bad and duplicate files are named, the rest load, and their text stays text", async () => {
  const page = await withClass({ width: 360 });
  const [copy, bad] = await page.locator(".problems p").allTextContents();
  assert.equal(copy, "d.json: has the very same samples as c.json");
  assert.match(bad, /^e\.txt: not a JSON object/);
  assert.deepEqual(await labels(page), ["<img src=x onerror=alert(1)>", "=1+1", "Third", "A copy"]);
  assert.equal(await overflows(page), false);
  assert.deepEqual([...(await violations(page)), ...page.problems], []);
});

test("the table sorts both ways", async () => {
  const page = await withClass();
  const header = page.locator("switchlab-class th button", { hasText: "System call" });
  await header.click();
  assert.deepEqual((await labels(page)).slice(0, 2), ["=1+1", "Third"]);
  await header.click();
  assert.deepEqual((await labels(page)).slice(1), ["Third", "A copy", "=1+1"]);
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

  await page.getByRole("link", { name: "c.json" }).click();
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
  await chooseFolder(page, join(cwd, "class"));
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

test("a messy folder gives the command's CSV, when chosen again and after a reload too", async () => {
  const cwd = scratch();
  const write = (path, contents) => {
    mkdirSync(dirname(join(cwd, "lab", path)), { recursive: true });
    writeFileSync(join(cwd, "lab", path), contents);
  };
  write("al/results.json", smallResults("Al", 100));
  write("al/perf.txt", perfBench);
  write("al 2/b.json.txt", smallResults("Al", 200));
  write("zoë/results.json", smallResults("A copy", 100));
  for (const [name, [contents]] of Object.entries(wrongFiles)) write(`cy/${name}`, contents);
  const page = await visit("#machine");
  const agrees = async (heading) => {
    await shows(page, "switchlab-class h2", heading);
    const csv = await downloaded(page, page.getByText("Save as CSV"));
    assert.equal(String(csv), switchlab(["compare", "--csv", "lab"], { cwd }).stdout);
  };
  await chooseFolder(page, join(cwd, "lab"));
  await agrees("2 machines from 5 files");
  await shows(page, "switchlab-class summary", "4 other files passed over");
  assert.doesNotMatch(await page.getByLabel("Files not counted").textContent(), /pdf/);

  write("bo/late.json", smallResults("Late", 300));
  write("cy/cut.json", smallResults("Mended", 400));
  await chooseFolder(page, join(cwd, "lab"));
  await agrees("4 machines from 6 files");
  await shows(page, "switchlab-class [role=status]", /given again: lab\/cy\/cut.json\.$/);
  await page.reload();
  await agrees("4 machines from 6 files");
  assert.deepEqual(page.problems, []);
});

test("one late file joins the class, two pastes are two rows, and a row can be removed", async () => {
  const page = await withClass();
  await choose(page, { "late.json": smallResults("Late", 400) });
  await shows(page, "switchlab-class h2", "4 machines from 6 files");
  await transfer(page, smallResults("Pasted", 500));
  await transfer(page, smallResults("Pasted", 600));
  await shows(page, "switchlab-class h2", "6 machines from 8 files");
  await choose(page, { "late.json": wrongFiles["cut.json"][0] });
  await shows(page, "switchlab-box .error", "cut short");
  await page.getByLabel("Remove c.json").click();
  await shows(page, "switchlab-class h2", "6 machines from 7 files");
  assert.equal(await page.locator("switchlab-class .copy").count(), 0);
});

test("both copies are marked and can be opened, and neither becomes the reader's own", async () => {
  const page = await visit("#machine");
  await choose(page, { "mine.json": smallResults("Mine", 50), "perf.txt": perfBench });
  await shows(page, "#pingpong .sentence", "perf bench");
  await choose(page, files);
  await shows(page, "switchlab-class h2", "3 machines from 5 files");
  assert.deepEqual(await page.locator("switchlab-class .copy").allTextContents(), [
    "Same samples as d.json",
    "Same samples as c.json",
  ]);
  await page.getByRole("link", { name: "d.json" }).click();
  await page.reload();
  await shows(page, "switchlab-machine header h2", "A copy");
  await shows(page, "switchlab-machine .eyebrow", "From the class");
  assert.doesNotMatch(await page.textContent("#pingpong .sentence"), /perf bench/);
  await page.goBack();
  await shows(page, "switchlab-class h2", "3 machines");
  await page.getByRole("button", { name: "One machine" }).click();
  await shows(page, "switchlab-machine header h2", "Mine");
  await shows(page, "switchlab-machine .eyebrow", "Your results");
  await shows(page, "#pingpong .sentence", "perf bench");
});

test("equal labels are told apart by path, and any architecture has its dots", async () => {
  const page = await visit("#machine");
  await choose(page, {
    "a.json": smallResults("Laptop", 100, { arch: "riscv64" }),
    "b.json": smallResults("Laptop", 200, { arch: "X86-64" }),
  });
  await page.getByLabel("Overlay a.json").check();
  await page.getByLabel("Overlay b.json").check();
  const curves = page.locator(".curves switchlab-chart");
  await page.waitForFunction(({ spec }) => spec.series.length === 2, await curves.elementHandle());
  const names = (await drawn(curves)).map(({ label }) => label);
  assert.deepEqual(names, ["Laptop (a.json)", "Laptop (b.json)"]);
  const series = await drawn(page.locator("switchlab-class .spread switchlab-chart"));
  const { points } = series.find(({ label }) => label === "By architecture");
  assert.deepEqual(points.map(({ note }) => note).sort(), ["a.json", "b.json"]);
});
