// Where in the text one of the core's messages points. A message names a line and a column, or else
// starts with a path, as in `tasks[1]: program: "wirte" is not an operation`.
import type { SyntaxNode } from "@lezer/common";
import { childOf, rootOf, type Step } from "./fields.ts";

export interface Span {
  from: number;
  to: number;
}

/** The core counts columns in characters, of which some take two places in a string. */
function atLineAndColumn(text: string, line: number, column: number): Span {
  const lines = text.split("\n");
  const above = lines.slice(0, line - 1).reduce((length, one) => length + one.length + 1, 0);
  const before = [...(lines[line - 1] ?? "")].slice(0, column - 1).join("");
  const from = Math.min(above + before.length, text.length);
  const [token = ""] = /^("[^"\n]*"|[\w.]+|.)/u.exec(text.slice(from)) ?? [];
  return { from, to: from + token.length };
}

/** "tasks[1]" is two steps. A sentence counts by its first word: "nice does nothing…". */
function stepsOf(part: string): Step[] {
  const [, key, index] = /^([^\s["]*)(?:\[(\d+)\])?/.exec(part) ?? [];
  return [...(key ? [key] : []), ...(index ? [Number(index)] : [])];
}

/** Follows the message's path as far as the text has it, and returns the rest of the message too. */
function follow(text: string, start: SyntaxNode, message: string) {
  const parts = message.split(": ");
  let node = start;
  for (const [index, part] of parts.entries()) {
    for (const step of stepsOf(part)) {
      const child = childOf(text, node, step);
      if (!child) return { node, rest: parts.slice(index).join(": ") };
      node = child;
    }
    if (part.includes(" ")) return { node, rest: parts.slice(index).join(": ") };
  }
  return { node, rest: "" };
}

/** The word that a message quotes, or the operation that it starts with, if the span has just one. */
function culpritIn(text: string, { from, to }: Span, message: string): Span | undefined {
  const [, quoted, operation] = /^[^"]*"([^"]+)"|^(\w+): /.exec(message) ?? [];
  const word = quoted ?? operation;
  if (!word) return undefined;
  const pattern = new RegExp(`(?<!\\w)${word.replace(/\W/g, "\\$&")}(?!\\w)`, "g");
  const [match, another] = text.slice(from, to).matchAll(pattern);
  if (!match || another) return undefined;
  return { from: from + match.index, to: from + match.index + word.length };
}

/** A whole object or list would be too much to underline, so its key or its bracket stands for it. */
function briefly(node: SyntaxNode): Span {
  const isContainer = node.name === "Object" || node.name === "Array";
  if (!isContainer) return { from: node.from, to: node.to };
  const from = node.parent?.name === "Property" ? node.parent.from : node.from;
  return { from, to: node.from + 1 };
}

/** A knob's message starts with its bare name, and is about its default unless it says otherwise. */
function followKnob(text: string, root: SyntaxNode, message: string) {
  const knobs = childOf(text, root, "knobs");
  const found = knobs && follow(text, knobs, message);
  if (!found || found.node === knobs || !/^[\w-]+: /.test(message)) return undefined;
  return { ...found, node: childOf(text, found.node, "default") ?? found.node };
}

/** Undefined for a message that is about no one place. */
export function locate(text: string, message: string): Span | undefined {
  const [, line, column] = /at line (\d+), column (\d+)/.exec(message) ?? [];
  if (line) return atLineAndColumn(text, Number(line), Number(column));
  const root = rootOf(text);
  if (!root) return undefined;
  const inFields = follow(text, root, message);
  const { node, rest } = (inFields.node === root && followKnob(text, root, message)) || inFields;
  return culpritIn(text, node, rest) ?? (node === root ? undefined : briefly(node));
}
