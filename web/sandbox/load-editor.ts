// CodeMirror is a quarter of the page, and only the sandbox needs it. So editor/ is a bundle of its
// own, which the page carries as plain text after its script (scripts/bundle.mjs), and which runs
// when the sandbox is first opened. Everything else imports only types from that folder.
import type * as bundle from "./editor/index.ts";

/** These have their values once `loadEditor` has finished. */
export let Editor: typeof bundle.Editor;
export let fields: typeof bundle.fields;

export async function loadEditor() {
  if (document.readyState === "loading")
    await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const script: HTMLScriptElement & { exports?: typeof bundle } = document.createElement("script");
  script.text = (document.querySelector("#editor-source") as HTMLScriptElement).text;
  document.head.append(script);
  script.remove();
  ({ Editor, fields } = script.exports as typeof bundle);
}
