import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root, switchlab } from "../support/command.mjs";
import { explain, patterns } from "./inputs.mjs";

const findings = patterns.flatMap(([, input]) => explain(input).findings);
const links = new Set(findings.map(({ link }) => link).filter(Boolean));

test("the patterns reach every scene and knob that a finding can link to", () => {
  const rules = join(root, "core/explain/judge");
  const source = readdirSync(rules)
    .map((file) => readFileSync(join(rules, file), "utf8"))
    .join("");
  const written = [...source.matchAll(/\b(?:SCENE|KNOB|CHOICE)\("([\w-]+)"/g)].map(
    ([, name]) => name,
  );
  const reached = [...links].flatMap((link) => link.match(/(?<=[#?&])[\w-]+/g));
  assert.deepEqual(new Set(reached), new Set(written));
});

for (const link of links)
  test(`${link} runs`, () => {
    const [scene, ...knobs] = link.slice(1).split(/[?&]/);
    const { status, stderr } = switchlab([
      "run",
      scene,
      ...knobs.flatMap((knob) => ["--set", knob]),
    ]);
    assert.equal(status, 0, stderr);
  });
