// The textbook's TLB exercise: worked examples, a model written apart, and lists as people type them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { switchlab } from "../support/command.mjs";
import { open } from "../support/core.mjs";
import { refusal, scenario, scene, settings } from "../support/scenes.mjs";
import { seeded } from "../support/traces.mjs";

/** Scene `tlb` in WebAssembly: every lookup, and the view's tables at the end. */
async function exercise(knobs) {
  const handle = await open("scene_open", { scene: "tlb", knobs });
  try {
    const { outline } = await handle.run("scene_run");
    const frame = await handle.call("scene_frame", { step: outline.grains[0].steps });
    const [{ totals, views }] = frame.variants;
    return { ...views[0].now, totals, lookups: outline.histories[0].lookups };
  } finally {
    handle.close();
  }
}

const column = (rows, key) => rows.map((row) => row[key]).join(" ");
const validRows = ({ tlb }) =>
  tlb.filter(({ vpn }) => vpn).map(({ vpn, pfn, asid }) => `${vpn} ${pfn} ${asid}`.trim());

function complaint(knobs) {
  const { status, stdout, stderr } = switchlab(["run", "tlb", ...settings(knobs)]);
  assert.deepEqual([status, stdout], [1, ""], JSON.stringify(knobs));
  return stderr;
}

const array = { addresses: "100, 104, ..., 136", "page-table": "6:3, 7:9, 8:12" };

test("ten integers from address 100, on 16-byte pages, hit 70% of the time", async () => {
  const { lookups } = await exercise(array);
  assert.equal(column(lookups, "outcome"), "miss hit hit miss hit hit hit miss hit hit");
  assert.equal(column(lookups, "vpn"), "6 6 6 7 7 7 7 8 8 8");
  assert.equal(column(lookups, "offset"), "4 8 12 0 4 8 12 0 4 8");
  assert.equal(column(lookups, "physical"), "52 56 60 144 148 152 156 192 196 200");
  const { vpn_binary, offset_binary, pfn_binary } = lookups[0];
  assert.deepEqual([vpn_binary, offset_binary, pfn_binary], ["0110", "0100", "0011"]);

  const { steps, answer, answer_value } = scene("tlb", array, "--steps");
  assert.deepEqual([answer, answer_value], ["3. The hit rate is 70%.", 3]);
  assert.match(steps[1], /address 100, which is offset 4 in page 6.*misses.*frame 3.*is 52\.$/);
});

test("larger pages miss less, and a second pass over the array only hits", () => {
  const { addresses } = array;
  assert.equal(scene("tlb", { addresses, "page-size": 32 }).totals.tlb_misses, 2);
  assert.equal(scene("tlb", { addresses, passes: 2, ask: "hits" }).answer_value, 17);
});

const twins = {
  addresses: "160",
  "page-table": "10:100",
  "addresses-b": "160",
  "page-table-b": "10:170",
  passes: 2,
};

test("with ASIDs, two processes keep an entry each for the same page number", async () => {
  const run = await exercise({ ...twins, tagging: "asid" });
  assert.deepEqual(validRows(run), ["10 100 1", "10 170 2"]);
  assert.equal(column(run.lookups, "outcome"), "miss miss hit hit");
  assert.equal(column(run.lookups, "physical"), "1600 2720 1600 2720");
});

test("without ASIDs every turn misses, or else one process gets the other's frame", async () => {
  const flushed = await exercise({ ...twins, tagging: "none" });
  assert.equal(column(flushed.lookups, "outcome"), "miss miss miss miss");
  const stale = await exercise({ ...twins, tagging: "none", flush: "off" });
  assert.equal(column(stale.lookups, "pfn"), "100 100 100 100");
  assert.equal(column(stale.lookups, "wrong"), "0 1 0 1");
});

test("a TLB that starts with entries, and pages on disk, give the exam's final tables", async () => {
  const run = await exercise({
    addresses: "4669, 2227, 13916, 34587, 48870, 12608, 49225",
    "page-size": "4KB",
    "page-table": "5 disk disk 6 9 11 disk 4 disk disk 3 12 disk",
    preload: "11 7 3",
    entries: 4,
    tagging: "none",
  });
  assert.equal(column(run.lookups, "vpn"), "1 0 3 8 11 3 12");
  assert.equal(column(run.lookups, "outcome"), "fault miss hit fault miss hit fault");
  assert.equal(column(run.lookups, "evicted_vpn"), " 11  7 1  0");
  assert.deepEqual(validRows(run), ["12 15", "8 14", "3 6", "11 12"]);
  assert.equal(column(run.page_tables, "pfn"), "5 13 disk 6 9 11 disk 4 14 disk 3 12 15");
  assert.deepEqual([run.totals.tlb_hits, run.totals.page_faults], [2, 3]);
});

