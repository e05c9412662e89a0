// What each of a fitted machine's refinements does, on the textbook machine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json } from "../support/command.mjs";

/** The median of the scenario's timed samples, for each of so many accesses. */
function nsEach(accesses, machine, tasks, rest = {}) {
  const scenario = { format: "switchlab-scenario", version: 1, machine, tasks, ...rest };
  return json(["run", "-"], { input: JSON.stringify(scenario) }).samples.median_ns / accesses;
}
const alone = (program) => [{ program }];
const caches = {
  l1: { size: "32K", read: 1 },
  l2: { size: "128K", read: 4, stream_read: 1 },
  l3: { size: "4M", ways: 16, read: 15, stream_read: 1, stream_write: 1 },
  memory: { read: 150, stream_read: 4, stream_write: 4 },
  tlb: { entries: 1024 },
  tlb2: null,
};

test("outside traffic empties the last cache with time, though nothing switches", () => {
  const after = (gap, turnover) =>
    nsEach(
      8192,
      { ...caches, turnover },
      alone(`sweep 512K chase, compute ${gap}, start, sweep 512K chase, stop`),
    );
  assert.equal(after("100 ms", 0), 15);
  assert.ok(after("0.1 ms", "10 ms") < 16);
  assert.ok(after("9 ms", "10 ms") > 40 && after("9 ms", "10 ms") < 120);
  assert.ok(after("100 ms", "10 ms") > 149);
});

test("a slow pass loses to outside traffic what a quick one keeps", () => {
  const pass = (pattern) =>
    nsEach(
      32768,
      { ...caches, turnover: "0.6 ms" },
      alone(`sweep 2M write, repeat 3 (sweep 2M ${pattern}), start, sweep 2M ${pattern}, stop`),
    );
  assert.ok(pass("sequential") < 1.2);
  assert.ok(pass("chase") > 140);
});

test("a hashed TLB starts to miss before it is full, and still hits past full", () => {
  const walks = (pages, hashed) =>
    nsEach(
      pages,
      {
        l1: { size: "512K", read: 0 },
        l2: null,
        tlb: { entries: 1024, ways: 8, hashed },
        tlb2: null,
        walk: 1,
      },
      alone(`repeat 2 (touch ${pages}), start, touch ${pages}, stop`),
    );
  const rise = (hashed) => [768, 1280].map((pages) => walks(pages, hashed));
  const [even, hashed] = [rise(false), rise(true)];
  assert.ok(hashed[0] - even[0] > 0.15, `${even} ${hashed}`);
  assert.ok(even[1] - hashed[1] > 0.1, `${even} ${hashed}`);
});

test("a walk slows as its page tables leave L1, and more so under a host's", () => {
  const walk = (pages, tables) =>
    nsEach(
      pages,
      { ...caches, l2: { size: "2M", read: 4 }, walk: 10, ...tables },
      alone(`repeat 2 (touch ${pages} chase), flush, start, touch ${pages} chase, stop`),
    );
  const native = { cached_walks: true };
  const nested = { cached_walks: true, host_table_lines: 1 };
  assert.equal(walk(16, nested), walk(16, {}));
  assert.ok(walk(4096, native) > walk(4096, {}) + 0.5);
  assert.ok(walk(4096, nested) > walk(4096, native) + 2.9);
});

test("L1's prefetcher halves the refill of a few pages, and of no more", () => {
  const refill = (kib) =>
    nsEach(
      kib * 16,
      { ...caches, l2: { size: "2M", read: 4 }, l1_prefetch_pages: 4 },
      alone(`repeat 3 (sweep 128K shared, start, sweep ${kib}K chase, stop)`),
    );
  assert.ok(refill(16) < 2.8);
  assert.ok(refill(64) > 3.8);
});

test("pair_share is the share of misses, served by a cache, that fetch a partner", () => {
  const refill = (pair_share) =>
    nsEach(
      512,
      { ...caches, pair_prefetch: true, pair_share },
      alone("repeat 3 (sweep 1M shared, start, sweep 32K chase, stop)"),
    );
  for (const share of [0, 0.5, 1])
    assert.ok(Math.abs(refill(share) - (15 - (share * (15 - 4)) / 2)) < 0.5, `${share}`);
});

test("a line costs idle_transfer only if the core that has it is asleep", () => {
  const machine = { ...caches, transfer: { read: 30 }, idle_transfer: { read: 70 } };
  const mover = { program: "sweep 8K chase write, migrate 1, start, sweep 8K chase write, stop" };
  const spinner = { cores: 0, arrival: "1 ns", background: true, program: "compute 1 s" };
  const moved = (tasks) => nsEach(128, { ...machine, walk: 0 }, tasks, { cores: 2 });
  assert.ok(Math.abs(moved([mover]) - 70) < 2);
  assert.ok(Math.abs(moved([mover, spinner]) - 30) < 2);
});
