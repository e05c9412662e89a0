// What the sandbox's editor works out from a text: where a message points, what to offer, and how
// to rewrite one field.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { root, switchlab } from "../support/command.mjs";
import { machineNames, refusal, scenario } from "../support/scenes.mjs";

const contents = `
  export { EditorState } from "@codemirror/state";
  export * from "./complete.ts";
  export * from "./fields.ts";
  export * from "./locate.ts";`;
const { outputFiles } = await build({
  stdin: { contents, resolveDir: join(root, "web/sandbox/editor") },
  bundle: true,
  format: "esm",
  write: false,
});
const { EditorState, complete, locate, valueAt, withValue } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);
const starter = readFileSync(join(root, "web/sandbox/starter.json"), "utf8");

test("each of the core's messages is marked where its cause is", () => {
  // In each mistake, «» stand around what should be marked.
  const mistakes = [
    ['"cores": 2', '"cores": «99»'],
    ['"cores"', '"«coers»"'],
    ['"cores": 2,', '"name": "🙂" «"cores"»: 2,'],
    ['"cores": 2', '"seed": «-1»'],
    ['"cores": 2', '«"steal": {»}'],
    ['"cores": 2', '"let": {"a": "{«b»}"}'],
    ['"cores": 2', '"answer": {"first": [{"when": "«totals.swiches»", "say": ""}]}'],
    ["write request", "«wirte» request"],
    ["compute 100us", "«compute» lots"],
    ["{bytes}", "{«byts»}"],
    ['"{hogs}"', '"{«hog»}"'],
    ['"background"', '"«backgrund»"'],
    ['"name": "Hog",', '"name": "Hog", "nice": «3»,'],
    ['"x86-64"', '"«x86»"'],
    ['"32 KiB"', '"«32 ms»"'],
    ['"default": 2', '"default": «22»'],
    ['"label": "Hogs"', '"«lable»": "Hogs"'],
    ['"log": true', '"log": true, "«step»": 3'],
    ['"ledger"', '"«legder»"'],
    ['"ledger"]', '{"view": "ledger", "«hid»": []}]'],
    ['"ledger"]', '"ledger"«,»]'],
  ];
  for (const heading of ["", "```json\n"])
    for (const [right, wrong] of mistakes) {
      const marked = heading + starter.replace(right, wrong);
      const input = marked.replace(/[«»]/g, "");
      const { stderr } = switchlab(["run", "-"], { input });
      const message = stderr.replace(/^switchlab: (-|warning): /, "").trim();
      const span = { from: marked.indexOf("«"), to: marked.indexOf("»") - 1 };
      assert.deepEqual(locate(input, message), span, message);
    }
  assert.equal(locate(starter, refusal({ tasks: [{ program: "read reply" }] })), undefined);
});

/** What is offered at the | when asked. */
function offered(marked) {
  const state = EditorState.create({ doc: marked.replace("|", "") });
  return complete({ state, pos: marked.indexOf("|"), explicit: true }).options;
}
const labels = (marked) => offered(marked).map(({ label }) => label);

test("fields and words come from the schemas, at any depth of unfinished text", () => {
  const policies = "fifo sjf stcf round-robin priority mlfq lottery stride eevdf".split(" ");
  assert.deepEqual(labels('{"kernel": {"scheduler": "|'), policies);
  assert.deepEqual(labels('{"arrivals": {"pipe": "a,{", |'), ["follow", "rate"]);
  assert.deepEqual(labels('{"tasks": [{}, {"registers": {"|"}}]}'), ["acc", "tmp", "vector"]);
  assert.deepEqual(labels('{"Machine": {"l2": {"shared": |'), ["true", "false"]);
  assert.ok(labels('{"views": ["cpu", "|').includes("timeline"));
  assert.ok(labels('{"captions": {|').includes("save_user"));
  assert.deepEqual(labels('{"machine": "|').sort(), machineNames);
  assert.deepEqual(labels('{"constructor": {|'), []);
});

test("the operations on offer are the reader's, and each runs as it is written", () => {
  const operations = offered('{"tasks": [{"program": "yield, |');
  const known = refusal({ tasks: [{ program: "odd" }] })
    .trim()
    .split(": use ")[1]
    .split(/, | or /);
  assert.deepEqual(operations.map(({ label }) => label).sort(), known.sort());
  const program = operations.map(({ apply }) => apply.replace("()", "(exit)")).join(", ");
  assert.ok(scenario({ tasks: [{ program }], traces: { NAME: "r 0 8" } }).elapsed_ns > 0);
  assert.deepEqual(labels('{"tasks": [{"program": "read |'), []);
});

test("a template is offered the knobs, and after the run its state too", () => {
  const start = '{"knobs": [{"name": "pages"}], "let": {"twice": 2}, ';
  assert.deepEqual(labels(`${start}"cores": "{1 + |}"}`), ["pages", "twice"]);
  assert.ok(labels(`${start}"answer": "{|}"}`).includes("elapsed_ns"));
  assert.ok(labels(`${start}"answer": "{final.totals.|}"}`).includes("switches"));
  assert.ok(labels(`${start}"answer": "{tasks.A.|}"}`).includes("voluntary"));
});

test("rewriting one field leaves the rest as it was typed, mistakes and all", () => {
  const text = '{ "Cores":2,\n\t"knobs": [ {"name":"n", "default":1} ], "title": oops }';
  assert.equal(withValue(text, ["cores"], 4), text.replace("2", "4"));
  assert.equal(withValue(text, ["knobs", "n", "default"], "$&"), text.replace("1", '"$$&"'));
  assert.equal(withValue(text, ["knobs", "other", "default"], 5), text);
  assert.equal(valueAt(text, ["title"]), undefined);
  assert.equal(withValue("{}", ["seed"], 2), '{"seed": 2}');
  assert.equal(withValue('{\n  "a": 1\n}', ["seed"], 2), '{\n  "a": 1,\n  "seed": 2\n}');
});

test("the knobs in the help run as they are written", () => {
  const help = readFileSync(join(root, "web/sandbox/help.md"), "utf8");
  const knobs = help.match(/\{"name".*\}/g).map((knob) => JSON.parse(knob));
  const tasks = [{ count: "{2 * hogs}", program: "sleep {nap}" }];
  const run = scenario({ knobs, tasks, kernel: { tagging: "{tags}" } });
  assert.deepEqual(run.knobs, { hogs: 2, nap: 1e6, tags: "pcid", seed: 1 });
  assert.equal(run.warnings, undefined);
});
