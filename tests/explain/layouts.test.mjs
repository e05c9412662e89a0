// The less common tools, and the common ones with a time column, a separator or a comment added.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertFigures,
  cpuStat,
  dstat,
  explain,
  gnuTime,
  kinds,
  lmbenchSummary,
  nproc,
  perfSched,
  perfStat,
  pidstatThreads,
  pressure,
  procSched,
  procStat,
  refusal,
  sar,
  status,
  typeperf,
  vmstat,
  vmstatHeader,
  vmstatRow,
  windowsSwitches,
} from "./inputs.mjs";

const reads = (name, input, expected) => test(name, () => assertFigures(explain(input), expected));
const eachLine = (text, change) => text.replace(/^.+$/gm, change);

const twoIntervals = vmstat({ cs: 100 }, { cs: 300 });
const eachRow = (change) => twoIntervals.replace(/^ \d.+$/gm, change);
for (const [form, input] of Object.entries({
  "a time before each row": eachRow("10:00:05 $&"),
  "a time before every line": eachLine(twoIntervals, "2027-01-02 10:00:05 $&"),
  "date's whole output before each row": eachRow("Sat Jan 2 10:00:05 UTC 2027 $&"),
  "epoch seconds before each row": eachRow("1800000000 $&"),
  "a column for the time in its header": eachRow("10:00:05 $&").replace(" r b", "time r b"),
  "a comment after each row": eachRow("$&   <-- 2 jobs"),
  "commas between its figures": eachLine(twoIntervals, (line) => line.trim().replace(/ +/g, ",")),
  "bars between its figures": eachLine(twoIntervals, (line) => `${line.replace(/ +/g, " | ")} |`),
  "an e-mail's quoting": eachLine(twoIntervals, "> > $&"),
}))
  reads(`vmstat with ${form}`, input, { switches_per_s: 200, system_share: 0.02 });

const kvmHost = (row) => `r b in cs us sy id wa st gu\n${row}\n${row}\n`;
reads("vmstat's guest time is the programs'", kvmHost("9 0 90 60000 2 12 16 0 0 70"), {
  user_share: 0.72,
});
reads(
  "so it is where vmstat leaves gu out",
  kvmHost("9 0 90 60000 2 12 16 0 0").replace(" gu", ""),
  {
    user_share: 0.72,
  },
);
reads("and where gu is a total since boot", kvmHost("9 0 90 60000 0 12 16 0 0 41234"), {
  user_share: 0.72,
});
reads(
  "vmstat -S M counts swapping in megabytes",
  `$ vmstat -S M 1\n${vmstat({ cs: 9, swap: 2 })}`,
  {
    swap_in_bytes_per_s: 2 * 2 ** 20,
  },
);

test("vmstat's wrapped lines are refused, and a wrapped header moves no column", () => {
  assert.match(refusal(twoIntervals.replace(/ (\d+ \d+ \d+)$/gm, "\n$1")), /wrapped/);
  const explanation = explain(vmstat({ cs: 900, us: 1, sy: 84 }).replace(" id wa", "\nid wa"));
  assertFigures(explanation, { switches_per_s: 900, system_share: 0.84 });
});

reads("sar -w gives a mean and a peak", `${sar(100, 200, 900)}Average:  1.00  400.00\n`, {
  format: "sar",
  switches_per_s: 400,
  peak_per_s: 900,
  voluntary: null,
});
reads("sar's averages do by themselves", "Average: proc/s cswch/s\nAverage: 1,00 55,50", {
  switches_per_s: 55.5,
});
reads(
  "sar's other tables add to it, leaving out single CPUs",
  `Linux 6.1.0 (box) 01/02/27 _x86_64_ (2 CPU)
09:00:00 AM  CPU  %user  %nice  %system  %iowait  %steal  %idle
09:00:01 AM  all  10.00   5.00    25.00     0.00    0.00  60.00
09:00:01 AM    0  20.00  10.00    50.00     0.00    0.00  20.00
09:00:00 AM  proc/s  cswch/s
09:00:01 AM    1.00   700.00  # 2 jobs
09:00:00 AM  runq-sz  plist-sz  ldavg-1  ldavg-5  ldavg-15  blocked
09:00:01 AM        3       200     0.10     0.10      0.10        0`,
  { switches_per_s: 700, user_share: 0.15, cores_in_kernel: 0.5, runnable: 3 },
);
reads(
  "sadf -d's fields",
  "# hostname;interval;timestamp;proc/s;cswch/s\nbox;600;2027-01-02 10:00:00 UTC;1.20;3900.00",
  { switches_per_s: 3900 },
);

