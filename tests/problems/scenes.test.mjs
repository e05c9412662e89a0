// The built-in scenes' problems: they differ, their text is enough to solve them, and `run` agrees.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json, switchlab } from "../support/command.mjs";
import { scene, sceneNames, sceneSource } from "../support/scenes.mjs";
import { solvers } from "./solvers.mjs";

const withProblems = sceneNames.filter((name) => sceneSource(name).problems);

for (const name of withProblems) {
  const { problems } = json(["problems", name, "--count", "200", "--seed", "7"]);

  test(`${name}: 200 problems differ, and each is solved from its text alone`, () => {
    assert.equal(new Set(problems.map(({ question }) => question)).size, 200);
    for (const { question, answer_value, tolerance } of problems) {
      const solved = solvers[name](question);
      const miss = Math.abs(solved - answer_value);
      assert.ok(miss <= tolerance, `${question}\nBy hand ${solved}, in the key ${answer_value}`);
    }
  });

  test(`${name}: no one answer would get most problems right`, () => {
    const right = (guess) =>
      problems.filter(({ answer_value, tolerance }) => Math.abs(guess - answer_value) <= tolerance);
    for (const { answer_value } of problems) assert.ok(right(answer_value).length < 120);
  });

  test(`${name}: run gives a problem's answer with no warning, and each has its working`, () => {
    for (const problem of problems.slice(0, 8)) {
      const run = scene(name, problem.knobs);
      for (const key of ["answer_value", "unit", "tolerance", "answer"])
        assert.equal(run[key], problem[key]);
      assert.ok(problem.question.startsWith(`${run.given} ${run.question}`));
      assert.equal(run.warnings, undefined);
    }
    for (const { working } of problems) assert.ok(working.length >= 2);
  });
}

test("a scene with no problems says so, and names those that have them", () => {
  for (const name of sceneNames.filter((each) => !withProblems.includes(each))) {
    const { status, stdout, stderr } = switchlab(["problems", name]);
    assert.deepEqual([status, stdout], [1, ""]);
    const [, others] = /has no problems to work by hand. These scenes do: (.*)/.exec(stderr);
    assert.deepEqual(others.split(", ").sort(), [...withProblems].sort());
  }
});
