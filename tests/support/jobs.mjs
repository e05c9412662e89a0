// Textbook job sets as scenarios, with every time in milliseconds.
import { json, switchlab } from "./command.mjs";

const file = (fields) =>
  JSON.stringify({ format: "switchlab-scenario", version: 1, machine: "ideal", ...fields });

/** A job that computes for `length`, and blocks for `ioTime` after each `ioEvery` but the last. */
export function job({ length, arrival = 0, ioEvery = 0, ioTime = 0, op = "io", ...rest }) {
  const bursts = ioEvery > 0 ? Math.ceil(length / ioEvery) - 1 : 0;
  const early = `repeat ${bursts} (compute ${ioEvery}ms, ${op} ${ioTime}ms)`;
  const program = `${early}, compute ${length - bursts * ioEvery}ms`;
  return { arrival: `${arrival} ms`, program, ...rest };
}

/** The report of a run on the ideal machine, with each measure as a list by task. */
export function schedule(kernel, tasks, fields = {}) {
  const report = json(["run", "-"], { input: file({ kernel, tasks, ...fields }) });
  const measure = (key) => report.tasks.map((task) => task[key] && task[key] / 1e6);
  return {
    ...report,
    response: measure("response_ns"),
    turnaround: measure("turnaround_ns"),
    waiting: measure("waited_ns"),
  };
}

/** What the command prints and returns for such a run. */
export const printed = (kernel, tasks, fields = {}, ...options) =>
  switchlab(["run", "-", ...options], { input: file({ kernel, tasks, ...fields }) });

/** Who begins to run when, as in "A0 B4 A8". */
export function turns(kernel, tasks, fields = {}) {
  const { stdout, stderr } = printed(kernel, tasks, fields, "--trace");
  if (!stdout) throw new Error(stderr);
  const events = JSON.parse(stdout);
  const nameOf = ({ tid }) =>
    events.find((e) => e.name === "thread_name" && e.tid === tid).args.name;
  return events
    .filter((event) => event.name === "running")
    .sort((a, b) => a.ts - b.ts)
    .map((event) => `${nameOf(event)}${event.ts / 1000}`)
    .join(" ");
}
