// What captions and answers say must be what the run did.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../support/core.mjs";
import { assertNear, scenario, scene, sceneSource, watch } from "../support/scenes.mjs";

test("a first turn begins, and a later one carries on", () => {
  for (const arch of ["textbook", "arm64", "x86-64", "xv6"]) {
    const fields = {
      kernel: { arch, slice: "1 ms" },
      tasks: [{ count: 2, program: "compute 2ms" }],
    };
    const { steps } = scenario(fields, {}, "--steps", "--grain", "phase");
    const arrival = steps.findIndex((caption) => caption.startsWith("B begins its first turn."));
    assert.ok(arrival > 0, arch);
    const earlier = /carries on|once (pushed|stored)|own earlier call|as they were saved/;
    assert.doesNotMatch(steps.slice(0, arrival).join(" "), earlier);
    assert.match(
      steps.slice(arrival).join(" "),
      /A carries on from where it stopped.*B carries on/,
    );
    assert.match(steps.join(" "), /A has exited\./);
  }
});

test("a trip's time on registers is what the ledger books for them", () => {
  for (const arch of ["textbook", "arm64", "x86-64", "xv6"])
    for (const trigger of ["timer", "block", "exit"]) {
      const { share, system_ns, ledger_ns } = scene("switch", { arch, trigger });
      assertNear(share, ledger_ns.register_save / system_ns, 1e-9);
    }
});

test("registers: a stale value is credited to the task that wrote it", () => {
  const knobs = { slice: 1, "program-a": "load 3, square, add", "program-b": "square, add, add" };
  const story = scene("registers", knobs, "--steps").steps.join(" ");
  assert.match(story, /from B to A. tmp should be 3, but still holds B's 9/);
  assert.match(story, /from A to B. tmp should be 0, but still holds A's 81/);
  assert.doesNotMatch(story, /B's 81/);
});

test("warmup: there is no refill before the first switch, however large the working set", () => {
  for (const bytes of ["128KiB", "1MiB", "8MiB"]) {
    const template = "{totals.switches == 1 ? refill_ns : ''}";
    assert.deepEqual(watch(sceneSource("warmup"), ["turn"], template, { "bytes-a": bytes }), ["0"]);
  }
});

test("a scene's chart passes through its answer", async () => {
  const charted = [
    { scene: "warmup", series: 0, x: 32 * 1024, scale: 1 },
    { scene: "migration", series: 2, x: 24 * 1024, scale: 1, knobs: { access: "write" } },
    { scene: "quantum", series: 0, x: 50_000, scale: 100 },
    { scene: "pipeline", series: 1, x: 0, scale: 1 },
  ];
  for (const { scene: name, series, x, scale, knobs = {} } of charted) {
    const curve = await open("curve_open", { scene: name, knobs, chart: 0 });
    const { chart } = await curve.run("curve_run", {});
    curve.close();
    const { y } = chart.series[series].points.find((point) => point.x === x);
    const { answer_value } = scene(name, knobs);
    assert.ok(Math.abs((scale * y) / answer_value - 1) < 0.005, `${name}: ${y}, ${answer_value}`);
  }
});

test("no answer compares a cost with one that the ideal machine makes free", () => {
  for (const name of ["kinds", "pingpong", "warmup"])
    assert.doesNotMatch(scene(name, { machine: "ideal" }).answer, / 0 times|0 ns, not 0 ns/, name);
});
