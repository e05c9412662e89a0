// The policies that OSTEP's scripts lack, against the way that a student works them: a millisecond
// at a time, looking at every job. BY_HAND_SETS is the number of random job sets for each.
import assert from "node:assert/strict";
import { test } from "node:test";
import { job, schedule } from "../support/jobs.mjs";
import { seeded } from "../support/traces.mjs";

const { BY_HAND_SETS = 12 } = process.env;

const burstLeft = ({ length, ioEvery, done }) =>
  Math.min(length - done, ioEvery ? ioEvery - (done % ioEvery) : Infinity);

/** The job with the least key runs. On a tie, it is the running job, or else the first to come. */
function byHand(specs, { keyOf, preemptive, cores }) {
  const jobs = specs.map((spec) => ({ ...spec, done: 0, waiting: 0, wakes: spec.arrival }));
  let ready = [];
  let running = [];
  for (let now = 0; jobs.some((each) => !each.turnaround); now++) {
    const woken = jobs.filter((each) => each.wakes === now);
    ready.push(...woken.filter((each) => !each.done), ...woken.filter((each) => each.done));
    const hasCore = (each) => Number(running.includes(each));
    const order = (a, b) =>
      (preemptive ? 0 : hasCore(b) - hasCore(a)) || keyOf(a) - keyOf(b) || hasCore(b) - hasCore(a);
    running = [...ready].sort(order).slice(0, cores);
    for (const each of ready) if (!running.includes(each)) each.waiting++;
    for (const each of running) {
      each.response ??= now - each.arrival;
      const stops = burstLeft(each) === 1;
      each.done++;
      if (!stops) continue;
      ready = ready.filter((other) => other !== each);
      if (each.done === each.length) each.turnaround = now + 1 - each.arrival;
      else each.wakes = now + 1 + each.ioTime;
    }
    running = running.filter((each) => ready.includes(each));
  }
  return ["response", "turnaround", "waiting"].map((key) => jobs.map((each) => each[key]));
}

const byPriority = ({ priority }) => priority;

for (const [kernel, rule] of [
  [{ scheduler: "fifo" }, { keyOf: () => 0 }],
  [{ scheduler: "sjf" }, { keyOf: burstLeft }],
  [{ scheduler: "stcf" }, { keyOf: burstLeft, preemptive: true }],
  [{ scheduler: "priority" }, { keyOf: byPriority, preemptive: true }],
  [{ scheduler: "priority", preemptive: false }, { keyOf: byPriority }],
])
  for (const cores of [1, 3])
    test(`${JSON.stringify(kernel)} agrees with working by hand, on ${cores} of one queue`, () => {
      const draw = seeded(cores);
      for (let set = 0; set < BY_HAND_SETS; set++) {
        const ioTime = 1 + draw(5);
        const specs = Array.from({ length: 2 + draw(5 * cores) }, () => ({
          arrival: draw(2) * draw(20),
          length: 1 + draw(15),
          ioEvery: cores === 1 ? draw(6) : 0,
          ioTime,
          priority: draw(4),
        }));
        const queues = cores === 1 ? "per-core" : "shared";
        const run = schedule({ ...kernel, queues }, specs.map(job), { cores });
        assert.deepEqual(
          [run.response, run.turnaround, run.waiting],
          byHand(specs, { ...rule, cores }),
          JSON.stringify(specs),
        );
      }
    });
