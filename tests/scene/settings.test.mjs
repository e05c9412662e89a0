// Every scene at every knob's extremes and on every machine, natively and in WebAssembly.
import assert from "node:assert/strict";
import { test } from "node:test";
import { switchlab } from "../support/command.mjs";
import { open } from "../support/core.mjs";
import { machineNames, scene, sceneNames, sceneSource } from "../support/scenes.mjs";

/** Any other text knob takes a program. */
const texts = {
  addresses: "0x64, 0x68, 0x100000",
  "addresses-b": "100, 200",
  "page-table": "0:1, 6:3, 16:disk",
  "page-table-b": "9",
  preload: "0",
};

/** The first column at its least, and then a row for each other column at its most. */
function tablesOf([first, ...others]) {
  const least = `${first.name} ${first.min}`;
  const rows = others.map(({ name, max }) => `${first.name} 2 ${name} ${max}`);
  return [least, [least, ...rows].join(", ")];
}

function valuesOf({ name, choices, columns, min, max, text }) {
  if (columns) return tablesOf(columns);
  if (choices) return Object.keys(choices);
  return text ? ["", texts[name] ?? "load 2, square, square, mul"] : [min, max];
}

function extremes(name) {
  const { knobs } = sceneSource(name);
  const together = (end) =>
    Object.fromEntries(knobs.map((knob) => [knob.name, valuesOf(knob).at(end)]));
  return [
    {},
    ...knobs.flatMap((knob) =>
      valuesOf(knob)
        .filter((value) => value !== knob.default)
        .map((value) => ({ [knob.name]: value })),
    ),
    together(0),
    together(-1),
    ...machineNames.map((machine) => ({ machine })),
  ];
}

async function using(opener, request, use) {
  const handle = await open(opener, request);
  try {
    await use(handle);
  } finally {
    handle.close();
  }
}

const unfilled = /[{}]|\b(nan|inf)\b|[ (]-\d|\de[+-]\d| {2}| [.,]/;

for (const name of sceneNames) {
  test(`${name} has sound captions, answers and ledgers at every extreme, the same in both builds`, async () => {
    for (const knobs of extremes(name))
      await using("scene_open", { scene: name, knobs }, async (handle) => {
        const where = JSON.stringify(knobs);
        const { outline } = await handle.run("scene_run");
        const native = scene(name, knobs);
        const final = outline.results[outline.selected];
        for (const key of ["elapsed_ns", "ledger_ns", "totals", "samples"])
          assert.deepEqual(final[key], native[key], where);
        const booked = Object.values(native.ledger_ns).reduce((sum, ns) => sum + ns);
        assert.ok(Math.abs(booked - native.elapsed_ns * native.cores) < 1, where);
        assert.equal(outline.answer, native.answer);
        assert.deepEqual([outline.warnings, native.warnings], [[], undefined], where);
        assert.doesNotMatch(`${native.question} ${native.answer}`, unfilled, where);
        for (const { name: grain, steps } of outline.grains)
          for (const step of new Set(
            [0, 1, 2, 3, steps >> 1, steps].filter((each) => each <= steps),
          )) {
            const { caption } = await handle.call("scene_frame", { grain, step });
            assert.match(caption, /\.$/, `${where} ${grain} ${step}`);
            assert.doesNotMatch(caption, unfilled, `${where} ${grain} ${step}`);
          }
      });
  });

  test(`${name} has the same events in both builds`, () =>
    using("scene_open", { scene: name }, async (handle) => {
      const { outline } = await handle.run("scene_run");
      assert.equal(await handle.call("scene_trace"), switchlab(["run", name, "--trace"]).stdout);
      for (const { name: grain, steps } of outline.grains.filter(({ steps }) => steps < 2000)) {
        const captions = [];
        while (captions.length <= steps)
          captions.push(
            ...(await handle.call("scene_captions", {
              grain,
              step: captions.length,
              count: steps + 1,
            })),
          );
        assert.deepEqual(captions, scene(name, {}, "--grain", grain).steps);
      }
    }));

  for (const [chart, { title, series }] of (sceneSource(name).charts ?? []).entries())
    test(`${name} sweeps a knob into "${title}"`, () =>
      using("curve_open", { scene: name, chart }, async (handle) => {
        const lines = (await handle.run("curve_run")).chart.series;
        assert.equal(lines.length, series.length);
        const heights = lines.flatMap(({ points }) => points.map(({ y }) => y));
        assert.ok(heights.every((y) => y >= 0) && new Set(heights).size > 2, String(heights));
      }));
}
