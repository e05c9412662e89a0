// User-level threads, and the kernel threads that carry them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../support/core.mjs";
import { assertNear, refusal, scenario, scenarioFile, watch } from "../support/scenes.mjs";

const carriers = (count, fields) => ({ name: "K", count, carrier: true, ...fields });
const threads = (...programs) =>
  programs.map((program, index) => ({ name: "ABCD"[index], on: "K", program }));
const onOne = (...programs) => ({ tasks: [carriers(1), ...threads(...programs)] });

test("a yield passes to the next user thread in turn, and the kernel sees nothing", () => {
  const fields = onOne(...Array(3).fill("compute 1us, yield, compute 1us"));
  assert.deepEqual(watch(fields, ["turn"], "{event.task}"), ["B", "C", "A", "B", "C"]);
  const { totals, system_ns, elapsed_ns, costs_ns, task } = scenario(fields);
  assert.deepEqual([totals.user_switches, totals.switches, totals.calls, system_ns], [5, 0, 0, 0]);
  assert.equal(elapsed_ns, 6000 + 5 * costs_ns.user_switch);
  assert.deepEqual([task.B.user_switches, task.B.ledger_ns.useful], [2, 2000]);
});

test("a yield with nobody else ready is no switch", () => {
  assert.equal(scenario(onOne("yield, yield")).totals.user_switches, 0);
});

test("each user thread keeps its own registers, through both kinds of switch", () => {
  const program = (n) => `load ${n}, yield, square, compute 3us, yield, add, sleep 1us, mul`;
  const tasks = [carriers(2), ...threads(program(2), program(3), program(5))];
  const { task, totals } = scenario({ kernel: { slice: "2 us" }, tasks });
  assert.deepEqual(
    [task.A, task.B, task.C].map(({ registers }) => registers.acc),
    [16, 81, 625],
  );
  assert.ok(totals.involuntary > 0 && totals.first_wrong === 0);
});

test("nothing preempts a user thread", () => {
  const { task, costs_ns } = scenario(onOne("compute 50ms", "compute 1us"));
  assert.ok(task.B.response_ns >= 50e6 && task.B.waited_ns >= 50e6 - costs_ns.user_switch);
});

test("a blocking call stops every user thread on its only carrier, but not with a second", () => {
  for (const call of ["sleep 1ms", "io 1ms", "read data"]) {
    const writer = { background: true, program: "sleep 1ms, write data" };
    const response = (count) =>
      scenario({ tasks: [carriers(count), ...threads(call, "compute 1us"), writer] }).task.B
        .response_ns;
    assert.ok(response(1) > 1e6 && response(2) < 1e4, call);
  }
});

test("a user thread shares its carrier's state, and counts the carrier's wait as its own", () => {
  const hog = { background: true, program: "forever (compute 1ms)" };
  const fields = { tasks: [carriers(1), ...threads("compute 5ms, sleep 1ms"), hog] };
  const states = watch(fields, ["turn"], "{tasks.K.state} {tasks.A.state}");
  assert.deepEqual(states.slice(0, 3), ["ready ready", "running running", "blocked blocked"]);
  const { task } = scenario(fields);
  assert.equal(task.A.waited_ns, task.K.waited_ns);
});

test("carriers run user threads side by side, one per core", () => {
  const elapsed = (count) =>
    scenario({ cores: 4, tasks: [carriers(count), { count: 8, on: "K", program: "compute 1ms" }] })
      .elapsed_ns;
  for (const count of [1, 2, 4]) assertNear(elapsed(count), 8e6 / count, 0.01);
});

test("wait, signal and locks block only the user thread, with no system call", () => {
  const { totals } = scenario(
    onOne(
      "repeat 3 (signal ping, wait pong), lock m, yield, unlock m",
      "repeat 3 (wait ping, signal pong), yield, lock m, unlock m",
    ),
  );
  assert.deepEqual([totals.calls, totals.lock_waits, totals.exited], [0, 1, 2]);
});

test("a carrier with nothing to run sleeps, and a broadcast brings all of them back", () => {
  const waiters = { count: 3, on: "K", program: "wait go, compute 1ms" };
  const tasks = [carriers(4), ...threads("compute 1ms, broadcast go, compute 1ms"), waiters];
  const { elapsed_ns, ledger_ns, warnings } = scenario({ cores: 4, tasks });
  assertNear(ledger_ns.idle, 3e6, 0.02);
  assertNear(elapsed_ns, 2e6, 0.02);
  assert.equal(warnings, undefined);
});

