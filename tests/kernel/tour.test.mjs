// docs/tour.md stays true to the source that it walks through.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../support/command.mjs";
import { scenario } from "../support/scenes.mjs";

const inDocs = (path) => readFileSync(join(root, "docs", path), "utf8");
const tour = inDocs("tour.md");

test("everything that the tour names is in the file that it links", () => {
  const mentions = [...tour.matchAll(/`(\w+)` in \[[^\]]+\]\(([^)]+)\)/g)];
  assert.ok(mentions.length > 20);
  for (const [, name, path] of mentions)
    assert.match(inDocs(path), new RegExp(`^\\S.*\\b${name}[(;[]`, "m"), `${name} in ${path}`);
});

test("the tour's scenario takes as many steps and as long as it says", () => {
  const fields = JSON.parse(tour.match(/```json\n([^`]+)```/)[1]);
  const { steps, system_ns } = scenario(fields, {}, "--grain", "phase");
  assert.equal(steps.length - 1, tour.match(/^\d+\. /gm).length);
  assert.equal(system_ns, 1000);
});
