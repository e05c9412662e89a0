// Many results files at once.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { json, scratch, switchlab } from "../support/command.mjs";
import { perfBench, wrongFiles } from "../support/machine.mjs";
import { resultsFile, row } from "../support/results.mjs";

const virtual = { arch: "x86-64", hypervisor: "KVM" };
const metal = { arch: "arm64", hypervisor: "none" };
const run = (syscall_ns, machine = virtual, more = {}) => ({
  ...resultsFile([row("clock", {}, [20]), row("syscall", {}, [syscall_ns])], machine),
  ...more,
});

function folderOf(files) {
  const cwd = scratch();
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), contents.format ? JSON.stringify(contents) : contents);
  }
  return { cwd };
}

test("a folder of identically named files gives a row each, and distributions by group", () => {
  const options = folderOf({
    "lab/a/results.json": run(100),
    "lab/b/results.json": run(300, virtual, {
      skipped: [{ experiment: "move", reason: "one CPU" }],
    }),
    "lab/c/RESULTS.JSON": run(50, metal),
    "lab/c/._results.json": "a resource fork",
    "lab/c/report.pdf": "not a submission",
  });
  const { submissions, groups } = json(["compare", "lab"], options);
  assert.deepEqual(
    submissions.map((one) => [one.path, one.platform, one.figures.syscall_ns, one.skipped]),
    [
      ["lab/a/results.json", "virtual", 100, []],
      ["lab/b/results.json", "virtual", 300, ["move"]],
      ["lab/c/RESULTS.JSON", "bare metal", 50, []],
    ],
  );
  assert.equal(submissions[0].figures.move_ns, null);
  assert.deepEqual(
    Object.fromEntries(groups.map((group) => [group.name, group.figures.syscall_ns.median])),
    { all: 100, virtual: 200, "bare metal": 50, "x86-64": 200, arm64: 50 },
  );
});

test("bad and duplicate files are named, and the rest still load", () => {
  const copy = run(100, metal, { label: "all my own work" });
  copy.measurements.reverse();
  const options = folderOf({
    "a.json": run(100),
    "b.json": "{",
    "c.json": copy,
    "d.json": run(200),
  });
  const paths = ["a.json", "b.json", "c.json", "d.json", "e.json"];
  const { status, stdout, stderr } = switchlab(["compare", ...paths, "--json"], options);
  assert.equal(status, 1);
  assert.match(stderr, /b.json: .*\n.*c.json: has the same samples as a.json.*\n.*e.json: No such/);
  const { submissions, groups } = JSON.parse(stdout);
  assert.deepEqual(
    submissions.map((one) => `${one.status} ${one.same_samples_as}`),
    ["ok c.json", "rejected ", "duplicate a.json", "ok ", "rejected "],
  );
  assert.deepEqual([groups[0].count, groups[0].figures.syscall_ns.median], [2, 150]);
  const lines = switchlab(["compare", ...paths, "--csv"], options)
    .stdout.trim()
    .split("\n");
  assert.equal(lines.length, 1 + paths.length);
  assert.match(lines[5], /^e.json,rejected,No such file/);
});

