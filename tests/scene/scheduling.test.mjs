// What the scenes `scheduling` and `inversion` must show.
import assert from "node:assert/strict";
import { test } from "node:test";
import { switchlab } from "../support/command.mjs";
import { assertAbove, scene, sceneSource, settings } from "../support/scenes.mjs";

const run = (knobs, ...options) => scene("scheduling", { versus: "none", ...knobs }, ...options);
const inMs = ({ tasks }, time) => tasks.map((task) => task[`${time}_ns`] / 1e6);
const turnaround = (knobs) => run(knobs).totals.mean_turnaround_ns;

test("with free switches, the times are the textbook's", () => {
  const jobs = "run 8, run 4 at 1, run 9 at 2, run 5 at 3";
  const stcf = run({ scheduler: "stcf", jobs, ask: "waiting" });
  assert.deepEqual(inMs(stcf, "response"), [0, 0, 15, 2]);
  assert.deepEqual(inMs(stcf, "turnaround"), [17, 4, 24, 7]);
  assert.deepEqual(inMs(stcf, "waiting"), [9, 0, 15, 2]);
  assert.equal(stcf.answer_value, 6.5);
  assert.equal(run({ scheduler: "sjf", jobs, ask: "waiting" }).answer_value, 7.75);
  assert.equal(run({ scheduler: "stcf", jobs, ask: "response" }).answer_value, 4.25);
  assert.equal(run({ scheduler: "stcf", jobs }).answer_value, 13);
});

test("the convoy: under FIFO, short jobs wait behind a long one", () => {
  const waiting = (knobs) => run({ jobs: "run 24, run 3, run 3", ask: "waiting", ...knobs });
  assert.deepEqual(inMs(waiting({ scheduler: "fifo" }), "waiting"), [0, 24, 27]);
  assert.equal(waiting({ scheduler: "sjf" }).answer_value, 3);
  assert.equal(waiting({ slice: "4ms" }).answer_value, 5.67);
});

test("the last caption gives both policies' figures, as each has them alone", () => {
  const [stcf, fifo] = ["stcf", "fifo"].map((scheduler) => run({ scheduler }).answer_value);
  const caption = run({ scheduler: "stcf", versus: "fifo" }, "--steps").steps.at(-1);
  assert.match(
    caption,
    RegExp(`^STCF gives a mean turnaround of ${stcf} ms.*FIFO gives ${fifo} ms`),
  );
});

test("a job starves for as long as urgent ones keep coming, unless it ages", () => {
  const response = (urgent, ageing) => {
    const stream = Array.from({ length: urgent }, (_, index) => `run 4 at ${3 * index} priority 1`);
    const jobs = ["run 2 priority 5", ...stream].join(", ");
    return inMs(run({ scheduler: "priority", jobs, ageing }), "response")[0];
  };
  assert.deepEqual([response(4, 0), response(7, 0)], [16, 28]);
  assert.equal(response(7, "1ms"), response(4, "1ms"));
  assertAbove(16, response(7, "1ms"));
});

test("MLFQ demotes a long job, which then waits for every new one until a boost", () => {
  const jobs = "run 14, run 3 at 4, run 3 at 7, run 3 at 10, run 3 at 13, run 3 at 16";
  const plain = run({ scheduler: "mlfq", jobs }, "--steps");
  assert.match(plain.steps[1], /^At 3 ms A has used up its slice.* moves down a level/);
  assert.equal(plain.task.A.longest_wait_ns, 15e6);
  const boosted = run({ scheduler: "mlfq", jobs, boost: "10ms" }, "--steps");
  assert.ok(boosted.steps.some((caption) => caption.startsWith("At 10 ms a boost")));
  assertAbove(15e6, boosted.task.A.longest_wait_ns);
});

test("a job does its I/O between bursts, and none after the last", () => {
  for (const [jobs, expected] of [
    ["run 4 io 3 every 2", 7],
    ["run 5 io 3 every 2", 11],
    ["run 2.1 io 1 every 0.7", 4.1],
    ["run 2 io 3 every 2", 2],
    ["run 4 every 2", 4],
  ])
    assert.deepEqual(inMs(run({ jobs }), "turnaround"), [expected], jobs);
});

