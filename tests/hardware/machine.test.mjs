// Machine descriptions: the presets, their schema, and the fields that a fit adds.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { json, root, switchlab } from "../support/command.mjs";

const read = (...path) => JSON.parse(readFileSync(join(root, ...path), "utf8"));
const fitsSchema = new Ajv({ strict: false }).compile(read("schemas/machine.schema.json"));
const scenario = (machine, ...programs) => ({
  input: JSON.stringify({
    format: "switchlab-scenario",
    version: 1,
    machine,
    tasks: programs.map((program) => ({ program })),
  }),
});
const lastLapNs = (...args) => json(["run", "-"], scenario(...args)).samples.last_ns;

test("the presets and a fitted machine fit the schema", () => {
  const fitted = switchlab(["compare", join(root, "samples/sample.json"), "--machine"]).stdout;
  const presets = readdirSync(join(root, "data/machines")).map((name) =>
    read("data/machines", name),
  );
  for (const machine of [JSON.parse(fitted), ...presets])
    assert.ok(fitsSchema(machine), JSON.stringify(fitsSchema.errors));
});

test("the reader and the schema refuse the same faults", () => {
  const faults = [
    [{ l4: {} }, /unknown field "l4"/],
    [{ stream_walk: 2 }, /stream_walk: must be from 0 to 1/],
    [{ sample: 3 }, /sample: must be a power of two/],
    [{ l1: { sleep_loss: -1 } }, /l1: sleep_loss: must be from/],
  ];
  for (const [machine, message] of faults) {
    assert.match(switchlab(["run", "-"], scenario(machine, "syscall")).stderr, message);
    assert.ok(!fitsSchema(machine));
  }
});

// On the textbook machine a chased line takes 1 ns from L1, 4 ns from L2 and 80 ns from memory.
const timed = "start, sweep 32KiB chase, stop";

// Now and then a chase happens on the next line, which is prefetched.
const assertNear = (ns, expected) => assert.ok(Math.abs(ns / expected - 1) < 0.01, `${ns} ns`);

test("a sleep can cost a core its L1", () => {
  const program = `sweep 32KiB chase, sleep 1ms, ${timed}`;
  assertNear(lastLapNs({}, program), 512);
  assertNear(lastLapNs({ l1: { sleep_loss: "128 KiB" } }, program), 4 * 512);
});

test("the kernel's data for a task displaces lines on a visit to the kernel, and only then", () => {
  const machine = { task_footprint: "8 KiB" };
  const program = `sweep 32KiB chase, yield, ${timed}`;
  assertNear(lastLapNs(machine, `sweep 32KiB chase, sweep 32KiB chase, ${timed}`), 512);
  assert.ok(lastLapNs(machine, program) > 2 * lastLapNs({}, program));
  assert.ok(
    lastLapNs(machine, program, "sweep 64, yield") > 2 * lastLapNs({}, program, "sweep 64, yield"),
  );
});

test("pair prefetch serves half of a cold chase from L2", () => {
  assertNear(lastLapNs({ walk: 0 }, timed), 512 * 80);
  assertNear(lastLapNs({ walk: 0, pair_prefetch: true }, timed), 256 * 80 + 256 * 4);
});

test("a sequential pass waits for only its share of each page walk", () => {
  const program = "start, sweep 32KiB, stop";
  assertNear(lastLapNs({}, program) - lastLapNs({ stream_walk: 0.2 }, program), 7 * 25 * 0.8);
});
