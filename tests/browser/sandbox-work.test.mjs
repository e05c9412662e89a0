// Nothing that the reader does in the sandbox, or around it, loses their work.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, pageUrl } from "../support/browser.mjs";
import {
  computing,
  editor,
  file,
  give,
  lackey,
  press,
  reload,
  results,
  settle,
  textOf,
  verdict,
  write,
} from "../support/sandbox.mjs";

let browser;
let context;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

async function openTab(route = "#sandbox") {
  const page = await context.newPage();
  await page.goto(pageUrl + route);
  return settle(page);
}

/** In a browser that has kept nothing yet. */
async function open(route) {
  await context?.close();
  context = await browser.newContext();
  return openTab(route);
}

const times = async (page) => (await results(page)).map(({ elapsed_ns }) => elapsed_ns);
const linkTo = (text) => `#sandbox?${new URLSearchParams({ scenario: text })}`;

async function visitSection(page, name) {
  await page.getByRole("link", { name, exact: true }).click();
  await page.locator("header nav [aria-current=page]", { hasText: name }).waitFor();
}

test("a reload keeps both scenarios, a mistake and a trace, even by way of the course", async () => {
  const page = await open();
  await write(page, computing("3us"));
  await give(page, "Add a memory trace", file("ls.txt", lackey(100)));
  const [first] = await results(page);
  await press(page, "Compare two");
  const mistaken = `${computing("5us").slice(0, -1)},\n  oops`;
  await write(page, mistaken);

  await reload(page);
  assert.equal(await textOf(page), mistaken);
  assert.match(await verdict(page), /line 2/);
  assert.deepEqual(await results(page), [first]);

  await visitSection(page, "Course");
  await page.reload();
  await visitSection(page, "Sandbox");
  assert.equal(await textOf(await settle(page)), mistaken);
  assert.deepEqual(await results(page), [first]);

  await page.close();
  const next = await openTab();
  assert.equal(await textOf(next), mistaken);
  assert.deepEqual(await results(next), [first]);
});

test("Back and Forward bring neither older text nor the first scenario over the second", async () => {
  const page = await open("#sandbox?from=switch");
  await write(page, computing("3us"));
  await page.waitForURL(/3us/);
  await visitSection(page, "Course");
  await visitSection(page, "Sandbox");
  await write(page, computing("4us"));
  await press(page, "Compare two");
  await write(page, computing("5us"));
  await page.waitForURL(/4us/);
  for (const move of ["goBack", "goForward"]) {
    await page[move]();
    await page.locator("switchlab-course").waitFor();
    await page[move]();
    assert.deepEqual(await times(await settle(page)), [4000, 5000]);
    await page.waitForURL(/4us/);
  }
});

test("Compare two keeps the second scenario while it is off, and across a reload", async () => {
  const page = await open(linkTo(computing("3us")));
  await press(page, "Compare two");
  await write(page, computing("5us"));
  await press(page, "Compare two");
  assert.deepEqual(await times(page), [3000]);
  await reload(page);
  await press(page, "Compare two");
  assert.deepEqual(await times(page), [3000, 5000]);
});

test("undo and redo step through typing, knobs and buttons, for each scenario apart", async () => {
  const page = await open();
  const texts = [await textOf(page)];
  const steps = [
    () => page.getByRole("slider", { name: "Hogs" }).fill("4"),
    () => page.getByLabel("Start from a scene").selectOption("switch"),
    () => write(page, computing("3us")),
    () => give(page, "Add a memory trace", file("ls.txt", lackey(100))),
    () => page.getByRole("checkbox", { name: "caches" }).click(),
  ];
  for (const step of steps) {
    await step();
    texts.push(await textOf(await settle(page)));
  }
  assert.equal(new Set(texts).size, texts.length);
  const last = await results(page);
  await press(page, "Compare two");
  await write(page, computing("5us"));
  await press(page, "Edit the first");

  for (const text of texts.slice(0, -1).reverse()) {
    await press(page, "Undo");
    assert.equal(await textOf(page), text);
  }
  await page.waitForURL(/#sandbox\?step=\w+$/);
  for (const text of texts.slice(1)) {
    await editor(page).press("ControlOrMeta+Shift+Z");
    assert.equal(await textOf(page), text);
  }
  assert.deepEqual((await results(await settle(page)))[0], last[0]);
  assert.equal((await times(page))[1], 5000);

  await page.getByRole("button", { name: "More knobs" }).last().click();
  await page.getByLabel("Seed").fill("7");
  assert.match(await textOf(await settle(page)), /5us.*"seed": 7/);
});

test("what a link or a scene replaced is among the earlier drafts, with its trace", async () => {
  const page = await open();
  await write(page, computing("2us"));
  await write(page, computing("3us"));
  await give(page, "Add a memory trace", file("ls.txt", lackey(100)));
  const mine = await results(page);
  await page.goto(`${pageUrl}#sandbox?from=tlb`);
  await page.getByText("Your own is under Your earlier drafts").waitFor();
  await page.getByLabel("Start from a scene").selectOption("switch");
  await settle(page);
  await page.waitForURL(/from=switch/);

  await reload(page);
  await page.getByText("Your earlier drafts (1)").click();
  await press(page, "Open Untitled");
  assert.deepEqual(await results(page), mine);

  await press(page, "Undo");
  await page.getByText("Your earlier drafts (1)").click();
  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Delete Untitled");
  assert.equal(await page.getByText("Your earlier drafts").count(), 0);
});

test("a link opens with its mistake, and a link to no scene changes nothing", async () => {
  const broken = computing("3us").replace(",", "");
  const page = await open(linkTo(broken));
  assert.equal(await textOf(page), broken);
  await page.getByText("The figure appears once the text runs").waitFor();
  await page.goto(`${pageUrl}#sandbox?from=nowhere`);
  await page.getByText('The link: there is no scene "nowhere"').waitFor();
  assert.equal(await textOf(page), broken);
});

test("two tabs keep their own drafts, and each can open the other's", async () => {
  const first = await open(linkTo(computing("3us")));
  const second = await openTab();
  await write(second, computing("5us"));
  await write(first, computing("4us"));
  await reload(second);
  await reload(first);
  assert.deepEqual([await times(first), await times(second)], [[4000], [5000]]);
  await first.getByText("Your earlier drafts (1)").click();
  await press(first, "Open Untitled");
  assert.deepEqual(await times(first), [5000]);
});

test("a reload keeps typing whose write is still waiting behind another", async () => {
  const page = await open();
  await write(page, computing("3us"));
  const other = await openTab("#sandbox");
  await other.evaluate(async () => {
    const opening = indexedDB.open("switchlab-1");
    await new Promise((opened) => opening.addEventListener("success", opened));
    const table = opening.result.transaction("kept", "readwrite").objectStore("kept");
    const keepBusy = () => window.isDone || table.count().addEventListener("success", keepBusy);
    await new Promise((started) => table.count().addEventListener("success", started));
    keepBusy();
  });
  await write(page, computing("5us"));
  await page.reload();
  await other.evaluate(() => Object.assign(window, { isDone: true }).isDone);
  assert.equal(await textOf(await settle(page)), computing("5us"));

  await write(page, computing("7us"));
  await reload(page);
  assert.equal(await textOf(page), computing("7us"));
});
