// The editor in the page. tests/sandbox has what it works out from the text alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { overflows, pageUrl, useBrowser, violations } from "../support/browser.mjs";
import {
  computing,
  editor,
  press,
  rewrite,
  sandboxOpener,
  settle,
  textOf,
  verdict,
  write,
} from "../support/sandbox.mjs";
import { built } from "../support/site.mjs";

const visit = useBrowser();
const open = sandboxOpener(visit);

async function accept(page, name) {
  await page.getByRole("option", { name, selected: true }).waitFor();
  await page.keyboard.press("Enter");
}

test("the editor is run only for the sandbox, and is not in the embeddable script", async () => {
  assert.doesNotMatch(String(built("switchlab.js")), /cm-scroller/);
  const page = await visit("about:blank");
  await page.coverage.startJSCoverage();
  const hasRunEditor = async () => {
    const scripts = await page.coverage.stopJSCoverage();
    await page.coverage.startJSCoverage({ reportAnonymousScripts: true });
    return scripts.some(({ source }) => source?.includes("cm-scroller"));
  };
  await hasRunEditor();
  await page.goto(pageUrl);
  await page.locator(".picture svg").first().waitFor();
  assert.equal(await hasRunEditor(), false);
  await page.getByRole("link", { name: "Sandbox", exact: true }).click();
  await settle(page);
  assert.equal(await hasRunEditor(), true);
  assert.match(String(built("THIRD-PARTY-NOTICES.txt")), /==== @codemirror\/view/);
});

test("a field, its word, an operation and a knob are completed from the keyboard", async () => {
  const page = await open();
  await write(
    page,
    computing("3us").replace(/}$/, ',"knobs":[{"name":"pages","default":2,"max":9}]}'),
  );
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type(", kern");
  await accept(page, "kernel");
  await page.keyboard.type('{"sched');
  await accept(page, "scheduler");
  await page.keyboard.type("ee");
  await accept(page, "eevdf");

  await page.keyboard.press("ControlOrMeta+Home");
  for (const _ of (await textOf(page)).split(/(?<=3us)/)[0])
    await page.keyboard.press("ArrowRight");
  await page.keyboard.type(", yie");
  await accept(page, "yield");
  await page.keyboard.type(", touch {pa");
  await accept(page, /pages/);
  const { kernel, tasks } = JSON.parse(await textOf(await settle(page)));
  assert.deepEqual(kernel, { scheduler: "eevdf" });
  assert.match(tasks[0].program, /^compute 3us, yield, touch \{pages/);
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
])
  test(`mistakes and warnings are marked and can be reached: ${colorScheme}, ${width} px`, async () => {
    const page = await open("#sandbox", { colorScheme, width });
    await rewrite(page, "write request", "wirte request");
    assert.equal(await editor(page).getAttribute("aria-invalid"), "true");
    await press(page, "Go to line 9");
    assert.equal(await page.locator(".cm-lintRange-error").innerText(), "wirte");
    assert.ok(await page.locator(".cm-lineNumbers").getByText("9", { exact: true }).isVisible());
    await page.keyboard.type("wri");
    await page.getByRole("option", { name: "write" }).waitFor();
    assert.deepEqual(await violations(page), []);
    assert.equal(await overflows(page), false);

    await page.keyboard.type("te");
    await rewrite(page, '"name": "Client",', '"name": "Client", "nice": 3,');
    assert.match(await verdict(page), /It runs/);
    await page.keyboard.press("F8");
    await page.locator(".cm-tooltip-lint").getByText("nice does nothing").waitFor();
    assert.equal(await page.locator(".cm-lintRange-warning").innerText(), "3");
    await page.keyboard.press("Tab");
    assert.equal(await page.locator(".cm-content:focus").count(), 0);
    assert.deepEqual(page.problems, []);
  });
