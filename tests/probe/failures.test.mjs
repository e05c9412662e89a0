// However a run ends, it leaves no process behind and no damaged file.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { binary, scratch, switchlab } from "../support/command.mjs";
import { linuxOnly, pretending, probe, readJson, valid } from "./support.mjs";

const brief = ["probe", "--only", "clock"];

function folderWithEarlierResult() {
  const cwd = scratch();
  fs.writeFileSync(join(cwd, "out.json"), "earlier");
  return cwd;
}

function assertUntouched(cwd) {
  assert.deepEqual(fs.readdirSync(cwd), ["out.json"]);
  assert.equal(fs.readFileSync(join(cwd, "out.json"), "utf8"), "earlier");
}

function livingInGroup(group) {
  return fs.readdirSync("/proc").flatMap((pid) => {
    try {
      const status = fs.readFileSync(`/proc/${pid}/stat`, "utf8");
      const [state, , itsGroup] = status.slice(status.lastIndexOf(")") + 2).split(" ");
      return Number(itsGroup) === group && state !== "Z" ? [Number(pid)] : [];
    } catch {
      return []; // Not a process, or one that has just ended.
    }
  });
}

/** Starts a long run in a process group of its own, and waits until it is measuring. */
async function start(cwd, scope = ["--only", "ring"]) {
  const args = ["probe", ...scope, "-o", "out.json"];
  const child = spawn(binary, args, { cwd, detached: true });
  const run = { child, pid: child.pid, stderr: "", ended: once(child, "close") };
  child.stderr.on("data", (text) => (run.stderr += text));
  await once(child.stderr, "data");
  return run;
}

for (const [name, signal, toGroup] of [
  ["Ctrl-C", "SIGINT", true],
  ["a closed terminal", "SIGHUP", true],
  ["kill", "SIGTERM", false],
  ["kill -9", "SIGKILL", false],
])
  test(`${name} leaves no process, and the earlier file`, linuxOnly, async () => {
    const cwd = folderWithEarlierResult();
    const run = await start(cwd);
    await delay(100);
    process.kill(toGroup ? -run.pid : run.pid, signal);
    assert.deepEqual(await run.ended, [null, signal]);
    if (signal !== "SIGKILL") assert.match(run.stderr, /interrupted; nothing was saved/);
    // After kill -9 nobody waits for the children, so they need a moment to finish dying.
    else for (let i = 0; i < 100 && livingInGroup(run.pid).length; i++) await delay(50);
    assert.deepEqual(livingInGroup(run.pid), []);
    assertUntouched(cwd);
  });

test(
  "a killed child costs one point, and takes the rest of its ring with it",
  linuxOnly,
  async () => {
    const cwd = folderWithEarlierResult();
    const run = await start(cwd, ["--quick", "--only", "tlb-ring"]);
    // Children are short-lived, so hold the probe still while choosing one, and try until it ends.
    while (run.child.kill("SIGSTOP")) {
      await delay(5);
      const victim = livingInGroup(run.pid).find((pid) => pid !== run.pid);
      if (victim) spawnSync("sh", ["-c", `kill -9 ${victim}`]);
      run.child.kill("SIGCONT");
      await delay(20);
    }
    assert.deepEqual(await run.ended, [0, null]);
    const { skipped } = valid(readJson(cwd, "out.json"));
    assert.match(skipped.at(-1).reason, /a measuring process was killed by signal 9/);
    assert.deepEqual(livingInGroup(run.pid), []);
  },
);

test("a bad path is named before anything is measured", () => {
  const cwd = folderWithEarlierResult();
  for (const [path, cause] of [
    ["missing/out.json", /No such file/],
    ["missing/", /No such file/],
    ["", /No such file/],
    [".", /Is a directory/],
    ["out.json/inside", /Not a directory/],
    ["n".repeat(300), /too long/],
  ]) {
    const { status, stderr } = switchlab(["probe", "-o", path], { cwd });
    assert.equal(status, 1);
    assert.match(stderr, /^switchlab: cannot write/);
    assert.match(stderr, cause);
  }
  assertUntouched(cwd);
});

test("a folder that may not be written is found first, without -o too", () => {
  const cwd = scratch();
  fs.copyFileSync(binary, join(cwd, "switchlab"));
  fs.chmodSync(cwd, 0o555);
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const { status, stderr } = spawnSync("./switchlab", brief, { cwd, encoding: "utf8", ...user });
  fs.chmodSync(cwd, 0o755);
  assert.equal(status, 1);
  assert.equal(stderr, "switchlab: cannot write in the current folder: Permission denied\n");
});

