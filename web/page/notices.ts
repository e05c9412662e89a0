// What the page says above any section, and the control that forgets the reader's work.
import { currentRoute } from "../shared/route.ts";
import { forgetEverything, storageProblem } from "../shared/storage.ts";
import { problem } from "./intake.ts";

const QUESTION =
  "Forget your seed, machine, results, class, pasted text and drafts, in every tab? Your own files are not touched.";

const find = (selector: string) => document.querySelector(selector) as HTMLElement;

export function startNotices() {
  storageProblem.subscribe(() => {
    find("#unsaved").textContent = storageProblem.value;
  });
  // "Your machine" says it under its own box.
  problem.subscribe(() => {
    find("#refused p").textContent = currentRoute().name === "machine" ? "" : problem.value;
  });
  const dismiss = () => {
    problem.value = "";
  };
  find("#refused button").onclick = dismiss;
  addEventListener("hashchange", dismiss);
  find("#forget").onclick = () => {
    if (confirm(QUESTION)) forgetEverything();
  };
}
