// What holds under every policy: queues per core or shared, quotas, settings and great numbers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { job, printed, schedule } from "../support/jobs.mjs";
import { assertAbove } from "../support/scenes.mjs";

const sharable = ["fifo", "sjf", "stcf", "round-robin", "priority", "mlfq", "lottery", "stride"];
const policies = [...sharable, "eevdf"];
const short = [job({ length: 1 })];

test("three jobs share two cores evenly from one queue, at the price of migrations", () => {
  const jobs = [{ count: 3, program: "compute 12ms" }];
  const run = (queues) => schedule({ slice: "1 ms", queues }, jobs, { cores: 2 });
  assert.deepEqual(run("shared").turnaround, [17, 18, 18]);
  assert.deepEqual(run("per-core").turnaround, [18, 12, 18]);
  assertAbove(run("shared").totals.migrations, 10 * run("per-core").totals.migrations);
});

test("under every policy, no core is idle while a shared queue has a job", () => {
  const jobs = [{ count: 8, ...job({ arrival: 1, length: 12, ioEvery: 4, ioTime: 0.5 }) }];
  for (const scheduler of sharable) {
    const run = schedule({ scheduler, queues: "shared" }, jobs, { cores: 4, duration: "12 ms" });
    assert.equal(run.ledger_ns.idle, 4e6, scheduler);
  }
});

test("cores that share a queue spin on its lock", () => {
  const schedulerTimePerSwitch = (queues) => {
    const tasks = [{ count: 32, program: "forever (compute 1us, yield)" }];
    const fields = { machine: "textbook", cores: 16, duration: "1 ms" };
    const { ledger_ns, totals } = schedule({ queues }, tasks, fields);
    return ledger_ns.scheduler / totals.switches;
  };
  assertAbove(schedulerTimePerSwitch("shared"), 10 * schedulerTimePerSwitch("per-core"));
});

test("no core takes a task from a shared queue before its waker has put it there", () => {
  const tasks = [
    { program: "compute 10us, write p, compute 1s" },
    { blocked: true, program: "read p, compute 1us" },
    { program: "compute 20us" },
  ];
  const fields = { cores: 2, override: { costs: { wake: "1 ms" } } };
  assert.equal(schedule({ scheduler: "fifo", queues: "shared" }, tasks, fields).response[1], 1.01);
});

test("every policy enforces a quota", () => {
  const tasks = [{ quota: "4 ms", period: "10 ms", program: "compute 1s" }];
  for (const scheduler of policies) {
    const { user_ns } = schedule({ scheduler }, tasks, { duration: "200 ms" }).tasks[0];
    assertAbove(4e6, Math.abs(user_ns - 80e6));
  }
});

test("a run may begin with nobody there, and end before a job has come", () => {
  const jobs = [job({ arrival: 3, length: 1 }), job({ arrival: 50, length: 1 })];
  for (const scheduler of policies) {
    const run = schedule({ scheduler }, jobs, { duration: "10 ms" });
    assert.deepEqual(run.turnaround, [1, null]);
    assert.deepEqual([run.tasks[1].state, run.totals.mean_turnaround_ns], ["new", 1e6]);
  }
});

// A search of the queue at each pick, boost or unlock would take minutes here.
test("20,000 tasks that contend for a lock finish under every policy", () => {
  const tasks = [0, 1, 2, 3].map((priority) => ({
    count: 5000,
    priority,
    program: "compute {1 + i % 7}us, lock m, io 1us, unlock m, compute 5us",
  }));
  const settings = { slice: "2 us", boost: "50 us", ageing: "10 us", inheritance: true };
  for (const scheduler of policies) {
    const { status, stdout } = printed({ scheduler, ...settings }, tasks);
    assert.equal(status, 0, scheduler);
    assert.match(stdout, /and 19,974 more/);
  }
});

test("a setting that the policy ignores gets a warning, and changes nothing", () => {
  const jobs = [job({ length: 5, priority: 2, tickets: 7 }), job({ length: 5 })];
  const ignored = { slice: "1 ms", instructions: 1, boost: "1 ms", levels: [{}], ageing: "1 ms" };
  const { warnings, turnaround } = schedule({ scheduler: "fifo", ...ignored }, jobs);
  assert.deepEqual(turnaround, [5, 10]);
  assert.equal(schedule({ scheduler: "fifo" }, short).warnings, undefined);
  for (const name of [...Object.keys(ignored), "priority", "tickets"])
    assert.ok(
      warnings.some((text) => text.endsWith(`${name} does nothing under the fifo scheduler`)),
      name,
    );
});

test("SJF and STCF warn of a job without end, and run it last", () => {
  const endless = { background: true, program: "forever (compute 1ms)" };
  const bursty = { background: true, program: "forever (compute 1ms, io 1ms)" };
  for (const scheduler of ["sjf", "stcf"]) {
    const run = schedule({ scheduler }, [endless, job({ length: 50 })]);
    assert.match(run.warnings[0], /A computes forever/);
    assert.equal(run.turnaround[1], 50);
    assert.equal(schedule({ scheduler }, [bursty, ...short]).warnings, undefined);
  }
});

test("a run that starves a job until the limit says which job", () => {
  const hog = { background: true, program: "forever (compute 100s)" };
  const { stderr } = printed({ scheduler: "fifo" }, [hog, ...short]);
  assert.match(stderr, /may never end.*B has waited for a core since 0 ns, under the fifo/);
});

test("settings that cannot work are refused, with the cause", () => {
  const mlfq = { scheduler: "mlfq" };
  const shared = { queues: "shared" };
  for (const [kernel, task, message] of [
    [{ scheduler: "srtf" }, {}, /scheduler: .*fifo, sjf, stcf/],
    [{ ...mlfq, levels: [] }, {}, /levels: must be a list of 1 to 32/],
    [{ ...mlfq, levels: 3 }, {}, /levels: must be a list/],
    [{ ...mlfq, levels: ["10 ms"] }, {}, /levels\[0\]: must be an object/],
    [{ ...mlfq, levels: [{}, { slice: 0 }] }, {}, /levels\[1\]: slice: must be at least 1 ns/],
    [{ ...mlfq, levels: [{ allotment: 0 }] }, {}, /levels\[0\]: allotment/],
    [{ scheduler: "eevdf", ...shared }, {}, /eevdf scheduler needs a queue per core/],
    [shared, { cores: 1 }, /A chooses its cores/],
    [shared, { program: "migrate 1" }, /A chooses its cores/],
    [{}, { tickets: 0 }, /tickets/],
    [{}, { priority: -1 }, /priority/],
    [{}, { arrival: "-1 ms" }, /arrival/],
    [{}, { arrival: "1 ms", blocked: true, program: "read p" }, /arrives later cannot be blocked/],
    [{}, { program: "io" }, /io: needs a time/],
  ]) {
    const { status, stderr } = printed(kernel, [{ program: "compute 1ms", ...task }], { cores: 2 });
    assert.equal(status, 1, stderr);
    assert.match(stderr, message);
  }
});
