// Sweeping a knob of one or two scenarios, in the sandbox and embedded.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hostPage, useBrowser, violations } from "../support/browser.mjs";
import { json } from "../support/command.mjs";
import { embedDialog } from "../support/figure.mjs";
import {
  press,
  reload,
  results,
  rewrite,
  sandboxOpener,
  saved,
  scenario,
  write,
} from "../support/sandbox.mjs";

const visit = useBrowser();
const open = sandboxOpener(visit);
const sweepIn = (page) => page.locator("switchlab-sweep").first();

const chartIn = (page) =>
  sweepIn(page).evaluate(async (sweep) => {
    await sweep.settle();
    return sweep.shadowRoot.querySelector("switchlab-chart")?.spec;
  });

async function sweep(page, knob, measure = "Elapsed time") {
  await page.locator("select[name=knob]").selectOption(knob);
  await page.locator("select[name=measure]").selectOption({ label: measure });
  return chartIn(page);
}

const withChoices = (...times) =>
  scenario({
    knobs: [
      {
        name: "work",
        default: times[0],
        choices: Object.fromEntries(times.map((time) => [time, `For ${time}`])),
      },
    ],
    tasks: [{ program: "compute {work}" }],
  });

test("two variants run side by side, and a sweep charts what the command gives", async () => {
  const page = await open();
  const path = await saved(page);
  await press(page, "Compare two");
  await sweep(page, "hogs");
  await page.getByText("Both scenarios give the same result").waitFor();
  await rewrite(page, '"cores": 2', '"cores": 4');
  assert.deepEqual(
    (await results(page)).map(({ cores }) => cores),
    [2, 4],
  );
  const chart = await sweep(page, "hogs");
  assert.deepEqual(
    chart.series.map(({ label }) => label),
    ["First", "Second"],
  );
  for (const { x, y } of chart.series[0].points)
    assert.equal(y, json(["run", path, "--set", `hogs=${x}`]).elapsed_ns);
  await reload(page);
  assert.deepEqual(await chartIn(page), chart);
});

test("choices are merged by name, and the embedded sweep is the same chart", async () => {
  const page = await open();
  await write(page, withChoices("1us", "2us"));
  await press(page, "Compare two");
  await write(page, withChoices("3us", "2us", "1us"));
  const chart = await sweep(page, "work");
  const labelled = chart.series.map(({ points }) =>
    points.map(({ x, y }) => `${chart.x.categories[x]}: ${y}`),
  );
  assert.deepEqual(labelled, [
    ["For 1us: 1000", "For 2us: 2000"],
    ["For 3us: 3000", "For 2us: 2000", "For 1us: 1000"],
  ]);

  const dialog = await embedDialog(page, sweepIn(page));
  const frame = await dialog.text("Iframe");
  const tag = await dialog.text("Tag");
  const notes = await visit(hostPage(tag.replace(/<script.*\n/, "")));
  assert.deepEqual(await chartIn(notes), chart);
  assert.deepEqual(await violations(notes), []);
  const address = /src="([^"]*)"/.exec(frame)[1].replaceAll("&amp;", "&");
  const framed = await visit(new URL(address, new URL("../../dist/", import.meta.url)).href);
  assert.deepEqual(await chartIn(framed), chart);
});

test("a stop with no samples has no point, and the chart says so", async () => {
  const page = await open();
  const knobs = [{ name: "laps", default: 1, min: 0, max: 2 }];
  const tasks = [{ program: "compute 1us, repeat {laps} (start, compute 2us, stop)" }];
  await write(page, scenario({ knobs, tasks }));
  const { series } = await sweep(page, "laps", "Median sample");
  assert.deepEqual(series[0].points, [
    { x: 1, y: 2000 },
    { x: 2, y: 2000 },
  ]);
  await page.getByText("takes no samples at 1 of the knob's stops").waitFor();

  await rewrite(page, "start, compute 2us, stop", "compute 2us");
  assert.equal(await chartIn(page), undefined);
  await page.getByText("The scenario takes no samples. Put start and stop").waitFor();
});

test("knobs that share a name but no axis, or no name, are not drawn together", async () => {
  const page = await open();
  await write(page, withChoices("1us", "2us"));
  await press(page, "Compare two");
  const knobs = [{ name: "work", default: 1, min: 1, max: 3 }];
  await write(page, scenario({ knobs, tasks: [{ program: "compute {work}" }] }));
  assert.equal(await sweep(page, "work"), undefined);
  await page.getByText("no axis fits both").waitFor();
  await rewrite(page, "work", "toil");
  await page.getByText("Give both scenarios a knob of the same name").waitFor();
});
