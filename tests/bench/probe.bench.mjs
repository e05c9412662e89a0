// The probe beside `perf bench sched pipe` on the same CPU, and the cost of a whole run.
import { execFileSync, spawnSync } from "node:child_process";
import { binary } from "../support/command.mjs";

const RUNS = 5;
const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

function timed(program, ...args) {
  const start = performance.now();
  const output = execFileSync(program, args, { encoding: "utf8", stdio: "pipe" });
  return { output, seconds: (performance.now() - start) / 1000 };
}

function probe(...args) {
  const { output, seconds } = timed(binary, "probe", ...args, "-o", "-");
  return { ...JSON.parse(output), seconds };
}

function perf(cpu, ...args) {
  const { output, seconds } = timed(
    "taskset",
    "-c",
    `${cpu}`,
    "perf",
    "bench",
    "sched",
    "pipe",
    ...args,
  );
  return { seconds, us: Number(output.match(/([\d.]+) usecs\/op/)[1]) };
}

const roundTripUs = ({ measurements }, peer) =>
  median(
    measurements.find(
      ({ params }) =>
        params.peer === peer && params.placement === "same" && params.channel === "pipe",
    ).samples_ns,
  ) / 1000;

function besidePerf() {
  const runs = Array.from({ length: RUNS }, () => {
    const ours = probe("--only", "pingpong");
    const processes = perf(ours.machine.home_cpu);
    const threads = perf(ours.machine.home_cpu, "--threaded", "--loop", "200000");
    return {
      "Round trip, processes (µs)": [roundTripUs(ours, "process"), processes.us],
      "Round trip, threads (µs)": [roundTripUs(ours, "thread"), threads.us],
      "--only pingpong against perf's default run (s)": [ours.seconds, processes.seconds],
    };
  });
  console.log(
    `| Median of ${RUNS} alternating runs | Switchlab | perf | Ratio | Least | Most |\n|---|---|---|---|---|---|`,
  );
  for (const name of Object.keys(runs[0])) {
    const [ours, theirs] = [0, 1].map((side) => median(runs.map((run) => run[name][side])));
    const ratios = runs.map((run) => run[name][0] / run[name][1]);
    const cells = [ours, theirs, ours / theirs, Math.min(...ratios), Math.max(...ratios)];
    console.log(`| ${name} | ${cells.map((n) => n.toFixed(2)).join(" | ")} |`);
  }
}

if (spawnSync("perf", ["--version"]).status === 0) besidePerf();
else
  console.log(
    "To compare with perf, install it (Debian: linux-perf; Ubuntu: linux-tools-generic).",
  );

console.log("\n| One run | Points | Time (s) |\n|---|---|---|");
for (const args of [["--quick"], []]) {
  const { run, measurements, seconds } = probe(...args);
  console.log(`| ${run.mode} | ${measurements.length} | ${seconds.toFixed(1)} |`);
}
