// The verdict says what the evidence supports, and its advice can be followed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { scratch } from "../support/command.mjs";
import {
  concerns,
  cpuStat,
  dstat,
  explain,
  gnuTime,
  kinds,
  macosTime,
  nproc,
  patterns,
  perfSched,
  perfStat,
  pidstatProcesses,
  procSched,
  sar,
  status,
  typeperf,
  vmstat,
  windowsSwitches,
} from "./inputs.mjs";

for (const [gap, input] of Object.entries({
  "pidstat without -t": pidstatProcesses,
  "one thread of many": status(7, 1, 1, 12),
  "a count with no time base": status(7, 9e6, 1),
  "vmstat's first row": vmstat(),
  "a total since boot": "ctxt 99999",
  "perf without permission": perfStat("0 context-switches:u"),
  "half a core with no split": perfStat("1,000.00 msec task-clock\n4,000 context-switches"),
  "a high rate with no CPU times": sar(200000),
  "a burst in a quiet log": vmstat(...Array(9).fill({ cs: 100 }), { cs: 80000 }),
  "frequent preemption with no waits": gnuTime({ voluntary: 0, involuntary: 5000, user: 20 }),
  "very short runs with no rate": procSched({ ms: 2000, voluntary: 1e6, involuntary: 0 }),
  "a cgroup's file with no count": cpuStat(40, 0),
}))
  test(`${gap} cannot tell, and says what to run`, () => {
    const { outcome, summary, next } = explain(input);
    assert.equal(outcome, "unknown");
    assert.match(summary, /^This cannot tell/);
    assert(summary.endsWith(`Run next: ${next}`));
  });

test("part of a count is given no all-clear, and no cost in the headline", () => {
  const explanation = explain(pidstatProcesses);
  assert.deepEqual(
    explanation.findings.filter(({ level }) => level !== "limit"),
    [],
  );
  assert.deepEqual([explanation.cost, explanation.estimate.cores_high], ["", null]);
});

test("a kernel that counts no switches is not taken at its word", () => {
  const explanation = explain(gnuTime({ voluntary: 0, involuntary: 0, faults: 9e4 }));
  assert.deepEqual([explanation.outcome, kinds(explanation)], ["unknown", ["none-reported"]]);
});

/** Ten seconds of one thread, as each tool would show it. */
function throughEachTool({ voluntary, involuntary, user, system, waited }) {
  const cpu = user + system;
  const percent = (seconds) => (10 * seconds).toFixed(2);
  return {
    time: gnuTime({ voluntary, involuntary, user, system }),
    perf: `${perfStat(`${(1000 * cpu).toFixed(2)} msec task-clock\n${voluntary + involuntary} cs`, "10.000000000")}${system.toFixed(9)} seconds sys`,
    pidstat: `#  Time UID TGID TID %usr %system %wait %CPU cswch/s nvcswch/s Command
1800000000 0 0 5 ${[user, system, waited, cpu].map(percent).join(" ")} ${(voluntary / 10).toFixed(2)} ${(involuntary / 10).toFixed(2)} |__a`,
  };
}

for (const [kind, load] of Object.entries({
  contention: { voluntary: 2, involuntary: 620, user: 2.5, system: 0, waited: 7.5 },
  throttling: { voluntary: 2, involuntary: 100, user: 2.5, system: 0, waited: 7.5 },
  "hand-offs": { voluntary: 6e5, involuntary: 9, user: 1, system: 5, waited: 0 },
  "kernel-time": { voluntary: 2e5, involuntary: 9, user: 1, system: 30, waited: 0 },
}))
  test(`a load with ${kind} gets that finding through every tool`, () => {
    for (const [tool, input] of Object.entries(throughEachTool(load)))
      assert.deepEqual(concerns(explain(input)), [kind], tool);
  });

test("measured waits are contention through any tool", () => {
  for (const input of [
    perfSched(["a:5", 2500, 620, "12.000"]),
    procSched({ ms: 2500, voluntary: 2, involuntary: 620, waitMs: 7500 }),
    nproc(2) + vmstat({ r: 4, cs: 300, us: 50, sy: 0 }),
    typeperf([windowsSwitches, "System\\Processor Queue Length"], [300, 6]),
  ])
    assert.deepEqual(concerns(explain(input)), ["contention"]);
});

