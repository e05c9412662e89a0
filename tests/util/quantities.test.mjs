// Every place where the command reads a quantity treats spaces and separators alike.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json, switchlab } from "../support/command.mjs";

const scenario = (fields) =>
  JSON.stringify({
    format: "switchlab-scenario",
    version: 1,
    tasks: [{ program: "forever (compute 1ms)" }],
    duration: "1 ms",
    ...fields,
  });
const run = (fields, ...args) => json(["run", "-", ...args], { input: scenario(fields) });
const refusal = (fields, ...args) =>
  switchlab(["run", "-", ...args], { input: scenario(fields) }).stderr;

const withKnob = (value) => ({
  knobs: [{ name: "span", unit: "ns", min: "1 ms", max: "1 s", default: value }],
  duration: "{span}",
});

for (const space of ["\u00a0", "\u202f", "\u2009"]) {
  const name = `U+${space.codePointAt(0).toString(16).padStart(4, "0")}`;
  const spaced = (number, unit) => `${space}${number}${space}${unit}${space}`;
  const time = spaced(3, "ms");

  test(`${name} is a space in a field, a knob, --set and an expression`, () => {
    const expected = run({ duration: "3ms" }).elapsed_ns;
    assert.equal(run({ duration: time }).elapsed_ns, expected);
    assert.equal(run(withKnob(time)).elapsed_ns, expected);
    assert.equal(run(withKnob("1 ms"), "--set", `span=${time}`).elapsed_ns, expected);
    assert.equal(run({ duration: `{${spaced(1, "ms")}+${spaced(2, "ms")}}` }).elapsed_ns, expected);
  });

  test(`${name} is a space in --cache`, () => {
    const replay = (cache) => json(["replay", "-", "--cache", cache], { input: "r 0 8\nr 8 8\n" });
    assert.deepEqual(
      replay(`${spaced(32, "KiB")}:8:${spaced(64, "B")}`).levels,
      replay("32K:8:64").levels,
    );
  });
}

test("a decimal comma is named in a field and in --set", () => {
  const advice = /"1,5 ms" has a decimal comma: write 1\.5 ms/;
  assert.match(refusal({ duration: "1,5 ms" }), advice);
  assert.match(refusal(withKnob("1 ms"), "--set", "span=1,5 ms"), advice);
});

test("a sweep just past the limit is not shown as the limit", () => {
  assert.match(refusal({ tasks: [{ program: "sweep 1025MiB" }] }), /to 1 GiB, not 1\.001 GiB/);
});
