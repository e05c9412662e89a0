// For each scene, how a student would solve its problems. A solver sees only the question's text,
// and gives the answer in the unit that the text asks for.
import assert from "node:assert/strict";

const NS = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9 };
const FIGURE = String.raw`(\d[\d,]*(?:\.\d+)?)(?: (ns|µs|ms|s)\b)?`;

/** The figure that stands in place of the # in the pattern, with times in ns. */
function figure(text, pattern, ifUnsaid) {
  const [, digits, unit] = RegExp(pattern.replace("#", FIGURE)).exec(text) ?? [];
  if (digits) return Number(digits.replaceAll(",", "")) * (NS[unit] ?? 1);
  assert.notEqual(ifUnsaid, undefined, `"${text}" does not say "${pattern}"`);
  return ifUnsaid;
}

function registers(text) {
  const slice = figure(text, "a turn is #");
  const forgotten = /forgets (tmp|acc) and/.exec(text)[1];
  const tasks = [...text.matchAll(/program is: (.*?)\./g)].map(([, program]) => ({
    left: program.split(", "),
    saved: { acc: 0, tmp: 0 },
  }));
  let cpu = { acc: 0, tmp: 0 };
  for (let turn = 0; tasks[0].left.length; turn++) {
    const task = tasks[turn % 2];
    if (!task.left.length) continue;
    cpu = { ...task.saved, [forgotten]: cpu[forgotten] };
    for (const instruction of task.left.splice(0, slice)) {
      if (instruction.startsWith("load")) cpu.tmp = Number(instruction.slice(5));
      if (instruction === "square") cpu.tmp *= cpu.tmp;
      if (instruction === "add") cpu.acc += cpu.tmp;
      if (instruction === "mul") cpu.acc *= cpu.tmp;
    }
    task.saved = cpu;
  }
  return tasks[0].saved.acc;
}

function tlb(text) {
  const [processes, pages, rounds, entries] = [
    "# processes each",
    "read # page",
    "for # round",
    "a #-entry",
  ].map((pattern) => figure(text, pattern));
  const flushes = /no tags/.test(text) || (/six PCID slots/.test(text) && processes > 6);
  const survives = !flushes && processes * pages <= entries;
  return processes * pages * (survives ? 1 : rounds);
}

function quantum(text) {
  const cost = figure(text, "a switch costs #");
  return (100 * cost) / (figure(text, "slice is #") + cost);
}

function switchShare(text) {
  const copies =
    figure(text, "general registers takes #") + figure(text, "FP registers takes #", 0);
  return (100 * (2 * copies + figure(text, "stacks takes #"))) / figure(text, "kernel spends #");
}

function kinds(text) {
  const cost = (pattern) => figure(text, pattern);
  const oneWay =
    cost("the kernel takes #") + figure(text, "isolation adds #", 0) + cost("registers takes #");
  if (/does a system call .* cost\?/.test(text)) return 2 * oneWay + cost("at once takes #");
  const fp = cost("FP registers \\(#");
  const steps = ["blocks takes #", "a task \\(#", "stacks \\(#", "cleans up \\(#"].map(cost);
  const toKernelThread = steps.reduce((sum, step) => sum + step, oneWay + fp);
  if (/to a kernel thread\?/.test(text)) return toKernelThread;
  const space = /to another process\?/.test(text) ? cost("address space takes #") : 0;
  return toKernelThread + space + fp + oneWay;
}

const pingpong = (text) => figure(text, "round trip takes #") / 2 - figure(text, "switch, take #");

function predictor(text) {
  const asks = /at every switch/.test(text) || /A has asked/.test(text);
  return asks && /B, another process/.test(text) ? figure(text, "its # branches") : 0;
}

function pipeline(text) {
  const perRequest = figure(text, "through # stage") / figure(text, "batches of #", 1);
  return (figure(text, "# requests arrive") * perRequest * figure(text, "the kernel #")) / 1e9;
}

export const solvers = {
  pipeline,
  registers,
  tlb,
  quantum,
  switch: switchShare,
  kinds,
  pingpong,
  predictor,
};
