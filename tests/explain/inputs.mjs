// Small inputs in each tool's layout, with the figures that a test wants.
import assert from "node:assert/strict";
import { json, switchlab } from "../support/command.mjs";
import { assertFits } from "../support/schemas.mjs";

/** Every explanation that a test asks for is also held to its schema. */
export const explain = (input, ...options) =>
  assertFits("explanation", "Explanation", json(["explain", "-", ...options], { input }));
export const concerns = (explanation) =>
  explanation.findings.filter(({ level }) => level === "look").map(({ kind }) => kind);
export const kinds = (explanation) => explanation.findings.map(({ kind }) => kind);

export function refusal(input) {
  const { status, stdout, stderr } = switchlab(["explain", "-"], { input });
  assert.deepEqual([status, stdout], [1, ""]);
  return stderr;
}

/** Compares only the fields named, and numbers to within rounding. */
export function assertFigures(explanation, expected) {
  const rounded = (value) => (typeof value === "number" ? Number(value.toPrecision(10)) : value);
  for (const [key, value] of Object.entries(expected))
    assert.equal(rounded(explanation[key]), rounded(value), key);
}

export const vmstatHeader = `procs ---memory--- -swap- -io- -system- ---cpu---
 r b swpd free buff cache si so bi bo in cs us sy id wa st\n`;
export const vmstatRow = ({
  r = 1,
  swap = 0,
  interrupts = 60,
  cs,
  us = 5,
  sy = 2,
  wa = 0,
  st = 0,
}) =>
  ` ${r} 0 0 900 80 700 ${swap} ${swap} 0 4 ${interrupts} ${cs} ${us} ${sy} ${100 - us - sy - wa - st} ${wa} ${st}\n`;
/** The row of averages since boot, then the rows given. */
export const vmstat = (...rows) => vmstatHeader + [{ cs: 77777 }, ...rows].map(vmstatRow).join("");

export const gnuTime = ({
  voluntary,
  involuntary,
  elapsed = "0:10.00",
  user = 1,
  system = 0,
  faults = 0,
}) => `
\tUser time (seconds): ${user.toFixed(2)}
\tSystem time (seconds): ${system.toFixed(2)}
\tElapsed (wall clock) time (h:mm:ss or m:ss): ${elapsed}
\tMajor (requiring I/O) page faults: ${faults}
\tVoluntary context switches: ${voluntary}
\tInvoluntary context switches: ${involuntary}
`;

export const macosTime = `        2.50 real         0.40 user         0.10 sys
             1261568  maximum resident set size
                  10  voluntary context switches
                 490  involuntary context switches
`;

export const perfStat = (lines, seconds = "2.000000000") =>
  `\n Performance counter stats for './server':\n\n${lines}\n\n   ${seconds} seconds time elapsed\n`;

export const status = (pid, voluntary, involuntary, threads = 1) =>
  `Name:\tserver\nTgid:\t7\nPid:\t${pid}\nPPid:\t1\nThreads:\t${threads}
voluntary_ctxt_switches:\t${voluntary}\nnonvoluntary_ctxt_switches:\t${involuntary}\n`;

export const procStat = (switches, ticks) =>
  `cpu  ${ticks}\ncpu0 1 0 1 1\ncpu1 1 0 1 1\nintr 5 0 0\nctxt ${switches}\nbtime 1700000000\n`;

export const pidstatThreads = (wait = 0) => `Linux 6.1.0 (box) \t01/02/27 \t_x86_64_\t(4 CPU)

10:00:00      UID      TGID       TID    %usr %system  %guest   %wait    %CPU   CPU  Command
10:00:01     1000        70         -   50.00   10.00    0.00    0.00   60.00     1  web server
10:00:01     1000         -        70   10.00    0.00    0.00    0.00   10.00     1  |__web server
10:00:01     1000         -        71   40.00   10.00    0.00   ${wait}.00   50.00     2  |__Pool 1 2

10:00:00      UID      TGID       TID   cswch/s nvcswch/s  Command
10:00:01     1000        70         -     10.00      1.00  web server
10:00:01     1000         -        70     10.00      1.00  |__web server
10:00:01     1000         -        71    900.00     49.00  |__Pool 1 2
`;