test("two runtimes keep their threads apart, and talk through a pipe", () => {
  const tasks = [
    carriers(1),
    carriers(1, { name: "L" }),
    { name: "A", on: "K", program: "write there, read back" },
    { name: "B", on: "L", program: "read there, write back" },
  ];
  assert.equal(scenario({ tasks }).totals.user_switches, 1);
});

test("a deadlock among user threads is named", () => {
  assert.match(
    refusal(onOne("lock a, yield, lock b", "lock b, yield, lock a")),
    /A waits for the lock "b", which B holds; B waits for the lock "a", which A holds/,
  );
});

test("a read that blocks the only carrier is a deadlock if the writer needs that carrier", () => {
  const programs = ["read data", "write data"];
  const hog = { background: true, program: "forever (compute 1ms)" };
  for (const others of [[], [hog]])
    assert.match(
      refusal({ duration: "1 s", tasks: [carriers(1), ...threads(...programs), ...others] }),
      /A waits for the pipe "data".*That blocks its carrier K, so B cannot run/,
    );
  assert.equal(scenario({ tasks: [carriers(2), ...threads(...programs)] }).totals.exited, 2);
});

test("a ready thread is stuck if a background thread has blocked its carrier for good", () => {
  const tasks = [carriers(1), { on: "K", background: true, name: "X", program: "read data" }];
  assert.match(
    refusal({ tasks: [...tasks, ...threads("compute 1us")] }),
    /A waits for a carrier; X waits for the pipe "data"/,
  );
});

for (const [fault, fields, message] of [
  ["no such carriers", { tasks: threads("yield") }, /on: no earlier entry .* is named "K"/],
  ["no carriers at all", { tasks: [carriers(0), ...threads("yield")] }, /no carriers in "K"/],
  ["a carrier's program", { tasks: [carriers(1, { program: "yield" })] }, /program: a carrier/],
  ["a carrier in the kernel", { tasks: [carriers(1, { kernel: true })] }, /kernel: a carrier/],
  [
    "a kernel's setting on a user thread",
    { tasks: [carriers(1), { on: "K", nice: 1, program: "yield" }] },
    /nice: the kernel does not see a user thread/,
  ],
  [
    "a runtime's lock used from outside",
    { tasks: [...onOne("lock m").tasks, { name: "X", program: "lock m" }] },
    /the user thread A uses "m" without the kernel, so X cannot/,
  ],
  [
    "requests sent to a runtime's signal",
    { ...onOne("wait jobs"), arrivals: { pipe: "jobs", rate: 10 } },
    /so arrivals cannot/,
  ],
  [
    "an unlock by another thread",
    onOne("lock m, yield", "unlock m"),
    /B unlocks "m", which A holds/,
  ],
])
  test(`${fault} is refused with its cause`, () => assert.match(refusal(fields), message));

test("the captions tell each thing that a runtime does", () => {
  const fields = onOne("yield, signal go, wait never, yield", "wait go, signal never");
  const story = scenario(fields, {}, "--steps", "--grain", "phase").steps.join("\n");
  assert.match(story, /A yields, and K switches to B in 30 ns, without entering the kernel\./);
  assert.match(story, /B waits for “go”, and K switches to A/);
  assert.match(story, /A's signal makes B ready, with no system call\./);
  assert.match(story, /B has finished, and K switches to A/);
});

test("WebAssembly runs M:N threads exactly as the command does", async () => {
  const program =
    "repeat 20 (sweep 8KiB chase write, lock m, compute 2us random, yield, unlock m, io 3us random)";
  const fields = { cores: 3, tasks: [carriers(4), { count: 9, on: "K", program }] };
  const handle = await open("scene_open", {}, JSON.stringify(scenarioFile(fields)));
  const { outline } = await handle.run("scene_run");
  handle.close();
  const native = scenario(fields);
  for (const key of ["elapsed_ns", "ledger_ns", "totals"])
    assert.deepEqual(outline.results[0][key], native[key]);
});
