import assert from "node:assert/strict";
import { test } from "node:test";
import { json, switchlab } from "../support/command.mjs";
import { cacheOptions } from "../support/traces.mjs";

/** Each level's [hits, misses, evictions]. */
const counts = (input, caches, ...options) =>
  json(["replay", "-", ...cacheOptions(caches), ...options], { input }).levels.map(
    ({ hits, misses, evictions }) => [hits, misses, evictions],
  );

test("a modify is a load and a store, and instructions are not counted", () => {
  assert.deepEqual(counts("I  400,4\n M 1000,8\n", ["1K:2:64"]), [[1, 1, 0]]);
});

test("a write allocates", () => {
  assert.deepEqual(counts("w 0 8\nr 8 8\n", ["1K:2:64"]), [[1, 1, 0]]);
});

test("an access counts once for each line that it touches", () => {
  assert.deepEqual(counts("r 3c 8\nr 0 81\n", ["1K:2:64"]), [[2, 3, 0]]);
  assert.deepEqual(counts("r 0 1000\n", ["4K:1:4"]), [[0, 1024, 0]]);
  assert.deepEqual(counts("w fffffffffffffff8 8\nr 0 4\n", ["4:1:4"]), [[0, 3, 2]]);
});

test("lines may be as short as 1 or 2 bytes", () => {
  // In four 2-byte lines, direct-mapped, 1 shares a line with 0, and 8 a set.
  const reads = [0, 1, 13, 8, 0].map((address) => `r ${address.toString(16)} 1\n`).join("");
  assert.deepEqual(counts(reads, ["8:1:2"]), [[1, 4, 2]]);
  assert.deepEqual(counts(reads, ["8:1:1"]), [[0, 5, 2]]);
  assert.deepEqual(counts("r 1 4\n", ["8:1:2"]), [[0, 3, 0]]);
  assert.deepEqual(counts("w 0 1\nr 1 1\n", ["1:1:1", "4:2:1"])[1], [0, 2, 0]);
});

test("every bit of a 64-bit address counts, whatever the line size", () => {
  const addresses = [0n, ...[60n, 61n, 62n, 63n].map((bit) => 1n << bit), 2n ** 64n - 1n];
  const pass = addresses.map((address) => `w ${address.toString(16)} 1\n`).join("");
  for (const line of [1, 2, 4, 64]) {
    const cache = (lines, ways) => `${lines * line}:${ways}:${line}`;
    assert.deepEqual(counts(pass.repeat(2), [cache(8, 8)]), [[6, 6, 0]]);
    assert.deepEqual(counts(pass.repeat(2), [cache(18, 6)]), [[6, 6, 0]]);
    const [first, [, misses, evictions]] = counts(pass.repeat(2), [cache(1, 1), cache(8, 8)]);
    assert.deepEqual([first, misses, evictions], [[0, 12, 11], 6, 0]);
  }
});

test("a write-back reaches the next level, but nothing is flushed at the end", () => {
  const caches = ["64:1:64", "1K:2:64"];
  assert.deepEqual(counts("w 0 8\n", caches)[1], [0, 1, 0]);
  assert.deepEqual(counts("w 0 8\nr 40 8\n", caches)[1], [1, 2, 0]);
  assert.deepEqual(counts("r 0 8\nr 40 8\n", caches)[1], [0, 2, 0]);
});

test("a write of a whole line fetches nothing", () => {
  assert.deepEqual(counts("w 0 40\n", ["64:1:64", "1K:2:64"]), [
    [0, 1, 0],
    [0, 0, 0],
  ]);
});

test("sizes take units, and the sets need not be a power of two", () => {
  const { levels } = json(
    ["replay", "-", ...cacheOptions(["48KiB:12:64", "1.25 mb:10:64B:PLRU", "30M:20:128:fifo"])],
    { input: "r 0 1" },
  );
  assert.deepEqual(
    levels.map(({ size_bytes, ways, line_bytes, policy }) => [
      size_bytes,
      ways,
      line_bytes,
      policy,
    ]),
    [
      [49152, 12, 64, "lru"],
      [1310720, 10, 64, "plru"],
      [31457280, 20, 128, "fifo"],
    ],
  );
});

test("the random policy follows its seed", () => {
  const loop = "r 0 140\n".repeat(2000);
  const run = (seed) => counts(loop, ["256:4:64:random"], "--seed", seed);
  assert.deepEqual(run("5"), run("5"));
  assert.notDeepEqual(run("5"), run("6"));
});

test("the table gives each level's counts", () => {
  const { stdout } = switchlab(["replay", "-", "--cache", "32K:8:64"], {
    input: " M 0,8\n".repeat(1000),
  });
  assert.match(stdout, /Loads: 1,000 +Stores: 1,000 +Format: lackey/);
  assert.match(stdout, /L1 +32 KiB +8 +64 B +lru +1,999 +1 +0 +0\.05%/);
});

test("a cache that cannot be built is bad usage, and says why", () => {
  for (const [caches, why] of [
    [[], /at least one cache/],
    [["32K"], /number of ways is missing/],
    [["32K:0:64"], /number of ways must be a whole number/],
    [["-1:8:64"], /size must be a whole number/],
    [["32ms:8:64"], /size must be a whole number/],
    [["32K:8:48"], /power of two/],
    [["32K:7:64"], /multiple of ways × line size, which is 448 bytes/],
    [["32K:8:64:mru"], /lru, fifo, plru or random/],
    [["32K:8:64", "1M:8:32"], /1M:8:32: its lines must be at least as long/],
  ]) {
    const { status, stdout, stderr } = switchlab(["replay", "-", ...cacheOptions(caches)], {
      input: "r 0 1",
    });
    assert.deepEqual([status, stdout], [2, ""], stderr);
    assert.match(stderr, why);
  }
});

test("a trace that cannot be read fails with no counts, and its text stays text", () => {
  for (const [path, why] of [
    ["no-such-trace", /no-such-trace: No such file/],
    [".", /Is a directory/],
    ["-", /line 2: "r 1\?\[2J 8"/],
  ]) {
    const { status, stdout, stderr } = switchlab(["replay", path, "--cache", "32K:8:64"], {
      input: "r 0 1\nr 1\x1b[2J 8\n",
    });
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, why);
  }
});

test("the traced program's own lines are passed over, and their number is given", () => {
  const input = " L 04001000,8\nSorting 3 files\n42\nDone. S 04001008,8\n";
  const command = ["replay", "-", ...cacheOptions(["1K:2:64"])];
  const { loads, stores, passed_over } = json(command, { input });
  assert.deepEqual({ loads, stores, passed_over }, { loads: 1, stores: 1, passed_over: 2 });
  assert.match(switchlab(command, { input }).stdout, /Lines passed over.*: 2\n/);
  assert.doesNotMatch(switchlab(command, { input: " L 10,8\n" }).stdout, /passed over/);
});
