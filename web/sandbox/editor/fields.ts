// Finds, reads and rewrites one field of a scenario's text. The parser carries on past mistakes, so
// this works in text that is not yet JSON.
import { jsonLanguage } from "@codemirror/lang-json";
import type { SyntaxNode } from "@lezer/common";
import { tidy } from "../tidy.ts";

/** A key, or in a list either a position or the `name` or `view` of a member. */
export type Step = string | number;

const valueTypes = ["Object", "Array", "String", "Number", "True", "False", "Null"];

function valuesIn(parent: SyntaxNode): SyntaxNode[] {
  const values = [];
  for (let child = parent.firstChild; child; child = child.nextSibling)
    if (valueTypes.includes(child.name)) values.push(child);
  return values;
}

function read(text: string, node: SyntaxNode | null | undefined): unknown {
  try {
    return node ? JSON.parse(text.slice(node.from, node.to)) : undefined;
  } catch {
    return undefined;
  }
}

/** The core reads keys in any letter case. */
const isWord = (value: unknown, word: string) =>
  typeof value === "string" && value.toLowerCase() === word.toLowerCase();

/** Like the core, this passes over a title or a code fence above the object. */
export function rootOf(text: string): SyntaxNode | undefined {
  const blanked = text.replace(/^[^{]+/, (above) => " ".repeat(above.length));
  return jsonLanguage.parser.parse(blanked).topNode.getChild("Object") ?? undefined;
}

export function childOf(text: string, parent: SyntaxNode, step: Step): SyntaxNode | undefined {
  if (typeof step === "number") return parent.name === "Array" ? valuesIn(parent)[step] : undefined;
  if (parent.name === "Array") {
    const isCalled = (member: SyntaxNode, key: string) =>
      member.name === "Object" && isWord(read(text, childOf(text, member, key)), step);
    return valuesIn(parent).find((member) => isCalled(member, "name") || isCalled(member, "view"));
  }
  const property = parent
    .getChildren("Property")
    .find((member) => isWord(read(text, member.firstChild), step));
  return property && valuesIn(property)[0];
}

function nodeAt(text: string, path: Step[]) {
  let node = rootOf(text);
  for (const step of path) node &&= childOf(text, node, step);
  return node;
}

/** Undefined if the field is missing or has a mistake in it. */
export const valueAt = (text: string, path: Step[]) => read(text, nodeAt(text, path));

function indentAt(text: string, position: number) {
  const line = text.slice(text.lastIndexOf("\n", position) + 1, position);
  return line.slice(0, line.length - line.trimStart().length);
}

const spliced = (text: string, from: number, to: number, insert: string) =>
  text.slice(0, from) + insert + text.slice(to);

/** Replaces the field, or adds it at the end of its object. Without that object, nothing changes. */
export function withValue(text: string, path: string[], value: unknown): string {
  const key = path.at(-1) as string;
  const object = nodeAt(text, path.slice(0, -1));
  if (object?.name !== "Object") return text;
  const old = childOf(text, object, key);
  if (old) return spliced(text, old.from, old.to, tidy(value, indentAt(text, old.from)));

  const last = object.getChildren("Property").at(-1);
  const indent = indentAt(text, (last ?? object).from);
  const member = `${JSON.stringify(key)}: ${tidy(value, indent)}`;
  if (!last) return spliced(text, object.from + 1, object.from + 1, member);
  const hasLines = text.slice(object.from, last.from).includes("\n");
  return spliced(text, last.to, last.to, hasLines ? `,\n${indent}${member}` : `, ${member}`);
}
