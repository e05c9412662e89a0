// A chart that has no room for everything says so, and a fit uses every row.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json } from "../support/command.mjs";
import { open } from "../support/core.mjs";
import { resultsFile, row } from "../support/results.mjs";

const upTo = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1));
const chase = { bytes: 262144, pattern: "chase", access: "read" };

async function firstVariant(id, rows, benchmarks = []) {
  const results = await open("results_open", {}, JSON.stringify(resultsFile(rows)));
  const { charts } = await results.call("results_report", { benchmarks });
  results.close();
  return charts.find((chart) => chart.id === id).variants[0];
}

test("rings that are not drawn are owned up to, and still count in the sentence", async () => {
  const rings = (count) => [
    row("solo", chase, [1000]),
    ...upTo(count, (i) => row("ring", { ...chase, tasks: i + 1 }, [1000 * i])),
  ];
  const { caveat, sentence } = await firstVariant("working-set", rings(8));
  assert.equal(caveat, "Only the first 6 of 8 sizes of ring are drawn.");
  assert.match(sentence, /with 9 processes/);
  assert.equal((await firstVariant("working-set", rings(6))).caveat, "");
});

test("thread counts that are not drawn are owned up to, and still count in the sentence", async () => {
  const rows = upTo(10, (threads) => row("oversubscribe", { threads }, [1000 * threads]));
  const { caveat, sentence } = await firstVariant("oversubscription", rows);
  assert.match(caveat, /first 8 of 10 thread counts/);
  assert.match(sentence, /between 10 threads/);
});

test("page counts that get no variant are owned up to", async () => {
  const rows = upTo(7, (i) => row("tlb-ring", { tasks: 2, pages: 8 * i, peer: "process" }, [900]));
  assert.match((await firstVariant("tlb", rows)).caveat, /first 6 of 7 page counts/);
});

test("pasted figures that are not drawn are owned up to", async () => {
  const caveat = async (id, figure) =>
    (await firstVariant(id, [row("syscall", {}, [100])], upTo(70, figure))).caveat;
  const lat = { tool: "lat_ctx", ns: 1000, tasks: 2, bytes: 0 };
  const perf = { tool: "perf bench sched pipe", ns: 4000 };
  assert.match(await caveat("pingpong", () => perf), /first 64 of 70 figures/);
  assert.match(await caveat("lat-ctx", (tasks) => ({ ...lat, tasks })), /first 64 of 70 figures/);
  assert.match(await caveat("lat-ctx", (bytes) => ({ ...lat, bytes })), /first 64 of 70 sizes/);
});

test("the memory fit sees a row however many come before it", () => {
  const solo = (bytes, line_ns) => row("solo", { ...chase, bytes }, [(bytes / 64) * line_ns]);
  const rows = [...upTo(200, () => solo(8192, 1)), solo(2 ** 29, 150), solo(2 ** 30, 150)];
  const { figures } = json(["compare", "-"], { input: JSON.stringify(resultsFile(rows)) }).fitted;
  const { source, value } = figures.find(({ name }) => name === "Memory latency");
  assert.equal(source, "fitted");
  assert.ok(value > 100, `${value} ns`);
});
