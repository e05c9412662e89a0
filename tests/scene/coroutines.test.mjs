// What the coroutines scene must show.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAbove, assertNear, scene, sceneSource, watch } from "../support/scenes.mjs";

const each = (knobs) =>
  ["kernel", "user", "m-n"].map((model) => scene("coroutines", { model, ...knobs }));

test("a user-level switch saves a few registers and skips the rest", () => {
  const [kernel, ...light] = each({});
  for (const { totals, ledger_ns, costs_ns } of light) {
    assert.deepEqual([totals.user_switches, totals.switches], [kernel.totals.switches, 0]);
    const paid = Object.keys(ledger_ns).filter((cause) => ledger_ns[cause] > 0);
    assert.deepEqual(paid, ["useful", "user_switch"]);
    assert.equal(ledger_ns.useful, kernel.ledger_ns.useful);
    assert.equal(ledger_ns.user_switch, totals.user_switches * costs_ns.user_switch);
    assertAbove(kernel.ledger_ns.register_save, 3 * ledger_ns.user_switch);
    assertAbove(kernel.system_ns, 10 * ledger_ns.user_switch);
  }
});

test("refill is the same, whoever switches", () => {
  for (const bytes of ["12KiB", "16KiB", "32KiB"]) {
    const [kernel, ...light] = each({ bytes });
    assertAbove(kernel.refill_ns, 0);
    for (const { refill_ns } of light) assert.equal(refill_ns, kernel.refill_ns);
  }
});

test("at the lesson's working set, refill outweighs what the user-level switch saves", () => {
  const [kernel, user] = each({ bytes: "16KiB" });
  assertAbove(user.refill_ns, kernel.elapsed_ns - user.elapsed_ns);
});

test("one blocking call stops every user thread on that kernel thread", () => {
  const template = "{tasks.A.state} {event.next} {tasks.B.state}";
  const whileBlocked = (model) =>
    watch(sceneSource("coroutines"), ["turn"], template, { model, blocking: "on" }).find((line) =>
      line.startsWith("blocked"),
    );
  assert.deepEqual(["kernel", "user", "m-n"].map(whileBlocked), [
    "blocked B running",
    "blocked idle ready",
    "blocked K2 ready",
  ]);

  const [kernel, user, both] = each({ blocking: "on" });
  assertNear(user.ledger_ns.idle, user.knobs.io, 0.1);
  assert.deepEqual([kernel.ledger_ns.idle, both.ledger_ns.idle], [0, 0]);
  assertAbove(user.elapsed_ns, kernel.elapsed_ns);
  assertAbove(kernel.elapsed_ns, both.elapsed_ns);
});
