// Works out what the reader has given the page, and sends it to the right view.

import type { Explanation } from "../../build/generated/explanation.ts";
import { open } from "../../wasm/client.ts";
import type { SwitchlabExplain } from "../explain/explain.ts";
import { type NamedFile, readBlob, transferredFiles } from "../shared/files.ts";
import { benchmarks, ownResults } from "../shared/machine.ts";
import { currentRoute, routeLink } from "../shared/route.ts";
import { Store } from "../shared/store.ts";
import { sectionOf } from "./shell.ts";

/** Files on their way to the class view. */
export const classFiles = new Store<NamedFile[]>([]);
/** Why the last thing given was not taken. */
export const problem = new Store("");

let arrivals = 0;

function go(name: string, chart?: string) {
  if (!chart && currentRoute().name === name) return;
  location.hash = routeLink(name, chart ? { chart } : {});
}

/** Undefined if the text is a results file. */
const whyNotResults = (text: string) =>
  open("results_open", {}, text).then(
    (results) => results.close(),
    (error: Error) => error,
  );

function showResults(name: string, text: string) {
  problem.value = "";
  ownResults.value = { name, text };
  go("machine");
}

async function readToolOutput(text: string): Promise<Explanation> {
  const price = await open("explain_open");
  return price.call<Explanation>("explain_text", {}, text).finally(() => price.close());
}

async function routeText(name: string, text: string, isLatest: () => boolean) {
  const refusal = await whyNotResults(text);
  if (!refusal) return isLatest() && showResults(name, text);
  const { benchmark } = await readToolOutput(text).catch(({ message }: Error) => {
    const meantAsResults = /\.json$/i.test(name) || /^\s*(\{|\[\s*[{\d\]]|$)|"format"/.test(text);
    throw meantAsResults
      ? refusal
      : new Error(`this is not a results file. As a tool's output: ${message}`);
  });
  if (!isLatest()) return;
  (sectionOf("diagnose") as SwitchlabExplain).show(text, name);
  const tool = benchmark[0]?.tool;
  if (!tool || currentRoute().name === "diagnose") go("diagnose");
  else go("machine", tool === "lat_ctx" ? "lat-ctx" : "pingpong");
  keepFigures(benchmark);
}

/** A tool's newest figures replace its earlier ones. */
function keepFigures(figures: { tool: string }[]) {
  if (figures.length === 0) return;
  const others = benchmarks.value.filter(
    ({ tool }) => !figures.some((figure) => figure.tool === tool),
  );
  benchmarks.value = [...others, ...figures];
}

/** If what arrives cannot be used, the box says why and nothing else changes. */
export async function receive(arriving: NamedFile[] | Promise<NamedFile[]>) {
  const arrival = ++arrivals;
  const isLatest = () => arrival === arrivals;
  let name = "That folder";
  problem.value = "";
  try {
    const files = await arriving;
    const [file] = files;
    if (!file) throw new Error("it holds no files");
    name = file.path;
    if (files.length === 1) return void (await routeText(name, await file.read(), isLatest));
    classFiles.value = files;
  } catch (error) {
    if (!isLatest()) return;
    problem.value = `${name}: ${(error as Error).message.replace(/\.?$/, ".")}`;
  }
  go("machine");
}

/** A drop or a paste anywhere on the page counts, unless a field or the sandbox is there to take it. */
export function acceptAnywhere() {
  const isOurs = (event: Event) => {
    const [target] = event.composedPath();
    const isField =
      target instanceof Element && target.matches("input, textarea, [contenteditable]");
    const hasFiles = (event as DragEvent).dataTransfer?.types.includes("Files");
    return !event.defaultPrevented && currentRoute().name !== "sandbox" && (hasFiles || !isField);
  };
  const take = (event: Event, transfer: DataTransfer | null) => {
    if (!transfer || !isOurs(event)) return;
    event.preventDefault();
    receive(transferredFiles(transfer));
  };
  // A word or a link dragged from the page itself is not input.
  let dragsOwnText = false;
  addEventListener("dragstart", () => {
    dragsOwnText = true;
  });
  addEventListener("dragend", () => {
    dragsOwnText = false;
  });
  addEventListener("dragover", (event) => !dragsOwnText && isOurs(event) && event.preventDefault());
  addEventListener("drop", (event) => dragsOwnText || take(event, event.dataTransfer));
  addEventListener("paste", (event) => take(event, event.clipboardData));

  // The Diagnose section has a box of its own, and passes on what belongs here.
  addEventListener("switchlab-benchmark", (event) =>
    keepFigures((event as CustomEvent).detail.points),
  );
  addEventListener("switchlab-unread", async (event) => {
    const { name, input } = (event as CustomEvent<{ name: string; input: Blob }>).detail;
    const text = await readBlob(input);
    if (!(await whyNotResults(text))) showResults(name || "Pasted text", text);
  });
}