reads("dstat's k is a thousand, and its first row is left out", dstat({ cs: "24k" }, { cs: 900 }), {
  format: "dstat",
  switches_per_s: 12450,
});
reads(
  "dstat's time and process names move no column",
  `   time   | int   csw |  cpu process
02-01 10:00:00|  10    20 |init 0.1
02-01 10:00:01| 100   300 |web content 2.0`,
  { switches_per_s: 300 },
);
reads(
  "dstat's CSV",
  '"time","usr","sys","idl","int","csw"\n02-01 10:00:00,1,1,98,5,9\n02-01 10:00:01,1.5,2.5,96,100.0,300.5',
  { switches_per_s: 300.5, system_share: 0.025 },
);
reads("pcp-dstat's first row is blank", "usr sys idl| int csw\n     |    \n1 1 98| 10 40", {
  switches_per_s: 40,
});

reads(
  "typeperf passes over a blank sample and its closing words",
  `${typeperf([windowsSwitches], [" "], ["100.000000"], ["300,000000"])}Exiting, please wait...`,
  { format: "typeperf", switches_per_s: 200 },
);
reads(
  "typeperf's other counters add to it",
  typeperf(
    [
      "Processor(0)\\% Privileged Time",
      "Processor(_Total)\\% Privileged Time",
      windowsSwitches,
      "Processor(_Total)\\% Processor Time",
    ],
    [90, 30, 500, 40],
  ),
  { switches_per_s: 500, system_share: 0.3, user_share: 0.1, idle_share: 0.6 },
);
reads(
  "Performance Monitor's log, with tabs and exponents",
  typeperf([windowsSwitches], ["1.5e+003"]).replaceAll('","', '"\t"'),
  { switches_per_s: 1500 },
);
test("typeperf's threads add up, unless their total is there", () => {
  const threads = (...names) => names.map((name) => `Thread(${name})\\Context Switches/sec`);
  assert.equal(explain(typeperf(threads("a/0", "a/1"), [5, 6])).switches_per_s, 11);
  assert.equal(explain(typeperf(threads("a/0", "_Total/_Total"), [5, 20])).switches_per_s, 20);
});

reads(
  "/proc/PID/sched has CPU time, and no rate",
  procSched({ ms: 2500, voluntary: 3, involuntary: 40, waitMs: 100 }),
  {
    format: "proc-sched",
    switches: 43,
    involuntary: 40,
    cpu_s: 2.5,
    waiting_s: 0.1,
    switches_per_s: null,
  },
);
reads(
  "its threads add up",
  [7, 8]
    .map((id) => procSched({ id, threads: 2, ms: 1000, voluntary: 5, involuntary: 1 }))
    .join(""),
  { switches: 12, cpu_s: 2 },
);

reads(
  "perf sched latency weighs each task's wait by its switches",
  `${perfSched(["a:1", 1000, 300, "1.000"], ["b c:(2)", 500, 100, "5.000"])}  TOTAL: | 1500.000 ms | 400 |`,
  { format: "perf-sched-latency", switches: 400, mean_wait_ns: 2e6, cpu_s: 1.5, voluntary: null },
);

test("lmbench's summary gives each row's figures, and none for a blank", () => {
  const { runs } = explain(lmbenchSummary);
  const points = ({ benchmark }) =>
    benchmark.map(({ tasks, bytes, ns }) => [tasks, bytes / 1024, ns]);
  assert.equal(runs.length, 2);
  assert.deepEqual(points(runs[0]).at(0), [2, 0, 1500]);
  assert.deepEqual(points(runs[0]).at(-1), [16, 64, 12e6]);
  assert.deepEqual(points(runs[1]), [
    [2, 16, 7000],
    [8, 64, 20000],
  ]);
});

reads(
  "pressure files are told apart by name",
  pressure(5, "/proc/pressure/cpu:") + pressure(40, "/proc/pressure/io:", 9),
  {
    cpu_pressure: 0.05,
    io_pressure: 0.4,
    memory_pressure: null,
  },
);
test("an unnamed pressure file is the CPUs' only if it cannot be another", () => {
  assert.equal(explain(pressure(30)).cpu_pressure, 0.3);
  assert.match(refusal(pressure(30, "", 9)), /pressure stall.*Keep the file names/);
});

reads("nproc turns vmstat's shares into cores", nproc(8) + vmstat({ cs: 9, us: 20, sy: 5 }), {
  cpus: 8,
  cores_used: 2,
});
reads("so does its bare number, piped in", `8\n${vmstat({ cs: 9 })}`, { cpus: 8 });

