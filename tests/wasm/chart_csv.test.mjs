import assert from "node:assert/strict";
import { test } from "node:test";
import { call } from "../support/core.mjs";

const rowsOf = async (chart) => (await call("chart_csv", chart)).split("\r\n");
const axes = { x: { label: "Size", unit: "bytes" }, y: { label: "Score" } };

test("a chart's CSV has a row for each point, with its spread and its note", async () => {
  const series = [
    { label: "Measured", points: [{ x: 1024, y: 1.5, low: 1, high: 2.25, note: "9 samples" }] },
    { label: "Model", points: [{ x: 2048, y: -3 }] },
  ];
  assert.deepEqual(await rowsOf({ ...axes, series }), [
    "series,Size (bytes),Score,low,high,note",
    "Measured,1024,1.5,1,2.25,9 samples",
    "Model,2048,-3,,,",
    "",
  ]);
});

test("on an axis of categories, a point goes by the nearest one's name", async () => {
  const x = { label: "Kind", categories: ["Threads", "Processes"] };
  const points = [-0.2, 0.8, 5].map((x) => ({ x, y: 1 }));
  const [, ...rows] = await rowsOf({ ...axes, x, series: [{ label: "A", points }] });
  assert.deepEqual(rows, ["A,Threads,1,,,", "A,Processes,1,,,", "A,5,1,,,", ""]);
});

test("a label stays one cell of text, and never becomes a formula", async () => {
  for (const [label, cell] of [
    ['Say "hi", Zoë', '"Say ""hi"", Zoë"'],
    ["=1+1", "'=1+1"],
    ["\t@x", "' @x"],
    ["a; -1", '"a;\' -1"'],
    ["two\r\nlines\u009b", "two  lines "],
  ]) {
    const [, row] = await rowsOf({ ...axes, series: [{ label, points: [{ x: 1, y: 2 }] }] });
    assert.equal(row, `${cell},1,2,,,`);
  }
});
