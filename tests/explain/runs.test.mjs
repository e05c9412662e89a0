// Which reports are weighed together, and which are kept apart.
import assert from "node:assert/strict";
import { test } from "node:test";
import { switchlab } from "../support/command.mjs";
import {
  assertFigures,
  concerns,
  cpuStat,
  dstat,
  explain,
  gnuTime,
  macosTime,
  nproc,
  perfBench,
  perfSched,
  perfStat,
  pidstatProcesses,
  pidstatThreads,
  procSched,
  refusal,
  sar,
  status,
  typeperf,
  vmstat,
  vmstatHeader,
  vmstatRow,
  windowsSwitches,
} from "./inputs.mjs";

function apart(name, input, figure, expected) {
  test(`${name} are separate runs`, () => {
    const explanation = explain(input);
    assert.deepEqual(
      explanation.runs.map((run) => run[figure]),
      expected,
    );
    assertFigures(explanation, { [figure]: null, estimate: null });
  });
}
const rates = (name, input, expected) => apart(name, input, "switches_per_s", expected);
const time = (voluntary) => gnuTime({ voluntary, involuntary: 0 });
const rows = (...list) => list.map((cs) => vmstatRow({ cs })).join("");
const pidstatHeader = "UID PID cswch/s nvcswch/s Command\n";
const interval = (start, end, rate) => `${start} ${pidstatHeader}${end} 0 5 ${rate}.00 0.00 a\n`;
const average = (rate) => interval("Average:", "Average:", rate);

rates("two vmstats with no prompt between", vmstat({ cs: 100 }) + vmstat({ cs: 300 }), [100, 300]);
rates(
  "vmstats from two machines",
  vmstat({ cs: 100 }) + vmstatHeader + rows(9, 800, 800),
  [100, 800],
);
rates(
  "vmstats with words between",
  `${vmstat({ cs: 100 })}And after\n${vmstatHeader}${rows(110, 120)}`,
  [100, 120],
);
rates(
  "vmstats with a prompt between",
  `${vmstat({ cs: 100 })}$ vmstat -y 1\n${vmstatHeader}${rows(110)}`,
  [100, 110],
);
rates("two dstats", dstat({ cs: 100 }) + dstat({ cs: 300 }), [100, 300]);
rates("two sars", sar(100) + sar(300), [100, 300]);
rates(
  "two typeperfs",
  typeperf([windowsSwitches], [100]) + typeperf([windowsSwitches], [300]),
  [100, 300],
);
rates("two reports of GNU time", time(1000) + time(3000), [100, 300]);
rates("two reports of macOS time", macosTime + macosTime, [200, 200]);
rates("two perf stats", perfStat("200 cs") + perfStat("600 cs"), [100, 300]);
rates("two perf stats by interval", "1.000000000,100,,cs,1\n1.000000000,300,,cs,1\n", [100, 300]);
rates("pidstat with and without threads", pidstatProcesses + pidstatThreads(), [2, 960]);
rates(
  "pidstats at different times",
  interval("10:00:00", "10:00:01", 100) + interval("10:05:00", "10:05:01", 300),
  [100, 300],
);
rates("two tables of pidstat's averages", average(100) + average(300), [100, 300]);
rates("two tools that disagree about one program", time(1000) + perfStat("600 cs"), [100, 300]);
apart("two perf stats in CSV", "100,,cs,1\n300,,cs,1\n", "switches", [100, 300]);
apart(
  "two processes' status files",
  status(7, 5, 1) + status(9, 7, 1).replace("Tgid:\t7", "Tgid:\t9"),
  "switches",
  [6, 8],
);
apart(
  "two processes' sched files",
  [7, 9].map((id) => procSched({ id, ms: 1, voluntary: id, involuntary: 0 })).join(""),
  "switches",
  [7, 9],
);
apart(
  "two tables of perf sched latency",
  perfSched(["a:1", 1, 5, "0.100"]) + perfSched(["a:1", 1, 7, "0.100"]),
  "switches",
  [5, 7],
);
apart("two perf benches", perfBench("4.0") + perfBench("30.0"), "round_trip_ns", [4000, 30000]);
apart(
  "cgroups whose counters cannot follow each other",
  cpuStat(40, 10) + cpuStat(40, 16),
  "throttled_share",
  [0.25, 0.4],
);
apart(
  "cgroups with different paths",
  `$ cat a/cpu.stat\n${cpuStat(40, 10)}$ cat b/cpu.stat\n${cpuStat(400, 20)}`,
  "throttled_share",
  [0.25, 0.05],
);
apart(
  "cgroups with different names",
  `Pod A:\n${cpuStat(40, 10)}Pod B:\n${cpuStat(400, 20)}`,
  "throttled_share",
  [0.25, 0.05],
);

