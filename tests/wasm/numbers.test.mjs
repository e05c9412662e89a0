// The page reads numbers with JavaScript's help, and must get what the command's C library does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { switchlab } from "../support/command.mjs";
import { call, open } from "../support/core.mjs";
import { scenarioFile } from "../support/scenes.mjs";
import { seeded } from "../support/traces.mjs";

test("any double survives being read and written as JSON", async () => {
  const draw = seeded(3);
  const values = Array.from({ length: 500 }, () => (draw(1e9) / 7 - 1e8) * 10 ** (draw(560) - 280));
  const text = JSON.stringify(scenarioFile({ values: [...values, 5e-324, 0.1, 2 ** 53 + 2] }));
  const back = (await call("scene_source", {}, text)).values;
  // cJSON writes 15 digits when they come within a rounding error.
  for (const [index, value] of JSON.parse(text).values.entries())
    assert.ok(Math.abs(back[index] - value) <= Math.abs(value) * Number.EPSILON, String(value));
});

test("a time is read, or refused, alike in both builds", async () => {
  const spellings =
    `12 1.5us .5ms 5.us +7 1e3 1E+3ns 25e-1us 1e 1es 0x10 0X1.8p4us 0x.8p5 0x1p 0x 0xg
    -0 -1 inf Infinity -inf nan 1e999 0x0p9999 . e5 +-1 1.2.3 007`.split(/\s+/);
  for (const duration of [...spellings, " \t3 us", ""]) {
    const text = JSON.stringify(scenarioFile({ duration, tasks: [{ program: "compute 1s" }] }));
    const { stdout, stderr } = switchlab(["run", "-", "--json"], { input: text });
    const handle = await open("scene_open", {}, text).catch((error) => error);
    if (handle instanceof Error) {
      assert.ok(stderr.includes(handle.message), `${duration}: ${stderr}`);
      continue;
    }
    const { outline } = await handle.run("scene_run");
    handle.close();
    assert.equal(outline.results[0].elapsed_ns, JSON.parse(stdout).elapsed_ns, duration);
  }
});
