// The reader's work outlives reloads, links and wrong files, and stays the reader's own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { vmstat } from "../explain/inputs.mjs";
import { hostPage, pageUrl, useBrowser, violations } from "../support/browser.mjs";
import { tag } from "../support/figure.mjs";
import {
  choose,
  perfBench,
  predicted,
  shows,
  smallResults,
  transfer,
  wrongFiles,
} from "../support/machine.mjs";

const visit = useBrowser();
const heading = "switchlab-machine header h2";
const box = "switchlab-explain textarea";
const section = (page, name) => page.click(`header nav >> text=${name}`);
const holds = (page, text) =>
  page.locator(box).evaluate(async (element, text) => {
    while (element.value !== text) await new Promise(requestAnimationFrame);
  }, text);
const open = (page, name, contents) =>
  page.setInputFiles("switchlab-explain [type=file]", {
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(contents),
  });

test("results and the chosen fit outlive a reload, by name, until all is forgotten", async () => {
  const page = await visit("#machine");
  await choose(page, { "mine.json": smallResults("") });
  await shows(page, "switchlab-machine .eyebrow", "Your results");
  await predicted(page, "");
  await page.selectOption("switchlab-machine-control select", "fitted");
  await section(page, "Course");
  await page.reload();
  await shows(page, ".basis", "Fit of mine.json");

  await transfer(page, smallResults("Newer", 200), "newer.json");
  await predicted(page, "Newer");
  await page.reload();
  await predicted(page, "Newer");
  assert.equal(await page.inputValue("switchlab-machine-control select"), "fitted");
  await section(page, "Course");
  await shows(page, ".basis", "Fit of Newer");

  page.once("dialog", (dialog) => dialog.accept());
  await Promise.all([page.waitForEvent("load"), page.click("text=Forget my work")]);
  await shows(page, ".basis", "Textbook");
  await section(page, "Your machine");
  await shows(page, "switchlab-machine .eyebrow", "Another machine");
  assert.deepEqual(page.problems, []);
});

test("a stray drop or paste on a lesson stays there, and says what it was", async () => {
  const page = await visit("#tlb?step=3");
  for (const [name, [contents, words]] of Object.entries(wrongFiles)) {
    await transfer(page, contents, name);
    await shows(page, "#refused", name);
    assert.match(await page.textContent("#refused"), words);
  }
  await transfer(page, "my notes");
  await shows(page, "#refused", "Pasted text: this is not a results file");
  assert.match(page.url(), /#tlb\?step=3$/);
  assert.deepEqual(await violations(page), []);
  await page.click("#refused button");
  assert.equal(await page.isVisible("#refused button"), false);
});

test("wrong files are each named, and the results stay", async () => {
  const page = await visit("#machine");
  await choose(page, { "mine.json": smallResults("Mine"), "shot.png": wrongFiles["shot.png"][0] });
  await shows(page, "switchlab-box .error", "shot.png: this is a picture");
  await choose(page, {
    "a.json": wrongFiles["cut.json"][0],
    "b.json": wrongFiles["scene.json"][0],
  });
  await shows(page, "switchlab-box .error", /a\.json: .*cut short.*b\.json: this is a scenario/s);
  await shows(page, heading, "Mine");
  assert.equal(await page.locator("switchlab-class").count(), 0);
});

test("Diagnose keeps its text through wrong files, results, examples and a reload", async () => {
  const page = await visit("#diagnose");
  const text = vmstat({ cs: 321 });
  const isIntact = async () => {
    await holds(page, text);
    await shows(page, "switchlab-explain h2", "321");
  };
  await page.fill(box, text);
  for (const [name, [contents, words]] of Object.entries(wrongFiles)) {
    await open(page, name, contents);
    await shows(page, "switchlab-explain .error", name);
    assert.match(await page.textContent("switchlab-explain .error"), words);
    await isIntact();
  }
  await open(page, "mine.json", smallResults("Mine"));
  await shows(page, heading, "Mine");
  await transfer(page, perfBench);
  await shows(page, "#pingpong .sentence", "perf bench");
  await section(page, "Diagnose");
  await isIntact();

  await page.getByRole("button", { name: "Ping-pong" }).click();
  await page.getByRole("button", { name: "Back to your text" }).click();
  await isIntact();
  await page.getByRole("button", { name: "Ping-pong" }).click();
  await page.reload();
  await isIntact();
  assert.deepEqual(page.problems, []);
});

test("an example is not drawn on the reader's chart, even once edited", async () => {
  const page = await visit("#machine");
  await choose(page, { "mine.json": smallResults("Mine") });
  await predicted(page, "Mine");
  await section(page, "Diagnose");
  await page.getByRole("button", { name: "Pipe benchmark" }).click();
  await shows(page, "switchlab-explain h2", "23.8 µs");
  assert.equal(await page.getByText("See it beside the probe").isVisible(), false);
  await page.locator(box).press("Control+End");
  await page.locator(box).press("Enter");
  await page.fill(box, '"size=0k ovr=1.10\n2 1.75\n');
  await section(page, "Your machine");
  await shows(page, "#lat-ctx .sentence", "lat_ctx");
  assert.doesNotMatch(await page.textContent("#pingpong .sentence"), /perf bench/);
  await page.click("text=Remove them");
  await page.waitForSelector("#lat-ctx", { state: "detached" });
});

test("a file that PowerShell saved as UTF-16 is read", async () => {
  const page = await visit("#diagnose");
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  await open(page, "vmstat.txt", utf16(vmstat({ cs: 321 })));
  await shows(page, "switchlab-explain h2", "321");
  await transfer(page, utf16(smallResults("Zoë")), "results.json");
  await shows(page, heading, "Zoë");
});

test("where storage is refused, the page works and says that work will be lost", async () => {
  const page = await visit("about:blank");
  await page.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
  await page.goto(`${pageUrl}#machine`);
  await choose(page, { "mine.json": smallResults("Mine") });
  await shows(page, heading, "Mine");
  await shows(page, "#unsaved", "will be lost");
});

test("an embedded figure stores nothing, and takes nothing from the page's storage", async () => {
  const page = await visit("#lab");
  await page.getByLabel("Your seed").fill("7");
  await shows(page, "switchlab-seed", "seed 7");
  await page.goto(hostPage(tag("scene=warmup")));
  assert.doesNotMatch(await page.textContent(".basis"), /seed/);
  await page.getByRole("button", { name: "More knobs" }).click();
  await page.getByLabel("Seed").fill("8");
  await shows(page, ".basis", "seed 8");
  const stored = await page.evaluate(async () => [
    { ...localStorage },
    await indexedDB.databases(),
  ]);
  assert.deepEqual(stored, [{ "switchlab-seed": "7" }, []]);
});