test("bare counts above another process's whole status file are not lost", () => {
  const bare = "voluntary_ctxt_switches: 5\nnonvoluntary_ctxt_switches: 1\n";
  assert.deepEqual(
    explain(bare + status(7, 7, 1)).runs.map(({ switches }) => switches),
    [6, 8],
  );
});

test("perf stat's one count over several benchmark runs stays at the top", () => {
  const explanation = explain(perfBench("4.0") + perfBench("6.0") + perfStat("40 cs"));
  assertFigures(explanation, { format: "perf-stat", switches: 40, round_trip_ns: null });
});

test("lat_ctx run again is another run", () => {
  const figures = ({ benchmark }) => benchmark.map(({ ns }) => ns);
  const { runs } = explain('"size=0k ovr=0.90\n2 1.50\n"size=0k ovr=0.90\n2 9.00\n');
  assert.deepEqual(runs.map(figures), [[1500], [9000]]);
});

test("the number of CPUs goes with the run below it, however often it is given", () => {
  const cpus = (input) => explain(input).runs.map((run) => run.cpus);
  assert.deepEqual(cpus(nproc(2) + vmstat({ cs: 9 }) + nproc(8) + vmstat({ cs: 9 })), [2, 8]);
  assert.equal(explain(`${nproc(2)}CPU(s): 2\n${vmstat({ cs: 9 })}`).cpus, 2);
});

test("one cgroup's snapshots give what happened between them", () => {
  for (const [first, second] of [
    ["", ""],
    ["$ cat a/cpu.stat\n", "$ sleep 4; cat a/cpu.stat\n"],
  ])
    assertFigures(explain(first + cpuStat(1000, 0) + second + cpuStat(1040, 10)), {
      throttled_share: 0.25,
    });
});

test("a long vmstat is one run, whatever follows its headers", () => {
  const screen = (first) => vmstatHeader + rows(first, ...Array(20).fill(100));
  const { runs, basis } = explain(screen(7) + screen(100) + screen(9000) + screen(100));
  assert.deepEqual([runs, basis], [[], "83 intervals, leaving out the first row"]);
});

test("the machine's count leads, and pidstat names the process that it misses", () => {
  const machine = vmstat({ r: 4, cs: 800000, us: 25, sy: 50 });
  for (const input of [machine + pidstatProcesses, pidstatProcesses + machine]) {
    const explanation = explain(input);
    assertFigures(explanation, { switches_per_s: 800000, voluntary_per_s: null, cpus: 4 });
    assert.deepEqual(concerns(explanation), ["hand-offs"]);
    assert.equal(explanation.reports.length, 2);
    const { text } = explanation.findings.find(({ kind }) => kind === "main-threads");
    assert.match(text, /grinder, uses 3 cores/);
  }
});

test("two tools that agree about one program are one run", () => {
  const explanation = explain(perfStat("990 cs\n70 cpu-migrations", "9.990000000") + time(1000));
  assertFigures(explanation, { switches: 1000, voluntary: 1000, migrations: 70 });
});

test("a pair of tools, run twice, makes two runs of both", () => {
  const { runs } = explain((vmstat({ cs: 5000 }) + pidstatThreads()).repeat(2));
  assert.deepEqual(
    runs.map(({ reports }) => reports.length),
    [2, 2],
  );
});

test("a report after two runs is not guessed to belong to either", () => {
  assert.equal(explain(vmstat({ cs: 100 }) + vmstat({ cs: 300 }) + time(1000)).runs.length, 3);
});

test("each run keeps its title and its findings, and the terminal shows them side by side", () => {
  const input = `Before:${time(1e6)}\nAfter:${time(300)}`;
  const { runs, findings, outcome, summary } = explain(input);
  assert.deepEqual(
    runs.map(({ title }) => title),
    ["Before", "After"],
  );
  assert.equal(
    summary,
    "These are two separate runs. They show 100,000 and 30 switches per second.",
  );
  assert.equal(outcome, "look");
  assert.deepEqual(
    findings.map(({ kind, run }) => [kind, run]),
    [
      ["hand-offs", 1],
      ["blocking", 2],
      ["unseen", undefined],
    ],
  );
  assert.match(switchlab(["explain", "-"], { input }).stdout, /Switches per second +100,000 +30\n/);
});

test("more reports than the limit are refused, not cut short", () => {
  assert.equal(explain(time(100).repeat(2000)).runs.length, 2000);
  assert.match(refusal(time(100).repeat(2001)), /limit of 2,000 reports/);
});
