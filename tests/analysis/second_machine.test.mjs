// Two version 1 recordings from a Zen 3 guest, whose last cache is shared with busy neighbours.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { json, root } from "../support/command.mjs";

const factor = ({ predicted_ns, measured_ns }) =>
  Math.max(predicted_ns / measured_ns, measured_ns / predicted_ns);

function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

for (const path of ["samples/zen3.json", "tests/recordings/zen3-2.json"]) {
  test(`${path}: outside traffic is fitted from solo rows, and explains the last cache's edge`, () => {
    const { points, scores, fitted } = json(["compare", join(root, path)]);
    const { turnover, l3 } = fitted.machine;
    assert.ok(turnover > 2e6 && turnover < 12e6, `${turnover}`);
    assert.ok(l3.size >= 16 << 20 && l3.size <= 32 << 20, `${l3.size}`);

    const atTheEdge = points.filter(
      ({ experiment, params }) =>
        experiment === "ring" &&
        params.pattern === "chase" &&
        params.tasks * params.bytes === 8 << 20,
    );
    assert.equal(atTheEdge.length, 6);
    assert.ok(median(atTheEdge.map(factor)) <= 1.5);
    assert.ok(scores.checks.median <= 0.095, `${scores.checks.median}`);
  });
}
