// A small scene with problems, as a lecturer might write it.
import { switchlab } from "./command.mjs";
import { scenarioFile } from "./scenes.mjs";

export const jobsScene = scenarioFile({
  name: "jobs",
  knobs: [
    { name: "n", label: "Jobs", default: 2, min: 1, max: 500 },
    { name: "work", label: "Work", default: "1 ms", min: "1 us", max: "1 s", unit: "ns" },
  ],
  kernel: { slice: "100 s" },
  tasks: [{ program: "repeat {n} (compute {work}, stop)" }],
  grains: { lap: ["lap"] },
  given: "Each job takes {work:time}.",
  question: "How long do {n} take?",
  answer: "{elapsed_ns:time}.",
  answer_value: "{elapsed_ns / 1ms}",
  answer_unit: "ms",
  tolerance: 0.1,
  working: [{ grain: "lap", line: "Job {totals.laps} ends at {elapsed_ns:time}." }, "That is all."],
  problems: { knobs: { n: { min: 2, max: 9 }, work: ["500 us", "1 ms", "1.3 ms", "2 ms"] } },
});

export const problemsInput = (fields) => JSON.stringify({ ...jobsScene, ...fields });

/** Runs `switchlab problems` on that scene, with some of its fields replaced. */
export const problemsOf = (fields, ...options) =>
  switchlab(["problems", "-", ...options], { input: problemsInput(fields) });
