// Faults in a scenario are named, and settings that do nothing are pointed out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { switchlab } from "../support/command.mjs";
import { refusal, scenario, scenarioFile } from "../support/scenes.mjs";

const hog = { background: true, program: "forever (compute 1ms)" };
const crossed = [
  { program: "lock a, compute 1ms, lock b, unlock b, unlock a" },
  { program: "lock b, compute 1ms, lock a, unlock a, unlock b" },
];
const cycle =
  /deadlock by 1 ms: A waits for the lock "b", which B holds; B waits for the lock "a", which A holds/;

test("a cycle of locks is named, however the run was to end", () => {
  assert.match(refusal({ cores: 2, tasks: crossed }), cycle);
  assert.match(refusal({ cores: 2, duration: "1 s", tasks: crossed }), cycle);
  assert.match(refusal({ cores: 3, duration: "1 s", tasks: [...crossed, hog] }), cycle);
  assert.match(refusal({ cores: 2, switches: 50, tasks: crossed }), cycle);
});

test("a task that once used the locks does not hide their deadlock", () => {
  const earlier = { program: "lock a, unlock a, lock b, unlock b, forever (compute 1ms)" };
  const later = crossed.map(({ program }) => ({ program: `compute 1us, ${program}` }));
  assert.match(refusal({ cores: 3, duration: "1 s", tasks: [...later, earlier] }), cycle);
});

test("a misspelt pipe, a cycle of pipes and a lock that its holder took away are named", () => {
  const stuck = (...programs) =>
    refusal({ duration: "1 s", tasks: programs.map((program) => ({ program })) });
  assert.match(
    stuck("forever (write jobs, sleep 1ms)", "forever (read job)"),
    /B waits for the pipe "job".*is its name misspelt/,
  );
  assert.match(
    stuck("forever (read ping, write pong)", "forever (read pong, write ping)"),
    /A waits for the pipe "ping", and no task that can run will write it\n/,
  );
  assert.match(stuck("lock l", "lock l, unlock l"), /"l", which A held when it exited/);
});

test("a reader whose writers have finished just waits out the duration", () => {
  const tasks = [
    { program: "repeat 3 (write jobs)" },
    { program: "forever (read jobs, write done)" },
    { program: "forever (read done)" },
  ];
  const { task, warnings } = scenario({ duration: "1 s", tasks });
  assert.deepEqual([task.B.state, task.C.state, warnings], ["blocked", "blocked", undefined]);
});

test("a deadlock that the run is not waiting for is a warning", () => {
  const behind = crossed.map((task) => ({ ...task, background: true }));
  assert.match(
    scenario({ cores: 3, tasks: [...behind, { program: "compute 5ms" }] }).warnings[0],
    cycle,
  );
  const pinned = [0, 1].map((cores) => ({ ...crossed[cores], cores }));
  const tasks = [...pinned, { ...hog, count: 2, cores: 2 }];
  assert.match(scenario({ cores: 3, switches: 9, tasks }).warnings[0], cycle);
});

test("only its holder may unlock a lock", () => {
  const holder = { program: "lock l, compute 10ms, unlock l" };
  assert.match(
    refusal({ tasks: [holder, { program: "unlock l" }] }),
    /B unlocks "l", which A holds/,
  );
  assert.match(
    refusal({ tasks: [{ program: "lock l, unlock l, unlock l" }] }),
    /A unlocks "l", which no task holds/,
  );
});

const idle = {
  "tasks[0]: nice does nothing under the round-robin scheduler": { task: { nice: 5 } },
  "tasks[0]: period does nothing without a quota": { task: { period: "10 ms" } },
  "kernel: wake_preempts does nothing under the eevdf scheduler": {
    kernel: { scheduler: "eevdf", wake_preempts: true },
  },
  "kernel: asid_bits does nothing unless tagging is asid": { kernel: { asid_bits: 8 } },
  "kernel: vector_bytes does nothing on an arch with no vector registers": {
    kernel: { vector_bytes: 512 },
  },
  "kernel: ibpb does nothing on an arch with no such barrier": {
    kernel: { arch: "arm64", ibpb: "always" },
  },
  "kernel: pti does nothing on an arch that is always isolated": {
    kernel: { arch: "xv6", pti: true },
  },
  "kernel: slice does nothing when a slice is counted in instructions": {
    kernel: { instructions: 3, slice: "1 ms" },
  },
  'steal does nothing without "lasts"': { steal: { every: "1 ms" } },
  'arrivals: no program reads the pipe "q"': { arrivals: { pipe: "q", rate: 10 } },
};
for (const [warning, { task, ...fields }] of Object.entries(idle))
  test(`it runs, and says that ${warning}`, () => {
    const file = scenarioFile({ ...fields, tasks: [{ program: "compute 1ms", ...task }] });
    const { status, stdout, stderr } = switchlab(["run", "-", "--json"], {
      input: JSON.stringify(file),
    });
    assert.deepEqual([status, stderr], [0, `switchlab: warning: ${warning}\n`]);
    assert.deepEqual(JSON.parse(stdout).warnings, [warning]);
  });

test("settings that do something draw no warning", () => {
  const { warnings } = scenario({
    kernel: { arch: "arm64", scheduler: "eevdf", asid_bits: 8, vector_bytes: 1092, pti: true },
    tasks: [{ program: "compute 1ms", nice: 5, quota: "5 ms", period: "10 ms" }],
  });
  assert.equal(warnings, undefined);
});
