// The page's side of storage: the notice that work is not being kept, and the control that forgets it.
import { forgetEverything, storageProblem } from "../shared/storage.ts";

const QUESTION =
  "Forget your seed, machine, results, class, pasted text and drafts, in every tab? Your own files are not touched.";

export function startKeeping() {
  const notice = document.querySelector("#unsaved") as HTMLElement;
  storageProblem.subscribe(() => {
    notice.textContent = storageProblem.value;
  });
  document.querySelector("#forget")?.addEventListener("click", () => {
    if (confirm(QUESTION)) forgetEverything();
  });
}