test("too little room for the file is found first", () => {
  const cwd = folderWithEarlierResult();
  const script = 'ulimit -f 1; exec "$0" probe -o out.json';
  const { status, stderr } = spawnSync("sh", ["-c", script, binary], { cwd, encoding: "utf8" });
  assert.equal(status, 1);
  assert.match(stderr, /^switchlab: cannot write "out.json": File too large/);
  assertUntouched(cwd);
});

test("a disk that fills during the run costs no results", linuxOnly, () => {
  const env = { ...process.env, TMPDIR: scratch() };
  const { status, stderr } = switchlab([...brief, "-o", "/dev/full"], { env });
  assert.equal(status, 1);
  assert.match(stderr, /No space left on device/);
  valid(readJson(stderr.match(/the results are in (.*) instead/)[1]));
  assert.ok(fs.statSync("/dev/full").isCharacterDevice());
});

test("running out of pipes skips the larger rings, and says why", () => {
  const command = ["sh", "-c", 'ulimit -n 14; exec "$0" "$@"', binary];
  const { measurements, withheld, skipped, stdout } = probe(["--only", "tlb-ring"], { command });
  const failed = skipped.filter(({ params }) => params);
  assert.ok([...measurements, ...withheld].some(({ params }) => params.tasks === 2));
  assert.ok(failed.some(({ params }) => params.tasks === 10));
  assert.equal(measurements.length + withheld.length + failed.length, 54);
  assert.match(stdout, /Skipped because .*Too many open files.*\n +tlb-ring \(\d+ points\)/);
});

test("running out of memory skips the largest working sets", linuxOnly, () => {
  const command = ["sh", "-c", 'ulimit -v 20000; exec "$0" "$@"', binary];
  const { measurements, skipped } = probe(["--only", "tlb-solo"], { command });
  assert.ok(measurements.length > 0);
  assert.equal(skipped.at(-1).params.pages, 8192);
  assert.match(skipped.at(-1).reason, /could not reserve memory/);
});

test("where no thread can start, the other experiments go on", linuxOnly, () => {
  const env = pretending("NO_THREADS");
  const { measurements, withheld, skipped } = probe(["--only", "clock,footprint"], { env });
  assert.equal([...measurements, ...withheld].length, 1);
  assert.match(skipped.at(-1).reason, /could not start a thread/);
});

test("a run in which every point fails says why, and saves nothing", linuxOnly, () => {
  const cwd = folderWithEarlierResult();
  const env = { ...process.env, ...pretending("NO_THREADS") };
  const { status, stderr } = switchlab(["probe", "--only", "footprint", "-o", "out.json"], {
    cwd,
    env,
  });
  assert.equal(status, 1);
  assert.match(stderr, /nothing could be measured, because .*start a thread.*; nothing was saved/);
  assertUntouched(cwd);
});

test("a closed standard error costs no results", async () => {
  const cwd = scratch();
  const run = spawn(binary, brief, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  run.stderr.destroy();
  assert.deepEqual(await once(run, "close"), [0, null]);
  valid(readJson(cwd, "switchlab-results.json"));
});

test("runs without -o each get a new file, even at the same time", async () => {
  const cwd = scratch();
  fs.writeFileSync(join(cwd, "switchlab-results.json"), "earlier");
  await Promise.all([2, 3, 4].map(() => once(spawn(binary, brief, { cwd }), "close")));
  assert.equal(fs.readFileSync(join(cwd, "switchlab-results.json"), "utf8"), "earlier");
  for (const number of [2, 3, 4]) valid(readJson(cwd, `switchlab-results-${number}.json`));
  assert.equal(fs.readdirSync(cwd).length, 4);
});

test("-o replaces a file through a link, and keeps its permissions", () => {
  const cwd = folderWithEarlierResult();
  fs.chmodSync(join(cwd, "out.json"), 0o640);
  fs.symlinkSync("out.json", join(cwd, "it's a link"));
  const { stdout } = switchlab([...brief, "-o", "it's a link"], { cwd });
  valid(readJson(cwd, "out.json"));
  assert.equal(fs.statSync(join(cwd, "out.json")).mode & 0o777, 0o640);
  assert.ok(stdout.includes("compare 'it'\\''s a link'"), stdout);
});

test("bad usage is named", () => {
  for (const [args, message] of [
    [["--only", "pingpog"], /no experiment "pingpog": choose clock, /],
    [["--only", ""], /no experiment ""/],
    [["out.json"], /name the results file with -o/],
    [["--label", "x".repeat(201)], /at most 200 bytes/],
    [["--fast"], /fast/],
    [["-o"], /requires an argument/],
  ]) {
    const { status, stderr } = switchlab(["probe", ...args], { cwd: scratch() });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
