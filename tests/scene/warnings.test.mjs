// A setting of a scene that does nothing still runs, and says so. What cannot be drawn is refused.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../support/core.mjs";
import {
  refusal,
  scenario,
  scenarioFile,
  scene,
  sceneNames,
  sceneSource,
} from "../support/scenes.mjs";

const n = { name: "n", default: 2, min: 1, max: 9 };
const mode = { name: "mode", default: "fast", choices: { fast: "Fast", 256: "Wide" } };
const base = { knobs: [n, mode], tasks: [{ program: "compute 1us" }] };
const view = (fields) => ({ views: [fields] });
const unreached = (say) => ({ first: [{ when: "n > 5", say }] });
const chart = (fields) => ({ charts: [{ knob: "n", series: [{ value: "{n}" }], ...fields }] });
const series = (fields) => chart({ series: [{ value: "{n}", ...fields }] });
const knob = (fields) => ({ knobs: [fields] });

const warned = {
  'views: timeline: "window" does nothing here: use title, window_ns or tasks': view({
    view: "timeline",
    window: 5,
  }),
  'views: tlb: "hide" does nothing here': view(unreached({ view: "tlb", hide: [] })),
  'views: ledger: "rows" does nothing here': view({ view: "{'ledger'}", rows: [] }),
  'views: bars: rows: "vaule" does nothing here': view({ view: "bars", rows: [{ vaule: 1 }] }),
  'views: table: rows: "value" does nothing here': view({
    view: "table",
    rows: [unreached({ value: 1 })],
  }),
  'views: ledger: hide: hides nothing: a cause cannot be "idel"': view({
    view: "ledger",
    hide: ["idel"],
  }),
  'views: bars: rows: colour: does nothing: "red" is not a number': view({
    view: "bars",
    rows: [{ colour: "red" }],
  }),
  'charts: [0]: "titel" does nothing here': chart({ titel: "" }),
  'charts: [0]: "stops" does nothing unless it is a list': chart({ stops: 3 }),
  "charts: [0]: stops: the chart cannot be drawn: n: must be from 1 to 9": chart({ stops: [10] }),
  "charts: [0]: stops: there are more than 16": chart({ stops: Array(17).fill(1) }),
  'charts: [0]: y: unit: cannot be "ms"': chart({ y: { unit: "ms" } }),
  'charts: [0]: y: "max" does nothing here': chart({ y: { max: 1 } }),
  'charts: [0]: series: [0]: "color" does nothing here': series({ color: 1 }),
  'charts: [0]: series: [0]: "dashed" does nothing unless': series({ dashed: "yes" }),
  "charts: [0]: series: [0]: value: gives no number": series({ value: "{n:time}" }),
  'charts: [0]: series: [0]: plots nothing without a "value"': series({ value: undefined }),
  'knobs: mode: "log" does nothing on a knob with choices': knob({ ...mode, log: true }),
  'knobs: mode: "step" does nothing on a knob with choices': knob({ ...mode, step: 2 }),
  'knobs: t: "max" does nothing on a text knob': knob({
    name: "t",
    default: "",
    text: true,
    max: 3,
  }),
  'knobs: n: "step" does nothing beside "log"': knob({ ...n, log: true, step: 2 }),
  'knobs: n: step: "two" is not a number': knob({ ...n, step: "two" }),
  'knobs: n: "choices" does nothing unless it is an object': knob({ ...n, choices: [1, 2] }),
  'knobs: n: "folded" does nothing unless it is true or false': knob({ ...n, folded: "yes" }),
  "answer: fats: is never taken: it is not a choice of mode": {
    answer: { case: "mode", fats: "", 256: "", else: "" },
  },
  "answer: mode is never 'Fast'": { answer: "{mode == 'Fast'}" },
  "cores: if: mode is never the number 256": { cores: { if: "mode == 256", else: 1 } },
  'answer: "esle" does nothing here: use if, then or else': { answer: { if: "n", esle: "" } },
  "captions: lap: [0]: gives no text": { captions: { lap: [{ when: "n", say: "" }] } },
  'values: "cores" replaces the run\'s own value': { values: { cores: 3 } },
  'references: set: "machine" does nothing here': { references: [{ set: { machine: "zen4" } }] },
};
for (const [message, fields] of Object.entries(warned))
  test(`a scene runs, and warns: ${message}`, () => {
    const { warnings, elapsed_ns } = scenario({ ...base, ...fields });
    assert.equal(elapsed_ns, 1000);
    assert.equal(warnings?.length, 1, String(warnings));
    assert.ok(warnings[0].startsWith(message), warnings[0]);
  });

