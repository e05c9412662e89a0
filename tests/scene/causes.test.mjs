// A caption or an answer names the cause that the run shows, wherever the knobs suggest another.
import assert from "node:assert/strict";
import { test } from "node:test";
import { scenario, scene } from "../support/scenes.mjs";

const story = (name, knobs, grain) => scene(name, knobs, "--grain", grain).steps.join("\n");

const tlbCauses = [
  [{ tagging: "none" }, /Every switch flushes the TLB/],
  [{ tagging: "none", flush: "off", pages: 8, entries: 4 }, /\. The pages do not all fit/],
  [{ tagging: "pcid", processes: 6 }, /Each page misses once/],
  [{ tagging: "pcid", processes: 7 }, /six PCID slots/],
  [{ tagging: "pcid", processes: 7, pages: 8 }, /\. The pages do not all fit/],
  [{ tagging: "pcid", processes: 6, pages: 8 }, /The tags survive, but the pages do not all fit/],
  [{ tagging: "asid", processes: 16 }, /The tags survive, but the pages do not all fit/],
  [{ tagging: "asid", "asid-bits": 2, processes: 4 }, /too few ASIDs/],
  [{ tagging: "asid", "asid-bits": 2, processes: 16 }, /too few ASIDs/],
  [{ tagging: "asid", "asid-bits": 2, processes: 4, pages: 64 }, /\. The pages do not all fit/],
];
for (const [knobs, cause] of tlbCauses)
  test(`tlb: at ${JSON.stringify(knobs)} the answer says ${cause.source}`, () =>
    assert.match(scene("tlb", knobs).answer, cause));

test("migration: copies are credited only for data that stays in a core's own caches", () => {
  assert.match(scene("migration").answer, /Both cores can keep a copy/);
  assert.match(story("migration", {}, "pass"), /reading leaves any copy/);
  for (const knobs of [{ bytes: "36K" }, { bytes: "8M" }, { bytes: "1M", machine: "apple-m1" }]) {
    assert.match(scene("migration", knobs).answer, /too large to stay in a core's own caches/);
    assert.doesNotMatch(story("migration", knobs, "pass"), /reading leaves any copy/);
  }
});

test("migration: written lines follow A, unless there are far too many to matter", () => {
  const written = (bytes) => ({ access: "write", bytes });
  assert.match(scene("migration", written("24K")).answer, /has to follow A/);
  assert.match(scene("migration", written("1M")).answer, /too large to stay/);
  assert.match(story("migration", written("24K"), "pass"), /took the lines away/);
  assert.match(story("migration", written("48K"), "pass"), /only in the other core's caches/);
  assert.doesNotMatch(story("migration", written("48K"), "pass"), /took the lines away/);
});

test("private misses are those of the last cache that a core has to itself", () => {
  const totals = (machine) =>
    scenario({ machine, tasks: [{ program: "repeat 3 (sweep 192KiB)" }] }).totals;
  const [textbook, m1] = [totals("textbook"), totals("apple-m1")];
  assert.deepEqual(
    [textbook.private_misses, m1.private_misses],
    [textbook.l2_misses, m1.l1_misses],
  );
  assert.ok(textbook.l1_misses > textbook.l2_misses && m1.l1_misses > m1.l2_misses);
});

test("warmup: a slow start is put down to lines or to TLB entries, whichever cost more", () => {
  const usual = story("warmup", {}, "batch");
  assert.match(usual, /^A's .* fetching back lines that B pushed out/m);
  assert.match(usual, /^B's .* fetching back lines that A pushed out/m);
  assert.doesNotMatch(usual, /TLB/);
  const knobs = { l2: "2M", "bytes-a": "48K", "bytes-b": "256K" };
  assert.match(story("warmup", knobs, "batch"), /TLB entries that . pushed out/);
});

test("pingpong: the figure is about waking up only where waking takes most of it", () => {
  const answer = (wake) => scene("pingpong", { placement: "cross", "idle-wake": wake }).answer;
  assert.match(answer("5us"), /mostly about waking up/);
  assert.match(answer("200ns"), /mostly system calls/);
});

test("oversubscription: the price is waiting only where a thread has waited for a core", () => {
  const answer = (threads, lock) =>
    scene("oversubscription", { threads, cores: 64, "shared-lock": lock }).answer;
  assert.match(answer(65, "off"), /The price is waiting/);
  assert.match(answer(65, "on"), /Nobody waits for a core/);
  assert.match(answer(64, "off"), /the same run/);
});

test("predictor: each reason for having no barrier is told apart", () => {
  for (const [knobs, reason] of [
    [{ ibpb: "off", "opt-in": "on" }, /Barriers are off/],
    [{}, /Neither process asked/],
    [{ ibpb: "always", peer: "thread" }, /Threads share an address space/],
  ])
    assert.match(story("predictor", knobs, "turn"), reason);
});

const phases = (kernel, tasks) =>
  scenario({ kernel: { arch: "x86-64", ...kernel }, tasks }, {}, "--grain", "phase").steps.join(
    "\n",
  );

test("a barrier is put down to a protected process only if the kernel waits to be asked", () => {
  const tasks = (protect) => [{ count: 2, protect, program: "yield" }];
  assert.match(
    phases({ ibpb: "conditional" }, tasks(true)),
    /One of the two processes is protected/,
  );
  assert.match(phases({ ibpb: "always" }, tasks(false)), /This kernel protects every process/);
});

test("no caption claims a flush, or a tag, that the kernel leaves out", () => {
  const tasks = [{ count: 7, program: "yield, yield" }];
  for (const [kernel, claim, truth] of [
    [{ tagging: "pcid" }, /which is flushed/, /which should be flushed, but is not/],
    [{ tagging: "asid", asid_bits: 2 }, /whole TLB is flushed/, /whole TLB should be flushed/],
    [{ tagging: "none", pti: true }, /that flushes the TLB/, /that should flush the TLB/],
  ]) {
    assert.match(phases(kernel, tasks), claim);
    const unflushed = phases({ ...kernel, flush: false }, tasks);
    assert.match(unflushed, truth);
    assert.doesNotMatch(unflushed, claim);
    assert.doesNotMatch(unflushed, /under another tag/);
  }
});
