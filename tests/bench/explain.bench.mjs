// `switchlab explain` on small and large logs, from start to exit and in the page's core.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { vmstat, vmstatRow } from "../explain/inputs.mjs";
import { scratch, switchlab } from "../support/command.mjs";
import { open } from "../support/core.mjs";

async function medianMs(work) {
  const times = [];
  for (let i = 0; i < 5; i++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Number(times.sort((a, b) => a - b)[2].toFixed(1));
}

const price = await open("explain_open");
const path = join(scratch(), "log");
const perfInterval = (i) => `  ${i + 1}.000000000   2,909      context-switches   #  2.902 K/sec\n`;
const logs = {
  vmstat: [vmstat(), () => vmstatRow({ cs: 5000 })],
  pidstat: [
    "10:00:00   UID   TGID   TID   cswch/s nvcswch/s  Command\n",
    () => "10:00:01  1000      -    71    900.00     49.00  |__worker\n",
  ],
  "perf stat": ["#  time   counts unit events\n", perfInterval],
};
const table = {};
for (const [tool, [head, row]] of Object.entries(logs))
  for (const [size, bytes] of Object.entries({ "2 kB": 2e3, "1 MB": 1e6, "16 MB": 16e6 })) {
    const text = head + Array.from({ length: bytes / row(1e5).length }, (_, i) => row(i)).join("");
    writeFileSync(path, text);
    table[`${tool}, ${size}`] = {
      "command (ms)": await medianMs(() => switchlab(["explain", path])),
      "WebAssembly (ms)": await medianMs(() => price.call("explain_text", {}, text)),
    };
  }
console.table(table);