test("a view that cannot be filled at this setting is a warning to a run that draws nothing", () => {
  const { warnings } = scenario({ ...base, ...view({ view: "cpu", title: "{tasks.1.laps}" }) });
  assert.deepEqual(warnings, ['views: [0]: title: nothing is named "tasks.1.laps"']);
});

test("a name that a let takes over is not held to the knob's choices", () => {
  const fields = { let: { mode: "slow" }, answer: { case: "mode", slow: "Slow." } };
  const { warnings, answer } = scenario({ ...base, ...fields });
  assert.deepEqual([warnings, answer], [undefined, "Slow."]);
});

const undrawable = {
  "views: must be a list": { views: "timeline" },
  'views: cannot be "timelime"': view(unreached("timelime")),
  'views: an object here needs a "view"': view({ title: "" }),
  "views: bars: rows: must be a list": view({ view: "bars", rows: { label: "" } }),
  "views: bars: rows: each must be an object": view({ view: "bars", rows: [unreached("{n}")] }),
  "views: bars: rows: value: needs one value": view({ view: "bars", rows: [{ value: [1] }] }),
  "views: table: columns: must be a list": view({ view: "table", columns: "{n}" }),
  "views: table: rows: cells: must be a list": view({ view: "table", rows: [{ cells: 1 }] }),
  "views: table: rows: cells: needs text": view({ view: "table", rows: [{ cells: [{}] }] }),
  "views: ledger: hide: must be a list": view({ view: "ledger", hide: 3 }),
  "charts: must be a list": { charts: chart({}).charts[0] },
};
for (const [message, fields] of Object.entries(undrawable))
  test(`what no view can draw is refused: ${message}`, () => {
    const said = refusal({ ...base, ...fields });
    assert.ok(said.includes(message), said);
  });

async function drawn(fields) {
  const handle = await open("scene_open", {}, JSON.stringify(scenarioFile({ ...base, ...fields })));
  const { outline } = await handle.run("scene_run");
  const frame = await handle.call("scene_frame", { step: 0 });
  handle.close();
  return { warnings: outline.warnings, views: frame.variants[0].views };
}

test("a frame has only the options that its views know, each of one type", async () => {
  const { warnings, views } = await drawn({
    views: [
      { VIEW: "Timeline", Title: ["n is", "{n}"], window_ns: "2 us", now: 1 },
      { view: "ledger", hide: ["IDLE", "idel"], title: null },
      { view: "bars", rows: [{ label: "{n}", value: "{n:number}", colour: 0.5 }, null] },
      { view: "table", columns: [1, "b"], rows: [{ cells: ["{n}", null], marked: "{n - 1}" }] },
    ],
  });
  assert.deepEqual(views, [
    { view: "timeline", title: "n is 2", window_ns: 2000 },
    { view: "ledger", hide: ["idle"] },
    { view: "bars", rows: [{ label: "2", value: 2 }] },
    { view: "table", columns: ["1", "b"], rows: [{ cells: ["2", ""], marked: 1 }] },
  ]);
  assert.equal(warnings.length, 3);
});

test("with nothing to warn of, an outline has an empty list and a report has none", async () => {
  const fields = { views: unreached(["cpu"]) };
  assert.deepEqual(await drawn(fields), {
    warnings: [],
    views: [{ view: "timeline" }, { view: "ledger" }],
  });
  assert.ok(!("warnings" in scenario({ ...base, ...fields })));
});

/** Every combination of a scene's choices, with its sliders all low or as they come. */
function combinations({ knobs }) {
  const sliders = knobs.filter((each) => "min" in each);
  const low = Object.fromEntries(sliders.map(({ name, min }) => [name, min]));
  return knobs
    .filter(({ choices }) => choices)
    .reduce(
      (settings, { name, choices }) =>
        settings.flatMap((rest) => Object.keys(choices).map((key) => ({ ...rest, [name]: key }))),
      [{}, low],
    );
}

for (const name of sceneNames)
  test(`${name} gives no warning at any combination of its choices`, () => {
    for (const knobs of combinations(sceneSource(name)))
      assert.equal(scene(name, knobs).warnings, undefined, JSON.stringify(knobs));
  });
