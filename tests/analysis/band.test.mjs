// Each prediction's band, and the worst prediction, as the command shows them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { json, root, switchlab } from "../support/command.mjs";

const file = join(root, "samples/zen3.json");
const { points, scores } = json(["compare", file]);
const checks = points.filter(({ role }) => role === "check");
const banded = checks.filter(({ band_low_ns }) => band_low_ns !== null);
const { stdout } = switchlab(["compare", file]);

test("a band holds its prediction, and only check points have one", () => {
  assert.ok(banded.length > 200);
  for (const point of banded)
    assert.ok(point.band_low_ns <= point.predicted_ns && point.predicted_ns <= point.band_high_ns);
  assert.ok(points.every(({ role, band_low_ns }) => role === "check" || band_low_ns === null));
});

test("the score counts the measurements that lie in their bands", () => {
  const inside = banded.filter(
    (point) => point.band_low_ns <= point.measured_ns && point.measured_ns <= point.band_high_ns,
  );
  assert.deepEqual([scores.checks.banded, scores.checks.inside], [banded.length, inside.length]);
  assert.match(stdout, new RegExp(`All check points .* ${inside.length} of ${banded.length}\\n`));
});

test("the CSV gives the same bands", () => {
  const [header, ...lines] = switchlab(["compare", file, "--points"]).stdout.trim().split(/\r?\n/);
  assert.match(header, /,band_low_ns,band_high_ns$/);
  const index = points.indexOf(banded[0]);
  const high = Number(lines[index].split(",").at(-1));
  assert.ok(Math.abs(high / banded[0].band_high_ns - 1) < 1e-3);
});

test("the most wrong points are ranked by their factor, too low or too high", () => {
  const factor = ({ error }) => Math.max(1 + error, 1 / (1 + error));
  const expected = [...checks].sort((a, b) => factor(b) - factor(a)).slice(0, 5);
  const listed = stdout.split("most wrong")[1].match(/^ +\d+ /gm);
  assert.deepEqual(
    listed.map(Number),
    expected.map((point) => points.indexOf(point)),
  );
});
