// What the probe writes, on this machine and on the ones that it can be made to resemble.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, root, scratch, switchlab } from "../support/command.mjs";
import {
  allowedCpus,
  allRows,
  linuxOnly,
  pretending,
  probe,
  readJson,
  rows,
  schema,
  valid,
} from "./support.mjs";

const experiments = schema.definitions.experiment.enum;
const twoCpus = { skip: linuxOnly.skip || (allowedCpus().length < 2 && "needs two CPUs") };
const quick = probe([]);

const reasons = (results) =>
  results.skipped
    .filter(({ reason }) => !reason.includes("--only"))
    .map(
      ({ experiment, params, reason }) => `${experiment} ${params?.placement ?? "all"}: ${reason}`,
    );

test("every experiment is either measured or skipped with a reason", () => {
  for (const name of experiments) {
    const skipped = quick.skipped.some((entry) => entry.experiment === name && !entry.params);
    assert.equal(rows(quick, name).length > 0, !skipped, name);
  }
  const keys = quick.measurements.map((row) => row.experiment + JSON.stringify(row.params));
  assert.equal(new Set(keys).size, keys.length);
});

test("the schema names every field that the probe writes", () => {
  const { machine, run, measurements } = schema.properties;
  const unknown = (object, { properties }) => Object.keys(object).filter((key) => !properties[key]);
  assert.deepEqual(unknown(quick.machine, machine), []);
  assert.deepEqual(unknown(quick.run, run), []);
  assert.deepEqual(
    quick.measurements.flatMap((row) => unknown(row, measurements.items)),
    [],
  );
});

test("the help names every experiment", () => {
  const words = switchlab(["probe", "--help"]).stdout.split(/[\s,]+/);
  assert.deepEqual(
    experiments.filter((name) => !words.includes(name)),
    [],
  );
});

test("it shows progress, then a summary and what to do next", () => {
  assert.match(quick.stderr, /round 3 of 3/);
  assert.match(quick.stdout, /median +middle half +switches\n +System call +\d/);
  assert.match(quick.stdout, /switchlab compare switchlab-results\.json/);
});

test("hand-offs on one CPU count at least the switches that they must make", linuxOnly, (t) => {
  if (!quick.run.switches_counted) return t.skip("this system reports no switch counts");
  const clean = { measurements: quick.measurements };
  for (const row of rows(clean, "pingpong", { placement: "same", channel: "pipe" }))
    assert.ok(row.switches_per_sample >= 1.9, JSON.stringify(row));
  for (const row of rows(clean, "tlb-ring")) assert.ok(row.switches_per_sample >= 0.7);
  for (const row of rows(clean, "counters", { workload: "sleep" })) assert.ok(row.voluntary > 0);
});

test("the sample is a whole default run", () => {
  const sample = valid(readJson(root, "samples/sample.json"));
  assert.equal(sample.run.mode, "default");
  assert.ok(sample.measurements.length > 200);
  assert.deepEqual(
    sample.skipped.map((entry) => entry.experiment),
    ["ring-free"],
  );
});

test("the file names no host, user or path", linuxOnly, () => {
  const env = { ...pretending('RELEASE="6.1.0-secret-build"'), USER: "secret", HOME: "/secret" };
  const { text, machine } = probe(["--only", "clock"], { env });
  assert.equal(machine.kernel, "6.1.0");
  assert.doesNotMatch(text, /secret/);
  assert.doesNotMatch(quick.text, /[" ]\/\w/);
});

test("a label is kept as typed", () => {
  const label = 'Zoë\'s "laptop"\n<b>\\';
  assert.equal(probe(["--only", "clock", "--label", label]).label, label);
});

test("--only takes any letter case, and -o - keeps standard output for the file", () => {
  const { stdout, stderr } = switchlab(["probe", "--only", "SYSCALL, clock", "-o", "-"]);
  const names = allRows(valid(JSON.parse(stdout))).map((row) => row.experiment);
  assert.deepEqual(names, ["clock", "syscall"]);
  assert.match(stderr, /System call/);
});

test("one allowed CPU, and not the first", linuxOnly, () => {
  const cpu = allowedCpus().at(-1);
  const command = ["taskset", "-c", `${cpu}`, binary];
  const results = probe(["--only", "pingpong,tlb-ring,move,handover,migrate"], { command });
  assert.equal(results.machine.home_cpu, cpu);
  assert.equal(results.machine.allowed_cpus, 1);
  assert.ok(rows(results, "tlb-ring").length > 0);
  const missing = ["move all", "handover all", "migrate all", "pingpong cross"];
  assert.deepEqual(
    reasons(results),
    missing.map((what) => `${what}: only one CPU is allowed`),
  );
  assert.match(results.stdout, /Skipped because only one CPU is allowed/);
  const nothing = () => probe(["--only", "move"], { command });
  assert.throws(nothing, /nothing can be measured, because only one CPU is allowed/);
});

test("where pinning is refused, ring-free stands in for ring", twoCpus, () => {
  const results = probe([], { env: pretending("PIN_RESULT=-1") });
  assert.equal(results.machine.pinning, false);
  assert.ok(rows(results, "ring-free").length > 100 && rows(results, "solo").length > 40);
  assert.ok(rows(results, "pingpong").every((row) => row.params.placement === "free"));
  for (const name of ["ring", "footprint"])
    assert.ok(reasons(results).includes(`${name} all: this system cannot pin a thread to a CPU`));
});

test("a pin that is accepted but ignored counts as none, as does --no-pin", twoCpus, () => {
  const env = pretending("PIN_RESULT=0");
  assert.equal(probe(["--only", "clock"], { env }).machine.pinning, false);
  assert.equal(probe(["--only", "clock", "--no-pin"]).machine.pinning, false);
});

test("a system that reports no switch counts gets none invented", linuxOnly, () => {
  const results = probe(["--only", "pingpong,counters"], { env: pretending("NO_COUNTS") });
  assert.equal(results.run.switches_counted, false);
  assert.doesNotMatch(results.text, /voluntary|switches_per_sample/);
  assert.match(results.stdout, /reports no switch counts/);
});

test("WSL2 is explained, with the file's Windows path", linuxOnly, () => {
  const tools = scratch();
  writeFileSync(join(tools, "wslpath"), '#!/bin/sh\necho "W:$2" | tr / "\\\\\\\\"\n', {
    mode: 0o755,
  });
  const release = 'RELEASE="5.15.153.1-microsoft-standard-WSL2"';
  const env = { ...pretending(release), PATH: `${tools}:${process.env.PATH}` };
  const { machine, stdout } = probe(["--only", "clock"], { env });
  assert.equal(machine.wsl, 2);
  assert.match(stdout, /This is WSL2/);
  assert.match(stdout, /In Windows, that is W:\\.*\\switchlab-results\.json/);
});

test("the ping-pong example is short, and compiles and runs with libc alone", linuxOnly, () => {
  const source = join(root, "examples/pingpong.c");
  const program = join(scratch(), "pingpong");
  assert.ok(readFileSync(source, "utf8").split("\n").length < 80);
  execFileSync("cc", ["-O2", "-Wall", "-Wextra", "-Werror", source, "-o", program]);
  const output = execFileSync(program, { encoding: "utf8" });
  const [, switches] = output.match(/^round trip +\d+ ns, with (\S+) switches\n.*\none switch/);
  assert.ok(Number(switches) >= 1.9 || !quick.run.switches_counted, output);
});
