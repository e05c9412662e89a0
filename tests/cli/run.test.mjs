// `switchlab run`, as people and scripts use it.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { json, scratch, switchlab } from "../support/command.mjs";
import { scene, sceneNames } from "../support/scenes.mjs";

const folder = scratch();

test("with no scene it lists them all, as a usage error", () => {
  const { status, stdout, stderr } = switchlab(["run"]);
  assert.deepEqual([status, stdout, sceneNames.length], [2, "", 16]);
  for (const name of sceneNames) assert.match(stderr, new RegExp(`^  ${name} .*\\?$`, "m"));
});

test("the text has the title, numbered captions, the ledger and the answer", () => {
  const { status, stdout, stderr } = switchlab([
    "run",
    "quantum",
    "--steps",
    "--set",
    "slice=45us",
  ]);
  assert.deepEqual([status, stderr], [0, ""]);
  assert.match(stdout, /^How long should.*\n {3}0 {2}Three tasks.*45 µs.*\n {3}1 {2}A's turn ends/);
  assert.match(stdout, /useful +405 µs +90%/);
  assert.match(stdout, /\n10%\. That is cost/);
});

test("--json holds what a marker needs", () => {
  const report = json(["run", "registers"]);
  for (const key of ["switches", "tlb_misses", "tlb_flushes", "wrong_translations"])
    assert.equal(typeof report.totals[key], "number");
  const { name, voluntary, involuntary, registers } = report.tasks[0];
  assert.deepEqual(
    [name, voluntary, involuntary, registers],
    ["A", 0, 3, { pc: 10, acc: 53, tmp: 3 }],
  );
  assert.match(report.question, /\?$/);
  assert.match(report.answer, /^53\./);
});

test("a seed gives the same run again, and another seed another", () => {
  const run = (seed) => scene("pipeline", { seed });
  assert.deepEqual(run(7), run(7));
  assert.notEqual(run(7).totals.switches, run(8).totals.switches);
});

test("--source gives a file that runs as the scene does", () => {
  for (const name of sceneNames) {
    const path = join(folder, `${name}.json`);
    writeFileSync(path, switchlab(["run", name, "--source"]).stdout);
    assert.deepEqual(json(["run", path]), json(["run", name]));
  }
});

test("a machine may be a file", () => {
  const path = join(folder, "slow.json");
  writeFileSync(path, '{"costs": {"trap": "1 us"}}');
  assert.equal(scene("switch", { machine: path }).ledger_ns.mode_switch, 2000);
});

test("--knobs gives each knob's range and value", () => {
  const { stdout } = switchlab(["run", "quantum", "--knobs", "--set", "slice=1ms"]);
  assert.match(stdout, /^slice .*5 µs to 10 ms \[1 ms\]$/m);
  assert.match(stdout, /^scheduler .*round-robin eevdf \[round-robin\]$/m);
});

const mistakes = [
  [["nothing"], 1, /no scene "nothing". The scenes are coroutines, counters, /],
  [["missing.json"], 1, /missing.json: No such file/],
  [["tlb", "--set", "colour=red"], 1, /"colour": use tagging, processes/],
  [["tlb", "--set", "processes=17"], 1, /processes: must be from 2 to 16, not 17/],
  [["tlb", "--set", "tagging=some"], 1, /tagging: .*use none, pcid or asid/],
  [["tlb", "--set", "machine=cray"], 1, /machine: .*textbook/],
  [["tlb", "--grain", "aeon"], 1, /grain: .*use access or turn/],
  [["registers", "--set", "program-a=lode 5"], 1, /"lode" is not an operation/],
  [["tlb", "--set", "processes"], 2, /KNOB=VALUE/],
  [["tlb", "switch"], 2, /one scene at a time/],
  [["tlb", "--fast"], 2, /--fast/],
];
for (const [args, status, message] of mistakes)
  test(`run ${args.join(" ")} is refused`, () => {
    const result = switchlab(["run", ...args]);
    assert.deepEqual([result.status, result.stdout], [status, ""]);
    assert.match(result.stderr, message);
  });
