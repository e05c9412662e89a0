// What the editor offers: fields and their words, a program's operations, and a template's names.
import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
  startCompletion,
} from "@codemirror/autocomplete";
import type { EditorView } from "@codemirror/view";
import { type Cursor, cursorAfter } from "./cursor.ts";
import { valueAt } from "./fields.ts";
import { keysAt, type Named, stateNamesAt, valuesAt } from "./schema.ts";

/** The fields whose templates are filled once there is a run to speak of. */
const storyFields = [
  "title",
  "values",
  "views",
  "charts",
  "captions",
  "question",
  "answer",
  "answer_value",
];

const optionFor = ({ name, description }: Named): Completion => ({
  label: name,
  info: description,
});

/** Writes a whole key or value, over the quotes and the rest of the word that are there already. */
function replaceToken(view: EditorView, from: number, to: number, json: string, quoted: boolean) {
  const { state } = view;
  const after = state.sliceDoc(to, state.doc.lineAt(to).to);
  const [tail = ""] = (quoted ? /^[\w-]*"/ : /^\w*/).exec(after) ?? [];
  const hasColon = /^\s*:/.test(after.slice(tail.length));
  const text = hasColon ? json.replace(/: $/, "") : json;
  view.dispatch(insertCompletionText(state, text, quoted ? from - 1 : from, to + tail.length));
}

function keyOptions({ path, earlierKeys, typed }: Cursor): Completion[] {
  return keysAt(path)
    .filter(({ name }) => !earlierKeys.includes(name))
    .map((key) => ({
      ...optionFor(key),
      apply(view, _completion, from, to) {
        replaceToken(view, from, to, `"${key.name}": `, typed !== undefined);
        if (valuesAt([...path, key.name]).length > 0) startCompletion(view);
      },
    }));
}

function valueOptions({ path, typed }: Cursor): Completion[] {
  return valuesAt(path).map((value) => ({
    label: String(value),
    apply: (view, _completion, from, to) =>
      replaceToken(view, from, to, JSON.stringify(value), typed !== undefined),
  }));
}

/** The schema has an example of each operation. */
function operationOptions(): Completion[] {
  return (valuesAt(["tasks", "[]", "program"]) as string[]).map((example) => {
    const [label = "", ...rest] = example.split(" ");
    return { label, detail: rest.join(" "), apply: example };
  });
}

/** `path` is what stands before the last dot of the name being typed. */
function nameOptions(text: string, field: string, path: string[]): Completion[] {
  const isStory = storyFields.includes(field);
  const inState = path[0] === "final" ? path.slice(1) : path;
  const ofState = isStory ? stateNamesAt(inState).map(optionFor) : [];
  if (path.length > 0) return ofState;

  const knobs = valueAt(text, ["knobs"]);
  const definedIn = (key: string) =>
    Object.keys(valueAt(text, [key]) ?? {}).map((label) => ({ label, detail: key, boost: 1 }));
  const ofKnobs = (Array.isArray(knobs) ? knobs : [])
    .filter((knob) => typeof knob?.name === "string")
    .map((knob) => ({ label: knob.name, detail: String(knob.label ?? "knob"), boost: 1 }));
  return [...ofKnobs, ...definedIn("let"), ...(isStory ? definedIn("values") : []), ...ofState];
}

function optionsAt(text: string, cursor: Cursor): Completion[] {
  const { path, atKey, typed } = cursor;
  if (atKey) return keyOptions(cursor);
  if (typed === undefined) return valueOptions(cursor);
  const inTemplate = /\{[^{}:]*$/.test(typed);
  if (inTemplate) {
    const [name = ""] = /[\w.-]*$/.exec(typed) ?? [];
    return nameOptions(text, path[0] ?? "", name.split(".").slice(0, -1));
  }
  if (!path.includes("program")) return valueOptions(cursor);
  const startsOperation = /(^|[,;(])\s*\w*$/.test(typed);
  return startsOperation ? operationOptions() : [];
}

export function complete({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  const text = state.doc.toString();
  const before = text.slice(0, pos);
  const cursor = cursorAfter(before);
  const [word = ""] = /[\w$-]*$/.exec(state.sliceDoc(state.doc.lineAt(pos).from, pos)) ?? [];
  // Unasked, the list opens only where Enter is not about to be pressed for a new line.
  const isStarting = cursor.typed === undefined ? /^[a-z]/i.test(word) : /[\w"{.]$/.test(before);
  if (!explicit && !isStarting) return null;
  return { from: pos - word.length, options: optionsAt(text, cursor) };
}
