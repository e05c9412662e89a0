// A draft in CodeMirror. Every change to the draft passes through here, whether it was typed or made
// by a button or a knob, so that one history can undo and redo them all.
import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  invertedEffects,
  isolateHistory,
  redo,
  redoDepth,
  undo,
  undoDepth,
} from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { type Diagnostic, lintGutter, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { type Annotation, EditorState, StateEffect, StateField } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Draft } from "../draft.ts";
import { complete } from "./complete.ts";
import { locate } from "./locate.ts";
import { look } from "./look.ts";

/** The draft but for its text. */
type Details = Omit<Draft, "text">;

const setDetails = StateEffect.define<Details>();

const details = StateField.define<Details>({
  create: () => ({ id: "", traces: {} }),
  update: (value, { effects }) => effects.findLast((one) => one.is(setDetails))?.value ?? value,
});

const undoesDetails = invertedEffects.of(({ effects, startState }) =>
  effects.some((one) => one.is(setDetails)) ? [setDetails.of(startState.field(details))] : [],
);

/** Once it is typed in, a built-in scene is the reader's own text. */
const typingEndsOrigin = EditorState.transactionExtender.of(
  ({ docChanged, effects, startState }) => {
    const before = startState.field(details);
    const isTyping = docChanged && !effects.some((one) => one.is(setDetails));
    if (!isTyping || !before.origin) return null;
    return { effects: setDetails.of({ ...before, origin: undefined }) };
  },
);

/** Tab is left alone, so that it moves the focus as it does everywhere else. */
const keys = keymap.of([
  ...closeBracketsKeymap,
  ...defaultKeymap,
  ...historyKeymap,
  { key: "Mod-Shift-z", run: redo },
  { key: "F8", run: nextDiagnostic },
]);

const extensions = [
  lintGutter(),
  lineNumbers(),
  highlightSpecialChars(),
  EditorView.lineWrapping,
  json(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ override: [complete], icons: false, interactionDelay: 0 }),
  history(),
  undoesDetails,
  typingEndsOrigin,
  keys,
  look,
  EditorView.contentAttributes.of({
    "aria-label": "Scenario",
    "aria-describedby": "verdict",
    tabindex: "0",
  }),
  // A dropped file is the sandbox's to check, and must not be pasted into the text.
  EditorView.domEventHandlers({ drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length) }),
];

/** The one change that turns a text into another, leaving out what they share at each end. */
function changeBetween(old: string, text: string) {
  const shortest = Math.min(old.length, text.length);
  let start = 0;
  while (start < shortest && old[start] === text[start]) start++;
  let end = 0;
  while (start + end < shortest && old.at(-1 - end) === text.at(-1 - end)) end++;
  return { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
}

const draftIn = (state: EditorState): Draft => ({
  ...state.field(details),
  text: state.doc.toString(),
});

export class Editor {
  /** A new object after each change. */
  draft: Draft;
  private readonly view: EditorView;

  constructor({ text, ...rest }: Draft, root: ShadowRoot, changed: () => void) {
    const listener = EditorView.updateListener.of(({ docChanged, startState, state }) => {
      if (!docChanged && startState.field(details) === state.field(details)) return;
      this.draft = draftIn(state);
      changed();
    });
    this.view = new EditorView({
      doc: text,
      root,
      extensions: [details.init(() => rest), extensions, listener],
    });
    this.draft = draftIn(this.view.state);
  }

  get dom() {
    return this.view.dom;
  }

  get canUndo() {
    return undoDepth(this.view.state) > 0;
  }

  get canRedo() {
    return redoDepth(this.view.state) > 0;
  }

  focus() {
    this.view.focus();
  }

  undo() {
    undo(this.view);
  }

  redo() {
    redo(this.view);
  }

  /** Makes a change that Undo takes back by itself. */
  change(draft: Draft) {
    this.apply(draft, [isolateHistory.of("full")]);
  }

  /** Makes a change that may be one of many, as from a dragged slider. Undo takes them together. */
  adjust(draft: Draft) {
    this.apply(draft, []);
  }

  /** Underlines what the messages are about, in place of the last ones. */
  mark(error: string, warnings: string[]) {
    const diagnose = (message: string, severity: Diagnostic["severity"]) => {
      const span = message && locate(this.draft.text, message);
      return span ? [{ ...span, severity, message }] : [];
    };
    const ofWarnings = warnings.flatMap((message) => diagnose(message, "warning"));
    const { view } = this;
    view.dispatch(setDiagnostics(view.state, [...diagnose(error, "error"), ...ofWarnings]));
    view.contentDOM.ariaInvalid = String(Boolean(error));
  }

  /** The number of the line that a message is about, if it is about one. */
  lineOf(message: string) {
    const span = locate(this.draft.text, message);
    return span && this.view.state.doc.lineAt(span.from).number;
  }

  select(message: string) {
    const { from = 0, to = 0 } = locate(this.draft.text, message) ?? {};
    const effects = EditorView.scrollIntoView(from, { y: "center" });
    this.view.dispatch({ selection: { anchor: from, head: to }, effects });
    this.view.focus();
  }

  private apply({ text, ...rest }: Draft, annotations: Annotation<unknown>[]) {
    const isReplaced = rest.id !== this.draft.id;
    const changes = changeBetween(this.draft.text, text);
    this.view.dispatch({ changes, annotations, effects: setDetails.of(rest) });
    this.bringIntoView(isReplaced ? 0 : changes.from);
  }

  /** Scrolls the text alone. CodeMirror's own way would move the page under a dragged slider. */
  private bringIntoView(position: number) {
    const { scrollDOM: scroller } = this.view;
    const { top, bottom } = this.view.lineBlockAt(position);
    const isVisible =
      top >= scroller.scrollTop && bottom <= scroller.scrollTop + scroller.clientHeight;
    if (!isVisible) scroller.scrollTop = top - scroller.clientHeight / 2;
  }
}
