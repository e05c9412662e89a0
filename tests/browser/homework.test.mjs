// Setting homework from the page gives the command's files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { overflows, useBrowser, violations } from "../support/browser.mjs";
import { switchlab } from "../support/command.mjs";
import { button } from "../support/figure.mjs";
import { downloaded } from "../support/machine.mjs";
import { problemsInput, problemsOf } from "../support/problems.mjs";
import { file, sandboxOpener, settle } from "../support/sandbox.mjs";

const visit = useBrowser();

test("a lesson leads to its homework, which is saved in each format as the command writes it", async () => {
  const page = await visit("#registers", { width: 360 });
  await page.getByRole("link", { name: "Set homework from this scene" }).click();
  const form = page.locator("switchlab-homework");
  await form.getByLabel("Problems").fill("12");
  await form.getByLabel("Seed").fill("5");
  await form.getByLabel("The kernel forgets").selectOption("acc");
  const options = ["problems", "registers", "--count", "12", "--seed", "5", "--set", "forget=acc"];
  const labels = {
    moodle: "Moodle XML",
    qti: "QTI for Canvas",
    csv: "CSV",
    json: "JSON",
    text: "text",
  };
  for (const [format, label] of Object.entries(labels)) {
    const { stdout } = switchlab([...options, "--format", format], { encoding: "buffer" });
    assert.ok(stdout.equals(await downloaded(page, button(form, `Save ${label}`))), format);
  }
  assert.deepEqual([await violations(page), await overflows(page), page.problems], [[], false, []]);
});

test("a set that cannot be made says why, and nothing can be saved", async () => {
  const page = await visit("#homework?scene=warmup");
  const form = page.locator("switchlab-homework");
  const refuses = async (message) => {
    await form.getByRole("alert").getByText(message).waitFor();
    assert.ok(await button(form, "Save CSV").isDisabled());
  };
  await refuses("has no problems to work by hand");
  await form.getByLabel("Scene").selectOption("predictor");
  await form.getByLabel("Problems").fill("many");
  await refuses('"many" is not a number');
  await form.getByLabel("Problems").fill("2000");
  await refuses(/found only \d+ different problems/);
});

test("the sandbox sets homework from the lecturer's own file", async () => {
  const page = await sandboxOpener(visit)();
  await page.getByLabel("Load").setInputFiles(file("jobs.json", problemsInput({})));
  await settle(page);
  await page.getByText("Set homework", { exact: true }).click();
  const saved = await downloaded(page, button(page.locator("switchlab-homework"), "Save CSV"));
  assert.equal(String(saved), problemsOf({}, "--count", "30", "--format", "csv").stdout);
});