/** Without -t: a process that keeps three cores busy, whose main thread sleeps. */
export const pidstatProcesses = `Linux 6.1.0 (box) \t01/02/27 \t_x86_64_\t(4 CPU)

10:00:00      UID       PID    %usr %system  %guest   %wait    %CPU   CPU  Command
10:00:01     1000        70  100.00  200.00    0.00    0.00  300.00     1  grinder

10:00:00      UID       PID   cswch/s nvcswch/s  Command
10:00:01     1000        70      2.00      0.00  grinder
`;

export const nproc = (cpus) => `$ nproc\n${cpus}\n`;

export const sar = (...rates) =>
  `09:00:00    proc/s   cswch/s\n${rates.map((rate, i) => `09:00:0${i + 1}   1.00   ${rate}.00\n`).join("")}`;

export const dstat = (...rows) => `--total-cpu-usage-- ---paging-- ---system--
usr sys idl wai stl|  in   out | int   csw
  1   1  98   0   0|   0     0 | 100   777
${rows.map(({ cs, us = 5, sy = 2, swap = 0 }) => `${us} ${sy} ${100 - us - sy} 0 0|${swap} ${swap}|900 ${cs}\n`).join("")}`;

export function typeperf(counters, ...rows) {
  const line = (cells) => `${cells.map((cell) => `"${cell}"`).join(",")}\r\n`;
  const header = line(["(PDH-CSV 4.0)", ...counters.map((name) => `\\\\PC\\${name}`)]);
  return header + rows.map((row, i) => line([`01/02/2027 10:00:0${i}.000`, ...row])).join("");
}
export const windowsSwitches = "System\\Context Switches/sec";

export const procSched = ({ id = 7, threads = 1, ms, voluntary, involuntary, waitMs }) =>
  `server (${id}, #threads: ${threads})
-------------------------------------------------------------------
se.sum_exec_runtime                          :  ${ms}.000000
se.nr_migrations                             :  4
${waitMs ? `wait_sum : ${waitMs}.000000\niowait_sum : 9.000000\n` : ""}nr_switches : ${voluntary + involuntary}
nr_voluntary_switches                        :  ${voluntary}
nr_involuntary_switches                      :  ${involuntary}
`;

export const perfSched = (...rows) =>
  `  Task     |   Runtime ms  | Switches | Avg delay ms    | Max delay ms    |
 ---------------------------------------------------------------------------
${rows.map(([name, ms, switches, wait]) => `  ${name} | ${ms}.000 ms | ${switches} | avg: ${wait} ms | max:  9.000 ms |\n`).join("")}`;

export const cpuStat = (periods, throttled) =>
  `nr_periods ${periods}\nnr_throttled ${throttled}\nthrottled_usec ${throttled * 1000}\n`;

export const pressure = (percent, file = "", fullTotal = 0) =>
  `${file}some avg10=${percent}.00 avg60=1.00 avg300=1.00 total=5000
${file}full avg10=0.00 avg60=0.00 avg300=0.00 total=${fullTotal}\n`;

export const lmbenchSummary = `Context switching - times in microseconds - smaller is better
-------------------------------------------------------------------------
Host                 OS  2p/0K 2p/16K 2p/64K 8p/16K 8p/64K 16p/16K 16p/64K
                         ctxsw  ctxsw  ctxsw ctxsw  ctxsw   ctxsw   ctxsw
--------- ------------- ------ ------ ------ ------ ------ ------- -------
alpha     Linux 6.1.0-9 1.5000 2.0000 3.0000 4.0000   10.5 5.00000    12.K
beta          SunOS 5.5        7.0000                 20.0

*Local* Communication latencies in microseconds - smaller is better
Host                 OS 2p/0K  Pipe AF
alpha     Linux 6.1.0-9 1.500 5.100 7.20
`;

