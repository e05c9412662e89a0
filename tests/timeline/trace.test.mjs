// The trace-event export: the cores' slices, the tasks' states, and the flows between them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { switchlab } from "../support/command.mjs";
import { assertNear, scenarioFile, scene } from "../support/scenes.mjs";

/** Each process's tracks by name, with the slices and the halves of flows that are on them. */
function read(name, input) {
  const events = JSON.parse(switchlab(["run", name, "--trace"], { input }).stdout);
  const named = (kind) => events.filter((event) => event.name === kind);
  const tracksOf = ({ pid }) =>
    named("thread_name")
      .filter((track) => track.pid === pid)
      .map(({ tid, args }) => [args.name, events.filter((e) => e.tid === tid && e.ph !== "M")]);
  const processes = named("process_name").map((process) => [
    process.args.name,
    Object.fromEntries(tracksOf(process)),
  ]);
  return { events, ...Object.fromEntries(processes) };
}

const slicesOf = (track) => track.filter(({ ph }) => ph === "X");
const nanoseconds = (slices) => slices.reduce((sum, { dur }) => sum + 1000 * dur, 0);

test("slices never overlap on a track, and the cores' add up to the ledger", () => {
  const { Cores, Tasks } = read("counters");
  assert.deepEqual(Object.keys(Cores), ["core 0", "core 1", "core 2", "core 3"]);
  for (const track of [...Object.values(Cores), ...Object.values(Tasks)]) {
    let end = 0;
    for (const { ts, dur } of slicesOf(track)) {
      assert.ok(dur > 0 && ts >= end - 1e-6);
      end = ts + dur;
    }
  }
  const slices = Object.values(Cores).flat();
  const { ledger_ns } = scene("counters");
  for (const cause of ["useful", "scheduler"])
    assertNear(nanoseconds(slices.filter(({ cat }) => cat === cause)), ledger_ns[cause], 0.001);
  assert.ok(slices.some(({ args }) => args.task === "Sleep" && args.call === "sleep"));
});

const contended = JSON.stringify(
  scenarioFile({
    kernel: { slice: "1 ms" },
    tasks: [
      { name: 'A "1"', program: "lock m, compute 3ms, unlock m, sleep 1ms, compute 1ms" },
      { name: "B", program: "lock m, compute 500us, unlock m" },
    ],
  }),
);

test("a task's track has its states, and says what it is blocked on", () => {
  const { Tasks } = read("-", contended);
  const states = slicesOf(Tasks.B).map(({ name, args }) => [name, args.on].join(" ").trim());
  assert.deepEqual(states, ["ready", "running", "blocked in lock m", "ready", "running"]);
  const asleep = Tasks['A "1"'].filter(({ name }) => name === "blocked in sleep");
  assertNear(nanoseconds(asleep), 1e6, 1e-6);
});

// Perfetto binds a flow's start to the slice that holds it, and its finish to the next to begin.
test("each flow leads from the waker's running slice to the end of the other's wait", () => {
  const { events, Tasks } = read("pingpong");
  const starts = events.filter(({ ph }) => ph === "s");
  const finishes = new Map(events.filter(({ ph }) => ph === "f").map((half) => [half.id, half]));
  const slices = slicesOf(Object.values(Tasks).flat());
  assert.ok(starts.length > 390);
  assert.equal(finishes.size, starts.length);
  for (const start of starts) {
    const finish = finishes.get(start.id);
    const around = ({ tid, ts }) =>
      slices.find((slice) => slice.tid === tid && slice.ts < ts && ts < slice.ts + slice.dur);
    const next = slices.find(({ tid, ts }) => tid === finish.tid && ts > finish.ts);
    assert.notEqual(start.tid, finish.tid);
    assert.equal(around(start).name, "running");
    assert.equal(around(finish).name, "blocked in read");
    assert.equal(next.name, "ready");
  }
});

test("a task's track begins when it arrives, and ends when it exits", () => {
  const slices = slicesOf(read("inversion").Tasks.Middle);
  assert.deepEqual(
    slices.map(({ name, ts, dur }) => [name, ts, dur]),
    [["running", 4000, 8000]],
  );
});
