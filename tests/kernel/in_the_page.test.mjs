// Under every policy, WebAssembly gives the run that the command does, forwards and backwards.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../support/core.mjs";
import { scenario, scenarioFile } from "../support/scenes.mjs";

const tasks = [0, 1, 2, 3, 4].map((i) => ({
  arrival: `${i * 70} us`,
  priority: 4 - i,
  tickets: 10 + 7 * i,
  nice: i - 2,
  program: "repeat 4 (compute 90us random, lock m, sweep 8KiB, unlock m, io 60us random)",
}));
const settings = { slice: "50 us", boost: "400 us", ageing: "80 us", inheritance: true };

for (const scheduler of "fifo sjf stcf round-robin priority mlfq lottery stride eevdf".split(" "))
  test(`${scheduler} tells the same steps in WebAssembly, last to first`, async () => {
    const queues = scheduler === "eevdf" ? "per-core" : "shared";
    const fields = { cores: 2, kernel: { scheduler, queues, ...settings }, tasks };
    const native = scenario(fields, {}, "--steps");
    const scene = await open("scene_open", {}, JSON.stringify(scenarioFile(fields)));
    const { outline } = await scene.run("scene_run");
    assert.deepEqual(outline.results[0].totals, native.totals);
    for (let step = native.steps.length - 1; step >= 0; step -= 5)
      assert.equal((await scene.call("scene_frame", { step })).caption, native.steps[step]);
  });
