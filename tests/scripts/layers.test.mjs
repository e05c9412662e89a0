import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "../support/command.mjs";

/** The faults that the check finds in a tree of these files, given as {path: text}. */
function faultsIn(files) {
  const tree = mkdtempSync(join(tmpdir(), "switchlab-layers-"));
  for (const folder of ["cli", "core", "probe", "wasm", "web"]) mkdirSync(join(tree, folder));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    writeFileSync(join(tree, path), text);
  }
  const script = join(root, "scripts/layers.mjs");
  const { status, stderr } = spawnSync("node", [script, tree], { encoding: "utf8" });
  rmSync(tree, { recursive: true });
  assert.equal(status, stderr ? 1 : 0);
  return stderr.split("\n").slice(0, -2);
}

const include = (...paths) => paths.map((path) => `#include "${path}"\n`).join("");

test("a folder may use itself, its sub-folders and anything lower", () => {
  const faults = faultsIn({
    "core/kernel/switch.c": include("core/kernel/sched/fair.h", "core/hardware/fast/lanes.h"),
    "core/kernel/sched/fair.h": `${include("core/kernel/task.h")}#include <stdio.h>\n`,
    "cli/probe.c": include("probe/probe.h", "core/report/report.h"),
    "probe/probe.h": include("core/workload/program.h"),
    "web/figure/figure.ts": 'import "lit";\nimport "./stage.ts";\nimport "../views/view.ts";',
    "web/course/outline.ts": 'import lab from "../../docs/lab.md";',
  });
  assert.deepEqual(faults, []);
});

test("an include that goes up, sideways or out of the core is refused", () => {
  for (const [file, header] of [
    ["core/hardware/fast/lanes.h", "core/formats/csv.h"],
    ["core/kernel/sched/fair.c", "core/sim/sim.h"],
    ["core/workload/program.c", "core/timeline/timeline.h"],
    ["core/report/report.c", "core/explain/explain.h"],
    ["core/report/report.c", "cli/command.h"],
    ["core/report/report.c", "wasm/bridge.h"],
    ["core/report/report.c", "probe/probe.h"],
    ["wasm/scene.c", "probe/probe.h"],
    ["probe/probe.c", "core/formats/results.h"],
    ["probe/probe.c", "core/sim/sim.h"],
    ["probe/probe.c", "core/kernel/tags.h"],
    ["probe/probe.c", "core/engine/clock.h"],
  ]) {
    const [fault, ...more] = faultsIn({ [file]: include(header) });
    assert.ok(fault?.startsWith(file) && fault.endsWith(`may not use ${header}`), header);
    assert.deepEqual(more, []);
  }
});

test("an include is followed however it is spelt", () => {
  for (const line of ['#include "../sim/sim.h"', "#  include <core/sim/sim.h>"])
    assert.deepEqual(faultsIn({ "core/util/text.c": line, "core/sim/sim.h": "" }), [
      "core/util/text.c: core/util may not use core/sim/sim.h",
    ]);
});

test("headers of one folder may not include each other in a circle", () => {
  const faults = faultsIn({
    "core/sim/a.h": include("core/sim/b.h"),
    "core/sim/b.h": include("core/sim/c.h"),
    "core/sim/c.h": include("core/sim/a.h"),
  });
  assert.deepEqual(faults, ["a cycle: core/sim/a.h → core/sim/b.h → core/sim/c.h → core/sim/a.h"]);
});

test("an import that goes up is refused, even of a type alone", () => {
  for (const line of [
    'import { Player } from "../figure/player.ts";',
    'import type { Source } from "../figure/player.ts";',
    'import {\n  type Source,\n} from "../figure/player.ts";',
    'import "../figure/player.ts";',
    'export * from "../figure/player.ts";',
    'let source: import("../figure/player.ts").Source;',
  ])
    assert.deepEqual(faultsIn({ "web/views/tlb.ts": line }), [
      "web/views/tlb.ts: web/views may not use web/figure/player.ts",
    ]);
  assert.deepEqual(faultsIn({ "wasm/host.ts": 'import "./client.ts";' }), [
    "wasm/host.ts: wasm/host.ts may not use wasm/client.ts",
  ]);
});

test("a new folder must be given a place", () => {
  assert.deepEqual(faultsIn({ "core/new/new.c": "", "web/new/new.ts": "" }), [
    "core/new/new.c: has no place in the layers",
    "web/new/new.ts: has no place in the layers",
  ]);
});
