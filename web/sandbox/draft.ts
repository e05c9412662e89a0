// A scenario being edited.
//
// The text is all there is to run: turning a knob or choosing a machine edits it. So nothing can
// override what is typed, and the figure, a saved file and an embedded copy cannot differ. Only
// traces are kept apart, since they are far too long to edit as text.
import { call } from "../../wasm/client.ts";
import { fields } from "./load-editor.ts";
import { tidy } from "./tidy.ts";

export type Scenario = Record<string, unknown> & { traces?: Record<string, string> };

export interface Trace {
  /** Its name in the browser's storage. */
  key: string;
  text: string;
}

/** Values for knobs, and for `seed` and `machine`, as an address gives them. */
export type Settings = Record<string, string>;

export interface Draft {
  /** The same through every edit, and different for what replaces the draft. */
  id: string;
  text: string;
  traces: Record<string, Trace>;
  /** Set while the text is only a built-in scene with its knobs turned. The starter has no name. */
  origin?: { scene: string; settings: Settings } | undefined;
}

export const newKey = () => Math.random().toString(36).slice(2);

/** What people edit comes first, and the lesson's words last. */
const leading = [
  "format",
  "version",
  "title",
  "seed",
  "cores",
  "tasks",
  "kernel",
  "machine",
  "override",
  "duration",
  "knobs",
  "views",
];

const isTexts = (value: unknown): value is Record<string, string> =>
  value?.constructor === Object && Object.values(value).every((text) => typeof text === "string");

export function draftOf(scenario: Scenario): Draft {
  // A "traces" of the wrong shape stays in the text, where it can be marked and mended.
  const traces = isTexts(scenario.traces) ? scenario.traces : undefined;
  const rank = (key: string) => (leading.includes(key) ? leading.indexOf(key) : leading.length);
  const members = Object.entries(scenario)
    .filter(([key]) => key !== "traces" || !traces)
    .sort(([a], [b]) => rank(a) - rank(b));
  const named = Object.entries(traces ?? {}).map(([name, text]) => [name, { key: newKey(), text }]);
  return {
    id: newKey(),
    text: tidy(Object.fromEntries(members)),
    traces: Object.fromEntries(named),
  };
}

/** Reads with the core's reader, so that the page takes and refuses what the command does. */
export const parse = (text: string | Blob) => call<Scenario>("scene_source", {}, text);

export const hasTraces = ({ traces }: Draft) => Object.keys(traces).length > 0;

export const textsOf = (traces: Draft["traces"]) =>
  Object.fromEntries(Object.entries(traces).map(([name, { text }]) => [name, text]));

/** The draft as one file, which is what the figure runs and what Save writes. */
export async function fileOf(draft: Draft): Promise<string> {
  if (!hasTraces(draft)) return draft.text;
  const typed = (await parse(draft.text)).traces;
  return fields.withValue(draft.text, ["traces"], { ...typed, ...textsOf(draft.traces) });
}
