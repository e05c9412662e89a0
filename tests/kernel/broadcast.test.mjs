// The broadcast operation, which wakes every waiter.
import assert from "node:assert/strict";
import { test } from "node:test";
import { refusal, scenario } from "../support/scenes.mjs";

const waiters = (count, program = "wait go, compute 1us") => ({
  name: "W",
  count,
  blocked: true,
  program,
});

test("a broadcast wakes every waiter, where a signal wakes one", () => {
  const finished = (wake) =>
    scenario({
      tasks: [{ program: `${wake} go, sleep 1ms` }, { ...waiters(5), background: true }],
    }).tasks.filter(({ name, state }) => name !== "A" && state === "exited").length;
  assert.deepEqual([finished("broadcast"), finished("signal")], [5, 1]);
});

test("the caller pays for one system call, and for a wake-up per waiter", () => {
  const { task, costs_ns } = scenario({ tasks: [{ program: "broadcast go" }, waiters(7)] });
  assert.equal(task.A.ledger_ns.wakeup, 7 * costs_ns.wake);
  const exit = costs_ns.syscall;
  assert.equal(task.A.ledger_ns.system_call, costs_ns.futex + exit);
});

test("a broadcast wakes a waiter whatever it asked for, and leaves the items alone", () => {
  const tasks = [{ program: "signal go 2, broadcast go, wait go 2" }, waiters(1, "wait go 3")];
  assert.equal(scenario({ tasks }).totals.exited, 2);
});

test("a task that starts to wait after a broadcast has missed it", () => {
  assert.match(
    refusal({ tasks: [{ program: "broadcast go" }, { program: "wait go" }] }),
    /B waits for the pipe "go", and no task that can run will write it\n/,
  );
});

test("a waiter is not called deadlocked while a broadcast may still come", () => {
  const tasks = [{ program: "repeat 100000 (compute 1us), broadcast go" }, waiters(1)];
  assert.equal(scenario({ tasks }).totals.exited, 2);
});

test("a lock cannot be broadcast to", () => {
  assert.match(refusal({ tasks: [{ program: "lock m, broadcast m" }] }), /broadcast: .*lock/);
});

test("the caption says how many were woken", () => {
  const tasks = [{ program: "broadcast go, broadcast go" }, waiters(3)];
  const { steps } = scenario({ tasks, grains: { call: ["call"] } }, {}, "--steps");
  assert.match(steps[1], /A's broadcast wakes 3 tasks, and pays for each wake-up\./);
  assert.match(steps[2], /No task is waiting, so A's broadcast is lost\./);
});
