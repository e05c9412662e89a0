// Drawing problems from a lecturer's own file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root, switchlab } from "../support/command.mjs";
import { problemsOf } from "../support/problems.mjs";

const setOf = (fields, ...options) => {
  const { status, stdout, stderr } = problemsOf(fields, "--json", ...options);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout).problems;
};

const drawing = (knobs, more) => ({ problems: { knobs, ...more } });
const valuesOf = (problems, knob) => problems.map(({ knobs }) => knobs[knob]).sort((a, b) => a - b);

test("a problem has its knobs, its whole question, its key and its working", () => {
  assert.deepEqual(setOf(drawing({ n: 3 }), "--count", "1"), [
    {
      knobs: { n: 3, work: 1e6 },
      question: "Each job takes 1 ms. How long do 3 take? Give your answer in ms, to within 0.1.",
      answer_value: 3,
      unit: "ms",
      tolerance: 0.1,
      answer: "3 ms.",
      working: [
        "Job 1 ends at 1 ms.",
        "Job 2 ends at 2 ms.",
        "Job 3 ends at 3 ms.",
        "That is all.",
      ],
    },
  ]);
});

test("a seed always gives the same set, and a larger count only adds to it", () => {
  const five = setOf({}, "--count", "5", "--seed", "3");
  assert.deepEqual(setOf({}, "--seed", "3").slice(0, 5), five);
  assert.notDeepEqual(setOf({}, "--count", "5", "--seed", "4"), five);
});

test("every step of a range is found, both ends included, and one more is refused", () => {
  const fields = drawing({ work: { min: "100 us", max: "30 ms", step: "100 us" } });
  const steps = Array.from({ length: 300 }, (_, index) => (index + 1) * 1e5);
  assert.deepEqual(valuesOf(setOf(fields, "--count", "300"), "work"), steps);
  const { status, stdout, stderr } = problemsOf(fields, "--count", "301");
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /found only 300 different problems, not the 301 asked for/);
});

test("a draw can use earlier ones, and keep throws draws away", () => {
  const more = { let: { half: [1, 2, 3, 4] }, keep: ["{elapsed_ns > 2ms}", "{n != 6}"] };
  const fields = drawing({ n: "{2 * half}" }, more);
  assert.deepEqual(valuesOf(setOf(fields, "--count", "2"), "n"), [4, 8]);
  assert.match(problemsOf(fields, "--count", "3").stderr, /found only 2 different/);
});

test("--set fixes a knob in every problem", () => {
  assert.deepEqual(valuesOf(setOf({}, "--set", "n=4", "--count", "3"), "n"), [4, 4, 4]);
});

test("a tolerance that is a share is stated as one, and kept in the answer's unit", () => {
  const [problem] = setOf({ ...drawing({ n: 8 }), tolerance: "5%" }, "--count", "1");
  assert.match(problem.question, /in ms, to within 5% of its value\.$/);
  assert.equal(problem.tolerance, 0.4);
});

test("a tolerance may be a number in quotes", () => {
  assert.equal(setOf({ tolerance: "0.5" }, "--count", "1")[0].tolerance, 0.5);
});

test("a working that is too long says what it leaves out", () => {
  const [{ working }] = setOf(drawing({ n: 300 }), "--count", "1");
  assert.match(working.at(-2), /leaves out the steps after the first 200, of 300/);
});

const refusals = {
  "problems: knobs: missing": { problems: {} },
  'problems: unknown field "draw"': { problems: { draw: {} } },
  'problems: knobs: unknown field "m"': drawing({ m: 1 }),
  'problems: knobs: n: nothing is named "k"': drawing({ n: "{k}" }),
  "problems: knobs: n: the list has nothing": drawing({ n: [] }),
  "problems: knobs: n: max: missing": drawing({ n: { min: 1 } }),
  "problems: knobs: n: max: must be at least min": drawing({ n: { min: 2, max: 1 } }),
  "problems: knobs: n: step: must be more than 0": drawing({ n: { min: 1, max: 2, step: 0 } }),
  'problems: the draw {"n":999}: n: must be from 1 to 500': drawing({ n: 999 }),
  "problems: keep: each condition must be one {expression}": drawing({}, { keep: "n > 2" }),
  'problems: keep: nothing is named "elapsed"': drawing({}, { keep: "{elapsed}" }),
  'gave a problem that the scene\'s "keep" accepts': drawing({}, { keep: "{n > 500}" }),
  "two problems read the same, but have the answers": { question: "How long?" },
  "question: a problem needs one": { question: "" },
  "answer_value: a problem needs a number": { answer_value: "soon" },
  "tolerance: must be a number in the answer's unit": { tolerance: "1 ms" },
  "tolerance: must be from 0": { tolerance: -1 },
  "answer_unit: longer than 32 bytes": { answer_unit: "x".repeat(33) },
  "working: must be a list": { working: "So." },
  'working: grain: cannot be "lop"': { working: [{ grain: "lop", line: "" }] },
  'working: [0]: line: nothing is named "lapz"': { working: [{ line: "{lapz}" }] },
};
for (const [message, fields] of Object.entries(refusals))
  test(`refused: ${message}`, () => {
    const { status, stdout, stderr } = problemsOf(fields);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.ok(stderr.includes(message), stderr);
  });

test("bad options are bad usage, and name the cause", () => {
  for (const [options, message] of [
    [["--count", "0"], /--count: must be from 1 to 2,000/],
    [["--count", "2001"], /--count: must be from 1 to 2,000/],
    [["--seed", "x"], /--seed: "x" is not a number/],
    [["--format", "pdf"], /--format: "pdf": use text, json, csv, moodle or qti/],
    [["--json", "--format", "csv"], /one format at a time/],
    [["--set", "n"], /KNOB=VALUE/],
    [["tlb"], /name one scene/],
  ]) {
    const { status, stderr } = problemsOf({}, ...options);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("the manual's example gives problems with no warning", () => {
  const manual = readFileSync(join(root, "docs/homework.md"), "utf8");
  const [, input] = /```json\n(.*?)```/s.exec(manual);
  const { stdout, stderr } = switchlab(["problems", "-", "--json"], { input });
  assert.equal(stderr, "");
  for (const { knobs, answer_value, working } of JSON.parse(stdout).problems) {
    assert.equal(answer_value, (2 * knobs.long + knobs.short) / 2e6);
    assert.equal(working[0], `A finishes at ${knobs.long / 1e6} ms.`);
  }
});