test("an invalid page misses every time, and takes no entry", async () => {
  const knobs = {
    addresses: "0, 16, 32, 32, 48, 0",
    "page-table": "0:7 1:8 2:invalid",
    entries: 2,
  };
  const run = await exercise(knobs);
  assert.equal(column(run.lookups, "outcome"), "miss miss invalid invalid invalid hit");
  assert.deepEqual([run.totals.tlb_misses, run.totals.invalid_accesses], [5, 3]);
  const asked = scene("tlb", { ...knobs, addresses: "32", ask: "physical" });
  assert.match(asked.answer, /^None. Page 2 is invalid/);
});

/** Each set is a list with its next victim first. */
function byHand({ lists, tables, pageBytes, sets, ways, policy, tagged, passes }) {
  let tlb = Array.from({ length: sets }, () => []);
  let freeFrame = 1 + Math.max(...tables.flat().filter(Number.isInteger));
  const translate = (process, address) => {
    const page = Math.floor(address / pageBytes);
    const set = tlb[page % sets];
    const at = set.findIndex((entry) => entry.page === page && entry.process === process);
    const onDisk = tables[process][page] === "disk";
    if (onDisk) tables[process][page] = freeFrame++;
    if (!Number.isInteger(tables[process][page])) return ["invalid", "", ""];
    const physical = String(tables[process][page] * pageBytes + (address % pageBytes));
    if (at >= 0 && policy === "lru") set.push(...set.splice(at, 1));
    if (at >= 0) return ["hit", physical, ""];
    const victim = set.length === ways ? String(set.shift().page) : "";
    set.push({ page, process });
    return [onDisk ? "fault" : "miss", physical, victim];
  };
  return Array.from({ length: passes * lists.length }, (_, turn) => {
    const process = turn % lists.length;
    if (!tagged && lists.length > 1) tlb = tlb.map(() => []);
    return lists[process].map((address) => translate(process, address));
  }).flat();
}

test("random exercises come out as a few lines of JavaScript work them", async () => {
  const draw = seeded(19);
  const pick = (list) => list[draw(list.length)];
  const several = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  for (let round = 0; round < 150; round++) {
    const pageBytes = 2 ** (4 + draw(13));
    const sets = pick([1, 1, 2, 4]);
    const ways = pick(sets > 1 ? [1, 2, 3] : [2, 3, 4, 12]);
    const lists = several(1 + draw(2), () => several(1 + draw(30), () => draw(14 * pageBytes)));
    const frames = (page) => (page ? pick(["-", "disk", draw(99), draw(99), draw(99)]) : 0);
    const tables = lists.map(() => several(12, frames));
    const tagging = pick(["none", "pcid", "asid"]);
    const shared = { policy: pick(["lru", "fifo"]), passes: 1 + draw(3) };
    const knobs = {
      ...shared,
      entries: sets * ways,
      sets,
      tagging,
      "page-size": pageBytes,
      addresses: lists[0].join(" "),
      "addresses-b": lists[1]?.join(" ") ?? "",
      "page-table": tables[0].join(" "),
      "page-table-b": tables[1]?.join(" ") ?? "",
    };
    const { lookups } = await exercise(knobs);
    const shape = { pageBytes, sets, ways, tagged: tagging !== "none" };
    assert.deepEqual(
      lookups.map(({ outcome, physical, evicted_vpn }) => [outcome, physical, evicted_vpn]),
      byHand({ lists, tables, ...shape, ...shared }),
      JSON.stringify(knobs),
    );
  }
});

test("addresses are read as people type them", async () => {
  for (const addresses of [
    "100 104 108",
    "100,104,108",
    " 100;104;\n108.",
    "[100, 104, 108]",
    "100\u00a0104\u00a0108",
    "100, 104 … 108",
    "100 104..108",
    "0b0110_0100 0B1101000 108",
  ])
    assert.equal(column((await exercise({ addresses })).lookups, "address"), "100 104 108");
  for (const addresses of ["0x64, 0X68, 0x6c", "64h 068H 6Ch", "100 104 0x0000_006C"])
    assert.equal(column((await exercise({ addresses })).lookups, "address"), "0x64 0x68 0x6C");
  const falling = await exercise({ addresses: "48, 32, ..., 0" });
  assert.equal(column(falling.lookups, "vpn"), "3 2 1 0");
});

