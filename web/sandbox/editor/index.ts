// The bundle that holds CodeMirror and its JSON parser. ../load-editor.ts runs it.
export { Editor } from "./editor.ts";
export * as fields from "./fields.ts";
