// What a figure says when something is amiss: in its own drawing, or in a scenario that still runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../support/browser.mjs";
import { figureOpener, stateOf } from "../support/figure.mjs";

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
