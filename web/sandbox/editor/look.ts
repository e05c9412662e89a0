// The editor in the page's own colours. They are CSS variables, so it follows light and dark.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: tags.string, color: "var(--task-0-text)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--task-1-text)" },
  { tag: [tags.separator, tags.brace, tags.squareBracket], color: "var(--muted)" },
]);

const underline = (style: string, colour: string) => ({
  backgroundImage: "none",
  textDecoration: `underline ${style} var(${colour}) 2px`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

const theme = EditorView.theme({
  "&": {
    height: "100%",
    background: "var(--panel)",
    color: "var(--ink)",
    fontSize: "var(--tiny)",
  },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--ink)" },
  ".cm-gutters": {
    borderRight: "1px solid var(--rule)",
    background: "var(--panel)",
    color: "var(--muted)",
  },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "0", padding: "0 6px 0 0" },
  ".cm-gutter-lint": { width: "14px" },
  ".cm-gutter-lint .cm-gutterElement": { padding: "4px 2px" },
  ".cm-lint-marker": { width: "10px", height: "10px" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--rule)" },
  ".cm-lintRange-error": underline("wavy", "--bad"),
  ".cm-lintRange-warning": underline("dotted", "--task-1"),
  ".cm-tooltip": {
    maxWidth: "min(420px, 90vw)",
    border: "1px solid var(--faint)",
    borderRadius: "4px",
    background: "var(--paper)",
    color: "var(--ink)",
    fontFamily: "var(--sans)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 8px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--ink)",
    color: "var(--paper)",
  },
  // With no room beside the list, a description would lie over the other choices.
  ".cm-completionInfo-left-narrow, .cm-completionInfo-right-narrow": { visibility: "hidden" },
  ".cm-diagnostic-error": { borderLeft: "3px solid var(--bad)" },
  ".cm-diagnostic-warning": { borderLeft: "3px solid var(--task-1)" },
});

export const look = [theme, syntaxHighlighting(colours)];
