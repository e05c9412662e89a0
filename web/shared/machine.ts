// What the page knows of the reader's machine. Embedded elements never change it.
import { Store } from "./store.ts";

/** The `machine` knob of every figure on the page: a preset's name, or a fitted machine.
 * While it is undefined, each scene keeps its own. */
export const chosenMachine = new Store<string | object | undefined>(undefined);

export interface ResultsFile {
  name: string;
  text: string;
}

/** The reader's own results, once loaded. Never the built-in sample, or a file of the class. */
export const ownResults = new Store<ResultsFile | undefined>(undefined);

/** The recorded sample's text. The page carries it; the embeddable script does not. */
export const sampleResults = new Store<string | undefined>(undefined);
export const SAMPLE_LABEL = "Another machine: the recorded sample";

/** Figures from perf bench and lat_ctx, as the core read them, to be drawn beside the probe's.
 * They are the reader's own, never an example's. */
export const benchmarks = new Store<{ tool: string }[]>([]);
