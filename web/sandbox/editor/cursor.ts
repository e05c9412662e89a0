// What the cursor is in the middle of. Text that is being typed is seldom JSON, and a parser's
// guesses about it vary, so this reads only the brackets, keys and commas before the cursor.

/** Stands in a path for any member of a list. */
export const MEMBER = "[]";

export interface Cursor {
  /** The keys that lead to the value at the cursor, or at a key, to its object. */
  path: string[];
  atKey: boolean;
  /** At a key, those before it in its object. */
  earlierKeys: string[];
  /** Inside a string, what it holds before the cursor. */
  typed: string | undefined;
}

interface Container {
  isList: boolean;
  keys: string[];
  atKey: boolean;
}

/** A string, which may be unclosed, or one of the marks that give JSON its shape. */
const tokens = /"((?:[^"\\\n]|\\.)*)("?)|[{}[\],:]/g;

export function cursorAfter(text: string): Cursor {
  const open: Container[] = [];
  let typed: string | undefined;
  let lastString = "";
  for (const { 0: token, 1: contents, 2: closingQuote, index } of text.matchAll(tokens)) {
    const inner = open.at(-1);
    if (contents !== undefined) {
      lastString = contents.toLowerCase();
      if (!closingQuote && index + token.length === text.length) typed = contents;
    } else if (token === "{" || token === "[") {
      open.push({ isList: token === "[", keys: [], atKey: token === "{" });
    } else if (token === "}" || token === "]") {
      open.pop();
    } else if (inner && !inner.isList) {
      inner.atKey = token === ",";
      if (token === ":") inner.keys.push(lastString);
    }
  }
  const { atKey = false, keys: earlierKeys = [] } = open.at(-1) ?? {};
  const steps = open.map(({ isList, keys }) => (isList ? MEMBER : (keys.at(-1) ?? "")));
  return { path: atKey ? steps.slice(0, -1) : steps, atKey, earlierKeys, typed };
}
