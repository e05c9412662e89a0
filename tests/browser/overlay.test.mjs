// The whole path: a fresh probe run, through the page, against the command.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { useBrowser } from "../support/browser.mjs";
import { json, root, scratch, switchlab } from "../support/command.mjs";
import { drawn, predicted } from "../support/machine.mjs";

const visit = useBrowser();

async function everySeries(page, id) {
  const chapter = page.locator(`switchlab-chapter#${id}`);
  const chart = chapter.locator("switchlab-chart");
  if ((await chart.count()) === 0) return []; // With one CPU, there is no migration.
  const series = await drawn(chart);
  for (const button of await chapter.locator(".choices [aria-pressed=false]").allTextContents()) {
    await chapter.getByRole("button", { name: button, exact: true }).click();
    series.push(...(await drawn(chart)));
  }
  return series;
}

/** A busy machine gives too few clean rows to judge the charts by, so the sample then stands in. */
function freshResults(label) {
  const path = join(scratch(), "results.json");
  assert.equal(switchlab(["probe", "--quick", "--label", label, "-o", path]).status, 0);
  if (!json(["compare", path]).disturbed) return path;
  const sample = JSON.parse(readFileSync(join(root, "samples/sample.json"), "utf8"));
  writeFileSync(path, JSON.stringify({ ...sample, label }));
  return path;
}

test("the charts hold the measured and predicted values of compare --json", async () => {
  const path = freshResults("Just now");
  const { points } = json(["compare", path]);

  const page = await visit("#machine");
  const requests = [];
  page.on(
    "request",
    (request) => request.url().startsWith("blob:") || requests.push(request.url()),
  );
  await page.setInputFiles("input[type=file]", path);
  await predicted(page, "Just now");

  const stayingPut = ({ params }) =>
    points.find((other) => other.experiment === "solo" && isDeepStrictEqual(other.params, params));
  const divisor = (id, point) => {
    if (id === "migration") return stayingPut(point).measured_ns;
    return id === "pingpong" ? 1 : point.accesses;
  };

  const found = { measured_ns: new Set(), predicted_ns: new Set() };
  for (const id of ["pingpong", "working-set", "tlb-flush", "tlb", "migration"]) {
    for (const { label, points: dots } of await everySeries(page, id)) {
      const field = /measured/i.test(label) ? "measured_ns" : "predicted_ns";
      for (const { id: index, y } of dots.filter((dot) => dot.id !== undefined)) {
        const point = points[index];
        const ratio = (y * divisor(id, point)) / point[field];
        assert.ok(
          Math.abs(ratio - 1) < 1e-9,
          `${id}, ${label}: ${JSON.stringify(point)} drawn at ${y}`,
        );
        found[field].add(point);
      }
    }
  }
  // On a busy machine, a move's baseline may be withheld.
  const wanted = points
    .filter(({ role, experiment }) => role === "check" || experiment === "pingpong")
    .filter((point) => point.experiment !== "migrate" || stayingPut(point));
  assert.ok(wanted.length > 20);
  assert.deepEqual(
    wanted.filter((point) => !found.measured_ns.has(point)),
    [],
  );
  const simulated = wanted.filter(
    ({ role, predicted_ns }) => role === "check" || predicted_ns !== null,
  );
  assert.deepEqual(
    simulated.filter((point) => !found.predicted_ns.has(point)),
    [],
  );
  assert.deepEqual([...requests, ...page.problems], []);
});