test("full CPUs with nobody waiting are not contention", () => {
  assert.deepEqual(concerns(explain(nproc(4) + vmstat({ r: 4, cs: 300, us: 98 }))), []);
});

const busyKernel = { r: 2, cs: 150000, us: 10, sy: 60 };

test("hand-offs are blamed when they fit the kernel's time", () => {
  assert.deepEqual(concerns(explain(vmstat(busyKernel))), ["hand-offs"]);
  assert.deepEqual(concerns(explain(nproc(2) + dstat(busyKernel))), ["hand-offs"]);
});

for (const [cause, input] of [
  ["swapping", vmstat({ ...busyKernel, r: 20, sy: 90, swap: 4000 })],
  ["swapping", dstat({ ...busyKernel, swap: "4000k" })],
  ["interrupts", vmstat({ ...busyKernel, interrupts: 2e6 })],
  ["kernel-time", vmstat({ ...busyKernel, cs: 15000 })],
  ["kernel-time", nproc(64) + vmstat(busyKernel)],
])
  test(`${cause} rules hand-offs out`, () => {
    const explanation = explain(input);
    assert.deepEqual(concerns(explanation), [cause]);
    assert(!kinds(explanation).includes("hand-offs"));
  });

test("where the fit depends on the number of CPUs, the verdict asks for it", () => {
  const { verdict, findings } = explain(vmstat({ ...busyKernel, r: 40 }));
  assert.match(verdict, /cannot tell whether switching is why/);
  assert.match(findings[0].command, /^nproc/);
});

test("a stray swapped page, timer ticks and a host's guests raise no alarm", () => {
  const kvmRow = "9 0 90 90000 2 12 16 0 0 70\n";
  for (const input of [
    vmstat({ cs: 900, swap: 8 }),
    vmstat({ r: 96, cs: 900, interrupts: 100000, us: 30, sy: 18 }),
    `r b in cs us sy id wa st gu\n${kvmRow}${kvmRow}`,
  ])
    assert.deepEqual(concerns(explain(input)), []);
});

const commands = (input) => explain(input).findings.flatMap(({ command }) => command ?? []);

test("every use of perf in the kernel says that it needs sudo", () => {
  const all = patterns.flatMap(([, input]) => commands(input));
  const uses = all.flatMap((command) => command.match(/(sudo )?perf (record|report|stat)/g) ?? []);
  assert(uses.length > 0);
  assert.deepEqual(
    uses.filter((use) => !use.startsWith("sudo")),
    [],
  );
});

test("Windows and macOS are not given Linux's commands", () => {
  const counters = [windowsSwitches, "Processor(_Total)\\% Privileged Time"];
  for (const input of [typeperf([windowsSwitches], [9e4]), typeperf(counters, [900, 80])])
    for (const command of commands(input)) assert.match(command, /^typeperf /);
  for (const command of commands(macosTime.replace("490", "490000")))
    assert.match(command, /^(sample|\/usr\/bin\/time -l) /);
});

for (const [layout, groups, file] of [
  ["version 2", "0::/app\n", "app"],
  ["version 1", "5:cpuset:/no\n3:cpu,cpuacct:/app\n0::/no\n", "cpu/app"],
  ["version 1, as Red Hat orders it", "4:cpuacct,cpu:/app\n2:memory:/no\n", "cpu/app"],
])
  test(`the command for cpu.stat finds it under cgroup ${layout}`, () => {
    const folder = scratch();
    const write = (path, text) => {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    };
    write("proc/PID/cgroup", groups);
    write(`sys/fs/cgroup/${file}/cpu.stat`, "found");
    const [command] = commands(gnuTime({ voluntary: 2, involuntary: 101, user: 2.5 }));
    const inFolder = command.replace(/ \/(sys|proc)\//g, " $1/");
    assert.equal(execFileSync("sh", ["-c", inFolder], { cwd: folder, encoding: "utf8" }), "found");
  });

test("a program that waits often but stays busy is not sent to its waits alone", () => {
  const advice = (user) =>
    explain(gnuTime({ voluntary: 800, involuntary: 20, user })).findings[0].text;
  assert.match(advice(10), /look at what it computes/);
  assert.doesNotMatch(advice(1), /computes/);
});
