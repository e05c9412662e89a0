// The policies against OSTEP's simulators, when OSTEP is the path of a checkout of ostep-homework.
// OSTEP_SETS is the number of random job sets for each test.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { job, schedule } from "../support/jobs.mjs";
import { seeded } from "../support/traces.mjs";

const { OSTEP, OSTEP_SETS = 200 } = process.env;
const skip = !OSTEP && "OSTEP is not set";

const solved = (script, options) =>
  execFileSync("python3", [join(OSTEP, script), ...options.map(String), "-c"], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });

/** One column of the script's final statistics, by job number. */
function column(output, name) {
  const values = [];
  const row = new RegExp(`Job +(\\d+).* ${name}:? +([\\d.]+)`, "gi");
  for (const [, number, value] of output.split("Final statistics")[1].matchAll(row))
    values[number] = Number(value);
  return values;
}

function forEachSet(check) {
  const draw = seeded(14);
  const between = (least, most) => least + draw(most - least + 1);
  const several = (most, make) => Array.from({ length: between(1, most) }, make);
  for (let set = 0; set < OSTEP_SETS; set++) check({ between, several });
}

for (const [scheduler, policy] of [
  ["fifo", "FIFO"],
  ["sjf", "SJF"],
  ["stcf", "SJF"],
  ["round-robin", "RR"],
])
  test(`${scheduler} gives the times of scheduler.py's ${policy}`, { skip }, () =>
    forEachSet(({ between, several }) => {
      const lengths = several(8, () => between(1, 20));
      const slice = between(1, 8);
      const options = ["-p", policy, "-q", slice, "-l", lengths];
      const theirs = solved("cpu-sched/scheduler.py", options);
      const kernel = policy === "RR" ? { scheduler, slice: `${slice} ms` } : { scheduler };
      const ours = schedule(
        kernel,
        lengths.map((length) => job({ length })),
      );
      assert.deepEqual(
        [ours.response, ours.turnaround, ours.waiting],
        [column(theirs, "Response"), column(theirs, "Turnaround"), column(theirs, "Wait")],
        options.join(" "),
      );
    }),
  );

/** Small numbers, so that slices, arrivals, boosts and I/O often fall on one instant. */
const drawJobs = ({ between, several }) =>
  several(6, () => ({
    arrival: between(0, 1) * between(0, 30),
    length: between(1, 40),
    ioEvery: between(0, 8),
  }));

function compareWithMlfq(kernel, options, jobs, io) {
  const list = jobs.map(({ arrival, length, ioEvery }) => [arrival, length, ioEvery]).join(":");
  const all = [...options, "-i", io.ioTime, "-l", list];
  const theirs = solved("cpu-sched-mlfq/mlfq.py", all);
  const ours = schedule(
    kernel,
    jobs.map((each) => job({ ...each, ...io })),
  );
  assert.deepEqual(
    [ours.response, ours.turnaround],
    [column(theirs, "response"), column(theirs, "turnaround")],
    `${io.op}: ${all.join(" ")}`,
  );
}

const drawIo = ({ between }) => ({ ioTime: between(1, 8), op: ["io", "sleep"][between(0, 1)] });

for (const [flags, settings] of [
  [[], {}],
  [["-S"], { stay_after_io: true }],
  [["-I"], { wake_preempts: true }],
  [["-S", "-I"], { stay_after_io: true, wake_preempts: true }],
])
  test(`mlfq gives the times of ${["mlfq.py", ...flags].join(" ")}`, { skip }, () =>
    forEachSet((draws) => {
      const { between, several } = draws;
      const slices = several(4, () => between(1, 6));
      const allotments = slices.map(() => between(1, 3));
      const boost = between(0, 2) && between(1, 40);
      const levels = slices.map((slice, i) => ({ slice: `${slice} ms`, allotment: allotments[i] }));
      const kernel = { scheduler: "mlfq", levels, boost: `${boost} ms`, ...settings };
      const options = ["-Q", slices, "-A", allotments, "-B", boost, ...flags];
      compareWithMlfq(kernel, options, drawJobs(draws), drawIo(draws));
    }),
  );

// With -S and one level, mlfq.py is round robin with arrivals and I/O.
test("round robin with the preempted task first is mlfq.py with one level", { skip }, () =>
  forEachSet((draws) => {
    const slice = draws.between(1, 6);
    const kernel = { scheduler: "round-robin", slice: `${slice} ms`, arrival_first: false };
    compareWithMlfq(kernel, ["-Q", slice, "-S"], drawJobs(draws), drawIo(draws));
  }),
);