test("names and labels stay text in the CSV and the terminal", () => {
  const options = folderOf({
    "=1+1.json": run(1, virtual, { label: ' @SUM(1,"2")' }),
    "b.json": run(2, { cpu: "x;=2+2" }, { label: "\u001b[2J\u009b2J\r\nnext" }),
  });
  const compare = (...args) => switchlab(["compare", ...args], options).stdout;
  const lines = compare("=1+1.json", "b.json", "--csv").split("\n");
  assert.ok(lines[1].startsWith(`'=1+1.json,ok,,,"' @SUM(1,""2"")",`));
  assert.ok(lines[2].startsWith(`b.json,ok,,, [2J 2J  next,"x;'=2+2",`));
  for (const text of [compare("=1+1.json", "b.json"), compare("b.json")])
    assert.match(text, / \[2J 2J {2}next/);
});

test("an empty folder, and options that do not go together, are refused", () => {
  const options = folderOf({ "a.json": run(1), "b.json": run(2), "empty/notes.txt": "" });
  const status = (...args) => switchlab(["compare", ...args], options).status;
  assert.equal(status("empty"), 1);
  assert.equal(status(), 2);
  assert.equal(status("a.json", "--json", "--csv"), 2);
  assert.equal(status("a.json", "b.json", "--machine"), 2);
  assert.equal(status("a.json", "--scenario", "first"), 2);
});

test("other benchmarks are shown as theirs, beside the probe's figure in the same unit", () => {
  const trip = { peer: "process", placement: "same", channel: "pipe" };
  const options = folderOf({
    "own.json": resultsFile([row("self-pipe", {}, [500]), row("pingpong", trip, [4000])]),
    "perf.txt":
      "# Running 'sched/pipe' benchmark:\n# Executed 1000000 pipe operations between two processes\n\n" +
      "     Total time: 4.200 [sec]\n\n       4.200000 usecs/op\n         238095 ops/sec\n",
    "lat.txt": '\n"size=0k ovr=0.50\n2 1.60\n',
  });
  const { stdout } = switchlab(["compare", "own.json", "perf.txt", "lat.txt"], options);
  assert.match(stdout, /perf bench sched pipe.*4.2 µs +a round trip +4 µs on one core/);
  assert.match(stdout, /lat_ctx.*1.6 µs +a switch +1.5 µs/);
  assert.equal(json(["compare", "perf.txt", "own.json"], options).benchmark[0].ns, 4200);
});

test("results count under any name, and a folder's other files are named in one line", () => {
  const options = folderOf({
    "lab/a.json": run(100),
    "lab/b.json.txt": run(200),
    "lab/c.txt": run(300),
    "lab/d.json.txt": "",
    "lab/perf.txt": perfBench,
    ...Object.fromEntries([1, 2, 3, 4].map((i) => [`lab/report${i}.pdf`, "%PDF-1.7"])),
  });
  const { status, stdout, stderr } = switchlab(["compare", "lab", "--json"], options);
  const { submissions, passed_over, benchmark } = JSON.parse(stdout);
  assert.deepEqual(
    submissions.map(({ path, status }) => `${path} ${status}`),
    ["lab/a.json ok", "lab/b.json.txt ok", "lab/c.txt ok", "lab/d.json.txt rejected"],
  );
  assert.equal(passed_over.length, 5);
  assert.match(passed_over[1].problem, /a PDF/);
  assert.match(stderr, /^.*passed over.*lab\/perf.txt.* and 2 more.*\n.*d.json.txt: .*empty\n$/);
  assert.deepEqual([status, benchmark], [1, undefined]);
});

test("a path that is given again has one row, and is no copy of itself", () => {
  const options = folderOf({ "lab/a.json": run(100), "lab/b.json": run(200) });
  const { submissions } = json(["compare", "lab", "lab/a.json", "lab"], options);
  assert.deepEqual(
    submissions.map(({ path, status, same_samples_as }) => [path, status, same_samples_as]),
    [
      ["lab/a.json", "ok", ""],
      ["lab/b.json", "ok", ""],
    ],
  );
});

test("every command says what a wrong file is", () => {
  for (const [name, [contents, words]] of Object.entries(wrongFiles)) {
    const options = folderOf({ [name]: contents });
    for (const command of ["compare", "explain", "run"]) {
      if (command === "run" && name === "scene.json") continue;
      const { status, stderr } = switchlab([command, name], options);
      assert.equal(status, 1, `${command} ${name}`);
      assert.match(stderr, words);
    }
  }
});

test("a fit is named after its label, or else its file, and the name stays text", () => {
  const options = folderOf({
    "a.json": run(1, virtual, { label: "={Ada}\n" }),
    "lab/b.json": run(1),
    "long.json": run(1, virtual, { label: "é".repeat(500) }),
  });
  const printed = (...args) => JSON.parse(switchlab(args, options).stdout);
  const fit = (path) => printed("compare", path, "--machine");
  assert.equal(fit("lab/b.json").name, "Fit of b.json");
  assert.equal(fit("long.json").name, `Fit of ${"é".repeat(30)}…`);
  assert.equal(fit("a.json").name, "Fit of =(Ada) ");
  const input = JSON.stringify(printed("compare", "a.json", "--scenario", "1"));
  assert.equal(switchlab(["run", "-"], { input }).stderr, "");
});