test("page tables are read as people type them", async () => {
  for (const table of [
    "1:7 2:5",
    "1 -> 7; 2 -> 5",
    "2=5,1=7",
    "01→07, 02→05",
    "-, 7, 5, Invalid",
  ]) {
    const { lookups } = await exercise({ addresses: "16 32 48", "page-table": table });
    assert.equal(column(lookups, "pfn"), "7 5 ", table);
  }
});

test("with no page table, every page has a frame of its own, which the seed chooses", async () => {
  const knobs = { addresses: "0, 16, ..., 320", "addresses-b": "0, 16, ..., 320" };
  const framesAt = async (seed) =>
    (await exercise({ ...knobs, seed })).page_tables.map(({ pfn }) => pfn);
  assert.equal(new Set(await framesAt(1)).size, 42);
  assert.notDeepEqual(await framesAt(1), await framesAt(2));
});

test("what could be misread is refused, with the way to write it", () => {
  for (const [knobs, message] of [
    [{ addresses: "100, FF" }, /"FF" is not a number: write it like 100, 0x64/],
    [{ addresses: "1A3F" }, /"1A3F" is not a number/],
    [{ addresses: "100-136" }, /"-136" is not a number/],
    [{ addresses: "1.5" }, /"1.5" is not a whole number/],
    [{ addresses: "0110 0100" }, /"0110" could be in any base/],
    [{ addresses: "4,669, 2,227" }, /"4,669" could be one number or two/],
    [{ addresses: "100 ... 136" }, /give two numbers before/],
    [{ addresses: "100, 104, ..." }, /give the last number/],
    [{ addresses: "100, 104, ..., 137" }, /steps of 4 from 104 never reach 137/],
    [{ addresses: "0, 1, ..., 99999999" }, /at most 4,096 numbers/],
    [{ addresses: "0x10000000" }, /with pages of 16 B, an address may have at most 28 bits/],
    [{ addresses: "9".repeat(99) }, /has more than 48 bits/],
    [{ addresses: " " }, /needs addresses/],
    [{ addresses: "0", sets: 3 }, /needs a TLB whose sets are a power of two, not 3/],
    [{ addresses: "0", "page-size": 48 }, /page: must be a power of two/],
    [{ addresses: "0", "page-table": "0:1 0:2" }, /page 0 is given twice/],
    [{ addresses: "0", "page-table": "0:1 2" }, /write every entry as page:frame/],
    [{ addresses: "0", "page-table": "0:tape" }, /page 0: "tape" is not a number/],
    [{ addresses: "0", "page-table": "0:disk", preload: "0" }, /gives page 0 no frame/],
  ])
    assert.match(complaint(knobs), message);
});

test("any scenario can list addresses among its other operations", () => {
  const { totals } = scenario({
    tasks: [{ program: "access 0x1000, 0x2004, compute 1us, repeat 50 (access 0x1008 0x9000)" }],
    page_tables: { A: "1:0x20, 2:disk" },
  });
  const { accesses, tlb_hits, page_faults, invalid_accesses } = totals;
  assert.deepEqual([accesses, tlb_hits, page_faults, invalid_accesses], [102, 50, 1, 50]);
});

test("the caches see the frames that the page table gives", () => {
  const missesWith = (table) =>
    scenario({
      override: { page: 64, l1: { size: 256, ways: 1 } },
      tasks: [{ program: "repeat 5 (access 0, 64)" }],
      page_tables: { A: table },
    }).totals.l1_misses;
  assert.deepEqual([missesWith("1, 2"), missesWith("1, 5")], [2, 10]);
});

test("a scenario's paging is refused, or warned of, where it cannot work", () => {
  const tasks = [{ program: "access 0" }];
  assert.match(refusal({ tasks, override: { page: 16 } }), /page: must hold a line of 64 B/);
  assert.match(refusal({ tasks, page_tables: { Z: "1" } }), /page_tables: Z: no task has/);
  const sweeping = { tasks: [{ program: "access 0, touch 2" }], page_tables: { A: "1" } };
  assert.match(refusal(sweeping), /must use access, not touch/);
  const idle = scenario({ tasks: [{ program: "compute 1us" }], page_tables: { A: "1" } });
  assert.match(String(idle.warnings), /page_tables does nothing/);
  const late = scenario({ tasks: [{ program: "access 0", arrival: "1 ms" }], preload: "0" });
  assert.match(String(late.warnings), /preload does nothing/);
});
