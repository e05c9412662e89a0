import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratch, switchlab } from "../support/command.mjs";
import { open } from "../support/core.mjs";
import {
  assertFigures,
  explain,
  gnuTime,
  kinds,
  macosTime,
  nproc,
  patterns,
  probeResults,
  vmstat,
} from "./inputs.mjs";

const concerns = (input) => explain(input).findings.filter(({ level }) => level === "look");

function resultsFile(times) {
  const path = join(scratch(), "results.json");
  writeFileSync(path, probeResults(times));
  return path;
}

test("each pattern gets its finding", () => {
  for (const [kind, input] of patterns) assert(kinds(explain(input)).includes(kind), kind + input);
});

test("a high count alone is never a concern", () => {
  assert.deepEqual(concerns(vmstat({ cs: 2000000, us: 60, sy: 4 })), []);
  assert.deepEqual(concerns(gnuTime({ voluntary: 9e6, involuntary: 10, user: 9000 })), []);
  assert.deepEqual(concerns(gnuTime({ voluntary: 0, involuntary: 2500, user: 10 })), []);
  assert.deepEqual(concerns("ctxt 99999999999"), []);
});

test("macOS's involuntary switches are not taken for contention", () => {
  assert.deepEqual(concerns(macosTime), []);
});

test("the estimate comes from the reader's results, less the pipe calls", () => {
  const results = resultsFile({ alone: 500, same: 5000, cross: 21000 });
  assertFigures(explain(vmstat({ cs: 50000 }), "--results", results).estimate, {
    source: "measured",
    switch_low_ns: 2000,
    switch_high_ns: 10000,
    cores_low: 0.1,
    cores_high: 0.5,
  });
});

test("without a measured round trip, the estimate names its preset", () => {
  for (const options of [[], ["--results", resultsFile({ alone: 500 })]]) {
    const { estimate } = explain(vmstat({ cs: 50000 }), ...options);
    assert.match(estimate.text, /assumed, from the textbook preset/);
    assert(estimate.cores_low > 0 && estimate.cores_low < estimate.cores_high);
  }
});

test("the estimate never exceeds the CPU time used", () => {
  const { estimate } = explain(gnuTime({ voluntary: 5e6, involuntary: 0, user: 8 }));
  assert.equal(estimate.cores_high, 0.8);
});

test("the estimate never exceeds the kernel's time", () => {
  const pingPong = vmstat({ r: 2, cs: 500000, us: 6, sy: 44 });
  assertFigures(explain(nproc(2) + pingPong).estimate, { cores_high: 0.88 });
  const program = gnuTime({ voluntary: 5e6, involuntary: 0, user: 2, system: 6 });
  assertFigures(explain(program).estimate, { cores_high: 0.6 });
});

test("a machine of unknown size gets no high end of several cores", () => {
  const { estimate, summary } = explain(vmstat({ r: 2, cs: 500000, us: 6, sy: 44 }));
  assert.equal(estimate.cores_high, null);
  assert.match(summary, /at most the kernel's 44% of the machine/);
});

test("threads cannot take more than a core each", () => {
  const thread =
    "10:00:00 UID TGID TID cswch/s nvcswch/s Command\n10:00:01 0 - 5 900000.00 0.00 |__a";
  assert.equal(explain(thread).estimate.cores_high, 1);
});

test("results from one CPU give no high end", () => {
  for (const times of [
    { same: 5000 },
    { same: 5000, free: 5200 },
    { free: 5000, machine: { cpus: 8, allowed_cpus: 1 } },
  ]) {
    const results = resultsFile({ alone: 500, ...times });
    const { estimate, summary } = explain(vmstat({ cs: 50000 }), "--results", results);
    assertFigures(estimate, { switch_low_ns: 2000, switch_high_ns: null, cores_high: null });
    assert.match(summary, /10% of one core or more/);
  }
});

test("unpinned results from several CPUs do give one", () => {
  const results = resultsFile({ alone: 500, free: 21000, machine: { cpus: 8 } });
  assert.equal(explain(vmstat({ cs: 50 }), "--results", results).estimate.switch_high_ns, 10000);
});

test("a bad results file is named", () => {
  const { status, stderr } = switchlab(["explain", "-", "--results", "/dev/null"], { input: "" });
  assert.equal(status, 1);
  assert.match(stderr, /\/dev\/null: /);
});

test("the page's core gives the command's answer", async () => {
  const price = await open("explain_open");
  for (const [, input] of patterns)
    assert.deepEqual(await price.call("explain_text", {}, input), explain(input));
  price.close();
});
