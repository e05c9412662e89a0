// Replay against Cachegrind, and against Dinero IV when DINERO is the path of its program.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { json, scratch } from "../support/command.mjs";
import { cacheOptions, dineroCounts, seeded } from "../support/traces.mjs";

const { DINERO } = process.env;
const noDinero = !DINERO && "DINERO is not set";
const noValgrind = spawnSync("valgrind", ["--version"]).error && "Valgrind is not installed";
const folder = scratch();

/** Runs gzip on 16 KiB of text under a Valgrind tool, and returns the tool's log. */
function underValgrind(tool, ...options) {
  const draw = seeded(1);
  const input = Array.from({ length: 2700 }, () => draw(100000)).join(" ");
  const log = join(folder, `${tool}.log`);
  execFileSync("valgrind", [`--tool=${tool}`, `--log-file=${log}`, ...options, "gzip"], {
    input,
    cwd: folder,
  });
  return readFileSync(log, "utf8");
}

let recorded;
function realTrace() {
  recorded ??= underValgrind("lackey", "--trace-mem=yes");
  return recorded;
}

test("a real program's misses are within 1% of Cachegrind's D1 misses", {
  skip: noValgrind,
}, (context) => {
  for (const [size, ways] of [
    [32768, 8],
    [16384, 2],
    [49152, 12],
  ]) {
    const report = underValgrind(
      "cachegrind",
      "--cache-sim=yes",
      `--D1=${size},${ways},64`,
      "--I1=32768,8,64",
      "--LL=8388608,16,64",
    );
    const expected = Number(report.match(/D1 +misses: +([\d,]+)/)[1].replaceAll(",", ""));
    const [{ misses }] = json(["replay", "-", "--cache", `${size}:${ways}:64`], {
      input: realTrace(),
    }).levels;
    context.diagnostic(`${size}:${ways}:64: ${misses} misses, Cachegrind ${expected}`);
    assert.ok(expected > 1000 && Math.abs(misses / expected - 1) < 0.01);
  }
});

function assertAgreesWithDinero(caches, records, input = records.join("\n")) {
  const { levels } = json(["replay", "-", ...cacheOptions(caches)], { input });
  assert.deepEqual(
    levels.map(({ hits, misses }) => ({ hits, misses })),
    dineroCounts(DINERO, caches, records),
    caches.join(" "),
  );
}

function randomCaches(draw) {
  let line = 1 << draw(7);
  return Array.from({ length: 1 + draw(4) }, (_, level) => {
    if (level && draw(3) === 0) line *= 2;
    const ways = [1, 2, 3, 4, 8, 12, 16, 20, 64][draw(9)];
    return `${(line * ways) << (level + draw(5))}:${ways}:${line}:${["lru", "fifo"][draw(2)]}`;
  });
}

/** Reads and writes over regions of many sizes: unaligned, straddling and of whole lines. */
const randomRecords = (draw) =>
  Array.from({ length: 10000 }, () => {
    const size = draw(4) ? 1 << draw(8) : 1 + draw(200);
    const offset = draw(256 << draw(12));
    const address = draw(2) * 2 ** 44 + (draw(3) ? offset - (offset % size) : offset);
    return `${"rrwwm"[draw(5)]} ${address.toString(16)} ${size.toString(16)}`;
  });

test("hits and misses equal Dinero's at every level of 300 random hierarchies", {
  skip: noDinero,
}, () => {
  for (let seed = 0; seed < 300; seed++) {
    const draw = seeded(seed);
    assertAgreesWithDinero(randomCaches(draw), randomRecords(draw));
  }
});

test("hits and misses equal Dinero's on a real program", { skip: noDinero || noValgrind }, () => {
  const kinds = { L: ["r"], S: ["w"], M: ["r", "w"] };
  const records = [...realTrace().matchAll(/^ ([LSM]) (\w+),(\d+)$/gm)].flatMap(
    ([, kind, address, size]) =>
      kinds[kind].map((letter) => `${letter} ${address} ${Number(size).toString(16)}`),
  );
  for (const policy of ["lru", "fifo"])
    for (const levels of [
      ["32K:8:64", "1M:8:64", "32M:16:64"],
      ["1K:1:16", "12K:3:32", "64K:16:128"],
    ])
      assertAgreesWithDinero(
        levels.map((level) => `${level}:${policy}`),
        records,
        realTrace(),
      );
});

test("lackey's output with the program's own among it counts as the records alone do", {
  skip: noValgrind,
}, () => {
  const script = 'for n in 1 2 3; do echo "$n $n"; printf "step $n... "; done';
  const command = `valgrind --tool=lackey --trace-mem=yes sh -c '${script}' 2>&1`;
  const mixed = execFileSync("sh", ["-c", command], { encoding: "utf8", maxBuffer: 2 ** 28 });
  const records = mixed.match(/ [LSM] [\da-f]{8,},\d+\n/g).join("");
  const replay = (input) => json(["replay", "-", ...cacheOptions(["32K:8:64"])], { input });
  assert.deepEqual(replay(mixed), { ...replay(records), passed_over: 3 });
});
