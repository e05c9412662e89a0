// Prints docs/names.md: the names of a run's state, from schemas/frame.schema.json.
import { readFileSync } from "node:fs";

const schema = JSON.parse(readFileSync(new URL("../schemas/frame.schema.json", import.meta.url)));

const introduction = `# Names in templates

<!-- Generated from schemas/frame.schema.json by \`make schemas\`. -->

A scene's [templates](scenarios.md#templates) can use these names for the state at the current step. The same names follow \`final.\` for the state at the end, and a variant's or reference's name for its state. The scene's own knobs, \`let\` and \`values\` add more.

Names that end in \`_ns\` are nanoseconds. A name described as "whether" is 1 or 0. "Nothing" is the empty text, \`''\`. \`NAME\` stands for a task's or a group's name, as in \`tasks.A.voluntary\`.
`;

function resolve(node) {
  if (!node.$ref) return node;
  const keys = node.$ref.split("/").slice(1);
  return resolve(keys.reduce((parent, key) => parent[key], schema));
}

function meaning({ description, enum: values = [] }) {
  const words = values.filter((value) => typeof value === "string").map((word) => `\`${word}\``);
  return words.length ? `${description} One of ${words.join(", ")}.` : description;
}

const sections = [];
/** Where each object was first listed, so that one that occurs twice is listed once. */
const prefixes = new Map();

function addSection(title, prefix, object) {
  const lines = [`## ${title}`, "", object.description, "", "| Name | Meaning |", "|---|---|"];
  sections.push(lines);
  prefixes.set(object, prefix);
  for (const [key, property] of Object.entries(object.properties)) {
    const field = resolve(property);
    const inner = resolve(field.items ?? field);
    const name = field.items ? `${prefix}${key}.NAME` : `${prefix}${key}`;
    if (!inner.properties) {
      lines.push(`| \`${name}\` | ${meaning(field)} |`);
    } else if (prefixes.has(inner)) {
      lines.push(`| \`${name}.…\` | ${field.description} As \`${prefixes.get(inner)}…\`. |`);
    } else {
      lines.push(`| \`${name}.…\` | ${field.description} |`);
      addSection(`\`${name}\``, `${name}.`, inner);
    }
  }
}

addSection("The run", "", schema.definitions.State);
console.log(
  [introduction, ...sections.map((lines) => `${lines.join("\n")}\n`)].join("\n").trimEnd(),
);