export const perfBench = (microseconds, peers = "processes") => `# Running 'sched/pipe' benchmark:
# Executed 1000000 pipe operations between two ${peers}

     Total time: 4.812 [sec]

       ${microseconds} usecs/op
         207813 ops/sec
`;

export const latCtx = `"mappings\n1 16\n\n"size=0k ovr=0.90\n2 1.50\n4 1.75\n
"size=64k ovr=3.10\n4 6.25\n\n"stride=16\n8 1.25\n`;

/** A results file with a pipe's time alone, and a round trip's for each placement given. */
export function probeResults({ alone, machine = {}, ...trips }) {
  const row = (experiment, params, ns) => ({ experiment, params, samples_ns: [ns, ns, ns] });
  const measurements = Object.entries(trips).map(([placement, ns]) =>
    row("pingpong", { peer: "thread", placement, channel: "pipe" }, ns),
  );
  measurements.push(row("self-pipe", {}, alone));
  return JSON.stringify({ format: "switchlab-results", version: 1, machine, measurements });
}

/** One input for each finding, and the extremes of those whose links carry numbers. */
export const patterns = [
  ["blocking", gnuTime({ voluntary: 5000, involuntary: 20 })],
  ["few", gnuTime({ voluntary: 1, involuntary: 1 })],
  ["hand-offs", gnuTime({ voluntary: 100000, involuntary: 0 })],
  ["hand-offs", vmstat({ cs: 400000, us: 20, sy: 40 })],
  ["hand-offs", vmstat({ cs: 4e9 })],
  ["preemption", gnuTime({ voluntary: 2, involuntary: 900, user: 9.9 })],
  ["contention", gnuTime({ voluntary: 2, involuntary: 900, user: 3 })],
  ["contention", vmstat({ r: 2, cs: 900, us: 97 })],
  ["contention", vmstat({ r: 90000, cs: 900, us: 97 })],
  ["contention", pidstatThreads(45)],
  ["contention", pidstatThreads(9e6).replace("(4 CPU)", "(512 CPU)")],
  ["contention", procStat(0, "10 0 10 10 0 0 0 0") + procStat(900, "900 0 10 10 0 0 0 0")],
  ["throttling", gnuTime({ voluntary: 2, involuntary: 101, user: 2.5 })],
  ["throttling", gnuTime({ voluntary: 2, involuntary: 101, user: 0.01 })],
  ["throttling", "nr_periods 200\nnr_throttled 150\n"],
  [
    "throttling",
    `${gnuTime({ voluntary: 2, involuntary: 9, user: 80 })}nr_periods 9\nnr_throttled 9`,
  ],
  ["no-throttling", "nr_periods 200\nnr_throttled 0\n"],
  ["steal", vmstat({ cs: 900, st: 5 })],
  ["steal", vmstat({ cs: 900, us: 0, sy: 0, st: 100 })],
  ["io-wait", vmstat({ cs: 900, wa: 40 })],
  ["ordinary", vmstat({ cs: 900 })],
  ["swapping", vmstat({ cs: 900, swap: 5000 })],
  ["paging", gnuTime({ voluntary: 9000, involuntary: 5, faults: 8000 })],
  ["interrupts", vmstat({ cs: 9000, interrupts: 900000, us: 1, sy: 20 })],
  ["kernel-time", vmstat({ cs: 900, sy: 80 })],
  ["burst", vmstat({ cs: 100 }, { cs: 100 }, { cs: 100 }, { cs: 30000 })],
  ["main-threads", pidstatProcesses],
  ["contention", pressure(60)],
  ["contention", perfSched(["worker:(4)", 9000, 2000, "4.000"])],
  ["contention", perfStat("2,500.00 msec task-clock\n600 context-switches", "10.000000000")],
  ["blocking", gnuTime({ voluntary: 5000, involuntary: 20 }).repeat(2)],
  ["migration", perfStat("900 context-switches\n400 cpu-migrations")],
  ["macos-split", macosTime],
  ["round-trip", perfBench("4.812000")],
  ["round-trip", perfBench("4.812000", "threads")],
  ["per-switch", latCtx],
];
