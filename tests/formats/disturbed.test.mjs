// What every reader of a results file makes of disturbance, and of a clock that is too coarse.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { vmstat } from "../explain/inputs.mjs";
import { json, root, switchlab } from "../support/command.mjs";
import { resultsFile, row } from "../support/results.mjs";

const busy = join(root, "tests/recordings/zen3-busy.json");
const quiet = [join(root, "samples/zen3.json"), join(root, "tests/recordings/zen3-2.json")];
const compare = (file) => json(["compare", "-"], { input: JSON.stringify(file) });

const selfPipe = row("self-pipe", {}, [500]);
const trip = (samples) => ({
  ...row("pingpong", { peer: "process", placement: "same", channel: "pipe" }, samples),
  batch: 200,
});
const watched = (rows, withheld) => ({ ...resultsFile(rows), run: { watched: true }, withheld });

test("an unwatched run beside busy loops is found out, and keeps only its short lone passes", () => {
  const { disturbed, warnings, handoff, noise, points, withheld } = json(["compare", busy]);
  assert.deepEqual([disturbed, handoff, noise], [true, null, null]);
  assert.match(warnings[0], /withheld, because other programs were using the CPU/);
  assert.deepEqual(
    [...new Set(points.map(({ experiment }) => experiment))],
    ["clock", "syscall", "self-pipe", "solo", "tlb-solo"],
  );
  assert.ok(points.every(({ measured_ns }) => measured_ns < 500000));
  const { measurements } = JSON.parse(readFileSync(busy, "utf8"));
  assert.equal(points.length + withheld.length, measurements.length);
});

test("the command's text says why there is no hand-off", () => {
  const { stdout } = switchlab(["compare", busy]);
  assert.match(stdout, /Warning: The run was disturbed/);
  assert.match(stdout, /Between processes +withheld, because other programs were using the CPU/);
});

test("output with no room for a warning gives it on standard error", () => {
  for (const option of ["--samples", "--points", "--machine"]) {
    const { status, stdout, stderr } = switchlab(["compare", busy, option]);
    assert.equal(status, 0);
    assert.doesNotMatch(stdout, /pingpong/);
    assert.match(stderr, /The run was disturbed/);
  }
});

test("a class marks the busy run, and not the slow but quiet ones", () => {
  const { submissions, groups } = json(["compare", busy, ...quiet]);
  assert.deepEqual(
    submissions.map(({ status }) => status),
    ["disturbed", "ok", "ok"],
  );
  const { figures } = groups[0];
  assert.deepEqual([figures.syscall_ns.count, figures.process_handoff_ns.count], [3, 2]);
  const { status, stdout } = switchlab(["compare", busy, "--csv"]);
  assert.equal(status, 0);
  assert.match(stdout, /zen3-busy\.json,disturbed,.*other programs were using the CPU/);
});

test("explain does not price a switch from withheld round trips", () => {
  const explain = (file) =>
    switchlab(["explain", "-", "--results", file], { input: vmstat({ cs: 50000 }) }).stdout;
  assert.match(explain(busy), /assumed,\s[^.]*withheld\s+because\s+other\s+programs/);
  assert.match(explain(quiet[0]), /measured,\s+in\s+your\s+probe\s+results/);
});

test("unwatched round trips alone are judged by the time slices that fell in them", () => {
  const interrupted = compare(resultsFile([selfPipe, trip([58409, 12372, 9266, 38734])]));
  assert.deepEqual([interrupted.disturbed, interrupted.handoff], [true, null]);
  assert.equal(compare(resultsFile([selfPipe, trip([7300, 9500, 7200, 9400])])).disturbed, false);
});

