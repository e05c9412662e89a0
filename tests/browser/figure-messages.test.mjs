// What a figure says when something is amiss: in its own drawing, or in a scenario that still runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { overflows, useBrowser, violations } from "../support/browser.mjs";
import {
  embedDialog,
  figureOpener,
  inline,
  scenario,
  setAttributes,
  settle,
  stateOf,
} from "../support/figure.mjs";
import { write } from "../support/sandbox.mjs";

const visit = useBrowser();
const open = figureOpener(visit);

test("an exception in drawing is Switchlab's own fault, and the next step is drawn", async () => {
  const { page, figure } = await open("scene=tlb step=3");
  await figure.evaluate((element) => {
    const shot = structuredClone(element.player.shot);
    Object.defineProperty(shot.frame.variants[0].views[0].now, "entries", {
      get() {
        throw new RangeError("no <b>entries</b>");
      },
    });
    element.player.shot = shot;
    element.requestUpdate();
  });
  assert.deepEqual((await stateOf(figure)).errors, [
    "Switchlab could not draw this step. The fault is in Switchlab, not in the scenario: no <b>entries</b>",
  ]);
  await figure.locator(".picture").hover();
  assert.equal(page.problems.length, 1);
  assert.match(page.problems[0], /could not draw a step.*RangeError: no <b>entries<\/b>/);

  await figure.press("ArrowRight");
  assert.deepEqual((await stateOf(figure)).errors, []);
  assert.equal(await figure.locator(".picture > svg").count(), 1);
});

const warningsOf = (within) => within.getByRole("list", { name: "Warnings" }).getByRole("listitem");
const withOption = (name) => scenario({ views: [{ view: "timeline", [name]: 1e6 }] });

test("a setting that does nothing gets a warning, in the figure and in its text", async () => {
  const { page, figure, errors } = await open("", inline(withOption("windw_ns")));
  assert.deepEqual(errors, []);
  assert.match(await warningsOf(figure).textContent(), /^views.*"windw_ns" does nothing/);
  assert.deepEqual(await violations(page), []);
  assert.match(await (await embedDialog(page)).text("Text"), /Warning: views.*"windw_ns"/);
  await page.keyboard.press("Escape");

  await setAttributes(figure, { scenario: JSON.stringify(withOption("window_ns")) });
  await stateOf(figure);
  assert.equal(await figure.getByRole("list", { name: "Warnings" }).count(), 0);
});

test("the sandbox shows warnings as you type, as text that fits a phone", async () => {
  const page = await visit("#sandbox", { width: 360 });
  const json = withOption("<b>window</b>");
  await write(page, JSON.stringify(json));
  await warningsOf(page).filter({ hasText: "<b>window</b>" }).waitFor();
  await settle(page);
  assert.equal(await warningsOf(page).count(), 1);
  assert.equal(await overflows(page), false);
});
