// What the sandbox's controls do to a draft. Each rewrites one field, and leaves the rest as typed.
import type { Draft, Settings, Trace } from "./draft.ts";
import { fields } from "./load-editor.ts";

type KnobField = { unit?: string; choices?: object; text?: boolean };

/** Largest first. */
const multiples: Record<string, Record<string, number>> = {
  ns: { s: 1e9, ms: 1e6, us: 1e3, ns: 1 },
  bytes: { GiB: 2 ** 30, MiB: 2 ** 20, KiB: 2 ** 10, B: 1 },
};

/** A number is written with the largest unit that keeps it whole, since it must not be rounded. */
function asDefault(value: string, { unit = "", choices, text }: KnobField) {
  const number = Number(value);
  if (choices || text || !value.trim() || !Number.isFinite(number)) return value;
  for (const [name, size] of Object.entries(multiples[unit] ?? {}))
    if (number > 0 && number % size === 0) return `${number / size} ${name}`;
  return number;
}

/** In a scenario a brace opens a template, so one in a machine's name has to be quoted. */
const quoteBraces = (_key: string, value: unknown) =>
  typeof value === "string" ? value.replaceAll("{", "{'{'}") : value;

function asMachine(value: string): unknown {
  try {
    return JSON.parse(value, quoteBraces);
  } catch {
    return value; // A preset's name, or else a mistake that the core will name.
  }
}

function textWithSetting(text: string, name: string, value: string) {
  if (name === "seed") return fields.withValue(text, ["seed"], asDefault(value || "1", {}));
  if (name === "machine") {
    const keepsOwn = value === "" || value === "default";
    return keepsOwn ? text : fields.withValue(text, ["machine"], asMachine(value));
  }
  const knob = fields.valueAt(text, ["knobs", name]) as KnobField | undefined;
  if (!knob) return text;
  return fields.withValue(text, ["knobs", name, "default"], asDefault(value, knob));
}

/** Names that are not the scenario's knobs are passed over. */
export function withSettings(draft: Draft, settings: Settings): Draft {
  let { text, origin } = draft;
  for (const [name, value] of Object.entries(settings)) {
    const before = text;
    text = textWithSetting(text, name, value);
    if (origin && text !== before)
      origin = { ...origin, settings: { ...origin.settings, [name]: value } };
  }
  return { ...draft, text, origin };
}

export const runsOn = ({ text }: Draft, machine: string) =>
  JSON.stringify(fields.valueAt(text, ["machine"])) === JSON.stringify(asMachine(machine));

const withField = (draft: Draft, key: string, value: unknown): Draft => ({
  ...draft,
  text: fields.withValue(draft.text, [key], value),
  origin: undefined,
});

/** `shown` is what the figure shows, which stands in where the text has no plain list of views. */
export function withView(draft: Draft, shown: string[], name: string): Draft {
  const written = fields.valueAt(draft.text, ["views"]);
  const views = Array.isArray(written) ? written : shown;
  const others = views.filter((view) => (view?.view ?? view) !== name);
  return withField(draft, "views", shown.includes(name) ? others : [...others, name]);
}

const replaying = (name: string) => `trace ${name}`;

/** A task is added to replay the trace, unless the tasks are computed or one already does. */
export function withTrace(draft: Draft, name: string, trace: Trace): Draft {
  const added = { ...draft, traces: { ...draft.traces, [name]: trace }, origin: undefined };
  const tasks = fields.valueAt(draft.text, ["tasks"]);
  const isReplayed = new RegExp(`\\b${replaying(name)}\\b`, "i").test(draft.text);
  if (!Array.isArray(tasks) || isReplayed) return added;
  return withField(added, "tasks", [...tasks, { name, program: replaying(name) }]);
}

/** A task that does nothing but replay the trace goes with it. */
export function withoutTrace(draft: Draft, name: string): Draft {
  const { [name]: _removed, ...traces } = draft.traces;
  const tasks = fields.valueAt(draft.text, ["tasks"]);
  const replaysIt = (task: { program?: unknown } | null) => task?.program === replaying(name);
  if (!Array.isArray(tasks) || !tasks.some(replaysIt)) return { ...draft, traces };
  const others = tasks.filter((task) => !replaysIt(task));
  return withField({ ...draft, traces }, "tasks", others);
}