const clock = (name, ms, cpus) => `${ms} msec ${name}  #  ${cpus} CPUs utilized\n`;
reads(
  "perf stat without its last lines is timed by its clock",
  `${clock("task-clock", "3,000.00", "0.750")}800 context-switches`,
  { switches_per_s: 200, cores_used: 0.75 },
);
reads("but not by one digit of it", `${clock("task-clock", "3.00", "0.002")}800 context-switches`, {
  switches_per_s: null,
});
for (const [sign, input] of Object.entries({
  "its heading": perfStat(`${clock("task-clock", "8,000.00", "4.000")}800 cs`).replace(
    "./server",
    "system wide",
  ),
  "its prompt":
    "$ perf stat -a -x, -I 2000\n2.000000000,8000.00,msec,task-clock,1,100\n2.000000000,800,,cs,1,100",
  "its clock": `${clock("cpu-clock", "8,000.00", "4.000")}800 context-switches`,
}))
  reads(`perf stat -a, known by ${sign}, gives the CPUs and not their use`, input, {
    switches_per_s: 400,
    cpus: 4,
    cores_used: null,
  });
reads(
  "one of perf stat's intervals, from part way through, is timed by its clock",
  `60.000000000 ${clock("task-clock", "500.00", "0.250")}60.000000000 800 context-switches`,
  { switches_per_s: 400 },
);
reads("perf stat's separator can be a quote", "2.000000000'800''cs'1'100", { switches_per_s: 400 });
reads(
  "perf stat's spread is not its elapsed time",
  perfStat("800 cs  ( +- 1.00% )", "2.00 +- 0.01"),
  { switches_per_s: 400 },
);

test("a log's times and a reader's comments change nothing", () => {
  const inputs = [
    gnuTime({ voluntary: 70, involuntary: 4 }),
    status(7, 150, 9),
    pidstatThreads(),
    sar(100, 300),
    cpuStat(40, 10),
    perfStat("  2,909   context-switches"),
    procStat(1000, "100 0 100 1800 0 0 0 0") + procStat(6000, "300 0 200 2400 0 0 0 100"),
  ];
  const figures = (text) => ({ ...explain(text), busiest: null });
  for (const input of inputs) {
    assert.deepEqual(figures(eachLine(input, "[2027-01-02T10:00:00Z] $&")), figures(input));
    assert.deepEqual(figures(eachLine(input, "$&   # see this")), figures(input));
  }
});

test("an impossible row is left out, and named", () => {
  const wrapped = "10:00:01 1000 - 72 368934881474191040.00 0.00 |__saver\n";
  const tasks = explain(pidstatThreads() + wrapped);
  assert.equal(tasks.switches_per_s, 960);
  assert.match(tasks.findings.find(({ kind }) => kind === "impossible-row").text, /saver/);

  assert.match(refusal(`10:00:00 UID TGID TID cswch/s nvcswch/s Command\n${wrapped}`), /saver/);

  const machine = explain(vmstat({ cs: 100 }, { cs: 4294967000 }));
  assert.equal(machine.switches_per_s, 100);
  assert(kinds(machine).includes("impossible-row"));
});

test("other tools are named, with a command to run instead", () => {
  for (const [input, message] of [
    ["%Cpu(s):  2.6 us,  0.6 sy, 96.8 id", /top\. Run instead: vmstat/],
    ["09:00:00 CPU %usr %sys %irq %idle\n09:00:01 all 1.00 1.00 0.00 98.00", /mpstat.*vmstat/],
    ["% time  seconds  usecs/call  calls  syscall", /strace.*switchlab count/],
    ["Timestamp   CounterSamples", /Get-Counter.*typeperf/],
    ["usage_usec 9\nuser_usec 4\nsystem_usec 5", /cpu\.stat with no quota/],
    [" time  cpu  task name  wait time  sch delay  run time", /timehist.*perf sched latency/],
    ["real\t0m1.0s\nuser\t0m0.5s\nsys\t0m0.1s", /shell's time/],
  ])
    assert.match(refusal(input), message);
});

test("what is left unread beside a good report is mentioned", () => {
  const unread = (extra) =>
    explain(vmstatHeader + vmstatRow({ cs: 1 }).repeat(2) + extra).findings.at(-1).text;
  assert.match(unread("%Cpu(s):  2.6 us"), /top was not read/);
  assert.match(unread("Voluntary context switches: 5"), /only one of its two/);
});