test("a burst that only one experiment met does not disturb an unwatched run", () => {
  const thread = (waiting_ns) => ({ ...row("oversubscribe", { threads: 1 }, [9e7]), waiting_ns });
  const chase = (cpu_ns) => ({ ...row("neighbour", { company: "none" }, [60000]), cpu_ns });
  const disturbed = (...rows) => compare(resultsFile([selfPipe, ...rows])).disturbed;
  assert.equal(disturbed(thread([3e7]), chase([59900])), false);
  assert.equal(disturbed(thread([20000]), chase([30000])), false);
  assert.equal(disturbed(thread([3e7]), chase([30000])), true);
  assert.equal(disturbed(thread([3e7])), true);
});

test("heavy steal disturbs an unwatched run, and the load average never does", () => {
  const file = (run) => ({ ...resultsFile([selfPipe, trip([4000])], { cpus: 2 }), run });
  assert.match(compare(file({ steal_fraction: 0.3 })).warnings[0], /hypervisor took the CPU away/);
  assert.equal(compare(file({ load_start: 9 })).disturbed, false);
  assert.deepEqual(compare(file({ load_start: 9, watched: true })).warnings, []);
});

test("samples that the probe marked reach no figure", () => {
  const marked = { ...trip([4000, 4000]), disturbed_ns: { tasks: [90000], quota: [70000, 80000] } };
  const { disturbed, warnings, handoff, points } = compare(watched([selfPipe, marked], []));
  assert.equal(handoff.process.median_ns, 1500);
  assert.deepEqual([points[1].samples, points[1].disturbed_samples], [2, 3]);
  assert.equal(disturbed, true);
  assert.match(warnings[0], /50% of its samples are left out/);
});

test("a few retaken samples do not make a run disturbed", () => {
  const marked = { ...trip(Array(48).fill(4000)), disturbed_ns: { tasks: [9000, 9000] } };
  const { disturbed, warnings } = compare(watched([selfPipe, marked], []));
  assert.deepEqual([disturbed, warnings], [false, []]);
});

test("a file of nothing but withheld rows opens, and its reason stays text", () => {
  const reason = "a quota\u001b[2J throttled it";
  const input = JSON.stringify(watched([], [{ ...trip([]), reason }]));
  assert.equal(json(["compare", "-"], { input }).withheld[0].reason, reason);
  const { status, stdout } = switchlab(["compare", "-"], { input });
  assert.equal(status, 0);
  assert.ok(stdout.includes("throttled it") && !stdout.includes("\u001b"));
});

test("a bad withheld row is named", () => {
  const input = JSON.stringify(watched([selfPipe], [row("pingpong", {}, [])]));
  assert.match(switchlab(["compare", "-"], { input }).stderr, /withheld row 1: pingpong: params/);
});

test("a pass of a few ticks of a coarse clock is withheld, and that is no disturbance", () => {
  const pass = (bytes, ns) => row("solo", { bytes, pattern: "chase", access: "read" }, [ns]);
  const rows = [
    { ...row("clock", {}, [25]), batch: 200 },
    pass(4096, 100),
    { ...pass(8192, 161), passes_per_sample: 50 },
    pass(65536, 3200),
  ];
  const { disturbed, warnings, withheld } = compare(
    resultsFile(rows, { clock_resolution_ns: 100 }),
  );
  assert.deepEqual(
    withheld.map(({ params }) => params.bytes),
    [4096],
  );
  assert.equal(disturbed, false);
  assert.match(warnings[0], /the clock is too coarse/);
  assert.deepEqual(compare(resultsFile(rows, { clock_resolution_ns: 30 })).withheld, []);
});

test("the fit shares a cache between the two CPUs only where the file says so", () => {
  const caches = [32768, 1048576, 33554432].map((size_bytes, index) => ({
    level: index + 1,
    size_bytes,
    shared_by: [1, 4, 8][index],
  }));
  const shared = (shared_cache_level) => {
    const machine = { cpus: 16, cores: 16, pair: "hybrid", caches, shared_cache_level };
    const { l1, l2, l3 } = compare(resultsFile([selfPipe], machine)).fitted.machine;
    return [l1.shared, l2.shared, l3.shared];
  };
  assert.deepEqual(shared(3), [false, false, true]);
  assert.deepEqual(shared(0), [false, false, false]);
});