test("the tie at the end of a slice goes the way that the knob says", () => {
  const response = (tie) => inMs(run({ jobs: "run 6, run 2 at 3", tie }), "response")[1];
  assert.deepEqual([response("arrival"), response("preempted")], [0, 3]);
});

test("a costly switch changes the best policy", () => {
  const both = (cost) =>
    ["round-robin", "fifo"].map((scheduler) => turnaround({ scheduler, "switch-cost": cost }));
  const [freeRobin, freeFifo] = both(0);
  const [robin, fifo] = both("1ms");
  assertAbove(freeFifo, freeRobin);
  assertAbove(robin, fifo);
});

test("a costly switch makes the best slice longer", () => {
  const bestSlice = (cost) => {
    const times = [1, 2, 3, 4, 5, 6].map((ms) =>
      turnaround({ slice: `${ms}ms`, "switch-cost": cost }),
    );
    return times.indexOf(Math.min(...times));
  };
  assertAbove(bestSlice("1ms"), bestSlice(0));
});

test("working sets change the best policy, and only the one that preempts pays for refill", () => {
  assertAbove(turnaround({ scheduler: "fifo" }), turnaround({ slice: "1ms" }));
  const robin = run({ slice: "1ms", bytes: "1MiB" });
  const fifo = run({ scheduler: "fifo", bytes: "1MiB" });
  assertAbove(robin.answer_value, fifo.answer_value);
  assertAbove(robin.refill_ns, 1e6);
  assertAbove(1e4, fifo.refill_ns);
});

test("every policy finishes the jobs, and is given no setting that it would ignore", () => {
  for (const scheduler of Object.keys(sceneSource("scheduling").knobs[0].choices)) {
    const jobs = "run 5 priority 2 tickets 50, run 3 at 9 io 2";
    const report = run({ scheduler, jobs, boost: "5ms", ageing: "1ms" }, "--steps");
    assert.equal(report.warnings, undefined, scheduler);
    assert.deepEqual(inMs(report, "turnaround"), [5, 7], scheduler);
  }
});

test("jobs may be written with units, equals signs, capitals and semicolons", () => {
  assert.deepEqual(inMs(run({ jobs: " Run=500us; AT 2 run 1.5ms," }), "turnaround"), [0.5, 1.5]);
});

for (const [jobs, message] of [
  ["", /jobs: needs at least one row/],
  ["run 3, at 2", /jobs: B: run: needs a number/],
  ["run 3 at", /jobs: A: at: needs a number/],
  ["run 3KiB", /jobs: A: run: needs a number/],
  ["run 3 run 4", /jobs: A: run: is given twice/],
  ["run 900", /jobs: A: run: .*0\.5 to 300/],
  ["run 3 priority 1.5", /jobs: A: priority: .*whole/],
  ["length 3", /jobs: A: no such column: "length": use run, at, /],
  ["run 1,".repeat(9), /jobs: may have at most 8 rows/],
])
  test(`the jobs "${jobs}" are refused, with the reason`, () => {
    const { status, stderr } = switchlab(["run", "scheduling", ...settings({ jobs })]);
    assert.equal(status, 1);
    assert.match(stderr, message);
  });

test("High waits for Low's lock for as long as Middle runs", () => {
  const delay = (middle) => scene("inversion", { middle }).answer_value;
  assert.deepEqual([delay("8ms"), delay("30ms")], [3 + 8, 3 + 30]);
  assert.ok(scene("inversion", {}, "--steps").steps.some((caption) => /inverted/.test(caption)));
});

test("with inheritance, High waits only for the rest of the critical section", () => {
  const delay = (knobs) => scene("inversion", { inheritance: "on", ...knobs }).answer_value;
  assert.deepEqual([delay({}), delay({ middle: "30ms" }), delay({ hold: "12ms" })], [3, 3, 11]);
});
