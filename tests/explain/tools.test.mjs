// The real tools on this machine, in several locales, checked against a plain reading of their text.
import assert from "node:assert/strict";
import { exec, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { scratch } from "../support/command.mjs";
import { assertFigures, explain } from "./inputs.mjs";

const succeeds = (command) => spawnSync("sh", ["-c", command]).status === 0;
const linux = { skip: process.platform !== "linux" && "these are Linux's tools" };
const perfStat = {
  skip: !succeeds("perf stat -e cs:k true") && "perf is missing, or may not count in the kernel",
};
const perfBench = { skip: !succeeds("perf bench sched pipe -l 1") && "perf is missing" };
const sum = (numbers) => numbers.reduce((a, b) => a + Number(String(b).replace(",", ".")), 0);
const sleeps = "sh -c 'sleep 0.01; sleep 0.01'";
const locales = scratch();

for (const locale of ["C", "en_US", "de_DE", "fr_FR", "sv_SE", "pl_PL", "ko_KR"]) {
  const name = locale === "C" ? "C" : `${locale}.UTF-8`;
  const env = { ...process.env, LOCPATH: locales, LC_ALL: name, LANGUAGE: "" };
  const shell = async (command) => (await promisify(exec)(`(${command}) 2>&1`, { env })).stdout;
  let built;
  const run = async (command) => {
    built ??= locale === "C" || shell(`localedef -i ${locale} -f UTF-8 ${locales}/${name}`);
    await built;
    return shell(command);
  };

  describe(`in ${locale}`, { ...linux, concurrency: true }, () => {
    test("the locale is in force", async () => {
      const mark = ["C", "en_US", "ko_KR"].includes(locale) ? "." : ",";
      assert.equal(await run("locale decimal_point"), `${mark}\n`);
    });

    for (const options of ["", "-a -w -t"])
      test(`vmstat ${options}`, async () => {
        const text = await run(`vmstat ${options} 1 2`);
        const last = text.trim().split("\n").at(-1).trim().split(/\s+/);
        assertFigures(explain(text), { switches_per_s: +last[11], idle_share: last[14] / 100 });
      });

    for (const options of ["-w", "-wt", "-urdwt -U", "-hw"])
      test(`pidstat ${options}`, async () => {
        const text = await run(`pidstat ${options} -p ${process.pid} 1 1`);
        const table = text.slice(text.indexOf("nvcswch/s")).split("\n\n")[0].split("\n").slice(1);
        const rows = options.includes("t")
          ? table.filter((row) => /^\d.*\|__/.test(row))
          : [table[0]];
        const rates = rows.flatMap((row) => row.match(/\d+[.,]\d\d(?= )/g).slice(-2));
        assertFigures(explain(text), { format: "pidstat", switches_per_s: sum(rates) });
      });

    for (const options of ["-w", "-wuqW"])
      test(`sar ${options}`, async () => {
        const text = await run(`sar ${options} 1 1`);
        const row = text.slice(text.indexOf("cswch/s")).split("\n")[1];
        assertFigures(explain(text), { format: "sar", switches_per_s: sum(row.match(/\S+$/)) });
      });

    test("GNU time -v", async () => {
      const text = await run(`/usr/bin/time -v ${sleeps}`);
      const [voluntary, involuntary] = text.match(/(?<=switches: )\d+/g).map(Number);
      const explanation = explain(text);
      assertFigures(explanation, { voluntary, involuntary });
      assert(explanation.elapsed_s >= 0.02);
    });

    for (const options of ["", "-x,", "-x';'", "-r 2"])
      test(`perf stat ${options}`, perfStat, async () => {
        const pipe = "perf bench sched pipe -l 1500";
        const text = await run(`perf stat ${options} -e task-clock,context-switches ${pipe}`);
        const count = text.match(/^(.*)context-switches/m)[1].replace(/\D/g, "");
        const explanation = explain(text);
        assert.equal(explanation.switches, Number(count));
        assert(explanation.cpu_s > 0 && explanation.cpu_s < 60);
      });

    test("perf bench sched pipe", perfBench, async () => {
      const text = await run("perf bench sched pipe -l 500");
      assertFigures(explain(text), { round_trip_ns: 1000 * sum(text.match(/\S+(?= usecs)/)) });
    });

    if (locale !== "C") return;
    test("/proc", async () => {
      const threads = await run(`grep ctxt /proc/${process.pid}/task/*/status`);
      assert.equal(explain(threads).switches, sum(threads.match(/\d+$/gm)));
      if (existsSync("/proc/self/sched")) {
        const sched = await run(`cat /proc/${process.pid}/task/*/sched`);
        assert.equal(explain(sched).switches, sum(sched.match(/(?<=^nr_switches +: +)\d+/gm)));
      }
      const stat = await run("cat /proc/stat; sleep 0.3; cat /proc/stat");
      const [before, after] = stat.match(/(?<=^ctxt )\d+/gm);
      assert.equal(explain(stat).switches, after - before);
    });
  });
}
