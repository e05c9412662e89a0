import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { binary, root, scratch } from "../support/command.mjs";

export const linuxOnly = { skip: process.platform !== "linux" && "needs Linux" };
export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

export const schema = readJson(root, "schemas/results.schema.json");
const validate = new Ajv({ strict: false }).compile(schema);

export function valid(results) {
  assert.ok(validate(results), JSON.stringify(validate.errors));
  return results;
}

/** Runs a quick probe in a new folder. `command` may put a wrapper before the binary. */
export function probe(args, { command = [binary], env } = {}) {
  const cwd = scratch();
  const [program, ...rest] = [...command, "probe", "--quick", ...args];
  const run = spawnSync(program, rest, { cwd, encoding: "utf8", env: { ...process.env, ...env } });
  assert.equal(run.status, 0, run.stderr);
  const text = readFileSync(join(cwd, "switchlab-results.json"), "utf8");
  return { ...valid(JSON.parse(text)), text, cwd, stdout: run.stdout, stderr: run.stderr };
}

/** The rows that were visited. On a busy machine some of them are withheld. */
export const allRows = ({ measurements, withheld = [] }) => [...measurements, ...withheld];

export const rows = (results, experiment, params = {}) =>
  allRows(results).filter(
    (row) =>
      row.experiment === experiment &&
      Object.entries(params).every(([key, value]) => row.params[key] === value),
  );

export function allowedCpus() {
  const list = readFileSync("/proc/self/status", "utf8").match(/Cpus_allowed_list:\s*(\S+)/)[1];
  return list.split(",").flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  });
}

/** The environment in which pretend.c, built with this definition, is preloaded. */
export function pretending(definition) {
  const library = join(scratch(), "pretend.so");
  const source = join(root, "tests/probe/pretend.c");
  execFileSync("cc", [
    "-shared",
    "-fPIC",
    "-D_GNU_SOURCE",
    `-D${definition}`,
    source,
    "-o",
    library,
  ]);
  return { LD_PRELOAD: library };
}
