import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { binary, root, scratch, switchlab } from "../support/command.mjs";
import { kinds } from "./inputs.mjs";

const count = (script, options) =>
  switchlab(["count", "--json", "--", "sh", "-c", script], options);
const report = (script) => JSON.parse(count(script).stderr);
const naps = "for i in 1 2 3 4 5 6 7 8 9 10; do sleep 0.01; done";
const linux = { skip: process.platform !== "linux" };

test("streams and exit status pass through, and the report goes to standard error", () => {
  const { status, stdout, stderr } = switchlab(
    ["count", "sh", "-c", "cat; echo oops >&2; exit 7"],
    { input: "in\n" },
  );
  assert.deepEqual([status, stdout], [7, "in\n"]);
  assert.match(stderr, /^oops\n.*Voluntary/s);
});

test("options after the command are the command's", () => {
  assert.equal(switchlab(["count", "printf", "%s", "--json"]).stdout, "--json");
});

test("worker threads are counted", () => {
  const nap =
    "for (let i = 0; i < 300; i++) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1)";
  const script = `new (require("worker_threads").Worker)(${JSON.stringify(nap)}, { eval: true })`;
  const { stderr } = switchlab(["count", "--json", "--", process.execPath, "-e", script]);
  assert(JSON.parse(stderr).switches >= 250);
});

test("children are counted", () => assert(report(naps).switches >= 10));

test("orphans are counted once they end", linux, () => {
  // cat ends when the orphan's output closes, and the last sleep lets it finish exiting.
  assert(report(`( (${naps}; ${naps}; ${naps}) & ) | cat; sleep 0.5`).switches >= 60);
});

test("a child that outlives the command is mentioned, and not waited for", linux, () => {
  const { stdout, stderr } = count("sleep 60 >/dev/null 2>&1 & echo $!");
  process.kill(Number(stdout));
  assert(kinds(JSON.parse(stderr)).includes("still-running"));
});

test("death by a signal is passed on, after the report", () => {
  const { signal, stderr } = count("kill -TERM $$");
  assert.equal(signal, "SIGTERM");
  assert.equal(JSON.parse(stderr).format, "count");
});

for (const signal of ["INT", "TERM", "HUP", "USR1"])
  test(`SIG${signal} reaches the command`, async () => {
    const script = `trap 'exit 42' ${signal}; echo ready; while :; do sleep 0.02; done`;
    const child = spawn(binary, ["count", "--", "sh", "-c", script], { detached: true });
    await once(child.stdout, "data");
    child.kill(`SIG${signal}`);
    assert.deepEqual(await once(child, "exit"), [42, null]);
  });

/** Types Ctrl-C at `count` on a terminal of its own, and returns how many the command received. */
function interruptsAfterCtrlC(preload) {
  const program = join(scratch(), "terminal");
  const library = `${program}.so`;
  const compile = (...args) => execFileSync("cc", ["-D_GNU_SOURCE", ...args], { cwd: root });
  compile("tests/explain/ctrl_c.c", "-o", program, "-lutil");
  compile("-shared", "-fPIC", "tests/explain/xnu_signals.c", "-o", library, "-ldl");
  const env = { ...process.env, LD_PRELOAD: preload ? library : "" };
  return spawnSync(program, [binary], { env, timeout: 20000 }).status;
}

test("Ctrl-C reaches the command once", linux, () => assert.equal(interruptsAfterCtrlC(false), 1));

test("and once where the terminal's signals name a sender, as on macOS", linux, () =>
  assert.equal(interruptsAfterCtrlC(true), 1),
);

test("a signal that was ignored stays ignored", () => {
  const script = `trap '' HUP; exec "$0" count -- sh -c 'kill -HUP $$; echo alive'`;
  assert.equal(spawnSync("sh", ["-c", script, binary], { encoding: "utf8" }).stdout, "alive\n");
});

test("a command that cannot start exits as in a shell, with no report", () => {
  const missing = switchlab(["count", "--", "no-such-command"]);
  assert.equal(missing.status, 127);
  assert.match(missing.stderr, /^switchlab: cannot run no-such-command: [^\n]*\n$/);
  assert.equal(switchlab(["count", "--", "/dev/null"]).status, 126);
  assert.equal(switchlab(["count", "--"]).status, 2);
});

test("a bad results file is refused before the command runs", () => {
  const { status, stdout } = switchlab(["count", "--results", "/dev/null", "--", "echo", "ran"]);
  assert.deepEqual([status, stdout], [1, ""]);
});
